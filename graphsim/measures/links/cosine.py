"""The best cosine between two bags of synsets that have dense unit vectors."""

from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, row
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer


class SynsetRows(NamedTuple):
    """The synsets that are the columns of a block, and a vector for each."""

    synsets: Array
    vectors: Array


@helper
def cosine(x: int, y: int, product: float) -> float:
    """The score of two synsets whose unit vectors have this dot product, as Patwardhan and Pedersen (2006).

    The vectors are reduced and rounded, so the product is kept within [0, 1], and is not trusted to be 1
    for a synset with itself.

    >>> cosine(1, 2, 0.25), cosine(1, 2, -0.01), cosine(1, 1, 0.9999)
    (0.25, 0.0, 1.0)
    """
    return 1.0 if x == y else min(max(product, 0.0), 1.0)


@kernel
def _fill_pairs(a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, vectors: Array, out: Array) -> None:
    for at in range(len(out)):
        best = NONE
        for x in row(a, rows_a[at]):
            for y in row(b, rows_b[at]):
                best = max(best, cosine(x, y, np.dot(vectors[x], vectors[y])))
        out[at] = best


@kernel
def _best_of_rows(bags: Ragged, synsets: Array, products: Array, out: Array) -> None:
    """`products` has a row for each synset of each bag."""
    for bag in range(len(out)):
        result = out[bag]
        for at in range(bags.ptr[bag], bags.ptr[bag + 1]):
            x = bags.items[at]
            products_x = products[at]
            for column in range(len(result)):
                result[column] = max(result[column], cosine(x, synsets[column], products_x[column]))


class CosineScorer(SenseScorer[SynsetRows]):
    fewest_rows_a_step = 128

    def __init__(self, engine: Engine, options: Options, vectors: Array) -> None:
        super().__init__(engine, options)
        self.vectors = vectors

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.vectors, out)

    def columns(self, synsets: Array) -> SynsetRows:
        is_whole_graph = len(synsets) == len(self.vectors)
        return SynsetRows(synsets, self.vectors if is_whole_graph else self.vectors[synsets])

    def fill_block(self, a: Ragged, columns: SynsetRows, out: Array) -> None:
        products = self.vectors[a.items] @ columns.vectors.T
        _best_of_rows(a, columns.synsets, products, out)
