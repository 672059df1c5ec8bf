"""Dot products of sparse rows, for aligned pairs and for all pairs.

The kernels cast their indices to unsigned types, which spares Numba a check for negative ones.
"""

import numpy as np

from graphsim.arrays.jit import kernel, spread
from graphsim.arrays.rows import Array, SparseRows

PAIRS_A_STEP = 1 << 13
ROWS_A_STEP = 64


@kernel
def _dots(a: SparseRows, rows_a: Array, b: SparseRows, rows_b: Array, width: int, out: Array) -> None:
    """Each row of `a` is laid out densely once, for all the pairs in a run that share it."""
    dense = np.zeros(width)
    for at in range(len(out)):
        own = range(np.uint64(a.ptr[rows_a[at]]), np.uint64(a.ptr[rows_a[at] + 1]))
        if at == 0 or rows_a[at] != rows_a[at - 1]:
            for entry in own:
                dense[np.uint32(a.columns[entry])] = a.values[entry]
        total = 0.0
        for entry in range(np.uint64(b.ptr[rows_b[at]]), np.uint64(b.ptr[rows_b[at] + 1])):
            total += dense[np.uint32(b.columns[entry])] * b.values[entry]
        out[at] = total
        if at + 1 == len(out) or rows_a[at] != rows_a[at + 1]:
            for entry in own:
                dense[np.uint32(a.columns[entry])] = 0.0


def dots(a: SparseRows, rows_a: Array, b: SparseRows, rows_b: Array) -> Array:
    """The dot product of row `rows_a[i]` of `a` and row `rows_b[i]` of `b`, for each `i`."""
    width = max(a.width(), b.width())
    order = np.argsort(rows_a)
    rows_a, rows_b = rows_a[order].astype(np.int32), rows_b[order].astype(np.int32)
    found = np.empty(len(order))
    spread(lambda part: _dots(a, rows_a[part], b, rows_b[part], width, found[part]), len(order), PAIRS_A_STEP)
    out = np.empty(len(order))
    out[order] = found
    return out


@kernel
def _products(a: SparseRows, rows_a: Array, by_column: SparseRows, out: Array) -> None:
    for at in range(len(out)):
        result = out[at]
        for entry in range(a.ptr[rows_a[at]], a.ptr[rows_a[at] + 1]):
            column, value = a.columns[entry], a.values[entry]
            for other in range(np.uint64(by_column.ptr[column]), np.uint64(by_column.ptr[column + 1])):
                result[np.uint32(by_column.columns[other])] += value * by_column.values[other]


def products(a: SparseRows, rows_a: Array, b: SparseRows, rows_b: Array) -> Array:
    """The dot product of each chosen row of `a` with each chosen row of `b`."""
    by_column = b.take(rows_b).transposed(max(a.width(), b.width()))
    rows_a = rows_a.astype(np.int32)
    out = np.zeros((len(rows_a), len(rows_b)))
    spread(lambda part: _products(a, rows_a[part], by_column, out[part]), len(out), ROWS_A_STEP)
    return out


def largest_products(a: SparseRows, b: SparseRows, most: int = 10) -> list[tuple[int, float]]:
    """The columns that add most to the dot product of two single rows."""
    shared, in_a, in_b = np.intersect1d(a.columns, b.columns, return_indices=True)
    parts = a.values[in_a] * b.values[in_b]
    largest = np.argsort(-parts, kind="stable")[:most]
    return [(int(shared[at]), float(parts[at])) for at in largest if parts[at] > 0]
