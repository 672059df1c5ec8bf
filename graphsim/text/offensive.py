"""Words that are mainly slurs or obscenities, told by their spelling alone.

Ordinary words with one offensive sense are not among them: `measures.safe_lists` judges those by sense.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphsim.text.spelling import loose, normal

LABELS_FILE = Path(__file__).with_name("offensive_words.txt")
LONGEST_ENTRY = 4  # words
_WORD = re.compile(r"[^\W\d_]+")


class _Spellings(NamedTuple):
    offensive: frozenset[str]  # without spaces, so that spelling twins match
    stems: re.Pattern[str]
    ordinary: re.Pattern[str]


@cache
def labelled() -> dict[str, list[str]]:
    """The entries of each section of the file of labels."""
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in LABELS_FILE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            entries += line.split(", ")
    return sections


def _plurals(word: str) -> list[str]:
    if word.endswith("man"):
        return [word.removesuffix("man") + "men"]
    if word.endswith("y"):
        return [word + "s", word.removesuffix("y") + "ies"]
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return [word + "s", word + "es"]
    return [word + "s"]


@cache
def _spellings() -> _Spellings:
    entries = labelled()["words"]
    words = [entry.replace(" ", "") for entry in entries if "*" not in entry]
    plurals = [plural for word in words for plural in _plurals(word)]
    stems = "|".join(entry.replace("*", r"\w*") for entry in entries if "*" in entry)
    ordinary = "|".join(labelled()["ordinary"])
    return _Spellings(frozenset(words + plurals), re.compile(stems), re.compile(rf"\b(?:{ordinary})s?\b"))


def is_offensive_word(word: str) -> bool:
    """Whether a word is mainly a slur or an obscenity, or is a phrase with one in it.

    >>> is_offensive_word("Wet-backs"), is_offensive_word("cracker"), is_offensive_word("Maine coon")
    (True, False, False)
    """
    spellings = _spellings()
    spaced = " ".join(_WORD.findall(loose(normal(word)).replace("'s", "")))
    parts = spellings.ordinary.sub("", spaced).split()
    runs = (
        "".join(parts[start : start + length])
        for start in range(len(parts))
        for length in range(1, LONGEST_ENTRY + 1)
    )
    return any(run in spellings.offensive or spellings.stems.fullmatch(run) for run in runs)
