import math
import random

import numpy as np
import pytest
from helpers import rated
from numpy.testing import assert_allclose

import graphsim
from graphsim.measures.sentences import alignment
from graphsim.measures.sentences import kernels as alignment_kernels
from graphsim.measures.sentences.kernels import Words
from graphsim.measures.sentences.spelling import SpellingScorer
from graphsim.text.sentences import words

MEASURES = ["stasis", "omiotis", "sts", "symss", "similar", "related"]


@pytest.fixture(scope="module")
def texts():
    xs, ys, _ = rated("sentences/stsb-train")
    return [text for pair in list(zip(xs, ys, strict=True))[::40] for text in pair]


def formula(kind, constants, block, keys, weights=None):
    """A kernel on a given block of word scores."""
    sides = [
        Words(np.array([0, len(k)]), np.array(k), np.array(w, float), np.arange(1, len(k) + 1))
        for k, w in zip(keys, weights or [[1] * len(k) for k in keys], strict=True)
    ]
    out = np.empty((1, 1))
    alignment_kernels.fill_pairs(
        kind,
        np.array(constants, float),
        *sides,
        np.array(block, float).ravel(),
        alignment_kernels.scratch_for(20),
        out,
    )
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
    assert formula(alignment_kernels.STASIS, [1, 0.2, 0.2], block, keys, weights) == pytest.approx(
        0.6136, abs=1e-4
    )
    assert formula(alignment_kernels.STASIS, [0, 0.2, 0.2], block, keys, weights) == pytest.approx(
        0.2023, abs=1e-4
    )
    assert formula(alignment_kernels.STASIS, [0, 0.2, 0.4], block, keys, weights) == pytest.approx(
        0.1809, abs=1e-4
    )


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
    assert formula(alignment_kernels.STS, [0], block, keys) == pytest.approx(0.514, abs=5e-4)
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


def test_sts_order_term(g):
    assert g.similarity("dog bites man", "man bites dog", "sts") == 1
    assert g.similarity("dog bites man", "man bites dog", "sts", order_weight=0.4) == pytest.approx(0.6)
    assert g.similarity("dog bites man", "dog man bites", "sts", order_weight=0.4) == pytest.approx(0.8)


def test_omiotis_from_its_word_scores(g):
    table = g.matrix(["kitten", "sleeps"], ["dog", "naps", "outdoors"], "sr", synonyms_score_one=True)
    expected = (table.max(axis=0).mean() + table.max(axis=1).mean()) / 2
    assert g.similarity("The kitten sleeps.", "A dog naps outdoors", "omiotis") == pytest.approx(expected)


def test_stasis_counts_synsets_with_a_lemma_in_common_as_neighbours(g):
    assert g.similarity("car.n.01", "car.n.02", "li", shared_lemma=True) == pytest.approx(
        g.similarity("car.n.01", "car.n.02", "li") * math.exp(0.2 * 3)
    )


def test_symss_pairs_roles(g):
    heads = g.pairs(["dog#n", "chase#v"], ["cat#n", "follow#v"], "path")
    assert g.similarity("The dog chased the ball.", "The cat followed.", "symss") == pytest.approx(
        heads.mean() - 0.03
    )
    assert g.similarity(
        "The dog chased the ball.", "The cat followed.", "symss", verb_weight=3, penalty=0
    ) == pytest.approx((heads[0] + 3 * heads[1]) / 4)
    assert g.similarity("He sleeps.", "She sleeps.", "symss") == 1  # pronouns are passed over
    assert g.similarity("The dog bit the man.", "The man bit the dog.", "symss") < 0.9


@pytest.mark.parametrize("measure", graphsim.MEASURES["symss"].options[0].choices)
def test_symss_takes_any_word_measure(g, measure):
    near, far = g.pairs(
        ["The doctor drinks wine."] * 2,
        ["A physician drinks beer.", "A volcano destroys maps."],
        "symss",
        word_measure=measure,
    )
    assert 0 <= far < near <= 1


