"""Older senses beside modern ones, modern words of one kind, misspellings, and the words of glosses."""

from itertools import product

import numpy as np
import pytest

both_measures = pytest.mark.parametrize("measure", ["related", "similar"])


@both_measures
@pytest.mark.parametrize("word, other", [("python", "snake"), ("galaxy", "star"), ("oracle", "prophet")])
def test_a_modern_sense_takes_nothing_from_the_older_ones(g, measure, word, other):
    # The possessive has the same senses in the graph, and no modern ones.
    assert g.similarity(word, other, measure) >= g.similarity(f"{word}'s", other, measure) - 0.02


def test_an_explanation_is_of_the_reading_that_won(g):
    older, modern = g.explain("python", "snake", "related"), g.explain("python", "programming language")
    assert "limits" not in older.shares
    assert not any("modern sense" in line for line in older.details)
    assert any("modern sense" in line for line in modern.details)


@both_measures
def test_a_matrix_takes_the_same_readings_as_pairs(g, measure):
    words = [
        "python",
        "snake",
        "apple",
        "pear",
        "microsoft",
        "oracle",
        "pasword",
        "cloud",
        "zzqx",
        "tablets",
        "python",
    ]
    xs, ys = zip(*product(words, words), strict=True)
    np.testing.assert_allclose(g.matrix(words, words, measure).ravel(), g.pairs(xs, ys, measure), atol=1e-5)


@both_measures
@pytest.mark.parametrize(
    "word, near, far",
    [
        ("microsoft", "ibm", "pfizer"),
        ("whatsapp", "snapchat", "photoshop"),
        ("nike", "adidas", "samsung"),
        ("hoodie", "sweatshirt", "thug"),
    ],
)
def test_a_broad_kind_does_not_make_modern_words_alike(g, measure, word, near, far):
    assert g.similarity(word, far, measure) < 0.45
    assert g.similarity(word, near, measure) > 0.6


@pytest.mark.parametrize(
    "typed, reading",
    [
        ("Recieve", "receive"),
        ("Truely", "truly"),
        ("Definately", "definitely"),
        ("Seperate", "separate"),
        ("acommodate", "accommodate"),
        ("tommorow", "tomorrow"),
        ("writting", "writing"),
        ("gutting", "gut"),
    ],
)
def test_misspellings_are_mended_and_inflections_are_not(g, typed, reading):
    assert g.explain(typed, "thing").guesses == {typed: reading}


def test_the_words_of_an_explanation_are_obscene_only_on_request(g):
    def words(offensive):
        found = g.explain("crap.n.01", "crap.n.01", "xsim", offensive=offensive)
        return " ".join(line for line in found.details if " words" in line)

    assert "shit" in words(offensive=True)
    assert "shit" not in words(offensive=False)
