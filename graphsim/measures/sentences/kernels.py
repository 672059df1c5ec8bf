"""The sentence formulas. Each reads a block of word scores and notes which word matched which.

`sim[i, j]` scores word i of A with word j of B; it is 0 for no score and 1 for words with the same key.
`match[0, i]` is the word of B that A's word i went with (or -1) and `share[0, i]` what that added to
the score; `match[1]` and `share[1]` say the same for B.
"""

import math
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, SparseRows

STASIS, OMIOTIS, STS, SYMSS, COVERAGE = range(5)
COVERAGE_FEATURES = (
    "coverage", "contained", "matched", "unmatched", "otherwise", "opposed", "numbers", "denied",
)  # fmt: skip
NUMBER, DENIED = 1, 2  # bits of a place, for COVERAGE
OPPOSED = -1.0  # the word score of antonyms, for COVERAGE alone


class Words(NamedTuple):
    """Sentences end to end: those of sentence `i` are at `ptr[i]:ptr[i + 1]`."""

    ptr: Array
    keys: Array  # equal for words that count as the same
    weights: Array
    places: Array  # the position in the sentence from 1; for SyMSS the role, and for COVERAGE its bits


class Scratch(NamedTuple):
    sim: Array
    match: Array
    share: Array
    values: Array  # the result: a score, or COVERAGE_FEATURES


@helper
def stasis(a: Words, i0: int, m: int, b: Words, j0: int, n: int, constants: Array, scratch: Scratch) -> float:
    delta, semantic_threshold, order_threshold = constants[0], constants[1], constants[2]
    sim, match, share, _ = scratch
    product = square_a = square_b = apart = together = 0.0
    for side in range(2):
        own, start, size, other, other_start, other_size = (
            (a, i0, m, b, j0, n) if side == 0 else (b, j0, n, a, i0, m)
        )
        for i in range(size):
            best, closest, same = 0.0, -1, False
            for j in range(other_size):
                if own.keys[start + i] == other.keys[other_start + j]:
                    best, closest, same = 1.0, j, True
                    break
                score = sim[i, j] if side == 0 else sim[j, i]
                if score > best:
                    best, closest = score, j
            match[side, i], share[side, i] = -1, 0.0
            if same and side == 1:  # the joint set holds it once
                continue
            here, there, place = own.weights[start + i] ** 2, 0.0, 0
            if same or best > semantic_threshold:
                there = best * own.weights[start + i] * other.weights[other_start + closest]
                match[side, i], share[side, i] = closest, here * there
            if same or best > order_threshold:
                place = other.places[other_start + closest]
            product += here * there
            square_a += here**2 if side == 0 else there**2
            square_b += there**2 if side == 0 else here**2
            apart += (own.places[start + i] - place) ** 2
            together += (own.places[start + i] + place) ** 2
    scale = delta / math.sqrt(square_a * square_b) if product else 0.0
    for side in range(2):
        for i in range(n if side else m):
            share[side, i] *= scale
    return scale * product + (1 - delta) * (1 - math.sqrt(apart / together))


@helper
def omiotis(a: Words, i0: int, m: int, b: Words, j0: int, n: int, scratch: Scratch) -> float:
    sim, match, share, _ = scratch
    for j in range(n):
        match[1, j], share[1, j] = -1, 0.0
    total = 0.0
    for i in range(m):
        match[0, i], share[0, i] = -1, 0.0
        for j in range(n):
            x, y = a.weights[i0 + i], b.weights[j0 + j]
            half = sim[i, j] * x * y / (x + y)
            if half > share[0, i]:
                match[0, i], share[0, i] = j, half
            if half > share[1, j]:
                match[1, j], share[1, j] = i, half
        share[0, i] /= m
        total += share[0, i]
    for j in range(n):
        share[1, j] /= n
        total += share[1, j]
    return total


@helper
def take_greedily(m: int, n: int, floor: float, scratch: Scratch) -> None:
    """Again and again, match the free words that score most above `floor`; ties go in row order."""
    sim, match, share, _ = scratch
    wanted = match[2]  # each free word of A's favourite: -1 for none, -2 for not yet known
    for i in range(m):
        wanted[i] = -2
    while True:
        best, chosen = floor, -1
        for i in range(m):
            if match[0, i] >= 0:
                continue
            if wanted[i] == -2 or (wanted[i] >= 0 and match[1, wanted[i]] >= 0):
                highest, wanted[i] = floor, -1
                for j in range(n):
                    if sim[i, j] > highest and match[1, j] < 0:
                        highest, wanted[i] = sim[i, j], j
            if wanted[i] >= 0 and sim[i, wanted[i]] > best:
                best, chosen = sim[i, wanted[i]], i
        if chosen < 0:
            return
        match[0, chosen], match[1, wanted[chosen]], share[0, chosen] = wanted[chosen], chosen, best


