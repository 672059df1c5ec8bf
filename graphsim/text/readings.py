"""Parts of speech, and what looking a text up gives."""

from typing import NamedTuple

POS = "nvar"
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


def pos_class(pos: str) -> str:
    """Satellites (`s`) are adjectives."""
    return "a" if pos == "s" else pos


class Reading(NamedTuple):
    """One sense that a typed text may mean, and the dictionary word that leads to it."""

    synset: str  # its name
    pos: str
    word: str = ""
    rank: int = 1
    uses: int = 0
    inflected: bool = False  # the word is a base form of what was typed


Irregular = dict[str, dict[str, list[str]]]  # part of speech, then inflected form, to base forms
