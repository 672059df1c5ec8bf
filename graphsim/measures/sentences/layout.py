"""Sentences laid out for the kernels."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from graphsim.arrays.rows import Array, Ragged, SparseRows, owners, take_rows
from graphsim.measures.scorer import Batch

PreparedWords = TypeVar("PreparedWords")  # what the word measure makes of a vocabulary
Whole = TypeVar("Whole")  # what a measure keeps about each sentence as a whole


class Word(NamedTuple):
    text: str
    lookup: str  # what the word measure is given; empty for a word that it should not see
    key: int  # equal for words that count as the same


class Parsed(NamedTuple):
    """What a measure makes of some sentences: which words count, and how much."""

    vocabulary: list[Word]
    lines: Ragged  # each sentence's words, as positions in the vocabulary
    weights: Array  # of each of those
    tags: Array  # a number for each of those, whose meaning is the formula's own


class Lines(NamedTuple):
    """Sentences end to end: the words of sentence `i` are at `ptr[i]:ptr[i + 1]`."""

    ptr: Array
    keys: Array
    weights: Array
    tags: Array
    codes: Array  # each word's position in the vocabulary

    def take(self, rows: Array) -> "Lines":
        return take_rows(self, rows)

    def lengths(self) -> Array:
        return np.diff(self.ptr)

    def total_weights(self) -> Array:
        return np.bincount(owners(self.ptr), self.weights, len(self.ptr) - 1).clip(min=1e-12)


class Sentences(NamedTuple, Generic[PreparedWords, Whole]):
    lines: Lines
    vocabulary: Sequence[Word]
    keys: Array  # of the vocabulary
    is_scored: Array  # whether the word measure sees each word of it
    prepared: Batch[PreparedWords]
    whole: Whole
    strong_couples: dict[float, SparseRows]  # see pruning.py


def laid_out(parsed: Parsed, prepared: Batch[PreparedWords], whole: Whole) -> Sentences[PreparedWords, Whole]:
    """`prepared` is the vocabulary, ready for the word measure."""
    ptr, codes = parsed.lines
    keys = np.array([word.key for word in parsed.vocabulary], np.int64)
    is_scored = np.array([bool(word.lookup) for word in parsed.vocabulary], bool)
    lines = Lines(ptr, keys[codes], parsed.weights.astype(np.float64), parsed.tags.astype(np.int64), codes)
    return Sentences(lines, parsed.vocabulary, keys, is_scored, prepared, whole, {})


def without(lines: Ragged, unwanted: Sequence[bool] | Array) -> Array:
    """Which words stay when some of the vocabulary is left out of each sentence that has anything else."""
    is_wanted = ~np.array(unwanted, bool)[lines.items]
    has_nothing_else = np.diff(lines.keep(is_wanted).ptr) == 0
    return is_wanted | has_nothing_else[owners(lines.ptr)]
