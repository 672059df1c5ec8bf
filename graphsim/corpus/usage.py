"""What measures ask of a corpus and of a search engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array

GLOSSES = "glosses"
GAP = -1  # the token before and after each document


class CorpusInfo(NamedTuple):
    name: str
    documents: int
    tokens: int
    types: int
    window: int
    min_count: int  # word pairs seen less often than this within the window are pruned
    pairs: int
    fingerprint: str


class Neighbours(NamedTuple):
    """For some terms, the words found around each: those of term `i` are at `ptr[i]:ptr[i + 1]`."""

    ptr: Array
    words: Array  # numbers, below len(frequency)
    within: Array  # times within the window asked for
    after: Array  # times directly after the term
    own_frequency: Array  # of each term
    frequency: Array  # of each word, by its number
    alphabetical: Array  # each word's place in alphabetical order
    spell: Callable[[int], str]


def pmi(together: Array, frequency_a: Array, frequency_b: Array, total: int) -> Array:
    return np.log2(together * float(total) / (frequency_a.astype(np.float64) * frequency_b))


class Documents(NamedTuple):
    """Some documents, best first: each is `tokens[starts[i]:ends[i]]`, with a GAP on both sides."""

    tokens: Array
    starts: Array
    ends: Array
    phrases: tuple[Array, ...]  # the query's terms as tokens
    idf: Callable[[], Array]  # of each token, by its number
    spell: Callable[[int], str]


class Search(ABC):
    """A search engine: hit counts and top documents for terms that must all be there."""

    @abstractmethod
    def size(self) -> int:
        """How many documents there are."""

    @abstractmethod
    def hits(
        self, xs: Sequence[str], rows_x: Array, ys: Sequence[str], rows_y: Array
    ) -> tuple[Array, Array, Array]:
        """For each pair (xs[rows_x[i]], ys[rows_y[i]]): the documents with x, with y, and with both."""

    @abstractmethod
    def top(self, terms: Sequence[str], most: int) -> Documents: ...
