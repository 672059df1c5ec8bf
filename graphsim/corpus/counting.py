"""Count a corpus: map over shards, merge, and write one file, the same whoever did the work."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from graphsim.arrays import bundles
from graphsim.arrays.bundles import Spool, flatten
from graphsim.arrays.cluster import Workers
from graphsim.arrays.rows import Array, Ragged, offsets, pair_keys
from graphsim.arrays.strings import Strings, alphabetical_places
from graphsim.corpus import shards
from graphsim.corpus.shards import AFTER, OTHER, WITHIN, WORD
from graphsim.corpus.usage import GAP, CorpusInfo
from graphsim.io.errors import InputError
from graphsim.io.progress import track

WINDOW = 5
WIDEST_WINDOW = 20
MOST_PAIRS = 8_000_000  # kept by default
MOST_TOKENS = 2_000_000_000
SHARD_BYTES = 1 << 24
TOKEN_BYTES = 4
# The vocabulary gets a shard for each million tokens up to a dozen, and then only enough to bound memory.
VOCABULARY_SHARDS = 12
TOKENS_A_SMALL_SHARD = 1_000_000
TOKENS_A_LARGE_SHARD = 40_000_000


def _sharded(documents: Iterable[str]) -> Iterator[tuple[bytes]]:
    """The arguments for `shards.tokenise`: documents in UTF-8, about SHARD_BYTES at a time."""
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
        own_numbers = [numbers.setdefault(word, len(numbers)) for word in words]
        renumbered = np.array([*own_numbers, GAP], np.int32)  # GAP is -1, so it indexes itself
        own_frequency = np.bincount(stream + 1, minlength=len(renumbered))[1:]  # without the gaps
        frequency = np.pad(frequency, (0, len(numbers) - len(frequency)))
        frequency[renumbered[:-1]] += own_frequency
        file.write(renumbered[stream].data)
        if file.tell() > TOKEN_BYTES * MOST_TOKENS:
            raise InputError(f"The corpus has more than {MOST_TOKENS:,} tokens, which is graphsim's limit.")
    if not numbers:
        raise InputError("The corpus has no words in it.")
    return list(numbers), frequency


def _renumber(file: IO[bytes], numbers: Array, digest: "hashlib._Hash") -> Array:
    """Renumber the spooled tokens in place. Gives where each document starts, and where one more would."""
    numbers = np.append(numbers, GAP).astype(np.int32)
    starts = []
    done = 0
    file.seek(0)
    while block := file.read(SHARD_BYTES):
        tokens = numbers[np.frombuffer(block, np.int32)]
        starts.append(np.flatnonzero(tokens == GAP) + done + 1)
        digest.update(tokens.data)
        file.seek(TOKEN_BYTES * done)
        file.write(tokens.data)
        done += len(tokens)
    return np.concatenate(starts)


def both_ways(table: Array, types: int) -> dict[str, Array]:
    """Each word's neighbours, in order, with their counts. `table` has each pair once."""
    word, other = table[:, WORD], table[:, OTHER]
    turned = np.flatnonzero(word != other)  # these pairs are listed again, under their other word
    rows = np.concatenate([word, other[turned]])
    items = np.concatenate([other, word[turned]])
    order = np.argsort(pair_keys(rows, items)).astype(np.int32)
    neighbours = Ragged(offsets(np.bincount(rows, minlength=types)), items[order])
    # Of the times that two words are adjacent, those that are not after are before.
    before = (table[:, WITHIN] - table[:, AFTER])[turned]
    after = np.concatenate([table[:, AFTER], before])[order]
    source = np.concatenate([np.arange(len(table)), turned], dtype=np.int32)[order]
    del rows, items, order, turned, before  # the next array is the largest
    within = np.empty((table.shape[1] - WITHIN, len(source)), np.int32)
    for distance, counts in enumerate(within):
        counts[:] = table[:, WITHIN + distance].copy()[source]  # gathering is quicker from a compact copy
    return flatten(neighbours=neighbours, within=within, after=after)


