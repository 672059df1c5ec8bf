"""The fitted sentence models' formula: how much of each sentence's weight finds a match in the other."""

from graphsim.arrays.jit import helper
from graphsim.measures.sentences.formulas import A, B, Scratch, Sentence, unmatch, word_score

# The results, in the order of `Scratch.values`.
VALUES = ("coverage", "contained", "matched", "unmatched", "otherwise", "opposed", "numbers", "denied")
NUMBER, DENIED = 1, 2  # bits of a word's tag
OPPOSED = -1.0  # the word score of antonyms


@helper
def _match_best(m: int, n: int, scratch: Scratch) -> None:
    """Each word goes with its best in the other sentence. For now, its share is that score."""
    sim, match, share = scratch.sim, scratch.match, scratch.share
    for i in range(m):
        for j in range(n):
            if sim[i, j] > share[A, i]:
                match[A, i], share[A, i] = j, sim[i, j]
            if sim[i, j] > share[B, j]:
                match[B, j], share[B, j] = i, sim[i, j]


@helper
def _antonym(side: int, i: int, others: int, scratch: Scratch) -> int:
    """A word of the other sentence that is this one's opposite, unless it also stands in this one; or -1."""
    for j in range(others):
        if word_score(scratch, side, i, j) == OPPOSED and scratch.share[1 - side, j] < 1:
            return j
    return -1


@helper
def coverage(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    share = scratch.share
    unmatch(a, b, scratch)
    _match_best(len(a.keys), len(b.keys), scratch)
    matched = total = contained = opposed = denied = 0.0
    sides_with_own_number = 0
    for side in (A, B):
        own, other = (a, b) if side == A else (b, a)
        found = weight = 0.0
        has_own_number = False
        for i in range(len(own.keys)):
            found += share[side, i] * own.weights[i]
            weight += own.weights[i]
            if own.tags[i] & DENIED:
                denied = max(denied, share[side, i])
            if share[side, i] < 1:
                has_own_number |= own.tags[i] & NUMBER > 0
                antonym = _antonym(side, i, len(other.keys), scratch)
                if antonym >= 0:
                    opposed += (1 - share[side, i]) * own.weights[i]
                    scratch.match[side, i] = antonym
        matched += found
        total += weight
        contained = max(contained, found / weight)
        sides_with_own_number += has_own_number
    for side in (A, B):
        own = a if side == A else b
        for i in range(len(own.keys)):
            share[side, i] *= own.weights[i] / total

    values = scratch.values
    values[0] = matched / total
    values[1] = contained
    values[2] = matched / 2
    values[3] = total - matched
    values[4] = (matched + opposed) / total  # the coverage if the antonyms had matched
    values[5] = opposed
    values[6] = sides_with_own_number == 2
    values[7] = denied
