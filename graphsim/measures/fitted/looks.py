"""How two words of sentences compare apart from their meaning: as names, amounts, initials or spellings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper
from graphsim.arrays.rows import Array
from graphsim.measures.fitted import clauses
from graphsim.measures.fitted.lexemes import Lexeme
from graphsim.measures.sentences.coverage import OPPOSITE_DIRECTION
from graphsim.measures.sentences.initials import ABBREVIATION, INITIAL
from graphsim.text.everyday import Kind
from graphsim.text.grammar import DIRECTIONS

LEAST_SPELLING, REAL_WORDS_SPELLING = 0.7, 0.7
PERHAPS_NAMES = 0.75  # of the score of their meanings, for words of a short title
SAME_BASE = 0.92  # bit and bitten
SAME_DIRECTION = 0.82  # over and above
SAME_UNIT, SAME_FIGURE = 0.25, 0.8  # 5 kg and 7 kg; 5 kg and 5
SHORTEST_ABBREVIATION, LONGEST_ABBREVIATION = 3, 6
STEM = 3  # letters that an abbreviation with vowels must start with

# A word's flags. Most words have none but REAL, and then only meaning and spelling count.
REAL = 1 << 0  # a word with senses, or a function word; so no misspelling
PROPER = 1 << 1  # its first sense is a name
LETTER = 1 << 2
SHORT = 1 << 3  # it may be an abbreviation
NO_VOWELS = 1 << 4
AMOUNT = 1 << 5
DIRECTION = 1 << 6


class Looks(NamedTuple):
    """An entry for each word."""

    flags: Array
    naming: Array  # how surely it is a name, up to `clauses.SURELY_NAME`
    bases: Array  # equal for inflections of one word
    singulars: Array  # equal for words that differ only in a last `s`
    lengths: Array
    first_letters: Array
    stems: Array  # equal for words with the same first letters; for an amount, with the same figure
    kinds: Array  # an amount's unit, or 0 if it has none; a direction's number


def _row(lexeme: Lexeme, is_real: bool, guess: bool, opposites: bool) -> tuple[int, ...]:
    text, kind, amount = lexeme.text, lexeme.token.kind, lexeme.token.amount
    if amount:
        return AMOUNT, lexeme.key, 0, 0, 0, hash(amount.figure), hash(amount.unit)
    flags = REAL * is_real | PROPER * (is_real and lexeme.traits & clauses.PROPER != 0)
    direction = DIRECTIONS.get(text, 0) if opposites else 0
    if direction:
        flags |= DIRECTION
    elif guess and len(text) == 1 and kind == Kind.LETTER:
        flags |= LETTER
    elif guess and not is_real and SHORTEST_ABBREVIATION <= len(text) <= LONGEST_ABBREVIATION:
        flags |= SHORT | NO_VOWELS * set("aeiouy").isdisjoint(text[1:])
    return (
        flags,
        lexeme.base_key,
        hash(text.removesuffix("s")),
        len(text),
        ord(text[0]),
        hash(text[:STEM]),
        direction,
    )


def looks_of(lexemes: Sequence[Lexeme], are_real: Array, guess: bool, opposites: bool) -> Looks:
    """None of them is a name yet."""
    rows = [
        _row(lexeme, is_real, guess, opposites)
        for lexeme, is_real in zip(lexemes, are_real.tolist(), strict=True)
    ]
    flags, *others = np.array(rows, np.int64).reshape(-1, len(Looks._fields) - 1).T.copy()
    return Looks(flags, np.zeros(len(rows), np.int64), *others)


@helper
def _shortens(x: Looks, i: int, y: Looks, j: int, spelling: float) -> float:
    """The score of word i as a short form of word j. `spelling` is twice their common letters over all."""
    if x.flags[i] & LETTER and y.naming[j] and y.lengths[j] > 1:
        return INITIAL
    if x.flags[i] & SHORT and y.flags[j] & REAL and (x.flags[i] & NO_VOWELS or x.stems[i] == y.stems[j]):
        has_all_letters = spelling * (x.lengths[i] + y.lengths[j]) > 2 * x.lengths[i] - 0.5
        return ABBREVIATION if has_all_letters else 0.0
    return 0.0


@helper
def with_looks(meaning: float, spelling: float, x: Looks, i: int, y: Looks, j: int) -> float:
    """The score of two words, given that of their meanings and that of their letters."""
    both = x.flags[i] & y.flags[j]
    if both & AMOUNT:
        if x.kinds[i] and y.kinds[j]:
            return SAME_UNIT if x.kinds[i] == y.kinds[j] else 0.0
        return SAME_FIGURE if x.stems[i] == y.stems[j] else 0.0
    are_names = x.naming[i] > 0 and y.naming[j] > 0
    if x.bases[i] == y.bases[j] or (are_names and x.singulars[i] == y.singulars[j]):
        return SAME_BASE
    if both & DIRECTION and x.kinds[i] == -y.kinds[j]:
        return OPPOSITE_DIRECTION
    if both & DIRECTION and x.kinds[i] == y.kinds[j]:
        meaning = max(meaning, SAME_DIRECTION)
    if are_names and not both & PROPER:
        is_sure = min(x.naming[i], y.naming[j]) == clauses.SURELY_NAME
        meaning = 0.0 if is_sure else max(meaning, 0.0) * PERHAPS_NAMES
    if meaning < 0:
        return meaning
    if spelling >= LEAST_SPELLING:
        meaning = max(meaning, spelling * (REAL_WORDS_SPELLING if both & REAL else 1))
    if (x.flags[i] | y.flags[j]) & (LETTER | SHORT) and x.first_letters[i] == y.first_letters[j]:
        meaning = max(meaning, _shortens(x, i, y, j, spelling), _shortens(y, j, x, i, spelling))
    return meaning
