"""Dot products of sparse rows, for aligned pairs and for all pairs."""

from typing import NamedTuple

import numpy as np

from graphsim.jit import kernel, spread
from graphsim.ragged import Array, Ragged, offsets, owners, select


class Rows(NamedTuple):
    ptr: Array
    columns: Array
    values: Array

    @staticmethod
    def of(rows: list[tuple[Array, Array]]) -> "Rows":
        columns = np.concatenate([np.empty(0, np.int32), *(row[0] for row in rows)], dtype=np.int32)
        return Rows(
            offsets([len(row[0]) for row in rows]), columns, np.concatenate([[], *(row[1] for row in rows)])
        )

    def take(self, rows: Array) -> "Rows":
        ptr, source = select(self.ptr, rows)
        return Rows(ptr, self.columns[source], self.values[source])

    def keep(self, wanted: Array) -> "Rows":
        return Rows(offsets(wanted)[self.ptr], self.columns[wanted], self.values[wanted])

    @staticmethod
    def summed(rows: Array, columns: Array, values: Array, size: int) -> "Rows":
        """`size` rows from entries in any order. Those in the same place add up."""
        places, again = np.unique(rows.astype(np.int64) << 32 | columns, return_inverse=True)
        ptr = offsets(np.bincount(places >> 32, minlength=size))
        return Rows(ptr, places.astype(np.int32), np.bincount(again, values, len(places)).astype(np.float64))

    def plus(self, *others: "Rows") -> "Rows":
        entries = zip(*((owners(part.ptr), *part[1:]) for part in (self, *others)), strict=True)
        rows, columns, values = map(np.concatenate, entries)
        return Rows.summed(rows, columns, values, len(self.ptr) - 1)

    def passed_to(self, targets: Ragged) -> "Rows":
        """Each entry's value goes to each of its targets, which have a row for every entry."""
        entry = owners(targets.ptr)
        return Rows.summed(owners(self.ptr)[entry], targets.items, self.values[entry], len(self.ptr) - 1)

    def unit(self) -> "Rows":
        """Each row scaled to length 1, unless it is all zeros."""
        row = owners(self.ptr)
        lengths = np.sqrt(np.bincount(row, self.values**2, len(self.ptr) - 1))
        return self._replace(values=self.values / np.where(lengths, lengths, 1)[row])

    def transposed(self, width: int) -> "Rows":
        return Rows(*_transposed(self, width))

    def width(self) -> int:
        return int(self.columns.max(initial=-1)) + 1


@kernel
def _dots(a: Rows, rows_a: Array, b: Rows, rows_b: Array, width: int, out: Array) -> None:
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


def dots(a: Rows, rows_a: Array, b: Rows, rows_b: Array) -> Array:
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
def _transposed(rows: Rows, width: int) -> tuple[Array, Array, Array]:
    ptr = np.zeros(width + 2, np.int64)
    for column in rows.columns:
        ptr[column + 2] += 1
    ptr = np.cumsum(ptr)
    columns, values = np.empty(len(rows.columns), np.int32), np.empty(len(rows.columns))
    for row in range(len(rows.ptr) - 1):
        for entry in range(rows.ptr[row], rows.ptr[row + 1]):
            place = ptr[rows.columns[entry] + 1]
            columns[place], values[place] = row, rows.values[entry]
            ptr[rows.columns[entry] + 1] += 1
    return ptr[:-1], columns, values


@kernel
def _products(a: Rows, rows_a: Array, by_column: Rows, out: Array) -> None:
    for at in range(len(out)):
        result = out[at]
        for entry in range(a.ptr[rows_a[at]], a.ptr[rows_a[at] + 1]):
            column, value = a.columns[entry], a.values[entry]
            for other in range(np.uint64(by_column.ptr[column]), np.uint64(by_column.ptr[column + 1])):
                result[np.uint32(by_column.columns[other])] += value * by_column.values[other]


def products(a: Rows, rows_a: Array, b: Rows, rows_b: Array) -> Array:
    by_column = b.take(rows_b).transposed(max(a.width(), b.width()))
    out, rows_a = np.zeros((len(rows_a), len(rows_b))), rows_a.astype(np.int32)
    spread(lambda at: _products(a, rows_a[at], by_column, out[at]), len(out), 64)
    return out


def largest_products(a: Rows, b: Rows, most: int = 10) -> list[tuple[int, float]]:
    """The columns that add most to the dot product of two single rows."""
    shared, i, j = np.intersect1d(a.columns, b.columns, return_indices=True)
    parts = a.values[i] * b.values[j]
    return [
        (int(shared[at]), float(parts[at]))
        for at in np.argsort(-parts, kind="stable")[:most]
        if parts[at] > 0
    ]
