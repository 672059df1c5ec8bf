"""Many strings in flat arrays, with a hash table that finds a million of them in one call."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle
from graphsim.arrays.jit import helper, kernel, spread
from graphsim.arrays.rows import Array, offsets, select

FNV_OFFSET = 2166136261
FNV_PRIME = 16777619
TEXTS_A_STEP = 1 << 15


@helper
def digest(data: Array, start: int, end: int) -> int:
    """32-bit FNV-1a. Stored tables depend on it."""
    value = FNV_OFFSET
    for byte in data[start:end]:
        value = (value ^ int(byte)) * FNV_PRIME & 0xFFFFFFFF
    return value


@helper
def probe(data: Array, start: int, end: int, hashed: int, text: Array, ptr: Array, slots: Array) -> int:
    """The slot that holds `data[start:end]`, or the empty one where it would go."""
    mask = len(slots) - 1
    slot = hashed & mask
    while slots[slot] >= 0:
        known = ptr[slots[slot]]
        if ptr[slots[slot] + 1] - known - 1 == end - start:
            differences = 0
            for step in range(end - start):
                differences |= text[np.uint64(known + step)] ^ data[np.uint64(start + step)]
            if not differences:
                break
        slot = (slot + 1) & mask
    return slot


@kernel
def _insert(text: Array, ptr: Array, slots: Array) -> None:
    for index in range(len(ptr) - 1):
        start, end = ptr[index], ptr[index + 1] - 1
        slot = probe(text, start, end, digest(text, start, end), text, ptr, slots)
        if slots[slot] < 0:
            slots[slot] = index


@kernel
def _find(data: Array, text: Array, ptr: Array, slots: Array, out: Array) -> None:
    """Each step is a short loop of its own, so that the processor can wait for many cache misses at once."""
    starts = np.zeros(len(out) + 2, np.int64)
    hashes = np.empty(len(out), np.int64)
    count = 0
    for at in range(len(data)):  # without a branch: a text's start moves on until a NUL is passed
        starts[count + 1] = at + 1
        count += data[at] == 0
    for index in range(len(out)):
        hashes[index] = digest(data, starts[index], starts[index + 1] - 1)
    for index in range(len(out)):
        out[index] = slots[hashes[index] & (len(slots) - 1)]
    for index in range(len(out)):
        if out[index] >= 0:
            slot = probe(data, starts[index], starts[index + 1] - 1, hashes[index], text, ptr, slots)
            out[index] = slots[slot]


def _pack(texts: Sequence[str]) -> Array:
    """UTF-8, each text ended by a NUL."""
    data = bytearray("\0".join(texts), "utf-8", "replace")
    if len(texts) > 0 and data.count(0) >= len(texts):  # some text has a NUL of its own
        return _pack([text.replace("\0", "\ufffd") for text in texts])
    data.append(0)
    return np.frombuffer(data, np.uint8)


def unpack(data: Array) -> list[str]:
    """The texts in UTF-8 that has a NUL after each."""
    return str(data.data, "utf-8").split("\0")[:-1]


def alphabetical_places(texts: Sequence[str]) -> Array:
    """The place that each text has in alphabetical order.

    >>> alphabetical_places(["c", "a", "b"]).tolist()
    [2, 0, 1]
    """
    return np.argsort(sorted(range(len(texts)), key=texts.__getitem__))


class Strings(NamedTuple):
    text: Array  # UTF-8, each string ended by a NUL
    ptr: Array  # where each string starts, and where one more would
    slots: Array  # the hash table: a string's position, or -1 for an empty slot

    @staticmethod
    def of(texts: Sequence[str], searchable: bool = False) -> "Strings":
        text = _pack(texts)
        ends = np.flatnonzero(text == 0)[: len(texts)]
        ptr = offsets(np.diff(ends, prepend=-1))
        slot_count = 2 << len(texts).bit_length() if searchable else 1  # a power of two, under half full
        slots = np.full(slot_count, -1, np.int32)
        if searchable:
            _insert.sized(len(texts))(text, ptr, slots)
        return Strings(text, ptr, slots)

    @staticmethod
    def within(bundle: Bundle, name: str) -> "Strings":
        return Strings(*(bundle.arrays[f"{name}.{field}"] for field in Strings._fields))

    def at(self, index: int) -> str:
        return str(self.text[self.ptr[index] : self.ptr[index + 1] - 1].data, "utf-8")

    def some(self, indices: Array) -> list[str]:
        _, source = select(self.ptr, indices)
        return unpack(self.text[source])

    def first(self, count: int | None = None) -> list[str]:
        """The first `count` strings, or all."""
        end = self.ptr[-1 if count is None else count]
        return unpack(self.text[:end])

    def find(self, texts: Sequence[str]) -> Array:
        """The position of each text, or -1."""
        out = np.empty(len(texts), np.int32)
        find = _find.sized(len(texts))
        spread(
            lambda part: find(_pack(texts[part]), *self, out[part]), len(texts), TEXTS_A_STEP, "Looking up"
        )
        return out

    def position(self, text: str) -> int:
        out = np.empty(1, np.int32)
        _find.sized(1)(_pack((text,)), *self, out)
        return out.item()
