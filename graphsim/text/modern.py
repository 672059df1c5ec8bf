"""Words and senses that came into use after WordNet was written, as modern_words.tsv lists them."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from graphsim.text.spelling import twin

_SHORT_VOWEL_AND_CONSONANT = re.compile(r"[^aeiou][aeiou][bdgklmnprt]$")
_CONSONANT_AND_Y = re.compile(r"[^aeiou]y$")


class ModernSense(NamedTuple):
    words: tuple[str, ...]  # its spellings, the usual one first
    pos: str
    gloss: str
    kind_of: tuple[str, ...]  # the names of the senses that are nearest in meaning
    about: tuple[str, ...]  # and of those that it is strongly associated with
    share: float  # of the word's use today, as against the senses that WordNet gives it


class Use(NamedTuple):
    """A modern sense, and the way from a spelling to it."""

    sense: ModernSense
    word: str  # the dictionary form
    is_inflected: bool


@cache
def modern_senses() -> list[ModernSense]:
    lines = (files("graphsim.text") / "modern_words.tsv").read_text("utf-8").splitlines()
    _header, *rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    return [
        ModernSense(
            tuple(words.split("|")), pos, gloss, tuple(kind_of.split()), tuple(about.split()), float(share)
        )
        for words, pos, gloss, kind_of, about, share in rows
    ]


def _with_s(word: str) -> list[str]:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return [word + "es"]
    return [word[:-1] + "ies" if _CONSONANT_AND_Y.search(word) else word + "s"]


def _with_endings(word: str, *endings: str) -> list[str]:
    """Stress decides whether a last consonant is doubled, so both spellings are given."""
    stems = [word.removesuffix("e")]
    if _SHORT_VOWEL_AND_CONSONANT.search(word):
        stems.append(word + word[-1])
    if _CONSONANT_AND_Y.search(word):
        return [word + ending if ending == "ing" else f"{word[:-1]}i{ending}" for ending in endings]
    return [stem + ending for stem in stems for ending in endings]


def _inflected(word: str, pos: str) -> list[str]:
    if pos == "n":
        return _with_s(word)
    if pos == "v":
        verb, space, rest = word.partition(" ")
        return [form + space + rest for form in _with_s(verb) + _with_endings(verb, "ed", "ing")]
    return _with_endings(word, "er", "est") if pos == "a" and word.endswith("y") else []


@cache
def uses_by_form() -> dict[str, list[Use]]:
    """Every spelling and inflected form of the modern words."""
    found = defaultdict(list)
    for sense in modern_senses():
        uses = {form: Use(sense, word, True) for word in sense.words for form in _inflected(word, sense.pos)}
        uses |= {word: Use(sense, word, False) for word in sense.words}
        for form, use in uses.items():
            found[form].append(use)
    return dict(found)


@cache
def _forms_by_twin() -> dict[str, str]:
    return {form if form.isalpha() else twin(form): form for form in sorted(uses_by_form())}


def listed_twin(form: str) -> str | None:
    """The listed form that differs from this one in nothing but hyphens, spaces, dots and accents."""
    if form in uses_by_form():
        return form
    is_joined_word = form[:1].isalnum() and form[-1:].isalnum()
    return _forms_by_twin().get(twin(form.removesuffix("'s"))) if is_joined_word else None
