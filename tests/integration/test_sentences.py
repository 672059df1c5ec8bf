import math

import numpy as np
import pytest
from helpers import rated
from numpy.testing import assert_allclose

import graphsim
from graphsim.measures.sentences import alignment, word_scores
from graphsim.text.sentences import words

MEASURES = ["stasis", "omiotis", "sts", "symss", "similar", "related"]


@pytest.fixture(scope="module")
def texts():
    xs, ys, _ = rated("sentences/stsb-train")
    return [text for pair in list(zip(xs, ys, strict=True))[::40] for text in pair]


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
    monkeypatch.setattr(word_scores, "TABLE_CELLS", 50_000)
    assert_allclose(g.pairs(texts[::2], texts[1::2], measure)[:30], alone, atol=1e-5)
    assert_allclose(np.diag(g.matrix(texts[1::2], texts[::2], measure))[:30], alone, atol=1e-5)


@pytest.mark.parametrize(("threshold", "large"), [(0.45, False), (0.8, False), (0.45, True), (0.8, True)])
@pytest.mark.parametrize("measure", MEASURES)
def test_duplicates_loses_no_pair(g, texts, measure, threshold, large, monkeypatch):
    if large:
        monkeypatch.setattr(alignment, "LARGE_VOCABULARY", 0)
        monkeypatch.setattr(alignment, "FEW", 1)
        monkeypatch.setattr(word_scores, "TABLE_CELLS", 100_000)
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


@pytest.mark.parametrize(
    ("measure", "options"),
    [("stasis", {"delta": 1.0}), ("omiotis", {}), ("sts", {}), ("symss", {"penalty": 0.0})],
)
def test_the_matches_alone_add_up_to_the_score(g, measure, options):
    """These options take away the part of a score that no match accounts for."""
    explanation = g.explain("The boy quickly ate an apple.", "A lad devoured the fruit.", measure, **options)
    shares = [share for _, _, share in explanation.graph.edges(data="share")]
    assert len(shares) > 1 and sum(shares) == pytest.approx(explanation.score)
    assert explanation.graph.edges["a: boy", "b: lad"]["link"]


@pytest.mark.parametrize("measure", MEASURES)
def test_paragraphs_work_and_longer_texts_are_refused(g, texts, measure):
    first, second = " ".join(texts[::2]), " ".join(texts[1::2])
    assert len(first.split()) > 1000 and g.similarity(first, second, measure) == pytest.approx(
        g.similarity(second, first, measure)
    )
    with pytest.raises(graphsim.InputError, match="limit of 5,000 words"):
        g.similarity("word " * 5001, "word", measure)
