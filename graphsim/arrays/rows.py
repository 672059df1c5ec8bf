"""Lists of lists as two flat arrays, the shape that every kernel reads."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from graphsim.arrays.jit import helper, kernel

Array = NDArray[Any]
T = TypeVar("T")


def encode(texts: Sequence[T]) -> tuple[list[T], Array]:
    """The distinct texts in order of appearance, and the position of each text among them."""
    codes = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return list(codes), np.fromiter(map(codes.__getitem__, texts), np.int32, len(texts))


def offsets(sizes: Array | Sequence[int]) -> Array:
    ptr = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=ptr[1:])
    return ptr


def select(ptr: Array, rows: Array) -> tuple[Array, Array]:
    """The offsets of the chosen rows laid end to end, and where each of their items comes from."""
    starts = ptr[rows]
    sizes = ptr[rows + 1] - starts
    taken = offsets(sizes)
    return taken, np.arange(taken[-1]) + np.repeat(starts - taken[:-1], sizes)


def owners(ptr: Array) -> Array:
    """For each item, the row that it is in."""
    return np.repeat(np.arange(len(ptr) - 1, dtype=np.int32), np.diff(ptr))


def distinct(values: Array) -> Array:
    """Sorted distinct values; several times quicker on integers than the hashing in `np.unique`."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def places(chosen: Array, size: int) -> Array:
    """For each number below `size`, its position among the chosen, or -1."""
    found = np.full(size, -1, np.int32)
    found[chosen] = np.arange(len(chosen))
    return found


class Ragged(NamedTuple):
    """Row `i` is `items[ptr[i]:ptr[i + 1]]`."""

    ptr: Array
    items: Array

    @staticmethod
    def of(rows: Iterable[Sequence[int]]) -> "Ragged":
        rows = list(rows)
        return Ragged(offsets([len(row) for row in rows]), np.fromiter(chain.from_iterable(rows), np.int32))

    @staticmethod
    def grouped(rows: Array, items: Array, size: int) -> "Ragged":
        """Group (row, item) couples into `size` rows, each sorted and without repeats."""
        couples = distinct(rows.astype(np.int64) << 32 | items)
        return Ragged(offsets(np.bincount(couples >> 32, minlength=size)), couples.astype(np.int32))

    def take(self, rows: Array) -> "Ragged":
        ptr, source = select(self.ptr, rows)
        return Ragged(ptr, self.items[source])

    def keep(self, wanted: Array) -> "Ragged":
        return Ragged(offsets(wanted)[self.ptr], self.items[wanted])

    def firsts(self) -> tuple[Array, Array]:
        """Whether each item is the first of its value in its row, and how many of that value the row has."""
        keys = owners(self.ptr).astype(np.int64) << 32 | self.items
        _, first, group, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        return first[group] == np.arange(len(keys)), counts[group]

    def through(self, other: "Ragged") -> "Ragged":
        """For each row, the distinct items of the rows of `other` that it names."""
        reached = other.take(self.items)
        return Ragged.grouped(owners(self.ptr)[owners(reached.ptr)], reached.items, len(self.ptr) - 1)

    def inverted(self, size: int) -> "Ragged":
        return Ragged.grouped(self.items, owners(self.ptr), size)


@helper
def row(lists: Ragged, index: Any) -> Array:
    return lists.items[lists.ptr[index] : lists.ptr[index + 1]]


class SparseRows(NamedTuple):
    ptr: Array
    columns: Array
    values: Array

    @staticmethod
    def of(rows: list[tuple[Array, Array]]) -> "SparseRows":
        columns = np.concatenate([np.empty(0, np.int32), *(row[0] for row in rows)], dtype=np.int32)
        return SparseRows(
            offsets([len(row[0]) for row in rows]), columns, np.concatenate([[], *(row[1] for row in rows)])
        )

    def take(self, rows: Array) -> "SparseRows":
        ptr, source = select(self.ptr, rows)
        return SparseRows(ptr, self.columns[source], self.values[source])

    def keep(self, wanted: Array) -> "SparseRows":
        return SparseRows(offsets(wanted)[self.ptr], self.columns[wanted], self.values[wanted])

    @staticmethod
    def summed(rows: Array, columns: Array, values: Array, size: int) -> "SparseRows":
        """`size` rows from entries in any order. Those in the same place add up."""
        places, again = np.unique(rows.astype(np.int64) << 32 | columns, return_inverse=True)
        ptr = offsets(np.bincount(places >> 32, minlength=size))
        return SparseRows(
            ptr, places.astype(np.int32), np.bincount(again, values, len(places)).astype(np.float64)
        )

    def plus(self, *others: "SparseRows") -> "SparseRows":
        entries = zip(*((owners(part.ptr), *part[1:]) for part in (self, *others)), strict=True)
        rows, columns, values = map(np.concatenate, entries)
        return SparseRows.summed(rows, columns, values, len(self.ptr) - 1)

    def passed_to(self, targets: Ragged) -> "SparseRows":
        """Each entry's value goes to each of its targets, which have a row for every entry."""
        entry = owners(targets.ptr)
        return SparseRows.summed(
            owners(self.ptr)[entry], targets.items, self.values[entry], len(self.ptr) - 1
        )

    def unit(self) -> "SparseRows":
        """Each row scaled to length 1, unless it is all zeros."""
        row = owners(self.ptr)
        lengths = np.sqrt(np.bincount(row, self.values**2, len(self.ptr) - 1))
        return self._replace(values=self.values / np.where(lengths, lengths, 1)[row])

    def transposed(self, width: int) -> "SparseRows":
        return SparseRows(*_transposed(self, width))

    def width(self) -> int:
        return int(self.columns.max(initial=-1)) + 1


@kernel
def _transposed(rows: SparseRows, width: int) -> tuple[Array, Array, Array]:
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
