"""Texts as the runs of three letters in their words, each weighted by how rare it is."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from graphsim.arrays.rows import Array, Ragged, SparseRows, offsets, owners
from graphsim.corpus.local import LocalCorpus

COUNTED_WORDS = 20_000  # the corpus's commonest words, in which trigrams are counted
CHARACTER_BITS = 21


def idf(corpus: LocalCorpus, documents: Array) -> Array:
    """From 1 for what is in no document down to nearly 0."""
    total = corpus.about.documents + 1
    return np.maximum(np.log(total / (documents + 1)) / np.log(total), 0.01)


def _of_words(words: Sequence[str]) -> tuple[Array, Ragged]:
    """The distinct trigrams as sorted numbers, and each word's as positions among them. Spaces count."""
    characters = np.frombuffer(f" {' '.join(words)} ".encode("utf-32-le", "replace"), np.uint32).astype(
        np.int64
    )
    runs = (characters[:-2] << CHARACTER_BITS | characters[1:-1]) << CHARACTER_BITS | characters[2:]
    word = owners(offsets([len(word) for word in words]))
    trigrams, places = np.unique(runs[np.arange(len(word)) + word], return_inverse=True)
    return trigrams, Ragged.grouped(word, places, len(words))


class Trigrams:
    def __init__(self, corpus: LocalCorpus) -> None:
        words = corpus.vocabulary(COUNTED_WORDS)
        trigrams, held = _of_words(words)
        documents = np.bincount(held.items, corpus.frequencies(words)[1][owners(held.ptr)], len(trigrams))
        self._weights = dict(zip(trigrams.tolist(), idf(corpus, documents).tolist(), strict=True))
        self._columns: dict[int, int] = {}
        self._next_column = count()

    def _column(self, trigram: int) -> int:
        if trigram not in self._columns:
            self._columns.setdefault(trigram, next(self._next_column))
        return self._columns[trigram]

    def vectors(self, words: Sequence[str], lines: Ragged) -> SparseRows:
        """A unit vector for each line of positions among the words."""
        trigrams, by_word = _of_words(words)
        held = lines.through(by_word)
        columns = np.array([self._column(trigram) for trigram in trigrams.tolist()], np.int32)
        weights = np.array([self._weights.get(trigram, 1.0) for trigram in trigrams.tolist()])
        return SparseRows(held.ptr, columns[held.items], weights[held.items]).unit()
