"""Lists of lists as flat arrays, the shape that every kernel reads.

Row `i` is what lies at `ptr[i]:ptr[i + 1]` in each of the other arrays. `take_rows`, `keep_items` and
`concatenated` work on any named tuple of that shape.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from graphsim.arrays.jit import helper, kernel

Array = NDArray[Any]
Index = int | np.integer[Any]
T = TypeVar("T")

ITEM_BITS = 32  # the lower half of a key from `pair_keys`


class RowArrays(Protocol):
    """A named tuple whose first field is `ptr`, and whose other fields have one value for each item."""

    def __init__(self, *arrays: Array) -> None: ...

    @property
    def ptr(self) -> Array: ...

    def __iter__(self) -> Iterator[Array]: ...


Rows = TypeVar("Rows", bound=RowArrays)


def encode(texts: Sequence[T]) -> tuple[list[T], Array]:
    """The distinct texts in order of appearance, and the position of each text among them."""
    codes = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return list(codes), np.fromiter(map(codes.__getitem__, texts), np.int32, len(texts))


def offsets(sizes: Array | Sequence[int]) -> Array:
    """The `ptr` of rows of these sizes."""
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
    is_new = ordered[1:] != ordered[:-1]
    return np.concatenate([ordered[:1], ordered[1:][is_new]])


def places(chosen: Array, size: int) -> Array:
    """For each number below `size`, its position among the chosen, or -1."""
    found = np.full(size, -1, np.int32)
    found[chosen] = np.arange(len(chosen))
    return found


def pair_keys(rows: Array, items: Array) -> Array:
    """One number for each (row, item) couple. The numbers sort by row and then by item."""
    return rows.astype(np.int64) << ITEM_BITS | items


def take_rows(table: Rows, rows: Array) -> Rows:
    """The chosen rows, in the order given.

    >>> take_rows(Ragged.of([[1, 2], [], [3]]), np.array([2, 0])).items.tolist()
    [3, 1, 2]
    """
    old_ptr, *columns = table
    ptr, source = select(old_ptr, rows)
    return type(table)(ptr, *[column[source] for column in columns])


def keep_items(table: Rows, wanted: Array) -> Rows:
    """Every row, with only the items for which `wanted` is true.

    >>> keep_items(Ragged.of([[1, 2], [], [3]]), np.array([False, True, True])).ptr.tolist()
    [0, 1, 1, 2]
    """
    old_ptr, *columns = table
    ptr = offsets(wanted)[old_ptr]
    return type(table)(ptr, *[column[wanted] for column in columns])


def concatenated(first: Rows, *others: Rows) -> Rows:
    """The rows of the first table, and then those of each other one.

    >>> concatenated(Ragged.of([[1, 2]]), Ragged.of([[], [3]])).ptr.tolist()
    [0, 2, 2, 3]
    """
    ptrs = [first.ptr]
    item_count = first.ptr[-1]
    for table in others:
        ptrs.append(table.ptr[1:] + item_count)
        item_count += table.ptr[-1]
    _, *columns = zip(first, *others, strict=True)
    return type(first)(*[np.concatenate(pieces) for pieces in (ptrs, *columns)])


class Ragged(NamedTuple):
    """Rows of integers."""

    ptr: Array
    items: Array

    @staticmethod
    def of(rows: Iterable[Sequence[int]]) -> "Ragged":
        rows = list(rows)
        ptr = offsets([len(row) for row in rows])
        return Ragged(ptr, np.fromiter(chain.from_iterable(rows), np.int32))

    @staticmethod
    def grouped(rows: Array, items: Array, size: int) -> "Ragged":
        """Group (row, item) couples into `size` rows, each sorted and without repeats."""
        return _from_keys(distinct(pair_keys(rows, items)), size)

    def take(self, rows: Array) -> "Ragged":
        return take_rows(self, rows)

    def keep(self, wanted: Array) -> "Ragged":
        return keep_items(self, wanted)

    def firsts(self) -> tuple[Array, Array]:
        """Whether each item is the first of its value in its row, and how many of that value the row has."""
        keys = pair_keys(owners(self.ptr), self.items)
        _, first, group, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        return first[group] == np.arange(len(keys)), counts[group]

    def through(self, other: "Ragged") -> "Ragged":
        """For each row, the distinct items of the rows of `other` that it names."""
        reached = other.take(self.items)
        rows = owners(self.ptr)[owners(reached.ptr)]
        return Ragged.grouped(rows, reached.items, len(self.ptr) - 1)

    def inverted(self, size: int) -> "Ragged":
        """For each number below `size`, the rows that hold it."""
        return Ragged.grouped(self.items, owners(self.ptr), size)


def _from_keys(keys: Array, size: int) -> Ragged:
    """`size` rows from sorted `pair_keys`. Casting a key to 32 bits leaves its item."""
    sizes = np.bincount(keys >> ITEM_BITS, minlength=size)
    return Ragged(offsets(sizes), keys.astype(np.int32))


@helper
def row(lists: Ragged, index: Index) -> Array:
    return lists.items[lists.ptr[index] : lists.ptr[index + 1]]


class SparseRows(NamedTuple):
    """A matrix in compressed sparse row form. Unlike SciPy's, it can be passed to a kernel."""

    ptr: Array
    columns: Array
    values: Array

    @staticmethod
    def of(rows: list[tuple[Array, Array]]) -> "SparseRows":
        """Each row is given as its columns and its values."""
        columns = [row_columns for row_columns, _ in rows]
        values = [row_values for _, row_values in rows]
        return SparseRows(
            offsets([len(row_columns) for row_columns in columns]),
            np.concatenate([np.empty(0, np.int32), *columns], dtype=np.int32),
            np.concatenate([np.empty(0), *values]),
        )

    @staticmethod
    def summed(rows: Array, columns: Array, values: Array, size: int) -> "SparseRows":
        """`size` rows from entries in any order. Those in the same place add up."""
        keys, key_of_entry = np.unique(pair_keys(rows, columns), return_inverse=True)
        sums = np.bincount(key_of_entry, values, len(keys)).astype(np.float64)
        return SparseRows(*_from_keys(keys, size), sums)

    def take(self, rows: Array) -> "SparseRows":
        return take_rows(self, rows)

    def keep(self, wanted: Array) -> "SparseRows":
        return keep_items(self, wanted)

    def plus(self, *others: "SparseRows") -> "SparseRows":
        parts = (self, *others)
        rows = np.concatenate([owners(part.ptr) for part in parts])
        columns = np.concatenate([part.columns for part in parts])
        values = np.concatenate([part.values for part in parts])
        return SparseRows.summed(rows, columns, values, len(self.ptr) - 1)

    def passed_to(self, targets: Ragged) -> "SparseRows":
        """Each entry's value goes to each of its targets, which have a row for every entry."""
        entries = owners(targets.ptr)
        rows = owners(self.ptr)[entries]
        return SparseRows.summed(rows, targets.items, self.values[entries], len(self.ptr) - 1)

    def unit(self) -> "SparseRows":
        """Each row scaled to length 1, unless it is all zeros."""
        rows = owners(self.ptr)
        lengths = np.sqrt(np.bincount(rows, self.values**2, len(self.ptr) - 1))
        divisors = np.where(lengths > 0, lengths, 1)
        return self._replace(values=self.values / divisors[rows])

    def transposed(self, width: int) -> "SparseRows":
        return SparseRows(*_transposed(self, width))

    def width(self) -> int:
        return int(self.columns.max(initial=-1)) + 1


@kernel
def _transposed(matrix: SparseRows, width: int) -> tuple[Array, Array, Array]:
    """A counting sort of the entries by column."""
    # While filling, `ptr[column + 1]` is the column's next free place. So it ends as the next one's start.
    ptr = np.zeros(width + 2, np.int64)
    for column in matrix.columns:
        ptr[column + 2] += 1
    ptr = np.cumsum(ptr)
    rows = np.empty(len(matrix.columns), np.int32)
    values = np.empty(len(matrix.columns))
    for row in range(len(matrix.ptr) - 1):
        for entry in range(matrix.ptr[row], matrix.ptr[row + 1]):
            column = matrix.columns[entry]
            place = ptr[column + 1]
            rows[place] = row
            values[place] = matrix.values[entry]
            ptr[column + 1] += 1
    return ptr[:-1], rows, values
