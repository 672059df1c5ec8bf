"""Kernels that read runs of tokens: where a phrase stands, and what stands around it."""

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array
from graphsim.corpus.usage import GAP

X, Y = -2, -3  # the two terms inside a pattern
LONGEST_PATTERN = 5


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
    found, counts, head = [0][:0], np.zeros(len(starts), np.int32), phrase[0]
    for document in range(len(starts)):
        for start in range(starts[document], ends[document], 64):
            block, present = tokens[start : min(start + 64, ends[document])], 0
            for at in range(len(block)):  # has no branch, so the processor tests many at once
                present += block[at] == head
            for at in range(len(block) if present else 0):
                if (
                    block[at] == head
                    and stands_at(tokens, start + at, phrase)
                    and not (first_only and counts[document])
                ):
                    found.append(start + at)
                    counts[document] += 1
            if first_only and counts[document]:
                break
    return np.array(found), counts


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
    found = [np.int32(0)][:0]
    for at in places:
        first, last = reach(tokens, at, length, window)
        for other in range(first, last):
            if not at <= other < at + length:
                found.append(tokens[other])
    return np.array(found)


@kernel
def snippet_vectors(
    tokens: Array, places: Array, length: int, window: int, idf: Array, kept: int
) -> tuple[Array, Array]:
    """The heaviest TF-IDF terms of the snippet at each place, as unit vectors laid end to end."""
    words, weights, count = np.empty(len(places) * kept, np.int32), np.empty(len(places) * kept), 0
    times = np.zeros(len(idf), np.int16)
    for at in places:
        first, last = reach(tokens, at, length, window)
        seen, weight, size = np.empty(last - first, np.int32), np.empty(last - first), 0
        for token in tokens[first:last]:
            if not times[token]:
                seen[size] = token
                size += 1
            times[token] += 1
        for word in range(size):
            weight[word] = times[seen[word]] * idf[seen[word]]
            times[seen[word]] = 0
        floor = np.partition(weight[:size], size - kept)[size - kept] if size > kept else 0.0
        start, ties = count, kept - (weight[:size] > floor).sum()
        for word in range(size):  # on ties, the first in the snippet
            if weight[word] > floor or (weight[word] == floor > 0 and ties > 0):
                ties -= weight[word] == floor
                words[count], weights[count] = seen[word], weight[word]
                count += 1
        weights[start:count] /= np.sqrt((weights[start:count] ** 2).sum())
    return words[:count], weights[:count]


@kernel
def patterns(tokens: Array, places: Array, x: Array, y: Array) -> Array:
    """The n-grams of 2 to 5 with exactly one X and one Y, as rows padded with GAP. `places` are x's."""
    found, margin = [np.int32(0)][:0], LONGEST_PATTERN - 2 + max(len(x), len(y)) * 2
    line = np.empty(2 * margin + len(x), np.int32)
    for place in places:
        at, last = reach(tokens, place, len(x), margin)
        size = centre = 0
        while at < last:
            if at == place or (stands_at(tokens, at, x) and not at < place < at + len(x)):
                centre = size if at == place else centre
                line[size], at = X, at + len(x)
            elif stands_at(tokens, at, y) and not at < place < at + len(y):
                line[size], at = Y, at + len(y)
            else:
                line[size], at = tokens[at], at + 1
            size += 1
        if not (line[:size] == Y).any():
            continue
        for first in range(max(0, centre - LONGEST_PATTERN + 1), centre + 1):
            for end in range(centre + 1, min(size, first + LONGEST_PATTERN) + 1):
                if (line[first:end] == X).sum() == 1 and (line[first:end] == Y).sum() == 1:
                    for step in range(first, first + LONGEST_PATTERN):
                        found.append(line[step] if step < end else np.int32(GAP))
    return np.array(found).reshape(-1, LONGEST_PATTERN)
