"""Count a corpus: map over shards, merge, and write one file, the same whoever did the work."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np

from graphsim.arrays import bundles
from graphsim.arrays.bundles import Spool, flatten
from graphsim.arrays.cluster import Workers
from graphsim.arrays.rows import Array, Ragged, offsets
from graphsim.arrays.strings import Strings
from graphsim.corpus import shards
from graphsim.corpus.usage import GAP, CorpusInfo
from graphsim.io.errors import InputError
from graphsim.io.progress import track

WINDOW, WIDEST_WINDOW = 5, 20
MOST_PAIRS = 8_000_000  # kept by default
MOST_TOKENS = 2_000_000_000
SHARD_BYTES = 1 << 24
VOCABULARY_SHARDS = 12


def _sharded(documents: Iterable[str]) -> Iterator[tuple[bytes]]:
    held: list[bytes] = []
    size = 0
    for document in documents:
        held.append(document.encode(errors="replace").replace(shards.END, b" "))
        size += len(held[-1]) + 1
        if size >= SHARD_BYTES:
            yield (shards.END.join([*held, b""]),)
            held, size = [], 0
    if held:
        yield (shards.END.join([*held, b""]),)


def _spool_tokens(documents: Iterable[str], file: IO[bytes], workers: Workers) -> tuple[list[str], Array]:
    """Write all tokens, numbered in order of appearance. Gives the words and their frequencies."""
    numbers: dict[str, int] = {}
    frequency = np.zeros(0, np.int64)
    file.write(np.int32(GAP).tobytes())
    for words, stream in track(workers.map(shards.tokenise, _sharded(documents)), "Reading"):
        renumbered = np.array([*(numbers.setdefault(word, len(numbers)) for word in words), GAP], np.int32)
        frequency = np.pad(frequency, (0, len(numbers) - len(frequency)))
        frequency[renumbered[:-1]] += np.bincount(stream + 1, minlength=len(renumbered))[1:]
        file.write(renumbered[stream].data)
        if file.tell() > 4 * MOST_TOKENS:
            raise InputError(f"The corpus has more than {MOST_TOKENS:,} tokens, which is graphsim's limit.")
    if not numbers:
        raise InputError("The corpus has no words in it.")
    return list(numbers), frequency


def _renumber(file: IO[bytes], numbers: Array, digest: "hashlib._Hash") -> Array:
    """Renumber the spooled tokens in place. Gives where each document starts, and where one more would."""
    numbers, starts, done = np.append(numbers, GAP).astype(np.int32), [], 0
    file.seek(0)
    while block := file.read(SHARD_BYTES):
        tokens = numbers[np.frombuffer(block, np.int32)]
        starts.append(np.flatnonzero(tokens == GAP) + done + 1)
        digest.update(tokens.data)
        file.seek(4 * done)
        file.write(tokens.data)
        done += len(tokens)
    return np.concatenate(starts)


def both_ways(table: Array, types: int) -> dict[str, Array]:
    """Each word's neighbours, in order, with their counts."""
    word, other, after = table[:, 0], table[:, 1], table[:, 2]
    apart = np.flatnonzero(word != other)
    rows, items = np.concatenate([word, other[apart]]), np.concatenate([other, word[apart]])
    order = np.argsort(rows.astype(np.int64) << 32 | items).astype(np.int32)
    neighbours = Ragged(offsets(np.bincount(rows, minlength=types)), items[order])
    after = np.concatenate([after, (table[:, 3] - after)[apart]])[order]
    source = np.concatenate([np.arange(len(table)), apart], dtype=np.int32)[order]
    del rows, items, order, apart
    within = np.empty((table.shape[1] - 3, len(source)), np.int32)
    for distance, counts in enumerate(within):
        counts[:] = table[:, 3 + distance].copy()[source]
    return flatten(neighbours=neighbours, within=within, after=after)


def count(
    name: str, documents: Iterable[str], target: Path, scratch: Path, workers: Workers,
    window: int = WINDOW, min_count: int | None = None,
) -> CorpusInfo:  # fmt: skip
    """Without `min_count`, it is the least that leaves at most MOST_PAIRS word pairs."""
    if not (isinstance(window, int) and 1 <= window <= WIDEST_WINDOW):
        raise InputError(f"The window must be from 1 to {WIDEST_WINDOW} tokens, not {window!r}.")
    if not (min_count is None or (isinstance(min_count, int) and min_count >= 1)):
        raise InputError(f"The least count must be 1 or more, not {min_count!r}.")
    spools = {
        part: Spool(scratch / part, np.dtype(np.int32)) for part in ("tokens", "postings.items", "times")
    }
    digest = hashlib.sha256()
    with spools["tokens"].path.open("w+b") as file:
        words, frequency = _spool_tokens(documents, file, workers)
        alphabetical = np.argsort(sorted(range(len(words)), key=words.__getitem__))
        order = np.lexsort((alphabetical, -frequency))
        starts = _renumber(file, np.argsort(order), digest)
    vocabulary = Strings.of([words[at] for at in order.tolist()], searchable=True)
    frequency, types = frequency[order], len(words)
    del words

    most = MOST_PAIRS if min_count is None else None
    pairs, sizes = shards.Pairs([], min_count or 1), []
    total = offsets(frequency)
    parts = min(VOCABULARY_SHARDS, 1 + total[-1] // 1_000_000) + total[-1] // 40_000_000
    bounds = np.unique(np.searchsorted(total, np.linspace(0, total[-1], parts + 1))).tolist()
    # Jobs are made as they are needed, so that later ones start from the floor that earlier ones reached.
    jobs = (
        (spools["tokens"].path, a, frequency[a:b], window, pairs.floor, most) for a, b in pairwise(bounds)
    )
    with spools["postings.items"].path.open("wb") as postings, spools["times"].path.open("wb") as times:
        for size, held_by, held_times, found in track(
            workers.map(shards.count, jobs), "Counting", len(bounds) - 1
        ):
            sizes.append(size)
            postings.write(held_by.data)
            times.write(held_times.data)
            pairs = pairs.merged(found, most)

    table, floor = np.concatenate(pairs.tables), pairs.floor
    del pairs, found
    digest.update(vocabulary.text.tobytes() + json.dumps([window, floor]).encode())
    about = CorpusInfo(
        name, len(starts) - 1, int(total[-1]), types, window, floor, len(table), digest.hexdigest()[:16]
    )
    kept = flatten(
        words=vocabulary,
        frequency=frequency,
        alphabetical=alphabetical[order].astype(np.int32),
        starts=starts,
    )
    kept["postings.ptr"] = offsets(np.concatenate(sizes))
    bundles.write(target, about._asdict(), {**kept, **spools, **both_ways(table, types)})
    return about