def test_real_text(g):
    assert words("It's John's; he can't, won't & didn't pay $1,200.50 in the U.S.!") == [
        "it",
        "is",
        "john",
        "he",
        "can",
        "not",
        "will",
        "not",
        "did",
        "not",
        "pay",
        "1200.50",
        "in",
        "the",
        "u.s.",
    ]
    (terms,) = g.engine.reader.read(["He was eating ice creams, and it glorped."])
    assert [(term.lemma, bool(term.lookup)) for term in terms] == [
        ("he", False),
        ("was", False),
        ("eat", True),
        ("ice cream", True),
        ("and", False),
        ("it", False),
        ("glorped", False),
    ]
    assert g.similarity("The cat sleeps", "cats sleep", "omiotis") == 1  # WordNet also has a `cat sleep`
    assert g.similarity("he", "helium", "omiotis") == 0 == g.similarity("was", "Washington", "stasis")


@pytest.mark.parametrize("measure", MEASURES)
def test_defined_outcomes(g, measure):
    assert (
        g.similarity("", "a dog barks", measure)
        == g.similarity("?! ...", "a dog barks", measure)
        == (0 if measure in MEASURES[:4] else None)
    )
    assert (
        0.2
        < g.similarity("Cats sleep", "Cats sleep on warm mats", measure)
        == g.similarity("Cats sleep on warm mats", "Cats sleep", measure)
        < 1
    )
    assert g.similarity("glorp zorbs", "glorp zorbs", measure) == pytest.approx(1)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_score_does_not_depend_on_its_batch(g, texts, measure, monkeypatch):
    alone = [g.similarity(a, b, measure) for a, b in zip(texts[:60:2], texts[1:60:2], strict=True)]
    monkeypatch.setattr(alignment, "WORD_PAIRS_A_STEP", 500)
    monkeypatch.setattr(alignment, "TABLE_CELLS", 50_000)
    assert_allclose(g.pairs(texts[::2], texts[1::2], measure)[:30], alone, atol=1e-5)
    assert_allclose(np.diag(g.matrix(texts[1::2], texts[::2], measure))[:30], alone, atol=1e-5)


@pytest.mark.parametrize(("threshold", "large"), [(0.45, False), (0.8, False), (0.45, True), (0.8, True)])
@pytest.mark.parametrize("measure", MEASURES)
def test_duplicates_loses_no_pair(g, texts, measure, threshold, large, monkeypatch):
    if large:
        for name, value in {"LARGE_VOCABULARY": 0, "FEW": 1, "TABLE_CELLS": 100_000}.items():
            monkeypatch.setattr(alignment, name, value)
    table = g.matrix(texts, measure=measure)
    found = {(i, j): score for i, j, score in g.duplicates(texts, threshold, measure)}
    expected = {(i, j) for i, j in np.argwhere(table >= threshold - 1e-9).tolist() if i < j}
    assert len(expected) > 3 and found.keys() - expected == {
        pair for pair in found.keys() - expected if texts[pair[0]] == texts[pair[1]]
    }
    assert_allclose([found[pair] for pair in expected], [table[pair] for pair in expected], atol=1e-5)


def test_duplicates_lists_every_copy(g):
    assert [
        pair[:2] for pair in g.duplicates(["red car", "", "blue sky", "red car", "Red cars!", ""], 0.9, "sts")
    ] == [(0, 3), (0, 4), (3, 4)]


@pytest.mark.parametrize("measure", MEASURES[:4])
def test_explanations_add_up(g, measure):
    explanation = g.explain("The boy quickly ate an apple.", "A lad devoured the fruit.", measure)
    assert sum(float(line.split()[0]) for line in explanation.details) == pytest.approx(
        explanation.score, abs=1e-3
    )
    assert explanation.graph.edges["a: boy", "b: lad"]["link"]


@pytest.mark.parametrize("measure", MEASURES)
def test_paragraphs_work_and_longer_texts_are_refused(g, texts, measure):
    first, second = " ".join(texts[::2]), " ".join(texts[1::2])
    assert len(first.split()) > 1000 and g.similarity(first, second, measure) == pytest.approx(
        g.similarity(second, first, measure)
    )
    with pytest.raises(graphsim.InputError, match="limit of 5,000 words"):
        g.similarity("word " * 5001, "word", measure)
