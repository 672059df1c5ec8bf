"""The errors that graphsim raises. Each message names the cause and the next step."""

from collections.abc import Iterable


class GraphsimError(Exception):
    """Base of every error that is the input's or the environment's fault, not a bug."""


class InputError(GraphsimError, ValueError):
    """A bad argument, option or input file."""


class TextError(InputError):
    """Texts that cannot be scored at all, such as names of no sense. `problems` says why for each."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return some(self.problems.values(), separator="; ")


class StoreError(GraphsimError):
    """The store, or data that it is built from, is missing or cannot be used."""


class DamagedError(StoreError):
    """A stored file is cut short or is not one of ours."""


class ServerError(GraphsimError):
    """Neo4j, a search engine or a cluster cannot give the answer."""


class StaleGraphWarning(UserWarning):
    """The graph in Neo4j was edited after its depths, IC and indexes were computed."""


def shortened(text: str, most: int = 80) -> str:
    """A text for a message, with its middle left out if it is long.

    >>> shortened("abcdefghij", most=4)
    'ab...ij'
    """
    return text if len(text) <= most else f"{text[: most // 2]}...{text[-most // 2 :]}"


def some(items: Iterable[object], most: int = 8, separator: str = ", ") -> str:
    """List the first few items for a message, and count the rest.

    >>> some("abcde", most=3)
    'a, b, c (and 2 more)'
    """
    texts = [str(item) for item in items]
    rest = f" (and {len(texts) - most:,} more)" if len(texts) > most else ""
    return separator.join(texts[:most]) + rest
