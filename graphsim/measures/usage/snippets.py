"""Measures on the top documents for a query: `context-wide` and `sahami`."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, SparseRows
from graphsim.corpus import scanning
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import Documents, Search
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Scorer
from graphsim.measures.usage.neighbours import CompanyScorer
from graphsim.measures.usage.terms import TermScorer, search_engine

Vector = tuple[Array, Array]  # sorted words and their weights, of length 1


def _unit(words: Array, weights: Array) -> Vector:
    return words, weights / (np.sqrt(weights @ weights) or 1)


def places(documents: Documents, term: int, first_only: bool = False) -> Array:
    return scanning.occurrences(*documents[:3], documents.phrases[term], first_only)[0]


def context(documents: Documents, term: int, options: Options) -> Vector:
    """The words within the window around one of the query's terms."""
    near = scanning.around(
        documents.tokens, places(documents, term), len(documents.phrases[term]), options["window"]
    )
    words, counts = np.unique(near, return_counts=True)
    return _unit(words, np.ones(len(words)) if options["weighting"] == "binary" else counts)


def expansion(documents: Documents, options: Options) -> Vector:
    """Sahami and Heilman's query expansion: the mean of the snippets' unit TF-IDF vectors."""
    snippets = places(documents, 0, True), len(documents.phrases[0]), options["snippet"] // 2
    found, weights = scanning.snippet_vectors(documents.tokens, *snippets, documents.idf(), options["terms"])
    words, at = np.unique(found, return_inverse=True)
    return _unit(words, np.bincount(at, weights))


class Retrieving(TermScorer):
    candidates = 5000

    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        self.search: Search = search_engine(engine, options)


class JointContextScorer(Retrieving):
    """`context-wide` with query type 1: both vectors come from the documents that hold both terms."""

    def vectors(self, x: str, y: str) -> tuple[Vector, Vector, Documents]:
        documents = self.search.top((x, y), self.options["documents"])
        return context(documents, 0, self.options), context(documents, 1, self.options), documents

    def _cosine(self, x: str, y: str) -> float:
        (words_x, weights_x), (words_y, weights_y), _ = self.vectors(*sorted((x, y)))
        if not (len(words_x) and len(words_y)):
            return np.nan
        at = words_y.searchsorted(words_x).clip(max=len(words_y) - 1)
        return min(1.0, (weights_x * weights_y[at])[words_y[at] == words_x].sum())

    def pairs(self, a: Batch, b: Batch) -> Array:
        out = np.empty(a.size)

        def fill(part: slice) -> None:
            out[part] = [
                self._cosine(a.data[i], b.data[j]) for i, j in zip(a.rows[part], b.rows[part], strict=True)
            ]

        spread(fill, a.size, 64)
        return out


class ExpansionScorer(Retrieving):
    """The cosine of vectors that each come from one term's own documents."""

    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        self.vector = lru_cache(1 << 13)(self._vector)
        self._numbers: dict[str, int] = {}  # a wiki's replies each number their words anew
        self._next_number = count()

    def _vector(self, term: str) -> Vector:
        documents = self.search.top((term,), self.options["documents"])
        words, weights = (
            expansion(documents, self.options)
            if self.name == "sahami"
            else context(documents, 0, self.options)
        )
        if not isinstance(self.search, LocalCorpus):
            spelled = map(documents.spell, words.tolist())
            words = np.array(
                [self._numbers.setdefault(word, next(self._next_number)) for word in spelled], np.int32
            )
        return words, weights

    def spell(self, word: int) -> str:
        if isinstance(self.search, LocalCorpus):
            return self.search.words.at(word)
        return next(text for text, number in list(self._numbers.items()) if number == word)

    def prepare(self, texts: Sequence[str]) -> Batch:
        terms = super().prepare(texts)
        parts = spread(
            lambda part: [self.vector(term) for term in terms.data[part]], len(terms.data), 32, "Retrieving"
        )
        return Batch(SparseRows.of([vector for part in parts for vector in part]), terms.rows)

    def pairs(self, a: Batch, b: Batch) -> Array:
        known = (np.diff(a.data.ptr)[a.rows] > 0) & (np.diff(b.data.ptr)[b.rows] > 0)
        return np.where(known, np.minimum(sparse.dots(*a, *b), 1), np.nan)

    def matrix(self, a: Batch, b: Batch) -> Array:
        out = sparse.products(*a, *b)
        out[np.diff(a.data.ptr)[a.rows] == 0] = out[:, np.diff(b.data.ptr)[b.rows] == 0] = np.nan
        return np.minimum(out, 1, out=out)


def wide_scorer(engine: Engine, name: str, options: Options) -> Scorer:
    if not options["documents"]:
        if options["search"]:
            raise InputError("A wiki cannot be read whole: with search=, documents must be 1 or more.")
        return CompanyScorer(engine, name, options)
    return (JointContextScorer if options["query_type"] == 1 else ExpansionScorer)(engine, name, options)
