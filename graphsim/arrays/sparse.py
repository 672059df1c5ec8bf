"""Dot products of sparse rows, for aligned pairs and for all pairs."""

import numpy as np

from graphsim.arrays.jit import kernel, spread
from graphsim.arrays.rows import Array, SparseRows


@kernel
def _dots(a: SparseRows, rows_a: Array, b: SparseRows, rows_b: Array, width: int, out: Array) -> None:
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
    order, width = np.argsort(rows_a), max(a.width(), b.width())
    rows_a, rows_b, found = (
        rows_a[order].astype(np.int32),
        rows_b[order].astype(np.int32),
        np.empty(len(order)),
    )
    spread(lambda at: _dots(a, rows_a[at], b, rows_b[at], width, found[at]), len(order), 1 << 13)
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
    by_column = b.take(rows_b).transposed(max(a.width(), b.width()))
    out, rows_a = np.zeros((len(rows_a), len(rows_b))), rows_a.astype(np.int32)
    spread(lambda at: _products(a, rows_a[at], by_column, out[at]), len(out), 64)
    return out


def largest_products(a: SparseRows, b: SparseRows, most: int = 10) -> list[tuple[int, float]]:
    """The columns that add most to the dot product of two single rows."""
    shared, i, j = np.intersect1d(a.columns, b.columns, return_indices=True)
    parts = a.values[i] * b.values[j]
    return [
        (int(shared[at]), float(parts[at]))
        for at in np.argsort(-parts, kind="stable")[:most]
        if parts[at] > 0
    ]