class _Tokenised(NamedTuple):
    """A corpus whose tokens are spooled. Words are numbered by frequency, and then alphabetically."""

    words: Strings
    frequency: Array
    alphabetical: Array  # each word's place in alphabetical order
    starts: Array  # of the documents among the tokens


def _tokenise(documents: Iterable[str], path: Path, workers: Workers, digest: "hashlib._Hash") -> _Tokenised:
    with path.open("w+b") as file:
        words, frequency = _spool_tokens(documents, file, workers)
        alphabetical = alphabetical_places(words)
        order = np.lexsort((alphabetical, -frequency))
        starts = _renumber(file, np.argsort(order), digest)
    vocabulary = Strings.of([words[at] for at in order.tolist()], searchable=True)
    return _Tokenised(vocabulary, frequency[order], alphabetical[order].astype(np.int32), starts)


def _vocabulary_shards(frequency: Array) -> list[tuple[int, int]]:
    """The starts and ends of runs of words that have about equally many tokens."""
    tokens_before = offsets(frequency)
    total = tokens_before[-1]
    shard_count = min(VOCABULARY_SHARDS, 1 + total // TOKENS_A_SMALL_SHARD) + total // TOKENS_A_LARGE_SHARD
    bounds = np.searchsorted(tokens_before, np.linspace(0, total, shard_count + 1))
    return list(pairwise(np.unique(bounds).tolist()))


def _count_shards(
    spools: dict[str, Spool], frequency: Array, workers: Workers, window: int, min_count: int | None
) -> tuple[Array, Array, int]:
    """Spool the postings. Gives their `ptr`, the table of pairs, and the least count of a pair in it."""
    most = MOST_PAIRS if min_count is None else None
    pairs = shards.Pairs([], min_count or 1)
    sizes = []
    runs = _vocabulary_shards(frequency)
    # Jobs are made as they are needed, so that later ones start from the floor that earlier ones reached.
    tokens = spools["tokens"].path
    jobs = ((tokens, start, frequency[start:end], window, pairs.floor, most) for start, end in runs)
    with spools["postings.items"].path.open("wb") as postings, spools["times"].path.open("wb") as times:
        for counted in track(workers.map(shards.count, jobs), "Counting", len(runs)):
            sizes.append(counted.sizes)
            postings.write(counted.documents.data)
            times.write(counted.times.data)
            pairs = pairs.merged(counted.pairs, most)
    return offsets(np.concatenate(sizes)), np.concatenate(pairs.tables), pairs.floor


def count(
    name: str,
    documents: Iterable[str],
    target: Path,
    scratch: Path,
    workers: Workers,
    window: int = WINDOW,
    min_count: int | None = None,
) -> CorpusInfo:
    """Without `min_count`, it is the least that leaves at most MOST_PAIRS word pairs."""
    if not (isinstance(window, int) and 1 <= window <= WIDEST_WINDOW):
        raise InputError(f"The window must be from 1 to {WIDEST_WINDOW} tokens, not {window!r}.")
    if not (min_count is None or (isinstance(min_count, int) and min_count >= 1)):
        raise InputError(f"The least count must be 1 or more, not {min_count!r}.")
    spools = {
        part: Spool(scratch / part, np.dtype(np.int32)) for part in ("tokens", "postings.items", "times")
    }
    digest = hashlib.sha256()
    corpus = _tokenise(documents, spools["tokens"].path, workers, digest)
    postings_ptr, table, floor = _count_shards(spools, corpus.frequency, workers, window, min_count)
    digest.update(corpus.words.text.tobytes() + json.dumps([window, floor]).encode())
    about = CorpusInfo(
        name=name,
        documents=len(corpus.starts) - 1,
        tokens=int(corpus.frequency.sum()),
        types=len(corpus.frequency),
        window=window,
        min_count=floor,
        pairs=len(table),
        fingerprint=digest.hexdigest()[:16],
    )
    arrays = flatten(**corpus._asdict()) | {"postings.ptr": postings_ptr}
    bundles.write(target, about._asdict(), {**arrays, **spools, **both_ways(table, about.types)})
    return about
