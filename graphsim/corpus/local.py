"""A corpus in the store. It is also a search engine: AND queries over words and phrases, ranked by BM25."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.bundles import Bundle
from graphsim.arrays.rows import Array, SparseRows, offsets, select
from graphsim.arrays.strings import Strings
from graphsim.corpus import scanning
from graphsim.corpus.usage import CorpusInfo, Documents, Neighbours, Search, Usage

BM25_K1, BM25_B = 1.2, 0.75
NOWHERE = np.empty(0, np.int32)


class LocalCorpus(Usage, Search):
    def __init__(self, bundle: Bundle) -> None:
        self.about = CorpusInfo(**bundle.meta)
        self.arrays = bundle.arrays
        self.words = Strings.within(bundle, "words")  # the most frequent first
        self.postings, self.neighbours = bundle.ragged("postings"), bundle.ragged("neighbours")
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

    def vocabulary(self, most: int | None = None) -> list[str]:
        return self.words.first(min(most or self.about.types, self.about.types))

    def frequencies(self, words: Sequence[str]) -> tuple[Array, Array]:
        at = self.words.find(words)
        documents = self.postings.ptr[at + 1] - self.postings.ptr[at]
        return np.where(at < 0, 0, self.arrays["frequency"][at]), np.where(at < 0, 0, documents)

    def _find_posting(self, term: str) -> tuple[Array, Array, Array]:
        """A term's tokens, the documents that hold it, and how often each does."""
        phrase = self.words.find(term.split(" "))
        if phrase.min() < 0:
            return phrase, NOWHERE, NOWHERE
        part = slice(*self.postings.ptr[phrase.max() :][:2])  # of its rarest word
        documents, times = self.postings.items[part], self.times[part]
        if len(phrase) > 1:
            _, times = self._occurrences(phrase, documents)
            documents, times = documents[times > 0], times[times > 0]
        return phrase, documents, times

    def _occurrences(self, phrase: Array, documents: Array) -> tuple[Array, Array]:
        return scanning.occurrences(
            self.tokens, self.starts[documents], self.starts[documents + 1] - 1, phrase, False
        )

    def _phrase_company(self, term: str, window: int) -> tuple[Array, Array, Array, int]:
        """Counted when asked for, and pruned by the same rule as the stored pairs."""
        phrase, documents, _ = self._posting(term)
        places, _ = self._occurrences(phrase, documents)
        words, count = np.unique(
            scanning.around(self.tokens, places, len(phrase), self.about.window), return_counts=True
        )
        words = words[count >= self.about.min_count]

        def times(found: Array) -> Array:
            found = np.sort(found)
            return np.searchsorted(found, words, "right") - np.searchsorted(found, words)

        near = scanning.around(self.tokens, places, len(phrase), window)
        return words, times(near), times(self.tokens[places + len(phrase)]), len(places)

    def company(self, terms: Sequence[str], window: int) -> Neighbours:
        at = self.words.find(terms)
        known = at >= 0
        ptr, source = select(self.neighbours.ptr, at[known])
        sizes, own = np.zeros(len(terms), np.int64), np.where(known, self.arrays["frequency"][at], 0)
        sizes[known] = np.diff(ptr)
        columns = [
            self.neighbours.items[source],
            self.arrays["within"][window - 1][source],
            self.arrays["after"][source],
        ]
        phrases = {
            row: self._phrase_company(terms[row], window)
            for row in np.flatnonzero(~known).tolist()
            if " " in terms[row]
        }
        if phrases:
            rows, counted = list(phrases), list(zip(*phrases.values(), strict=True))
            places = np.repeat(offsets(sizes)[rows], [len(words) for words in counted[0]])
            columns = [
                np.insert(old, places, np.concatenate(new))
                for old, new in zip(columns, counted, strict=False)
            ]
            sizes[rows], own[rows] = [len(words) for words in counted[0]], counted[3]
        words, count, after = columns
        return Neighbours(
            offsets(sizes),
            words,
            count,
            after,
            own,
            self.arrays["frequency"],
            self.arrays["alphabetical"],
            self.words.at,
        )

    def search(self) -> Search:
        return self

    def size(self) -> int:
        return self.about.documents

    def _holding(self, terms: Sequence[str]) -> SparseRows:
        found = [self._posting(term)[1] for term in terms]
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
        documents = min((found for _, found, _ in postings), key=len)
        scores = np.zeros(len(documents))
        for _, found, times in postings if len(documents) else ():
            at = found.searchsorted(documents).clip(max=len(found) - 1)
            held = found[at] == documents
            documents, count = documents[held], times[at[held]]
            rarity = np.log(1 + (self.about.documents - len(found) + 0.5) / (len(found) + 0.5))
            scores = scores[held] + rarity * count / (count + self._saturation[documents])
        best = documents[np.argsort(-scores, kind="stable")[:most]]
        phrases = tuple(phrase for phrase, _, _ in postings)
        return Documents(
            self.tokens,
            self.starts[best],
            self.starts[best + 1] - 1,
            phrases,
            lambda: self._idf,
            self.words.at,
        )