@helper
def unmatch(m: int, n: int, scratch: Scratch) -> None:
    for side in range(2):
        for i in range(n if side else m):
            scratch.match[side, i], scratch.share[side, i] = -1, 0.0


@helper
def sts(a: Words, i0: int, m: int, b: Words, j0: int, n: int, constants: Array, scratch: Scratch) -> float:
    _, match, share, _ = scratch
    unmatch(m, n, scratch)
    exact = 0
    for i in range(m):
        for j in range(n):
            if a.keys[i0 + i] == b.keys[j0 + j] and match[1, j] < 0:
                exact += 1
                match[0, i], match[1, j], match[2, i] = j, i, exact
                break
    disorder, rank = 0, 0
    for j in range(n):
        if match[1, j] >= 0:
            rank += 1
            disorder += abs(rank - match[2, match[1, j]])
    for i in range(m):
        if match[0, i] >= 0:
            share[0, i] = 1 - constants[0] * disorder / max(exact**2 // 2, 1)
    take_greedily(m, n, 0.0, scratch)
    total = 0.0
    for i in range(m):
        share[0, i] *= (m + n) / (2.0 * m * n)
        total += share[0, i]
    return total


@helper
def symss(a: Words, i0: int, m: int, b: Words, j0: int, n: int, constants: Array, scratch: Scratch) -> float:
    """A negative weight marks a head outside WordNet: it counts only with the same word in the same role."""
    sim, match, share, _ = scratch
    unmatch(m, n, scratch)
    for i in range(m):
        for j in range(n):
            if a.places[i0 + i] != b.places[j0 + j]:
                sim[i, j] = -2.0
            elif a.keys[i0 + i] != b.keys[j0 + j] and min(a.weights[i0 + i], b.weights[j0 + j]) < 0:
                sim[i, j] = -1.0
    take_greedily(m, n, -2.0, scratch)
    total, weight, paired = 0.0, 0.0, 0
    for i in range(m):
        paired += match[0, i] >= 0
        if match[0, i] >= 0 and share[0, i] >= 0:
            weight += abs(a.weights[i0 + i])
    for i in range(m):
        share[0, i] = max(share[0, i], 0.0) * abs(a.weights[i0 + i]) / weight if weight else 0.0
        total += share[0, i]
    return max(0.0, total - constants[0] * (m + n - 2 * paired))


@helper
def coverage(a: Words, i0: int, m: int, b: Words, j0: int, n: int, scratch: Scratch) -> None:
    """How much of each sentence's weight finds a match in the other."""
    sim, match, share, values = scratch
    unmatch(m, n, scratch)
    for i in range(m):
        for j in range(n):
            if sim[i, j] > share[0, i]:
                match[0, i], share[0, i] = j, sim[i, j]
            if sim[i, j] > share[1, j]:
                match[1, j], share[1, j] = i, sim[i, j]
    matched = total = contained = if_opposed_matched = denied = 0.0
    sides_with_own_number = 0
    for side in range(2):
        own, start, size, others = (a, i0, m, n) if side == 0 else (b, j0, n, m)
        found, weight, own_number = 0.0, 0.0, False
        for i in range(size):
            found += share[side, i] * own.weights[start + i]
            weight += own.weights[start + i]
            if own.places[start + i] & DENIED:
                denied = max(denied, share[side, i])
            if share[side, i] < 1:
                own_number |= own.places[start + i] & NUMBER > 0
                for j in range(others):  # an antonym counts unless it also stands in this sentence
                    if (sim[i, j] if side == 0 else sim[j, i]) == OPPOSED and share[1 - side, j] < 1:
                        if_opposed_matched += (1 - share[side, i]) * own.weights[start + i]
                        match[side, i] = j
                        break
        matched, total, contained = matched + found, total + weight, max(contained, found / weight)
        sides_with_own_number += own_number
    for side in range(2):
        for i in range(n if side else m):
            share[side, i] *= (b.weights[j0 + i] if side else a.weights[i0 + i]) / total
    values[0], values[1], values[2], values[3] = matched / total, contained, matched / 2, total - matched
    values[4], values[5] = (matched + if_opposed_matched) / total, if_opposed_matched
    values[6], values[7] = sides_with_own_number == 2, denied


@helper
def comes_first(a: Words, i0: int, m: int, b: Words, j0: int, n: int) -> bool:
    """One order for any two sentences, the shorter first, so that ties fall alike both ways round."""
    if m != n:
        return m < n
    for i in range(m):
        if a.keys[i0 + i] != b.keys[j0 + i]:
            return a.keys[i0 + i] < b.keys[j0 + i]
    return True


@helper
def compare(
    kind: int, constants: Array, a: Words, x: int, b: Words, y: int,
    scores: Array, at_a: Array, at_b: Array, scratch: Scratch,
) -> None:  # fmt: skip
    """Score sentence x of A with y of B, whose words i and j score `scores[at_a[i] + at_b[j]]`.

    The formulas see the two in the order of `comes_first`.
    """
    i0, m, j0, n = a.ptr[x], a.ptr[x + 1] - a.ptr[x], b.ptr[y], b.ptr[y + 1] - b.ptr[y]
    if m == 0 or n == 0:
        scratch.values[:] = 0.0
        return
    if not comes_first(a, i0, m, b, j0, n):
        a, i0, m, at_a, b, j0, n, at_b = b, j0, n, at_b, a, i0, m, at_a
    for i in range(m):
        for j in range(n):
            scratch.sim[i, j] = 1.0 if a.keys[i0 + i] == b.keys[j0 + j] else scores[at_a[i] + at_b[j]]
    if kind == COVERAGE:
        coverage(a, i0, m, b, j0, n, scratch)
        return
    if kind == STASIS:
        score = stasis(a, i0, m, b, j0, n, constants, scratch)
    elif kind == OMIOTIS:
        score = omiotis(a, i0, m, b, j0, n, scratch)
    elif kind == STS:
        score = sts(a, i0, m, b, j0, n, constants, scratch)
    else:
        score = symss(a, i0, m, b, j0, n, constants, scratch)
    scratch.values[0] = min(score, 1.0)


def scratch_for(longest: int) -> Scratch:
    return Scratch(
        np.empty((longest, longest)), np.empty((3, longest), np.int64), np.empty((2, longest)), np.zeros(8)
    )


@kernel
def fill_pairs(
    kind: int, constants: Array, a: Words, b: Words, scores: Array, scratch: Scratch, out: Array
) -> None:
    """`scores` holds each pair's block, row by row, one after another."""
    start, at_a, at_b = 0, np.empty(len(scratch.sim), np.int64), np.arange(len(scratch.sim))
    for pair in range(len(out)):
        m, n = a.ptr[pair + 1] - a.ptr[pair], b.ptr[pair + 1] - b.ptr[pair]
        for i in range(m):
            at_a[i] = start + i * n
        compare(kind, constants, a, pair, b, pair, scores, at_a, at_b, scratch)
        for at in range(out.shape[1]):
            out[pair, at] = scratch.values[at]
        start += m * n


@helper
def weighted_totals(values: Array, b: Words, columns: Array, out: Array) -> None:
    for y in range(len(out)):
        total = 0.0
        for at in range(np.uint64(b.ptr[y]), np.uint64(b.ptr[y + 1])):
            total += values[np.uint64(columns[at])] * b.weights[at]
        out[y] = total


@kernel
def best_sums(a: Words, first: int, rows: Array, b: Words, columns: Array, table: Array, out: Array) -> None:
    """For A's sentences from `first` on and each of B's, the weighted sum of the best scores of B's words."""
    best = np.empty(table.shape[1])
    for x in range(len(out)):
        best[:] = 0.0
        for word in rows[a.ptr[first + x] : a.ptr[first + x + 1]]:
            scores = table[word]
            for column in range(len(best)):
                best[column] = scores[column] if scores[column] > best[column] else best[column]
        weighted_totals(best, b, columns, out[x])


@kernel
def most_sums(
    a: Words,
    first: int,
    codes_a: Array,
    b: Words,
    codes_b: Array,
    strong: SparseRows,
    weak: float,
    out: Array,
) -> None:
    """No less than `best_sums`, from only those word scores that are above `weak`."""
    best = np.empty(len(strong.ptr) - 1)
    for x in range(len(out)):
        best[:] = weak
        for word in codes_a[a.ptr[first + x] : a.ptr[first + x + 1]]:
            for at in range(strong.ptr[word], strong.ptr[word + 1]):
                best[strong.columns[at]] = max(best[strong.columns[at]], strong.values[at])
        weighted_totals(best, b, codes_b, out[x])


@kernel
def fill_from_table(
    kind: int, constants: Array, a: Words, xs: Array, rows: Array, b: Words, ys: Array, columns: Array,
    table: Array, scratch: Scratch, out: Array,
) -> None:  # fmt: skip
    """Score A's sentences `xs` with B's `ys`. `table[rows[i], columns[j]]` scores two words."""
    scores, at_a = table.ravel(), np.empty(len(scratch.sim), np.int64)
    for pair in range(len(out)):
        x, y = xs[pair], ys[pair]
        for i in range(a.ptr[x + 1] - a.ptr[x]):
            at_a[i] = rows[a.ptr[x] + i] * table.shape[1]
        compare(kind, constants, a, x, b, y, scores, at_a, columns[b.ptr[y] : b.ptr[y + 1]], scratch)
        for at in range(out.shape[1]):
            out[pair, at] = scratch.values[at]
