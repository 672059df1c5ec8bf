"""Kernels that read runs of tokens: where a phrase stands, and what stands around it."""

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array
from graphsim.corpus.usage import GAP

X, Y = -2, -3  # the two terms inside a pattern
LONGEST_PATTERN = 5
BLOCK = 64  # tokens that are tested for a phrase's first word at once


@helper
def _no_tokens() -> list[np.int32]:
    """An empty list. Numba needs an item to learn the type from."""
    return [np.int32(0)][:0]


@helper
def stands_at(tokens: Array, at: int, phrase: Array) -> bool:
    for step in range(len(phrase)):  # noqa: SIM110
        if tokens[at + step] != phrase[step]:
            return False
    return True


@kernel
def occurrences(
    tokens: Array, starts: Array, ends: Array, phrase: Array, first_only: bool
) -> tuple[Array, Array]:
    """Where a phrase starts in these documents, and how many times it does in each."""
    found = [0][:0]  # Numba needs an item to learn the type from
    counts = np.zeros(len(starts), np.int32)
    head = phrase[0]
    for document in range(len(starts)):
        for start in range(starts[document], ends[document], BLOCK):
            block = tokens[start : min(start + BLOCK, ends[document])]
            heads = 0
            for at in range(len(block)):  # has no branch, so the processor tests many at once
                heads += block[at] == head
            if not heads:
                continue
            for at in range(len(block)):
                if block[at] == head and stands_at(tokens, start + at, phrase):
                    found.append(start + at)
                    counts[document] += 1
                    if first_only:
                        break
            if first_only and counts[document]:
                break
    return np.array(found, np.int64), counts


@helper
def reach(tokens: Array, at: int, length: int, window: int) -> tuple[int, int]:
    """The ends of the window around a phrase, stopping at its document's ends."""
    first, last = at, at + length
    while at - first < window and tokens[first - 1] != GAP:
        first -= 1
    while last - at - length < window and tokens[last] != GAP:
        last += 1
    return first, last


@kernel
def around(tokens: Array, places: Array, length: int, window: int) -> Array:
    """The tokens within the window on both sides of each place."""
    found = _no_tokens()
    for at in places:
        first, last = reach(tokens, at, length, window)
        for other in range(first, last):
            if not at <= other < at + length:
                found.append(tokens[other])
    return np.array(found, np.int32)


@kernel
def snippet_vectors(
    tokens: Array, places: Array, length: int, window: int, idf: Array, kept: int
) -> tuple[Array, Array]:
    """The heaviest TF-IDF terms of the snippet at each place, as unit vectors laid end to end."""
    words = np.empty(len(places) * kept, np.int32)
    weights = np.empty(len(places) * kept)
    count = 0
    times = np.zeros(len(idf), np.int16)  # all zeros between snippets
    for at in places:
        first, last = reach(tokens, at, length, window)
        seen = np.empty(last - first, np.int32)  # the snippet's distinct words
        weight = np.empty(last - first)
        size = 0
        for token in tokens[first:last]:
            if not times[token]:
                seen[size] = token
                size += 1
            times[token] += 1
        for word in range(size):
            weight[word] = times[seen[word]] * idf[seen[word]]
            times[seen[word]] = 0
        floor = np.partition(weight[:size], size - kept)[size - kept] if size > kept else 0.0
        room_for_ties = kept - (weight[:size] > floor).sum()
        start = count
        for word in range(size):  # on ties, the first in the snippet
            if weight[word] > floor or (weight[word] == floor > 0 and room_for_ties > 0):
                room_for_ties -= weight[word] == floor
                words[count] = seen[word]
                weights[count] = weight[word]
                count += 1
        weights[start:count] /= np.sqrt((weights[start:count] ** 2).sum())
    return words[:count], weights[:count]


@kernel
def patterns(tokens: Array, places: Array, x: Array, y: Array) -> Array:
    """The n-grams of 2 to 5 with exactly one X and one Y, as rows padded with GAP. `places` are x's."""
    found = _no_tokens()
    margin = LONGEST_PATTERN - 2 + max(len(x), len(y)) * 2
    line = np.empty(2 * margin + len(x), np.int32)  # the tokens around a place, with X and Y for the terms
    for place in places:
        at, last = reach(tokens, place, len(x), margin)
        size = 0
        centre = 0  # where the place's own X is in the line
        while at < last:
            if at == place:
                centre = size
            # A term that would run over the place's own x is left as plain tokens.
            if at == place or (stands_at(tokens, at, x) and not at < place < at + len(x)):
                line[size] = X
                at += len(x)
            elif stands_at(tokens, at, y) and not at < place < at + len(y):
                line[size] = Y
                at += len(y)
            else:
                line[size] = tokens[at]
                at += 1
            size += 1
        if not (line[:size] == Y).any():
            continue
        for first in range(max(0, centre - LONGEST_PATTERN + 1), centre + 1):
            for end in range(centre + 1, min(size, first + LONGEST_PATTERN) + 1):
                if (line[first:end] == X).sum() == 1 and (line[first:end] == Y).sum() == 1:
                    for step in range(first, first + LONGEST_PATTERN):
                        found.append(line[step] if step < end else np.int32(GAP))
    return np.array(found, np.int32).reshape(-1, LONGEST_PATTERN)
