"""The two maps of counting: text to tokens by shard of documents, and counts by shard of vocabulary."""

import weakref
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array, Ragged, offsets
from graphsim.arrays.strings import digest, probe
from graphsim.corpus.usage import GAP
from graphsim.io.errors import ServerError
from graphsim.text.tokens import tokens as split

END = b"\0"  # of a document


@kernel
def _intern(data: Array, slots: Array) -> tuple[Array, Array, bool]:
    """Cut UTF-8 at ASCII characters that are not alphanumeric, and number the distinct pieces.

    Gives the numbers, with GAP for each END; the pieces, each ended by a NUL; and whether the slots sufficed.
    """
    numbers, count = np.empty(len(data), np.int32), 0
    text, ptr, known, start = np.empty(len(data) + 1, np.uint8), np.zeros(len(slots) // 2 + 2, np.int64), 0, 0
    for at in range(len(data)):
        byte = data[at]
        if byte >= 128 or 97 <= (byte | 32) <= 122 or 48 <= byte <= 57:
            continue
        if at > start:
            slot = probe(data, start, at, digest(data, start, at), text, ptr, slots)
            if slots[slot] < 0:
                if known == len(slots) // 2:
                    return numbers, text, False
                slots[slot], ptr[known + 1] = known, ptr[known] + at - start + 1
                for step in range(at - start):
                    text[ptr[known] + step] = data[start + step]
                known += 1
                text[ptr[known] - 1] = 0
            numbers[count] = slots[slot]
            count += 1
        if byte == 0:
            numbers[count] = GAP
            count += 1
        start = at + 1
    return numbers[:count], text[: ptr[known]], True


@kernel
def expand(numbers: Array, meanings: Ragged) -> Array:
    """Replace each number by its row of `meanings`. Gaps stay, but never two in a row or one first."""
    size = 0
    for number in numbers:
        size += 1 if number == GAP else meanings.ptr[number + 1] - meanings.ptr[number]
    out, count = np.empty(size, np.int32), 0
    for number in numbers:
        if number != GAP:
            for at in range(meanings.ptr[number], meanings.ptr[number + 1]):
                out[count] = meanings.items[at]
                count += 1
        elif count and out[count - 1] != GAP:
            out[count] = GAP
            count += 1
    return out[:count]


def tokenise(shard: bytes) -> tuple[list[str], Array]:
    """The words of some documents, and their tokens as positions among those words.

    The kernel only finds the distinct pieces; `tokens.tokens` then reads each of them once.
    """
    data, size, fitted = np.frombuffer(shard, np.uint8), 1 << 19, False
    while not fitted:
        numbers, text, fitted = _intern(data, np.full(size, -1, np.int32))
        size *= 4
    words: dict[str, int] = {}
    pieces = str(text.data, "utf-8").split("\0")[:-1]
    meanings = Ragged.of(
        [
            words.setdefault(word, len(words))
            for word in ((piece.lower(),) if piece.isascii() else split(piece))
        ]
        for piece in pieces
    )
    stream = expand(numbers, meanings)
    return list(words), stream


class Pairs(NamedTuple):
    """Pairs seen `floor` times or more, as rows: word, other, times directly after, within 1, 2, ..."""

    tables: list[Array]  # in pieces, so that a merge need not copy them
    floor: int

    def _raised(self, floor: int) -> list[Array]:
        return self.tables if floor == self.floor else [t.compress(t[:, -1] >= floor, 0) for t in self.tables]

    def merged(self, other: "Pairs", most: int | None) -> "Pairs":
        """Both, with the floor raised as little as will leave `most` pairs or fewer."""
        floor, totals = max(self.floor, other.floor), [table[:, -1] for table in self.tables + other.tables]
        if most is not None and sum(map(len, totals)) > most:
            floor = max(floor, int(np.partition(np.concatenate(totals), -most - 1)[-most - 1]) + 1)
        return Pairs(self._raised(floor) + other._raised(floor), floor)


@kernel
def _locate(tokens: Array, first: int, last: int, ptr: Array) -> tuple[Array, Array, Array, Array]:
    """Where the words from `first` to `last` stand, and each one's documents with its count in them."""
    places, documents, filled = np.empty(ptr[-1], np.int32), np.empty(ptr[-1], np.int32), ptr[:-1].copy()
    document = -1
    for at in range(len(tokens)):
        token = tokens[at]
        document += token == GAP
        if np.uint32(token - first) < np.uint32(last - first):
            places[filled[token - first]], documents[filled[token - first]] = at, document
            filled[token - first] += 1
    sizes, times, count = np.zeros(last - first, np.int64), np.empty(ptr[-1], np.int32), 0
    for word in range(last - first):
        previous = -1
        for at in range(ptr[word], ptr[word + 1]):
            if documents[at] != previous:
                previous = documents[at]
                documents[count], times[count] = previous, 0
                count += 1
                sizes[word] += 1
            times[count - 1] += 1
    return places, sizes, documents[:count].copy(), times[:count].copy()


@kernel
def _count_pairs(
    tokens: Array, first: int, word: int, ptr: Array, places: Array, floor: int, counts: Array, out: Array
) -> tuple[int, int]:
    """Count each word's company among the words up to itself, until `out` might overflow.

    `counts` is a clear accumulator with a row a word. Gives the next word to do and the rows written.
    """
    window, written, touched = counts.shape[1] - 2, 0, np.empty(len(counts), np.int32)
    while word - first + 1 < len(ptr) and written + word < len(out):
        seen = 0
        for at in places[ptr[word - first] : ptr[word - first + 1]]:
            for side in (-1, 1):
                for distance in range(1, window + 1):
                    other = tokens[at + side * distance]
                    if other == GAP:
                        break
                    if other <= word:
                        touched[seen] = other
                        seen += counts[other, window + 1] == 0
                        counts[other, window + 1] += 1
                        counts[other, distance] += 1
                        counts[other, 0] += side * distance == 1
        for other in touched[:seen]:
            if counts[other, window + 1] >= floor:
                out[written, 0], out[written, 1], out[written, 2] = word, other, counts[other, 0]
                total = 0
                for distance in range(1, window + 1):
                    total += counts[other, distance]
                    out[written, 2 + distance] = total
                written += 1
            for column in range(window + 2):
                counts[other, column] = 0
        word += 1
    return word, written


_mapped: weakref.WeakValueDictionary[Path, Array] = weakref.WeakValueDictionary()


def mapped_tokens(path: Path) -> Array:
    """One mapping a process, however many threads read it."""
    try:
        return _mapped.setdefault(path, np.asarray(np.memmap(path, np.int32, "r")))
    except FileNotFoundError as error:
        raise ServerError(
            f"A worker cannot see {path.parent}. Dask workers need GRAPHSIM_HOME on a shared disk."
        ) from error


def count(
    path: Path, first: int, frequency: Array, window: int, floor: int, most: int | None
) -> tuple[Array, Array, Array, Pairs]:
    """For the words from `first` on: the sizes, documents and counts of their postings, and their pairs."""
    tokens, ptr, last = mapped_tokens(path), offsets(frequency), first + len(frequency)
    places, sizes, documents, times = _locate(tokens, first, last, ptr)
    counts = np.zeros((last + 1, window + 2), np.int32)
    buffer = np.empty((last + (1 << 20), window + 3), np.int32)
    pairs, word = Pairs([], floor), first
    while word < last:
        word, written = _count_pairs(tokens, first, word, ptr, places, pairs.floor, counts, buffer)
        pairs = pairs.merged(Pairs([buffer[:written].copy()], pairs.floor), most)
    return sizes, documents, times, pairs
