"""The options that measures take: their types, defaults and limits."""

import numbers
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from graphsim.corpus.usage import GLOSSES
from graphsim.io.errors import InputError
from graphsim.text.readings import POS_NAMES

_POS_SPELLINGS = {name: pos for pos, name in POS_NAMES.items()} | {"s": "a", "adj": "a", "adv": "r"}


@dataclass(frozen=True)
class Option:
    name: str
    type: type
    default: Any
    help: str
    choices: tuple[Any, ...] = ()
    low: float = 0
    high: float = 1e9
    # Turns the other spellings of a choice into the choice.
    respell: Callable[[str], str] | None = field(default=None, repr=False)

    def defaulting(self, default: Any) -> "Option":
        return replace(self, default=default)

    def checked(self, value: object) -> Any:
        """The value in its plain type. None stands for the default."""
        if value is None:
            return self.default
        if self.respell and isinstance(value, str):
            value = self.respell(value)
        if self.type is str and isinstance(value, os.PathLike):
            value = os.path.abspath(value)  # noqa: PTH100
        if not self._fits_type(value) or (self.choices and value not in self.choices):
            raise InputError(f"The option {self.name} must be {self._wanted()}, not {value!r}.")
        return self.type(value)

    def _fits_type(self, value: object) -> bool:
        if self.type is bool:
            return value in (True, False)
        if self.type is str:
            return isinstance(value, str)
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return False
        if self.type is int and not isinstance(value, numbers.Integral):
            return False
        return self.low <= float(value) <= self.high

    def _wanted(self) -> str:
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if self.type is bool:
            return "True or False"
        if self.type is str:
            return "a string"
        number = "a whole number" if self.type is int else "a number"
        return f"{number} from {self.low:g} to {self.high:g}"


def _pos_letter(spelling: str) -> str:
    return _POS_SPELLINGS.get(spelling.lower(), spelling.lower())


def fraction(name: str, default: float, help: str) -> Option:
    return Option(name, float, default, help, high=1)


def positive(name: str, default: float, help: str, high: float = 1e9) -> Option:
    return Option(name, float, default, help, low=1e-6, high=high)


POS = Option(
    "pos", str, None, "Use only senses of this part of speech.", tuple(POS_NAMES), respell=_pos_letter
)
LANG = Option(
    "lang", str, None, "The words' language in the Open Multilingual Wordnet, or one for each side: spa,fra."
)
VIRTUAL_ROOT = Option("virtual_root", bool, True, "Join the verbs' many hierarchies under one root.")
IC = Option(
    "ic", str, "seco", "Information content: seco, sanchez, an ic-*.dat file's name or path, or a corpus."
)
ALPHA = positive("alpha", 0.2, "How fast li falls with path length.", 100)
BETA = positive("beta", 0.6, "How fast li rises with depth.", 100)
SYNONYMS = Option(
    "synonyms_score_one", bool, False, "A synset scores 1 with itself, not its depth over the greatest."
)
CORPUS = Option("corpus", str, GLOSSES, "The corpus to count in.")
SEARCH = Option("search", str, None, "Ask this MediaWiki API (https://.../api.php) instead of the corpus.")
DOCUMENTS = Option(
    "documents", int, 100, "How many top documents to read; for context-wide, 0 is the whole corpus."
)
ENCODER = Option(
    "encoder", str, None, "Also use a sentence encoder: default, or a folder with an ONNX model."
)
GUESS = Option("guess", bool, True, "Read an unknown word as a typo or by its parts, where that is likely.")
SOCPMI = (
    positive("delta", 6.5, "SOC-PMI: the smaller, the more neighbours of a word count."),
    positive("gamma", 3.0, "SOC-PMI: the power that PMI is raised to.", 20),
    positive("scale", 300.0, "SOC-PMI: the raw score that counts as 1 (the paper's lambda)."),
)
