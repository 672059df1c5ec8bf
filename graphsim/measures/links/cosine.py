"""The best cosine between two bags of synsets that have dense unit vectors."""

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, row
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer


@helper
def cosine(x: int, y: int, product: float) -> float:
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
    for bag in range(len(out)):
        for at in range(bags.ptr[bag], bags.ptr[bag + 1]):
            x, found, result = bags.items[at], products[at], out[bag]
            for column in range(len(result)):
                result[column] = max(result[column], cosine(x, synsets[column], found[column]))


class CosineScorer(SenseScorer):
    fewest_rows_a_step = 128

    def __init__(self, engine: Engine, options: Options, vectors: Array) -> None:
        super().__init__(engine, options)
        self.vectors = vectors

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.vectors, out)

    def columns(self, synsets: Array) -> tuple[Array, Array]:
        return synsets, self.vectors if len(synsets) == len(self.vectors) else self.vectors[synsets]

    def fill_block(self, a: Ragged, columns: tuple[Array, Array], out: Array) -> None:
        _best_of_rows(a, columns[0], self.vectors[a.items] @ columns[1].T, out)
