"""Correct a slip or a misspelling, where that is likelier than a name or a word that the dictionary lacks.

This is a noisy-channel model. All scores are base-10 logarithms, so they add to Zipf values.
The constants were chosen on the `tune` sample of benchmarks/typos.py.
"""

from collections.abc import Callable, Collection, Iterable
from string import ascii_lowercase
from typing import NamedTuple

from graphsim.text.frequency import zipf, zipf_by_word
from graphsim.text.misspelling import mended, verb_stems
from graphsim.text.offensive import is_offensive_word

SHORTEST, LONGEST = 3, 40  # letters typed

# How likely each slip is, as against leaving a letter out.
OMITTED, SWAPPED, UNDOUBLED, DOUBLED = 0.0, 0.2, 0.2, -0.7
LIKELY_LETTER, ANY_LETTER = -0.8, -0.9  # typed in excess, or in the place of another
MISSPELLED = {1: 1.0, 2: 0.0}  # by the number of mistakes that leave the sound as it is

COMMON = 5.2  # beyond this Zipf value, a word is typed so surely that it gains little as a candidate
BEYOND_COMMON = 0.2
OWN_WORD = 4.5  # the least Zipf value of a word that the user has defined
UNLISTED = 1.0  # the Zipf value that stands for all words that are too rare to be listed
UNLISTED_IF_LONGER = 0.1  # long strings are so many that each is rarer still
FAMILIAR = 2.0  # few typos are typed this often, so a form's Zipf value counts for more beyond it
BEYOND_FAMILIAR = 0.6
RAREST_INFLECTION = 1.5

# The lead that a correction needs over the typed form, by its length. Short names often resemble a word.
LEAD_BY_LENGTH = {3: 2.2, 4: 2.0, 5: 1.9, 6: 1.6, 7: 1.4}
LEAD_IF_LONGER = 1.1
LEAD_IF_CAPITALISED = 0.9

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, at + row / 2) for row, keys in enumerate(_KEY_ROWS) for at, key in enumerate(keys)}
_NEIGHBOURS = {
    first + second
    for first, (row, at) in _KEYS.items()
    for second, (other_row, other_at) in _KEYS.items()
    if abs(row - other_row) <= 1 and abs(at - other_at) <= 1
}
_SOUND_ALIKE = {
    first + second for group in ("aeiouy", "csz", "ckq", "mn") for first in group for second in group
}

Known = Callable[[Collection[str]], set[str]]  # those of some words that have a meaning


class Candidate(NamedTuple):
    word: str
    slip: float  # how likely it is to be typed as it was
    use: float  # its Zipf value

    @property
    def score(self) -> float:
        return self.slip + min(self.use, COMMON) + BEYOND_COMMON * max(self.use - COMMON, 0)


def _one_edit_away(typed: str, letters: str) -> set[str]:
    cuts = [(typed[:at], typed[at:]) for at in range(len(typed) + 1)]
    found = {start + letter + end for start, end in cuts for letter in letters}
    for start, end in cuts[:-1]:
        rest = end[1:]
        found.update([start + letter + rest for letter in letters])
        found.add(start + rest)
        found.add(start + rest[:1] + end[0] + rest[1:])
    return found - {typed}


def _slip(typed: str, meant: str) -> float:
    """How likely it is that one is typed for the other, which is one edit away."""
    at = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), None)
    if at is None:
        at = min(len(typed), len(meant))
    if len(typed) < len(meant):
        kind = UNDOUBLED if at and meant[at] == meant[at - 1] else OMITTED
    elif len(typed) > len(meant):
        beside = typed[max(at - 1, 0) : at] + typed[at + 1 : at + 2]
        is_near = any(typed[at] + letter in _NEIGHBOURS for letter in beside)
        kind = DOUBLED if typed[at] in beside else LIKELY_LETTER if is_near else ANY_LETTER
    elif typed[at + 1 :] != meant[at + 1 :]:
        kind = SWAPPED
    else:
        couple = typed[at] + meant[at]
        kind = LIKELY_LETTER if couple in _NEIGHBOURS or couple in _SOUND_ALIKE else ANY_LETTER
    return kind


def _least_score(typed: str) -> float:
    """What a correction must score to be likelier than the word as it stands."""
    lead = LEAD_BY_LENGTH.get(len(typed), LEAD_IF_LONGER)
    if not typed.islower():
        lead += LEAD_IF_CAPITALISED
    use = zipf(typed) or (UNLISTED if len(typed) in LEAD_BY_LENGTH else UNLISTED_IF_LONGER)
    return use + BEYOND_FAMILIAR * max(use - FAMILIAR, 0) + lead


class Speller:
    def __init__(self, known: Known, own_words: frozenset[str]) -> None:
        """`own_words` are those that the user has defined. They are candidates however rare they are."""
        self.known, self.own_words = known, own_words
        own_letters = {letter for letter in set("".join(own_words)) if letter.isalpha() and letter < "\u0530"}
        self.letters = "".join(own_letters.union(ascii_lowercase))  # alphabets only: Latin, Greek, Cyrillic

    def _candidates(self, typed: str, is_inflection: bool) -> list[str]:
        """The words that are likelier than the typed form, the likeliest first.

        A form of a known word is no slip of the finger (`gutting`), but may be misspelled (`writting`).
        """
        form, listed, least = typed.lower(), zipf_by_word(), _least_score(typed)
        mistakes = mended(form)
        nearby = set(mistakes) if is_inflection else _one_edit_away(form, self.letters).union(mistakes)
        uses = {word: listed[word] for word in listed.keys() & nearby}
        uses |= {word: max(uses.get(word, 0), OWN_WORD) for word in self.own_words & nearby}
        found = [
            Candidate(word, MISSPELLED[mistakes[word]] if word in mistakes else _slip(form, word), use)
            for word, use in uses.items()
        ]
        likely = [candidate for candidate in found if candidate.score > least]
        likely.sort(key=lambda candidate: (-candidate.score, candidate.word))
        return [candidate.word for candidate in likely]

    def _inflections(self, words: list[str]) -> set[str]:
        """Those that are in use, and are regular forms of a known word."""
        stems = {word: verb_stems(word.lower()) for word in words if zipf(word) >= RAREST_INFLECTION}
        known = self.known({stem for found in stems.values() for stem in found})
        return {word for word, found in stems.items() if not known.isdisjoint(found)}

    def corrections(self, unknown: Iterable[str]) -> dict[str, str]:
        """For each of these words that is a typo, the lower-case word that was meant."""
        doubtful = [
            typed
            for typed in unknown
            if SHORTEST <= len(typed) <= LONGEST and typed.isalpha() and not is_offensive_word(typed.lower())
        ]
        inflections = self._inflections(doubtful)
        candidates = {typed: self._candidates(typed, typed in inflections) for typed in doubtful}
        known = self.known({word for found in candidates.values() for word in found})
        allowed = {word for word in known if not is_offensive_word(word)}
        return {
            typed: meant
            for typed, found in candidates.items()
            if (meant := next((word for word in found if word in allowed), None))
        }
