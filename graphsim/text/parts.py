"""Read an unknown word by its parts, where its meaning is likely to follow from them.

A word in common use has a meaning of its own (`bluetooth`), and a capital suggests a name.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphsim.text.english import FUNCTION_WORDS, PREFIXES
from graphsim.text.frequency import zipf
from graphsim.text.misspelling import verb_stems
from graphsim.text.offensive import is_offensive_word
from graphsim.text.spelling import normal
from graphsim.text.typos import Known

LONGEST_WORD, MOST_PIECES = 40, 5
SHORTEST_STEM, SHORTEST_CAPITALISED_STEM, SHORTEST_PART = 4, 6, 3
# Zipf values.
COMMONEST_COMPOUND, COMMONEST_DERIVED = 2.6, 3.5
RAREST_PART, RAREST_SHORT_PART = 3.3, 4.3
RAREST_SHORT_STEM = 3.7  # a short string is often some rare word by chance

_NEGATING_PREFIXES = ("un", "non", "dis", "anti")
_PLAIN_PREFIXES = (
    "auto", "bio", "co", "counter", "cyber", "de", "eco", "extra", "geo", "hyper", "inter", "intra", "macro",
    "mega", "micro", "mid", "mini", "mis", "multi", "nano", "neo", "neuro", "out", "over", "post", "pre",
    "pseudo", "quasi", "re", "semi", "sub", "super", "tele", "trans", "ultra", "under",
)  # fmt: skip
_SUFFIXES = (
    "less", "ness", "ability", "able", "ably", "ful", "ish", "like", "ally", "ly", "ization", "isation",
    "ize", "ized", "izing", "ise", "ised", "ising", "ation", "ion", "ity", "ism", "ist", "ment", "ship",
    "hood", "esque", "ive", "ic", "al", "er", "ed", "ing",
)  # fmt: skip


class Parts(NamedTuple):
    words: tuple[str, ...]
    is_negated: bool = False

    def __str__(self) -> str:
        return "not " * self.is_negated + " + ".join(self.words)


def _before_suffix(start: str) -> list[str]:
    """How a stem may be spelled on its own."""
    stems = [start, start + "e"]
    if start.endswith("i"):
        stems.append(start[:-1] + "y")
    if start[-1:] == start[-2:-1]:
        stems.append(start[:-1])
    return sorted(stems, key=zipf, reverse=True)


def _without_one_affix(word: str) -> Iterator[Parts]:
    for prefix in _NEGATING_PREFIXES:
        if word.startswith(prefix):
            yield Parts((word.removeprefix(prefix),), is_negated=True)
    for suffix in _SUFFIXES:
        for ending in (suffix, suffix + "s"):
            if word.endswith(ending):
                for stem in _before_suffix(word.removesuffix(ending)):
                    yield Parts((stem,), is_negated=suffix == "less")
    for prefix in _PLAIN_PREFIXES:
        if word.startswith(prefix):
            yield Parts((word.removeprefix(prefix),))


def _is_likely_stem(stem: str, shortest: int) -> bool:
    return len(stem) >= shortest and (len(stem) > SHORTEST_STEM + 1 or zipf(stem) >= RAREST_SHORT_STEM)


def _is_likely_part(part: str) -> bool:
    rarest = RAREST_SHORT_PART if len(part) == SHORTEST_PART else RAREST_PART
    return zipf(part) >= rarest and part not in FUNCTION_WORDS


def _of_one_word(word: str, is_capitalised: bool) -> list[Parts]:
    cuts = [(word[:at], word[at:]) for at in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)]
    phrases = [Parts((f"{start} {end}",)) for start, end in cuts]
    if zipf(word) > COMMONEST_DERIVED:
        return phrases
    shortest = SHORTEST_CAPITALISED_STEM if is_capitalised else SHORTEST_STEM
    stems = list(_without_one_affix(word))
    derived = [parts for parts in stems if _is_likely_stem(parts.words[0], shortest)]
    if is_capitalised:
        return derived + phrases
    twice_derived = [
        Parts(inner.words, outer.is_negated != inner.is_negated)
        for outer in stems
        for inner in _without_one_affix(outer.words[0])
        if _is_likely_stem(inner.words[0], SHORTEST_STEM + 1)
    ]
    halves = [cut for cut in cuts if all(map(_is_likely_part, cut)) and zipf(word) <= COMMONEST_COMPOUND]
    halves.sort(key=lambda cut: -min(map(zipf, cut)))
    inflected = [Parts((stem,)) for stem in verb_stems(word) if zipf(word) and zipf(stem) >= RAREST_PART]
    return derived + phrases + inflected + [Parts(cut) for cut in halves] + twice_derived


def _of_hyphenated(word: str, is_capitalised: bool) -> list[Parts]:
    """The writer has shown where the parts are, but `Lloyd-Baker` is still a name."""
    first, *others = word.split("-")
    is_negated = first in _NEGATING_PREFIXES
    is_prefixed = first in PREFIXES or first in _PLAIN_PREFIXES
    pieces = others if is_prefixed else [first, *others]
    words = tuple(piece for piece in pieces if piece not in FUNCTION_WORDS)
    if (is_capitalised and not is_prefixed) or not 0 < len(words) <= MOST_PIECES:
        return []
    return [Parts(words, is_negated)] if min(map(len, words)) >= SHORTEST_PART else []


def _ways_to_read(typed: str) -> list[Parts]:
    """The likeliest first."""
    word = normal(typed)
    if len(word) > LONGEST_WORD or word in FUNCTION_WORDS or not re.fullmatch(r"[a-z-]+", word):
        return []
    if "-" in word:
        return _of_hyphenated(word, is_capitalised=typed.istitle())
    return _of_one_word(word, is_capitalised=not typed.islower())


def parts_of(known: Known, unknown: Iterable[str]) -> dict[str, Parts]:
    """For each of these words that has likely parts, the first way to read it whose parts all exist."""
    ways = {typed: _ways_to_read(typed) for typed in unknown}
    existing = known({word for found in ways.values() for parts in found for word in parts.words})
    usable = {word for word in existing if word not in FUNCTION_WORDS and not is_offensive_word(word)}
    chosen = {
        typed: next((parts for parts in found if usable.issuperset(parts.words)), None)
        for typed, found in ways.items()
    }
    return {typed: parts for typed, parts in chosen.items() if parts}
