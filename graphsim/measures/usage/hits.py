"""`jaccard`, `dice` and `pmi`: scores from how many documents hold each term, and both.

The three formulas are those of Iosif and Potamianos (2007).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, encode
from graphsim.corpus.usage import Search
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.usage.terms import Terms, TermScorer, search_engine


class Hits(NamedTuple):
    """For each of some pairs, the documents with its first term, with its second, and with both."""

    x: Array
    y: Array
    both: Array
    documents: int  # in all


Formula = Callable[[Hits], Array]


def jaccard(hits: Hits) -> Array:
    """In [0, 1].

    >>> jaccard(Hits(x=20, y=10, both=5, documents=160))
    0.2
    """
    return hits.both / (hits.x + hits.y - hits.both)


def dice(hits: Hits) -> Array:
    """In [0, 1].

    >>> dice(Hits(x=30, y=10, both=5, documents=160))
    0.25
    """
    return 2 * hits.both / (hits.x + hits.y)


def overlap(hits: Hits) -> Array:
    """Simpson's coefficient, which Bollegala, Matsuo and Ishizuka (2007) add for `semsim`. In [0, 1].

    >>> print(overlap(Hits(x=20, y=10, both=5, documents=160)))
    0.5
    """
    return hits.both / np.minimum(hits.x, hits.y)


def pmi(hits: Hits) -> Array:
    """Pointwise mutual information in bits; 0 where the two are never together.

    >>> print(pmi(Hits(x=20, y=10, both=5, documents=160)))
    2.0
    """
    either = hits.x + hits.y - hits.both
    documents = np.maximum(hits.documents, either)  # a wiki's count of articles leaves some pages out
    bits = np.log2(documents * hits.both / np.multiply(hits.x, hits.y, dtype=np.float64))
    return np.where(hits.both > 0, bits, 0)


def scores(formula: Formula, hits: Hits) -> Array:
    """A formula's values, with no score where a term is in no document."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((hits.x > 0) & (hits.y > 0), formula(hits), np.nan)


def count_hits(search: Search, xs: Terms, ys: Terms) -> Hits:
    return Hits(*search.hits(*encode(xs), *encode(ys)), search.size())


def _terms_in_use(batch: Batch[Terms]) -> tuple[Terms, Array]:
    """Only the terms that a batch's rows name, and the rows among those."""
    used, rows = np.unique(batch.rows, return_inverse=True)
    return [batch.data[at] for at in used.tolist()], rows


class HitScorer(TermScorer[Terms]):
    def __init__(self, formula: Formula, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        self.formula = formula
        self.search = search_engine(engine, options)

    def prepare_terms(self, terms: Terms) -> Terms:
        return terms

    def pairs(self, a: Batch[Terms], b: Batch[Terms]) -> Array:
        x, y, both = self.search.hits(*_terms_in_use(a), *_terms_in_use(b))
        return scores(self.formula, Hits(x, y, both, self.search.size()))
