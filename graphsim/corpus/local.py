"""A corpus in the store. It is also a search engine: AND queries over words and phrases, ranked by BM25."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.bundles import Bundle
from graphsim.arrays.rows import Array, SparseRows, offsets, row, select
from graphsim.arrays.strings import Strings
from graphsim.corpus import scanning
from graphsim.corpus.usage import CorpusInfo, Documents, Neighbours, Search

BM25_K1 = 1.2
BM25_B = 0.75
NOWHERE = np.empty(0, np.int32)


class _Posting(NamedTuple):
    phrase: Array  # the term's tokens
    documents: Array  # that hold it
    times: Array  # that each does


class _PhraseNeighbours(NamedTuple):
    """One term's share of `Neighbours`."""

    words: Array
    within: Array
    after: Array
    frequency: int


def _times_in(tokens: Array, words: Array) -> Array:
    ordered = np.sort(tokens)
    return np.searchsorted(ordered, words, "right") - np.searchsorted(ordered, words)


class LocalCorpus(Search):
    def __init__(self, bundle: Bundle) -> None:
        self.about = CorpusInfo(**bundle.meta)
        self.arrays = bundle.arrays
        self.words = Strings.within(bundle, "words")  # the most frequent first
        self.postings = bundle.ragged("postings")  # each word's documents
        self.neighbours = bundle.ragged("neighbours")  # the words found within the window of each word
        self._posting = lru_cache(1 << 14)(self._find_posting)

    @property
    def tokens(self) -> Array:
        return self.arrays["tokens"]

    @property
    def starts(self) -> Array:
        """Where each document starts among the tokens, and where one more would."""
        return self.arrays["starts"]

    @property
    def times(self) -> Array:
        """How often a word is in a document, for each entry of the postings."""
        return self.arrays["times"]

    @property
    def frequency(self) -> Array:
        return self.arrays["frequency"]

    @property
    def within(self) -> Array:
        """Row `d - 1` has, for each entry of the neighbours, the times that it is within `d` tokens."""
        return self.arrays["within"]

    @property
    def after(self) -> Array:
        """For each entry of the neighbours, the times that it comes directly after its word."""
        return self.arrays["after"]

    def vocabulary(self, most: int | None = None) -> list[str]:
        """Its words, the most frequent first."""
        return self.words.first(min(most or self.about.types, self.about.types))

    def frequencies(self, words: Sequence[str]) -> tuple[Array, Array]:
        """How often each single word occurs, and in how many documents."""
        numbers = self.words.find(words)
        is_known = numbers >= 0
        documents = self.postings.ptr[numbers + 1] - self.postings.ptr[numbers]
        return np.where(is_known, self.frequency[numbers], 0), np.where(is_known, documents, 0)

    def _find_posting(self, term: str) -> _Posting:
        phrase = self.words.find(term.split(" "))
        if phrase.min() < 0:
            return _Posting(phrase, NOWHERE, NOWHERE)
        rarest = phrase.max()
        documents = row(self.postings, rarest)
        if len(phrase) == 1:
            start = self.postings.ptr[rarest]
            return _Posting(phrase, documents, self.times[start : start + len(documents)])
        _, times = self._occurrences(phrase, documents)
        return _Posting(phrase, documents[times > 0], times[times > 0])

    def _spans(self, documents: Array) -> tuple[Array, Array]:
        """Where these documents start and end among the tokens."""
        return self.starts[documents], self.starts[documents + 1] - 1

    def _occurrences(self, phrase: Array, documents: Array) -> tuple[Array, Array]:
        tokens = self.tokens  # first, since a corpus that has only counts refuses here
        starts, ends = self._spans(documents)
        return scanning.occurrences(tokens, starts, ends, phrase, False)

    def _phrase_neighbours(self, term: str, window: int) -> _PhraseNeighbours:
        """Counted when asked for, and pruned by the same rule as the stored pairs."""
        phrase, documents, _ = self._posting(term)
        places, _ = self._occurrences(phrase, documents)
        in_widest_window = scanning.around(self.tokens, places, len(phrase), self.about.window)
        words, counts = np.unique(in_widest_window, return_counts=True)
        words = words[counts >= self.about.min_count]
        in_window = scanning.around(self.tokens, places, len(phrase), window)
        following = self.tokens[places + len(phrase)]
        return _PhraseNeighbours(words, _times_in(in_window, words), _times_in(following, words), len(places))

    def neighbours_of(self, terms: Sequence[str], window: int) -> Neighbours:
        """The words around each term. Terms are in the form that `tokens.term` gives."""
        numbers = self.words.find(terms)
        is_word = numbers >= 0
        ptr, source = select(self.neighbours.ptr, numbers[is_word])
        sizes = np.zeros(len(terms), np.int64)
        sizes[is_word] = np.diff(ptr)
        own_frequency = np.where(is_word, self.frequency[numbers], 0)
        words = self.neighbours.items[source]
        within = self.within[window - 1][source]
        after = self.after[source]

        phrase_rows = [at for at in np.flatnonzero(~is_word).tolist() if " " in terms[at]]
        if phrase_rows:  # their rows are empty so far
            phrases = [self._phrase_neighbours(terms[at], window) for at in phrase_rows]
            phrase_sizes = [len(phrase.words) for phrase in phrases]
            places = np.repeat(offsets(sizes)[phrase_rows], phrase_sizes)
            words = np.insert(words, places, np.concatenate([phrase.words for phrase in phrases]))
            within = np.insert(within, places, np.concatenate([phrase.within for phrase in phrases]))
            after = np.insert(after, places, np.concatenate([phrase.after for phrase in phrases]))
            sizes[phrase_rows] = phrase_sizes
            own_frequency[phrase_rows] = [phrase.frequency for phrase in phrases]
        return Neighbours(
            ptr=offsets(sizes),
            words=words,
            within=within,
            after=after,
            own_frequency=own_frequency,
            frequency=self.frequency,
            alphabetical=self.arrays["alphabetical"],
            spell=self.words.at,
        )

    def search(self) -> Search:
        return self

    def size(self) -> int:
        return self.about.documents

    def _holding(self, terms: Sequence[str]) -> SparseRows:
        found = [self._posting(term).documents for term in terms]
        documents = np.concatenate([NOWHERE, *found])
        return SparseRows(
            offsets([len(each) for each in found]), documents, np.ones(len(documents), np.float32)
        )

    def hits(
        self, xs: Sequence[str], rows_x: Array, ys: Sequence[str], rows_y: Array
    ) -> tuple[Array, Array, Array]:
        a, b = self._holding(xs), self._holding(ys)
        return np.diff(a.ptr)[rows_x], np.diff(b.ptr)[rows_y], sparse.dots(a, rows_x, b, rows_y)

    @cached_property
    def _saturation(self) -> Array:
        lengths = np.diff(self.starts) - 1
        return BM25_K1 * (1 - BM25_B + BM25_B * lengths / lengths.mean())

    @cached_property
    def _idf(self) -> Array:
        return np.log(self.about.documents / np.diff(self.postings.ptr))

    def top(self, terms: Sequence[str], most: int) -> Documents:
        """Ties go to the document that was added first."""
        postings = [self._posting(term) for term in terms]
        documents = min((posting.documents for posting in postings), key=len)
        scores = np.zeros(len(documents))
        for _, holders, times in postings:
            if not len(documents):
                break
            places = holders.searchsorted(documents).clip(max=len(holders) - 1)
            has_term = holders[places] == documents
            documents = documents[has_term]
            counts = times[places[has_term]]
            rarity = np.log(1 + (self.about.documents - len(holders) + 0.5) / (len(holders) + 0.5))
            scores = scores[has_term] + rarity * counts / (counts + self._saturation[documents])
        starts, ends = self._spans(documents[np.argsort(-scores, kind="stable")[:most]])
        phrases = tuple(posting.phrase for posting in postings)
        return Documents(self.tokens, starts, ends, phrases, lambda: self._idf, self.words.at)
