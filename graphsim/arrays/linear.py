"""Linear algebra for building vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graphsim.arrays.jit import kernel, spread
from graphsim.arrays.rows import Array, Ragged, SparseRows
from graphsim.io.progress import track


def count_matrix(rows: Ragged, width: int) -> Any:
    """A SciPy matrix of how often each row holds each item."""
    from scipy.sparse import csr_array

    counts = csr_array(
        (np.ones(len(rows.items), np.float32), *rows[::-1]), (len(rows.ptr) - 1, width), copy=True
    )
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
            vector, weight, total = vectors[rows.columns[entry]], np.float32(rows.values[entry]), out[row]
            for at in range(len(total)):
                total[at] += weight * vector[at]
    return out


@kernel
def _fill_dots(a: Array, rows_a: Array, b: Array, rows_b: Array, out: Array) -> None:
    for at in range(len(out)):
        out[at] = np.dot(a[rows_a[at]], b[rows_b[at]])


def row_dots(a: Array, rows_a: Array, b: Array, rows_b: Array) -> Array:
    out, rows_a, rows_b = np.empty(len(rows_a)), rows_a.astype(np.int32), rows_b.astype(np.int32)
    spread(lambda at: _fill_dots(a, rows_a[at], b, rows_b[at], out[at]), len(out), 1 << 15)
    return out


def leading_directions(times: Callable[[Array], Array], size: int, count: int, rounds: int = 3) -> Array:
    """A symmetric operator's top eigenvectors, by seeded subspace iteration, padded to `count` columns."""
    basis = np.random.default_rng(0).standard_normal((size, min(size, count + 32)), np.float32)
    for _ in track(range(rounds), "Factorising", rounds):
        basis = np.linalg.qr(times(basis))[0]
    vectors = basis @ np.linalg.eigh(basis.T @ times(basis))[1][:, : -count - 1 : -1]
    return np.pad(vectors, ((0, 0), (0, count - vectors.shape[1])))
