"""Checks for files of format 1, which have no checksum. Each raises ValueError for a damaged file.

A graph's fingerprint covers all its arrays. A corpus's covers its tokens and words, and its other arrays
must add up to those. Nothing covers a graph's title, origins and irregular forms, or a corpus's name.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from graphsim.arrays.rows import Array, owners

GAP = -1  # the token between two documents
BLOCK = 1 << 22
TYPES = {"|b1", "|i1", "|u1", "<i2", "<i4", "<i8", "<f8"}
GRAPH_KEYS = {"title", "fingerprint", "words", "origins", "irregular"}
CORPUS_KEYS = {"name", "documents", "tokens", "types", "window", "min_count", "pairs", "fingerprint"}
# The digest that `_layout` gives for every graph, and for every corpus.
GRAPH_LAYOUT = "6a5906f4b535c1c8"
CORPUS_LAYOUT = "d122bbb6e7209e36"

Arrays = Mapping[str, Array]


def _layout(arrays: Arrays) -> str:
    described = [(name, array.dtype.str, array.ndim) for name, array in arrays.items()]
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()[:16]


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"its {what} do not match the rest of it")


def check_types(types: Iterable[str]) -> None:
    """This comes first, since NumPy reads many a misspelt type as some other type."""
    _require(set(types) <= TYPES, "types of array")


def check(meta: Mapping[str, Any], arrays: Arrays) -> None:
    layout = _layout(arrays)
    if layout == GRAPH_LAYOUT and set(meta) == GRAPH_KEYS:
        _check_graph(meta, arrays)
    elif layout == CORPUS_LAYOUT and set(meta) == CORPUS_KEYS:
        _check_words(meta, arrays)
        _check_postings(meta, arrays)
        _check_pairs(meta, arrays)
    else:
        raise ValueError("its header is neither a graph's nor a corpus's")


def _check_graph(meta: Mapping[str, Any], arrays: Arrays) -> None:
    digest = hashlib.sha256()
    for array in arrays.values():
        digest.update(array.data)
    _require(digest.hexdigest()[:16] == meta["fingerprint"], "arrays")
    _require(meta["words"] == len(arrays["senses.ptr"]) - 1, "words")
    _require(set(meta["irregular"]) <= set("nvar"), "irregular forms")
    _require(set(meta["origins"]) <= {"wordnet", "taxonomy", "user"}, "origins")


def _check_words(meta: Mapping[str, Any], arrays: Arrays) -> None:
    from graphsim.arrays.strings import Strings, alphabetical_places  # it imports this module

    text = arrays["words.text"].tobytes()
    digest = hashlib.sha256(arrays["tokens"].data)
    digest.update(text + json.dumps([meta["window"], meta["min_count"]]).encode())
    _require(digest.hexdigest()[:16] == meta["fingerprint"], "tokens")
    words = text.decode().split("\0")[:-1]
    expected = Strings.of(words, searchable=True)
    _require(meta["types"] == len(words), "words")
    _require(np.array_equal(arrays["words.ptr"], expected.ptr), "words")
    _require(np.array_equal(arrays["words.slots"], expected.slots), "words")
    alphabetical = alphabetical_places(words)
    _require(np.array_equal(arrays["alphabetical"], alphabetical), "words")


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))


def _is_offsets(ptr: Array, rows: int, items: int) -> bool:
    ends_fit = len(ptr) == rows + 1 and ptr[0] == 0 and ptr[-1] == items
    return bool(ends_fit and (ptr[1:] >= ptr[:-1]).all())


def _check_postings(meta: Mapping[str, Any], arrays: Arrays) -> None:
    """The postings hold each word as often as the tokens do, and in documents with the same sum."""
    tokens, types = arrays["tokens"], meta["types"]
    frequency = np.zeros(types, np.int64)
    gaps = []
    for part in _blocks(len(tokens)):
        block = tokens[part]
        frequency += np.bincount(block[block != GAP], minlength=types)
        gaps.append(np.flatnonzero(block == GAP) + part.start)
    starts = np.concatenate(gaps) + 1
    _require(np.array_equal(arrays["frequency"], frequency) and meta["tokens"] == frequency.sum(), "counts")
    _require(np.array_equal(arrays["starts"], starts) and meta["documents"] == len(starts) - 1, "documents")

    ptr, documents, times = arrays["postings.ptr"], arrays["postings.items"], arrays["times"]
    _require(_is_offsets(ptr, types, len(documents)) and len(times) == len(documents), "postings")
    _require(np.array_equal(np.add.reduceat(times, ptr[:-1], dtype=np.int32), frequency), "postings")
    posted = sum(int(documents[part].astype(np.int64) @ times[part]) for part in _blocks(len(times)))
    lengths = np.diff(starts) - 1
    _require(posted == np.arange(len(lengths)) @ lengths, "postings")


def _check_pairs(meta: Mapping[str, Any], arrays: Arrays) -> None:
    """Two words have the same counts in either order, and a word with itself is counted again."""
    ptr, other = arrays["neighbours.ptr"], arrays["neighbours.items"]
    within, after = arrays["within"], arrays["after"]
    _require(_is_offsets(ptr, meta["types"], len(other)), "word pairs")
    _require(within.shape == (meta["window"], len(other)) and len(after) == len(other), "word pairs")
    word = owners(ptr)
    difference = word.astype(np.int64) - other  # opposite in the two orders, so equal counts cancel out
    _require(not any(difference @ counts for counts in within), "word pairs")
    itself = difference == 0
    _require(2 * meta["pairs"] == len(other) + itself.sum(), "word pairs")
    _require(2 * after.sum(dtype=np.int64) == within[0].sum(dtype=np.int64), "word pairs")
    repeats = np.zeros(meta["types"], np.int64)
    for distance, counts in enumerate(within, 1):
        repeats += _repeats(arrays["tokens"], distance, meta["types"])
        _require(np.array_equal(counts[itself], 2 * repeats[word[itself]]), "word pairs")


def _repeats(tokens: Array, distance: int, types: int) -> Array:
    """How often each word comes again this many tokens later, in the same document."""
    counts = np.zeros(types, np.int64)
    for part in _blocks(len(tokens) - distance):
        later = tokens[part.start + distance : part.stop + distance]
        places = np.flatnonzero(tokens[part] == later) + part.start
        for step in range(distance):
            places = places[tokens[places + step] != GAP]
        counts += np.bincount(tokens[places], minlength=types)
    return counts
