"""`jaccard`, `dice` and `pmi`: scores from how many documents hold each term, and both."""

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.usage.terms import TermScorer, compact, search_engine


def from_hits(name: str, x: Array, y: Array, both: Array, total: int) -> Array:
    """No score where a term is in no document; 0 where the two are never together."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if name == "jaccard":
            scores = both / (x + y - both)
        elif name == "dice":
            scores = 2 * both / (x + y)
        elif name == "overlap":
            scores = both / np.minimum(x, y)
        else:
            collection = np.maximum(total, x + y - both)  # a wiki's count of articles leaves some pages out
            scores = np.where(both > 0, np.log2(collection * both / (1.0 * x * y)), 0)
    return np.where((x > 0) & (y > 0), scores, np.nan)


class HitScorer(TermScorer):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        self.search = search_engine(engine, options)

    def pairs(self, a: Batch, b: Batch) -> Array:
        return from_hits(self.name, *self.search.hits(*compact(a), *compact(b)), self.search.size())
