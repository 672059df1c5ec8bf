"""Linear algebra for building vectors."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from graphsim.arrays.jit import kernel, spread
from graphsim.arrays.rows import Array, Ragged, SparseRows
from graphsim.io.progress import track

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DOTS_A_STEP = 1 << 15
SPARE_DIRECTIONS = 32  # iterating on more directions than are wanted makes the wanted ones converge sooner


def count_matrix(rows: Ragged, width: int) -> "csr_array":
    """A SciPy matrix of how often each row holds each item."""
    from scipy.sparse import csr_array

    ones = np.ones(len(rows.items), np.float32)
    counts = csr_array((ones, rows.items, rows.ptr), (len(rows.ptr) - 1, width), copy=True)
    counts.sum_duplicates()
    return counts


def unit_rows(vectors: Array) -> Array:
    """Scale each row to length 1 in place; a zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.divide(vectors, lengths, out=vectors, where=lengths > 0)


@kernel
def weighted_sums(rows: SparseRows, vectors: Array) -> Array:
    """A sparse matrix times a dense one. Unlike SciPy's product, it lets other threads run."""
    out = np.zeros((len(rows.ptr) - 1, vectors.shape[1]), np.float32)
    for row in range(len(out)):
        for entry in range(rows.ptr[row], rows.ptr[row + 1]):
            vector = vectors[rows.columns[entry]]
            weight = np.float32(rows.values[entry])
            total = out[row]
            for at in range(len(total)):
                total[at] += weight * vector[at]
    return out


@kernel
def _fill_dots(a: Array, rows_a: Array, b: Array, rows_b: Array, out: Array) -> None:
    for at in range(len(out)):
        out[at] = np.dot(a[rows_a[at]], b[rows_b[at]])


def row_dots(a: Array, rows_a: Array, b: Array, rows_b: Array) -> Array:
    """The dot product of `a[rows_a[i]]` and `b[rows_b[i]]`, for each `i`."""
    rows_a, rows_b = rows_a.astype(np.int32), rows_b.astype(np.int32)
    out = np.empty(len(rows_a))
    spread(lambda part: _fill_dots(a, rows_a[part], b, rows_b[part], out[part]), len(out), DOTS_A_STEP)
    return out


def leading_directions(times: Callable[[Array], Array], size: int, count: int, rounds: int = 3) -> Array:
    """A symmetric operator's top eigenvectors, by seeded subspace iteration, padded to `count` columns."""
    width = min(size, count + SPARE_DIRECTIONS)
    basis = np.random.default_rng(0).standard_normal((size, width), np.float32)
    for _ in track(range(rounds), "Factorising", rounds):
        basis = np.linalg.qr(times(basis)).Q
    ascending = np.linalg.eigh(basis.T @ times(basis)).eigenvectors
    vectors = basis @ ascending[:, ::-1][:, :count]
    return np.pad(vectors, ((0, 0), (0, count - vectors.shape[1])))
