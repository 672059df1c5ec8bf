"""The word feature that `corpus=` adds: the cosine of vectors from the SVD of the corpus's positive PMI."""

from collections.abc import Sequence

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.linear import leading_directions, row_dots, unit_rows
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.arrays.strings import Strings
from graphsim.corpus.local import LocalCorpus
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.model import Features
from graphsim.measures.usage.terms import as_term
from graphsim.text.english import FUNCTION_WORDS

WORDS, CONTEXTS, DIMENSIONS = 60_000, 20_000, 300
RARE_CONTEXT_POWER = 0.75  # tempers the PMI of rare contexts


def _positive_pmi(corpus: LocalCorpus, words: list[str]) -> SparseRows:
    """A row for each word, and a column for each of the commonest words, function words aside."""
    near = corpus.neighbours_of(words, corpus.about.window)
    is_context = np.zeros(len(near.frequency), bool)
    is_context[: min(CONTEXTS, len(words))] = [word not in FUNCTION_WORDS for word in words[:CONTEXTS]]
    counts = SparseRows(near.ptr, near.words, near.within).keep(is_context[near.words])
    row = owners(counts.ptr)
    expected = np.bincount(counts.columns, counts.values, min(CONTEXTS, len(words))) ** RARE_CONTEXT_POWER
    ratio = counts.values / np.bincount(row, counts.values)[row] * expected.sum() / expected[counts.columns]
    return counts._replace(values=np.log(ratio).astype(np.float32)).keep(ratio > 1)


def _build(corpus: LocalCorpus) -> Bundle:
    from scipy.sparse import csr_array

    words = corpus.vocabulary(WORDS)
    positive, width = _positive_pmi(corpus, words), min(CONTEXTS, len(words))
    matrix = csr_array((positive.values, positive.columns, positive.ptr), (len(words), width))
    vectors = matrix @ leading_directions(lambda x: matrix.T @ (matrix @ x), width, DIMENSIONS)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-6) ** 0.5
    known = np.flatnonzero(np.diff(positive.ptr))
    centred = vectors[known] - vectors[known].sum(axis=0) / max(len(known), 1)
    known_words = Strings.of([words[at] for at in known], searchable=True)
    return Bundle({}, flatten(words=known_words, vectors=unit_rows(centred.astype(np.float32))))


class UsageFeatures:
    def __init__(self, engine: Engine, name: str) -> None:
        corpus = engine.usage(name)
        index = engine.store.index(f"usage-{corpus.about.fingerprint}", lambda _: _build(corpus))
        self.words, self.vectors = Strings.within(index, "words"), index.arrays["vectors"]

    def prepare(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text; NaN for one that the corpus lacks."""
        at = self.words.find([as_term(text) for text in texts])
        vectors = np.full((len(texts), DIMENSIONS), np.nan, np.float32)
        vectors[at >= 0] = self.vectors[at[at >= 0]]
        return vectors

    @staticmethod
    def pairs(a: Array, rows_a: Array, b: Array, rows_b: Array) -> Features:
        return {"corpus": row_dots(a, rows_a, b, rows_b)}

    @staticmethod
    def block(a: Array, b: Array) -> Features:
        return {"corpus": a @ b.T}
