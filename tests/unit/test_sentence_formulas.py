import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.layout import Lines
from graphsim.measures.sentences.spelling import SpellingScorer


def formula(kind, constants, block, keys, weights=None):
    """A kernel on a given block of word scores."""
    sides = [
        Lines(
            np.array([0, len(k)]),
            np.array(k),
            np.array(w, float),
            np.arange(1, len(k) + 1),
            np.arange(len(k)),
        )
        for k, w in zip(keys, weights or [[1] * len(k) for k in keys], strict=True)
    ]
    out, chosen = np.empty((1, 1)), kernels.Formula(kind, np.array(constants, float))
    kernels.fill_from_blocks(chosen, *sides, np.array(block, float).ravel(), out)
    return out.item()


def test_stasis_worked_example():
    """RAM keeps things being worked with / The CPU uses RAM as a short-term memory store.

    The paper prints the two vectors. Weights and word scores are set to give them; only step 4 is tested.
    """
    weights = np.sqrt(
        [[0.390, 0.330, 0.179, 0.146, 0.239, 0.074], [0.023, 0.479, 0.285, 0.390, 0.075, 0.043]]
    ).tolist()
    weights[1] += np.sqrt([0.354, 0.267, 0.321]).tolist()
    block = np.zeros((6, 9))
    for i, j, entry in [(2, 1, 0.082), (2, 2, 0.1), (0, 7, 0.263), (0, 8, 0.288)]:
        block[i, j] = entry / weights[0][i] / weights[1][j]
    keys = [[1, 2, 3, 4, 5, 6], [7, 8, 9, 1, 10, 11, 12, 13, 14]]
    assert formula(kernels.STASIS, [1, 0.2, 0.2], block, keys, weights) == pytest.approx(0.6136, abs=1e-4)
    assert formula(kernels.STASIS, [0, 0.2, 0.2], block, keys, weights) == pytest.approx(0.2023, abs=1e-4)
    assert formula(kernels.STASIS, [0, 0.2, 0.4], block, keys, weights) == pytest.approx(0.1809, abs=1e-4)


def test_sts_worked_example():
    first, second = (
        ["cemetery", "place", "where", "dead", "body", "ash", "bury"],
        ["graveyard", "area", "land", "sometime", "near", "church", "where", "dead", "bury"],
    )
    strings = SpellingScorer().table(first, second) * 0.99  # the paper rounds the three weights to 0.33
    assert_allclose(strings[0, :6], [0.023, 0.021, 0, 0.129, 0.052, 0.041], atol=6e-4)
    assert_allclose(strings[5, :6], [0.024, 0.083, 0.055, 0.028, 0.055, 0.037], atol=6e-4)
    block = strings / 2
    block[[0, 1, 5, 4], [0, 1, 4, 3]] = 0.505, 0.248, 0.225, 0.071
    keys = [[(first + second).index(word) for word in side] for side in (first, second)]
    assert formula(kernels.STS, [0], block, keys) == pytest.approx(0.514, abs=5e-4)
    assert SpellingScorer().one("albastru", "alabaster") == pytest.approx(0.3194, abs=1e-4)


def test_string_similarity_against_plain_code():
    from difflib import SequenceMatcher

    from rapidfuzz.distance import LCSseq

    chance = random.Random(0)
    strings = ["".join(chance.choices("abcé北", k=chance.choice([1, 3, 8, 62]))) for _ in range(40)]

    def plain(x, y):
        lengths = (
            LCSseq.similarity(x, y),
            max(size for size in range(len(x) + 1) if y.startswith(x[:size])),
            SequenceMatcher(None, x, y, False).find_longest_match().size,
        )
        return sum(length**2 for length in lengths) / 3 / len(x) / len(y)

    assert_allclose(
        SpellingScorer().table(strings, strings), [[plain(x, y) for y in strings] for x in strings]
    )
