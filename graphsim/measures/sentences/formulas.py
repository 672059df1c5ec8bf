"""The published sentence formulas. Each reads a block of word scores, and notes which word matched which."""

import math
from typing import NamedTuple

from graphsim.arrays.jit import helper
from graphsim.arrays.rows import Array

A, B = 0, 1  # the two sentences, as indexes of `Scratch.match` and `Scratch.share`
UNMATCHED = -1
_NOT_KNOWN = -2


class Sentence(NamedTuple):
    keys: Array
    weights: Array
    tags: Array


class Scratch(NamedTuple):
    sim: Array  # [i, j] scores word i of A with word j of B: 0 for no score, and 1 for the same key
    match: Array  # [side, i] is the other sentence's word that this one went with
    share: Array  # [side, i] is what that added to the score
    spare: Array  # a number for each word of A, for a formula's own use
    row_starts: Array  # for each word of A, where its word scores start
    values: Array  # the result: a score, or a model's features
    aligned: Array  # [side, i] is the same word in the other sentence, one to one
    culprits: Array  # [value, side] is the word that a difference was found in


@helper
def word_score(scratch: Scratch, side: int, own: int, other: int) -> float:
    return scratch.sim[own, other] if side == A else scratch.sim[other, own]


@helper
def unmatch(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    for side in (A, B):
        for i in range(len(b.keys) if side == B else len(a.keys)):
            scratch.match[side, i] = UNMATCHED
            scratch.share[side, i] = 0.0


@helper
def _closest(own: Sentence, i: int, other: Sentence, side: int, scratch: Scratch) -> tuple[int, float, bool]:
    """The other sentence's best word for word `i`, its score, and whether it is the same word."""
    closest, best = UNMATCHED, 0.0
    for j in range(len(other.keys)):
        if own.keys[i] == other.keys[j]:
            return j, 1.0, True
        score = word_score(scratch, side, i, j)
        if score > best:
            closest, best = j, score
    return closest, best, False


@helper
def stasis(a: Sentence, b: Sentence, constants: Array, scratch: Scratch) -> float:
    """Li and others (2006): δ · cos(s₁, s₂) + (1 - δ) · (1 - ‖r₁ - r₂‖ / ‖r₁ + r₂‖).

    The vectors have an entry for each word of either sentence. In s, it is the word's best score in the
    sentence times the information of both words; in r, the position of that best word, which is its tag.

    >>> import graphsim, networkx
    >>> g = graphsim.from_networkx(networkx.DiGraph([("dog", "animal"), ("man", "animal")]))
    >>> round(g.similarity("dog bites man", "man bites dog", "stasis", delta=0.0), 3)  # 1 - √8 / √48
    0.592
    """
    delta, semantic_threshold, order_threshold = constants[0], constants[1], constants[2]
    product = square_a = square_b = order_apart = order_together = 0.0
    unmatch(a, b, scratch)
    for side in (A, B):
        own, other = (a, b) if side == A else (b, a)
        for i in range(len(own.keys)):
            closest, best, is_shared = _closest(own, i, other, side, scratch)
            if is_shared and side == B:  # the joint word set holds it once
                continue
            here, there = own.weights[i] ** 2, 0.0
            if is_shared or best > semantic_threshold:
                there = best * own.weights[i] * other.weights[closest]
                scratch.match[side, i] = closest
                scratch.share[side, i] = here * there
            product += here * there
            square_a += here**2 if side == A else there**2
            square_b += there**2 if side == A else here**2
            position = other.tags[closest] if is_shared or best > order_threshold else 0
            order_apart += (own.tags[i] - position) ** 2
            order_together += (own.tags[i] + position) ** 2
    scale = delta / math.sqrt(square_a * square_b) if product else 0.0
    for side in (A, B):
        for i in range(len(b.keys) if side == B else len(a.keys)):
            scratch.share[side, i] *= scale
    return scale * product + (1 - delta) * (1 - math.sqrt(order_apart / order_together))


@helper
def omiotis(a: Sentence, b: Sentence, scratch: Scratch) -> float:
    """Tsatsaronis and others (2010): the mean of ζ(A, B) and ζ(B, A).

    ζ is the mean over a sentence's words of their best λ · SR, and λ the harmonic mean of two words' weights.

    >>> import graphsim, networkx
    >>> g = graphsim.from_networkx(networkx.DiGraph([("dog", "animal")]))
    >>> g.similarity("dog", "dog zzz", "omiotis")  # (1 + 1/2) / 2
    0.75
    """
    match, share = scratch.match, scratch.share
    m, n = len(a.keys), len(b.keys)
    unmatch(a, b, scratch)
    total = 0.0
    for i in range(m):
        for j in range(n):
            half = scratch.sim[i, j] * a.weights[i] * b.weights[j] / (a.weights[i] + b.weights[j])
            if half > share[A, i]:
                match[A, i], share[A, i] = j, half
            if half > share[B, j]:
                match[B, j], share[B, j] = i, half
        share[A, i] /= m
        total += share[A, i]
    for j in range(n):
        share[B, j] /= n
        total += share[B, j]
    return total


@helper
def _match_greedily(m: int, n: int, floor: float, scratch: Scratch) -> None:
    """Again and again, match the free words that score most above `floor`; ties go in row order."""
    sim, match = scratch.sim, scratch.match
    favourite = scratch.spare  # of each free word of A, among the free words of B
    for i in range(m):
        favourite[i] = _NOT_KNOWN
    while True:
        best, chosen = floor, UNMATCHED
        for i in range(m):
            if match[A, i] != UNMATCHED:
                continue
            if favourite[i] == _NOT_KNOWN or (favourite[i] >= 0 and match[B, favourite[i]] != UNMATCHED):
                highest, favourite[i] = floor, UNMATCHED
                for j in range(n):
                    if sim[i, j] > highest and match[B, j] == UNMATCHED:
                        highest, favourite[i] = sim[i, j], j
            if favourite[i] >= 0 and sim[i, favourite[i]] > best:
                best, chosen = sim[i, favourite[i]], i
        if chosen == UNMATCHED:
            return
        match[A, chosen] = favourite[chosen]
        match[B, favourite[chosen]] = chosen
        scratch.share[A, chosen] = best


@helper
def _match_same_words(a: Sentence, b: Sentence, scratch: Scratch) -> float:
    """Match equal words in order. Gives how far their two orders differ, from 0 to 1."""
    match, rank_in_a = scratch.match, scratch.spare
    shared = 0
    for i in range(len(a.keys)):
        for j in range(len(b.keys)):
            if a.keys[i] == b.keys[j] and match[B, j] == UNMATCHED:
                shared += 1
                match[A, i], match[B, j] = j, i
                rank_in_a[i] = shared
                break
    moved = rank_in_b = 0
    for j in range(len(b.keys)):
        if match[B, j] != UNMATCHED:
            rank_in_b += 1
            moved += abs(rank_in_b - rank_in_a[match[B, j]])
    return moved / max(shared**2 // 2, 1)


@helper
def sts(a: Sentence, b: Sentence, constants: Array, scratch: Scratch) -> float:
    """Islam and Inkpen (2008): (δ · (1 - w · disorder) + Σρ) · (m + n) / 2mn.

    δ words are shared, and the ρ are the scores of the other words, matched one to one and best first.

    >>> import graphsim, networkx
    >>> g = graphsim.from_networkx(networkx.DiGraph([("dog", "animal")]))
    >>> g.similarity("dog", "dog zzz", "sts")  # 1 · (1 + 2) / (2 · 1 · 2)
    0.75
    """
    m, n, order_weight = len(a.keys), len(b.keys), constants[0]
    unmatch(a, b, scratch)
    disorder = _match_same_words(a, b, scratch)
    for i in range(m):
        if scratch.match[A, i] != UNMATCHED:
            scratch.share[A, i] = 1 - order_weight * disorder
    _match_greedily(m, n, 0.0, scratch)
    total = 0.0
    for i in range(m):
        scratch.share[A, i] *= (m + n) / (2.0 * m * n)
        total += scratch.share[A, i]
    return total


_OTHER_ROLE, _NOT_IN_WORDNET = -2.0, -1.0  # word scores of heads that cannot be paired, or not be scored


@helper
def symss(a: Sentence, b: Sentence, constants: Array, scratch: Scratch) -> float:
    """Oliva and others (2011): the weighted mean score of the heads that share a role, less l · PF.

    l heads have no partner, and PF is the penalty. A head's tag is its role. A negative weight marks one
    outside WordNet, which is scored only against the same word.
    """
    m, n, penalty = len(a.keys), len(b.keys), constants[0]
    share = scratch.share
    unmatch(a, b, scratch)
    for i in range(m):
        for j in range(n):
            if a.tags[i] != b.tags[j]:
                scratch.sim[i, j] = _OTHER_ROLE
            elif a.keys[i] != b.keys[j] and min(a.weights[i], b.weights[j]) < 0:
                scratch.sim[i, j] = _NOT_IN_WORDNET
    _match_greedily(m, n, _OTHER_ROLE, scratch)
    paired, scored_weight = 0, 0.0
    for i in range(m):
        if scratch.match[A, i] != UNMATCHED:
            paired += 1
            if share[A, i] >= 0:
                scored_weight += abs(a.weights[i])
    total = 0.0
    for i in range(m):
        share[A, i] = max(share[A, i], 0.0) * abs(a.weights[i]) / scored_weight if scored_weight else 0.0
        total += share[A, i]
    return max(0.0, total - penalty * (m + n - 2 * paired))
