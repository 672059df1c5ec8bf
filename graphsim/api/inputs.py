"""Texts as users hand them over: lists, tuples, arrays and columns, with missing values among them."""

from collections.abc import Iterable

from graphsim.io.errors import InputError, shortened


def _is_missing(value: object) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def as_text(value: object) -> str:
    """A missing value (None, NaN, pandas.NA) is an empty text, and gets no word score."""
    if isinstance(value, str):
        return str(value)
    if _is_missing(value):
        return ""
    raise InputError(f"A text must be a string, not the {type(value).__name__} {shortened(repr(value))}.")


def as_texts(values: Iterable[str], name: str) -> list[str]:
    """`name` is the argument's, for the message."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise InputError(
            f"{name} must be a sequence of strings, such as a list or a column, "
            f"not a {type(values).__name__}."
        )
    listed = values.tolist() if hasattr(values, "tolist") else values
    texts = listed if type(listed) is list else list(listed)
    return texts if set(map(type, texts)) <= {str} else [as_text(text) for text in texts]
