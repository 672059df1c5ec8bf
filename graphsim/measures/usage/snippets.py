"""Measures on the top documents for a query: `context-wide` and `sahami`."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, SparseRows
from graphsim.corpus import scanning
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import Documents
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.senses import find_sorted
from graphsim.measures.usage.neighbours import NeighbourScorer, wide_context
from graphsim.measures.usage.terms import (
    CANDIDATES_WITH_DOCUMENTS,
    ContextScorer,
    SharedWords,
    SomeContextScorer,
    Terms,
    ordered_pairs,
    search_engine,
)

PAIRS_A_STEP = 64
TERMS_A_STEP = 32
VECTORS_KEPT = 1 << 13


class Vector(NamedTuple):
    """A sparse vector of length 1, or an empty one."""

    words: Array
    weights: Array


def _unit(words: Array, weights: Array) -> Vector:
    length = np.sqrt(weights @ weights)
    return Vector(words, weights / (length or 1))


def places_of(phrase: Array, documents: Documents, first_only: bool = False) -> Array:
    """Where a phrase starts among the documents' tokens: everywhere, or only first in each document."""
    places, _ = scanning.occurrences(documents.tokens, documents.starts, documents.ends, phrase, first_only)
    return places


def context(phrase: Array, documents: Documents, options: Options) -> Vector:
    """Iosif and Potamianos's (2007) wide context: the words within a window on both sides of a phrase."""
    near = scanning.around(documents.tokens, places_of(phrase, documents), len(phrase), options["window"])
    words, counts = np.unique(near, return_counts=True)
    return _unit(words, np.ones(len(words)) if options["weighting"] == "binary" else counts)


def expansion(phrase: Array, documents: Documents, options: Options) -> Vector:
    """Sahami and Heilman's (2006) query expansion: the mean of the snippets' unit TF-IDF vectors."""
    places = places_of(phrase, documents, first_only=True)
    each_side = options["snippet"] // 2
    tokens, weights = scanning.snippet_vectors(
        documents.tokens, places, len(phrase), each_side, documents.idf(), options["terms"]
    )
    words, word_of_token = np.unique(tokens, return_inverse=True)
    return _unit(words, np.bincount(word_of_token, weights))


def _heaviest(a: Vector, b: Vector, spell: Callable[[int], str]) -> list[tuple[str, float]]:
    parts = sparse.largest_products(SparseRows.of([a]), SparseRows.of([b]))
    return [(spell(word), part) for word, part in parts]


class JointContextScorer(ContextScorer[Terms]):
    """`context-wide` with query type 1: both vectors come from the documents that hold both terms."""

    candidates = CANDIDATES_WITH_DOCUMENTS

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        self.search = search_engine(engine, options)

    def prepare_terms(self, terms: Terms) -> Terms:
        return terms

    def _contexts(self, x: str, y: str) -> tuple[Vector, Vector, Documents]:
        documents = self.search.top((x, y), self.options["documents"])
        phrase_x, phrase_y = documents.phrases
        around_x = context(phrase_x, documents, self.options)
        around_y = context(phrase_y, documents, self.options)
        return around_x, around_y, documents

    def _cosine(self, x: str, y: str) -> float:
        a, b, _ = self._contexts(x, y)
        if not (len(a.words) and len(b.words)):
            return np.nan
        place_in_b, is_shared = find_sorted(b.words, a.words)
        products = a.weights * b.weights[place_in_b]
        return min(1.0, products[is_shared].sum())

    def pairs(self, a: Batch[Terms], b: Batch[Terms]) -> Array:
        out = np.empty(a.size)

        def fill(part: slice) -> None:
            out[part] = [self._cosine(x, y) for x, y in ordered_pairs(a.take(part), b.take(part))]

        spread(fill, a.size, PAIRS_A_STEP)
        return out

    def shared_words(self, x: str, y: str) -> SharedWords:
        a, b, documents = self._contexts(*sorted((x, y)))
        note = f"from the {len(documents.starts)} best documents that hold both"
        return SharedWords(_heaviest(a, b, documents.spell), (note,))

    def why_no_score(self, documents_with_both: int) -> str:
        if documents_with_both:
            return super().why_no_score(documents_with_both)
        return f"No document of {self.source} holds both; query_type=2 reads each word's own documents."


class _CorpusNumbers:
    """A corpus gives a word the same number in every reply."""

    def __init__(self, corpus: LocalCorpus) -> None:
        self.spell = corpus.words.at

    def lasting(self, words: Array, documents: Documents) -> Array:
        return words


class _WikiNumbers:
    """Each reply of a wiki numbers its words anew, so they get numbers here that last."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._unused = count()  # unlike the dictionary's size, it never gives two threads the same number

    def lasting(self, words: Array, documents: Documents) -> Array:
        spelled = map(documents.spell, words.tolist())
        return np.array([self._numbers.setdefault(word, next(self._unused)) for word in spelled], np.int32)

    def spell(self, wanted: int) -> str:
        return next(word for word, number in list(self._numbers.items()) if number == wanted)


def _is_empty(batch: Batch[SparseRows]) -> Array:
    return np.diff(batch.data.ptr)[batch.rows] == 0


class OwnDocumentsScorer(ContextScorer[SparseRows]):
    """The cosine of two vectors, each of which `describe` makes from one term's own documents."""

    candidates = CANDIDATES_WITH_DOCUMENTS

    def __init__(
        self, describe: Callable[[Array, Documents, Options], Vector], engine: Engine, options: Options
    ) -> None:
        super().__init__(engine, options)
        self.describe = describe
        self.search = search_engine(engine, options)
        self.numbers = (
            _WikiNumbers() if options["search"] else _CorpusNumbers(engine.usage(options["corpus"]))
        )
        self.vector = lru_cache(VECTORS_KEPT)(self._vector)

    def _vector(self, term: str) -> Vector:
        documents = self.search.top((term,), self.options["documents"])
        words, weights = self.describe(documents.phrases[0], documents, self.options)
        return Vector(self.numbers.lasting(words, documents), weights)

    def prepare_terms(self, terms: Terms) -> SparseRows:
        def retrieve(part: slice) -> list[Vector]:
            return [self.vector(term) for term in terms[part]]

        parts = spread(retrieve, len(terms), TERMS_A_STEP, "Retrieving")
        return SparseRows.of([vector for part in parts for vector in part])

    def pairs(self, a: Batch[SparseRows], b: Batch[SparseRows]) -> Array:
        cosines = np.minimum(sparse.dots(a.data, a.rows, b.data, b.rows), 1)
        return np.where(_is_empty(a) | _is_empty(b), np.nan, cosines)

    def matrix(self, a: Batch[SparseRows], b: Batch[SparseRows]) -> Array:
        out = sparse.products(a.data, a.rows, b.data, b.rows)
        out[_is_empty(a)] = np.nan
        out[:, _is_empty(b)] = np.nan
        return np.minimum(out, 1, out=out)

    def shared_words(self, x: str, y: str) -> SharedWords:
        return SharedWords(_heaviest(self.vector(x), self.vector(y), self.numbers.spell))


def wide_context_scorer(engine: Engine, options: Options) -> SomeContextScorer:
    """The options say which documents are read: all, those with both terms, or each term's own."""
    if options["documents"] == 0:
        if options["search"]:
            raise InputError("A wiki cannot be read whole: with search=, documents must be 1 or more.")
        return NeighbourScorer(wide_context, engine, options)
    if options["query_type"] == 1:
        return JointContextScorer(engine, options)
    return OwnDocumentsScorer(context, engine, options)
