"""The word feature that `corpus=` adds: the cosine of vectors from the SVD of the corpus's positive PMI."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.linear import leading_directions, row_dots, unit_rows
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.arrays.strings import Strings
from graphsim.corpus.usage import Usage
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import FeatureSource
from graphsim.measures.scorer import Batch
from graphsim.measures.usage.terms import as_term
from graphsim.text.english import FUNCTION_WORDS

WORDS, CONTEXTS, DIMENSIONS = 60_000, 20_000, 300


def _build(usage: Usage) -> Bundle:
    from scipy.sparse import csr_array

    words = usage.vocabulary(WORDS)
    company = usage.company(words, usage.about.window)
    context = np.zeros(len(company.frequency), bool)
    context[: min(CONTEXTS, len(words))] = [word not in FUNCTION_WORDS for word in words[:CONTEXTS]]
    counts = SparseRows(company.ptr, company.words, company.within).keep(context[company.words])
    width, row = min(CONTEXTS, len(words)), owners(counts.ptr)
    expected = np.bincount(counts.columns, counts.values, width) ** 0.75  # the power tempers rare contexts
    ratio = counts.values / np.bincount(row, counts.values)[row] * expected.sum() / expected[counts.columns]
    positive = counts._replace(values=np.log(ratio).astype(np.float32)).keep(ratio > 1)
    matrix = csr_array((positive.values, positive.columns, positive.ptr), (len(words), width))
    vectors = matrix @ leading_directions(lambda x: matrix.T @ (matrix @ x), width, DIMENSIONS)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-6) ** 0.5
    known = np.flatnonzero(np.diff(positive.ptr))
    vectors = vectors[known] - vectors[known].sum(axis=0) / max(len(known), 1)
    return Bundle(
        {},
        flatten(
            words=Strings.of([words[at] for at in known], True), vectors=unit_rows(vectors.astype(np.float32))
        ),
    )


class UsageFeatures(FeatureSource):
    def __init__(self, engine: Engine, corpus: str) -> None:
        usage = engine.usage(corpus)
        index = engine.store.index(f"usage-{usage.about.fingerprint}", lambda _: _build(usage))
        self.words, self.vectors = Strings.within(index, "words"), index.arrays["vectors"]

    def prepare(self, texts: Sequence[str], bags: SparseRows) -> Array:
        at = self.words.find([as_term(text) for text in texts])
        vectors = np.full((len(texts), DIMENSIONS), np.nan, np.float32)
        vectors[at >= 0] = self.vectors[at[at >= 0]]
        return vectors

    def pairs(self, a: Batch, b: Batch) -> Features:
        return {"corpus": row_dots(*a, *b)}

    def columns(self, b: Batch) -> Any:
        return b.data[b.rows]

    def block(self, a: Batch, columns: Any) -> Features:
        return {"corpus": a.data[a.rows] @ columns.T}
