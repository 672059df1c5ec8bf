"""Islam and Inkpen's string similarity, with one machine word standing for all of a string's positions."""

from collections.abc import Sequence

import numpy as np

from graphsim.arrays.jit import helper, kernel, spread
from graphsim.arrays.rows import Array, Ragged, offsets, row
from graphsim.measures.scorer import Batch, Scorer

LONGEST = 62  # characters of a word that are compared


@helper
def _count_bits(bits: int) -> int:
    """Add up the bits in pairs, then in fours, and so on."""
    bits -= (bits >> 1) & 0x5555555555555555
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 127


@helper
def likeness(x: Array, y: Array, places: Array, runs: Array) -> float:
    """The mean of length² / (|x| |y|) for the longest common subsequence, prefix and substring.

    `places[c]` has a bit for each place of the character c in x. The subsequence is Hyyrö's bit-parallel one.

    >>> round(SpellingScorer().one("albastru", "alabaster"), 4)  # (7² + 2² + 4²) / (3 · 8 · 9)
    0.3194
    """
    everywhere = (1 << len(x)) - 1
    unmatched, anywhere = everywhere, 0
    for at in range(len(y)):
        runs[at] = places[y[at]]
        anywhere |= runs[at]
        matched = unmatched & runs[at]
        unmatched = ((unmatched + matched) | (unmatched - matched)) & everywhere
    if not anywhere:
        return 0.0
    subsequence = _count_bits(unmatched ^ everywhere)
    prefix = 0
    while prefix < min(len(x), len(y)) and x[prefix] == y[prefix]:
        prefix += 1
    substring = 0
    while anywhere:  # each round keeps the matches that the next characters continue
        substring, anywhere = substring + 1, 0
        for at in range(len(y) - substring):
            runs[at] &= runs[at + 1] >> 1
            anywhere |= runs[at]
    return (subsequence**2 + prefix**2 + substring**2) / (3.0 * len(x) * len(y))


@kernel
def _fill(a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, alphabet: int, out: Array) -> None:
    """Score `rows_a[i]` against each of `rows_b[i]`, or of `rows_b[0]` if there is only that."""
    places, runs = np.zeros(alphabet, np.int64), np.empty(LONGEST, np.int64)
    for i in range(len(out)):
        x, others = row(a, rows_a[i]), rows_b[min(i, len(rows_b) - 1)]
        for at in range(len(x)):
            places[x[at]] |= 1 << at
        for j in range(len(others)):
            out[i, j] = likeness(x, row(b, others[j]), places, runs)
        for character in x:
            places[character] = 0


def _alphabet(a: Batch[Ragged], b: Batch[Ragged]) -> int:
    return int(max(a.data.items.max(initial=0), b.data.items.max(initial=0))) + 1


class SpellingScorer(Scorer[Ragged]):
    def prepare(self, texts: Sequence[str]) -> Batch[Ragged]:
        texts = [text[:LONGEST] for text in texts]
        characters = np.frombuffer(bytearray("".join(texts), "utf-32-le", "replace"), np.uint32)
        return Batch(
            Ragged(offsets([len(text) for text in texts]), characters), np.arange(len(texts), dtype=np.int32)
        )

    def pairs(self, a: Batch[Ragged], b: Batch[Ragged]) -> Array:
        out, others, alphabet = np.empty((a.size, 1)), b.rows.reshape(-1, 1), _alphabet(a, b)
        spread(lambda at: _fill(a.data, a.rows[at], b.data, others[at], alphabet, out[at]), a.size, 1 << 16)
        return out.ravel()

    def matrix(self, a: Batch[Ragged], b: Batch[Ragged]) -> Array:
        out, others, alphabet = np.empty((a.size, b.size)), b.rows.reshape(1, -1), _alphabet(a, b)
        spread(lambda at: _fill(a.data, a.rows[at], b.data, others, alphabet, out[at]), a.size, 64)
        return out
