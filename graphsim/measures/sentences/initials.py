"""Match an acronym with the words that it may stand for. Their letters are in the words' tags."""

import numpy as np

from graphsim.arrays.jit import helper
from graphsim.arrays.rows import Array, offsets, owners
from graphsim.measures.sentences import tags
from graphsim.measures.sentences.formulas import A, Scratch, Sentence
from graphsim.measures.sentences.layout import Lines
from graphsim.text.everyday import LONGEST_INITIALS

SCORE = 0.9  # of an acronym and each of its words
INITIAL, ABBREVIATION = 0.85, 0.81  # of J and John, and of bldng and building
GUESSED = SCORE, INITIAL, ABBREVIATION  # no other match has just one of these scores
BASE = 31  # letters are the digits of a number in this base
SHORT_NAME = 3  # words


def code_of(letters: str) -> int:
    """Letters outside the English alphabet share codes with those in it."""
    code = 0
    for letter in letters:
        code = code * BASE + (ord(letter) - ord("a")) % (BASE - 1) + 1
    return code


@helper
def _end_of_name(acronym: int, other: Sentence, first: int) -> int:
    """Where the words from `first` on that have these initials end; 0 if there are none."""
    code = 0
    for j in range(first, len(other.keys)):
        tag = other.tags[j]
        letter = 0 if tag & tags.ACRONYM else tag >> tags.LETTERS_SHIFT
        if not letter and not (code and tag & tags.FUNCTION):
            return 0
        code = code * BASE + letter if letter else code
        if code >= acronym:
            # Two letters often fit by chance.
            is_likely = code >= BASE**2 or len(other.keys) <= SHORT_NAME or tag & tags.CAPITAL != 0
            return j + 1 if code == acronym and is_likely else 0
    return 0


@helper
def match(own: Sentence, other: Sentence, side: int, scratch: Scratch) -> None:
    """Raise the scores of this side's acronyms with their words."""
    for i in range(len(own.keys)):
        if own.tags[i] & tags.ACRONYM:
            for first in range(len(other.keys)):
                for j in range(first, _end_of_name(own.tags[i] >> tags.LETTERS_SHIFT, other, first)):
                    row, column = (i, j) if side == A else (j, i)
                    if other.tags[j] >> tags.LETTERS_SHIFT:
                        scratch.sim[row, column] = max(scratch.sim[row, column], SCORE)


def _all_initials(lines: Lines) -> tuple[Array, Array]:
    """For every run of words that an acronym may stand for: its line, and the code of its initials."""
    letters = np.where(lines.tags & tags.ACRONYM, 0, lines.tags >> tags.LETTERS_SHIFT)
    line, letters = owners(lines.ptr)[letters != 0], letters[letters != 0]
    found_lines, found_codes, codes = [], [], letters
    for extra in range(1, LONGEST_INITIALS):
        codes = codes[:-1] * BASE + letters[extra:]
        is_in_one_line = line[: len(codes)] == line[extra:]
        found_lines.append(line[extra:][is_in_one_line])
        found_codes.append(codes[is_in_one_line])
    return np.concatenate(found_lines), np.concatenate(found_codes)


def candidates(short: Lines, long: Lines) -> tuple[Array, Array]:
    """The couples of lines in which an acronym of the first may match words of the second."""
    at = np.flatnonzero(short.tags & tags.ACRONYM)
    if not len(at):
        return at, at
    acronyms = short.tags[at] >> tags.LETTERS_SHIFT
    ys, initials = _all_initials(long)
    order = np.argsort(initials)
    first, last = (np.searchsorted(initials[order], acronyms, side) for side in ("left", "right"))
    ptr = offsets(last - first)
    acronym = owners(ptr)
    return owners(short.ptr)[at][acronym], ys[order[first[acronym] + np.arange(ptr[-1]) - ptr[acronym]]]
