"""Selecting, filtering and concatenating rows, against plain lists."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphsim.arrays.rows import Ragged, SparseRows, concatenated, keep_items, take_rows

LISTS = st.lists(st.lists(st.integers(0, 9), max_size=4), max_size=5)


def halved(lists):
    """Rows in which each value is half of its column."""
    ptr, items = Ragged.of(lists)
    return SparseRows(ptr, items, items / 2)


def as_lists(rows):
    assert isinstance(rows, SparseRows)
    assert np.array_equal(rows.values, rows.columns / 2)
    return [rows.columns[start:end].tolist() for start, end in pairwise(rows.ptr)]


@given(LISTS.filter(len), st.data())
def test_take_rows(lists, data):
    chosen = data.draw(st.lists(st.integers(0, len(lists) - 1)))
    assert as_lists(take_rows(halved(lists), np.array(chosen, int))) == [lists[at] for at in chosen]


@given(LISTS)
def test_keep_items(lists):
    rows = halved(lists)
    expected = [[item for item in row if item > 4] for row in lists]
    assert as_lists(keep_items(rows, rows.columns > 4)) == expected


@given(st.lists(LISTS, min_size=1, max_size=4))
def test_concatenated(tables):
    assert as_lists(concatenated(*map(halved, tables))) == [row for lists in tables for row in lists]
