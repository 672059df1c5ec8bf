"""Typos, parts, variants and spelling in `related` and `similar`, on small graphs."""

import logging

import numpy as np
import pytest
import tiny as tiny_wordnet

import graphsim
from graphsim.text.frequency import zipf, zipfs
from graphsim.text.typos import Speller

NOUNS = tiny_wordnet.NOUNS | {
    "color colour": (["entity"], "how a thing looks in the light"),
    "sweatshirt": (["entity"], "a warm thing to wear"),
    "tire tyre": (["entity"], "the rim of a wheel"),
    "tour": (["entity"], "a journey"),
    "tor": (["entity"], "a hill"),
}
VERBS = tiny_wordnet.VERBS | {"tire": ([], "lose strength")}


@pytest.fixture
def small(tmp_path):
    return graphsim.build(tmp_path / "home", wordnet=tiny_wordnet.write(tmp_path / "dict", NOUNS, VERBS))


def test_frequencies_are_wordfreqs():
    from wordfreq import zipf_frequency

    words = ["the", "Password", "hoodie", "qqqqxz"]
    assert zipfs(words).tolist() == [zipf(word) for word in words]
    assert zipfs(words) == pytest.approx([zipf_frequency(word, "en") for word in words], abs=0.011)


def test_a_typo_is_read_as_its_word_and_shown(small, caplog):
    assert small.similarity("anmial", "bird") == small.similarity("animal", "bird")
    assert small.similarity("anmial", "bird", guess=False) is None
    found = small.explain("anmial", "bird")
    assert found.guesses == {"anmial": "animal"}
    assert "read as animal" in found.reason
    assert "anmial -> animal" in str(found)

    logger = logging.getLogger("graphsim.guesses")
    logger.addHandler(caplog.handler)
    with caplog.at_level(logging.INFO, logger.name):
        small.similarity("anmial", "bird")
    logger.removeHandler(caplog.handler)
    assert "Read 'anmial' as 'animal'." in caplog.messages


def test_a_real_word_that_the_graph_lacks_is_no_typo(small):
    assert small.similarity("broad", "food") is None


def test_no_typo_is_read_as_an_obscenity():
    assert Speller(set, frozenset()).corrections(["fuckign", "bulslhit"]) == {}


def test_the_users_own_words_are_candidates_however_rare():
    own = frozenset({"zorblax"})
    assert Speller(own.intersection, own).corrections(["zorbalx"]) == {"zorbalx": "zorblax"}


def test_parts_are_for_rare_words_that_are_no_names(small):
    assert small.explain("dogbread", "food").guesses == {"dogbread": "dog + bread"}
    assert small.similarity("Dogbread", "food") is None
    assert small.similarity("dogbread", "food", guess=False) is None


def test_variants_need_a_shared_sense(small):
    assert small.similarity("colour", "color") == small.similarity("tyre", "tire") == 1
    assert small.similarity("tour", "tor") < 1


@pytest.mark.parametrize("guess", [True, False])
@pytest.mark.parametrize("measure", ["related", "similar"])
def test_what_is_spelled_alike_can_be_compared(small, measure, guess):
    words = [
        "Orvexa",
        "ORVEXA",
        "Zoë",
        "Zoe",
        "Philadelphia",
        "Philadelpia",
        "qqqq",
        "dog",
        "anmial",
        "animal",
    ]
    table = small.matrix(words, words, measure, guess=guess)
    assert table[0, 1] == table[2, 3] == table[6, 6] == 1
    assert table[4, 5] >= 0.8
    assert table[8, 9] >= 0.8
    assert np.isnan([table[0, 2], table[6, 7]]).all()
    singly = [[small.similarity(a, b, measure, guess=guess) for b in words] for a in words]
    np.testing.assert_allclose(table, np.array(singly, float), atol=1e-6)
    np.testing.assert_allclose(table, table.T, atol=1e-6)
    shifted = small.pairs(words[:-1], words[1:], measure, guess=guess)
    np.testing.assert_allclose(shifted, table.diagonal(1), atol=1e-6)


def test_a_modern_word_borrows_a_wordnets_sense(small):
    assert 0.6 < small.similarity("hoodies", "sweatshirt", "similar") < 0.95
    assert "hoodie" in dict(small.nearest("sweatshirt"))
    assert "hoodie in its modern sense" in str(small.explain("hoodie", "sweatshirt"))
