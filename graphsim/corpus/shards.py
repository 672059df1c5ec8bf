"""The two maps of counting: text to tokens by shard of documents, and counts by shard of vocabulary."""

import weakref
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, offsets
from graphsim.arrays.strings import digest, probe, unpack
from graphsim.corpus.usage import GAP
from graphsim.io.errors import ServerError
from graphsim.text.tokens import tokens as tokens_of

END = b"\0"  # of a document
FIRST_SLOTS = 1 << 19  # in the hash table of a shard's pieces; it grows if they do not suffice
PAIRS_A_BUFFER = 1 << 20

# The columns of a table of word pairs. From WITHIN on, there is one for each distance up to the window.
WORD, OTHER, AFTER, WITHIN = range(4)


@helper
def _is_in_piece(byte: int) -> bool:
    """Whether this byte of UTF-8 is an ASCII letter or digit, or belongs to a character beyond ASCII."""
    lower_case = byte | 0x20
    return byte >= 0x80 or 0x61 <= lower_case <= 0x7A or 0x30 <= byte <= 0x39  # a to z, 0 to 9


@kernel
def _intern(data: Array, slots: Array) -> tuple[Array, Array, bool]:
    """Cut UTF-8 at ASCII characters that are not alphanumeric, and number the distinct pieces.

    Gives the numbers, with GAP for each END; the pieces, each ended by a NUL; and whether the slots sufficed.
    """
    most_pieces = len(slots) // 2
    numbers = np.empty(len(data), np.int32)
    text = np.empty(len(data) + 1, np.uint8)
    ptr = np.zeros(most_pieces + 2, np.int64)
    count = 0  # of numbers
    known = 0  # distinct pieces
    start = 0  # of the current piece
    for at in range(len(data)):
        byte = data[at]
        if _is_in_piece(byte):
            continue
        if at > start:
            slot = probe(data, start, at, digest(data, start, at), text, ptr, slots)
            if slots[slot] < 0:
                if known == most_pieces:
                    return numbers, text, False
                slots[slot] = known
                ptr[known + 1] = ptr[known] + at - start + 1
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
    out = np.empty(size, np.int32)
    count = 0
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
    data = np.frombuffer(shard, np.uint8)
    slot_count = FIRST_SLOTS
    while True:
        numbers, text, fitted = _intern(data, np.full(slot_count, -1, np.int32))
        if fitted:
            break
        slot_count *= 4
    words: dict[str, int] = {}
    meanings = []
    for piece in unpack(text):
        tokens = (piece.lower(),) if piece.isascii() else tokens_of(piece)
        meanings.append([words.setdefault(token, len(words)) for token in tokens])
    return list(words), expand(numbers, Ragged.of(meanings))


class Pairs(NamedTuple):
    """Word pairs seen `floor` times or more. A table's last column is the count within the whole window."""

    tables: list[Array]  # in pieces, so that a merge need not copy them
    floor: int

    def _raised(self, floor: int) -> list[Array]:
        if floor == self.floor:
            return self.tables
        return [table.compress(table[:, -1] >= floor, axis=0) for table in self.tables]

    def merged(self, other: "Pairs", most: int | None) -> "Pairs":
        """Both, with the floor raised as little as will leave `most` pairs or fewer."""
        floor = max(self.floor, other.floor)
        totals = [table[:, -1] for table in self.tables + other.tables]
        if most is not None and sum(map(len, totals)) > most:
            first_left_out = -most - 1
            greatest_left_out = np.partition(np.concatenate(totals), first_left_out)[first_left_out]
            floor = max(floor, int(greatest_left_out) + 1)
        return Pairs(self._raised(floor) + other._raised(floor), floor)


@kernel
def _locate(tokens: Array, first: int, last: int, ptr: Array) -> tuple[Array, Array, Array, Array]:
    """Where the words from `first` to `last` stand, and each one's documents with its count in them."""
    places = np.empty(ptr[-1], np.int32)
    documents = np.empty(ptr[-1], np.int32)
    next_free = ptr[:-1].copy()
    document = -1
    for at in range(len(tokens)):
        token = tokens[at]
        document += token == GAP
        if np.uint32(token - first) < np.uint32(last - first):  # first <= token < last, in one comparison
            own = token - first
            places[next_free[own]] = at
            documents[next_free[own]] = document
            next_free[own] += 1

    # Shorten each run of the same document to one entry, in place.
    sizes = np.zeros(last - first, np.int64)
    times = np.empty(ptr[-1], np.int32)
    count = 0
    for word in range(last - first):
        previous = -1
        for at in range(ptr[word], ptr[word + 1]):
            if documents[at] != previous:
                previous = documents[at]
                documents[count] = previous
                times[count] = 0
                count += 1
                sizes[word] += 1
            times[count - 1] += 1
    return places, sizes, documents[:count].copy(), times[:count].copy()


@kernel
def _count_pairs(
    tokens: Array, first: int, word: int, ptr: Array, places: Array, floor: int, counts: Array, out: Array
) -> tuple[int, int]:
    """Count each word's neighbours among the words up to itself, until `out` might overflow.

    `counts` is all zeros, with a row for each neighbour: the times directly after the word, the times at
    each distance, and the total. Gives the next word to do and the rows written.
    """
    window = counts.shape[1] - 2
    total = window + 1
    touched = np.empty(len(counts), np.int32)
    written = 0
    while word - first + 1 < len(ptr) and written + word < len(out):
        seen = 0
        for at in places[ptr[word - first] : ptr[word - first + 1]]:
            for side in (-1, 1):
                for distance in range(1, window + 1):
                    other = tokens[at + side * distance]
                    if other == GAP:
                        break
                    if other <= word:
                        touched[seen] = other  # overwritten unless this is its first time
                        seen += counts[other, total] == 0
                        counts[other, total] += 1
                        counts[other, distance] += 1
                        counts[other, 0] += side * distance == 1
        for other in touched[:seen]:
            if counts[other, total] >= floor:
                out[written, WORD] = word
                out[written, OTHER] = other
                out[written, AFTER] = counts[other, 0]
                within = 0
                for distance in range(1, window + 1):
                    within += counts[other, distance]
                    out[written, WITHIN + distance - 1] = within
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


class Counted(NamedTuple):
    """The postings and the pairs of a shard's words."""

    sizes: Array  # of each word's postings
    documents: Array
    times: Array  # that the word is in each of those documents
    pairs: Pairs


def count(path: Path, first: int, frequency: Array, window: int, floor: int, most: int | None) -> Counted:
    """Count the words from `first` on, which have these frequencies."""
    tokens = mapped_tokens(path)
    ptr = offsets(frequency)
    last = first + len(frequency)
    places, sizes, documents, times = _locate(tokens, first, last, ptr)
    counts = np.zeros((last + 1, window + 2), np.int32)
    buffer = np.empty((last + PAIRS_A_BUFFER, WITHIN + window), np.int32)
    pairs = Pairs([], floor)
    word = first
    while word < last:
        word, written = _count_pairs(tokens, first, word, ptr, places, pairs.floor, counts, buffer)
        pairs = pairs.merged(Pairs([buffer[:written].copy()], pairs.floor), most)
    return Counted(sizes, documents, times, pairs)
