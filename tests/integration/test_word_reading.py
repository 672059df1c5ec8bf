"""Typos, variants and modern words on WordNet, and on both engines."""

import numpy as np
import pytest
import tiny as tiny_wordnet

import graphsim
from graphsim.loader.neo4j import sync


@pytest.mark.parametrize(
    "a, b",
    [("colour", "color"), ("organise", "organize"), ("centre", "center"), ("e-mail", "email")],
)
def test_spelling_variants_are_one_word(g, a, b):
    assert g.similarity(a, b, "related") == g.similarity(a, b, "similar") == 1
    assert g.similarity(a, "picture") == g.similarity(b, "picture")


def test_a_variant_of_one_meaning_does_not_get_the_others(g):
    assert g.similarity("tyre", "exhaust") < g.similarity("tire", "exhaust") - 0.1
    assert g.similarity("cheque", "verify") < g.similarity("check", "verify") - 0.1


@pytest.mark.parametrize(
    "word, reading",
    [
        ("pasword", "password"),
        ("recieve", "receive"),
        ("dogwalker", "dog + walker"),
        ("Orvexa", None),
        ("bluetooth", None),
        ("hoodie", None),
        ("covid", None),
    ],
)
def test_only_likely_guesses_are_made(g, word, reading):
    assert g.explain(word, "thing").guesses.get(word) == reading


@pytest.mark.parametrize("measure", ["related", "similar"])
def test_modern_words_mean_what_they_do_today(g, measure):
    assert g.similarity("hoodie", "sweatshirt", measure) > g.similarity("hoodie", "thug", measure) + 0.3
    assert g.similarity("bluetooth", "wireless", measure) > g.similarity("bluetooth", "tooth", measure) + 0.3
    assert g.similarity("hoodies", "hoodie", measure) > g.similarity("hoodie", "sweatshirt", measure)
    assert not np.isnan(g.matrix(["app", "login", "usb", "e-book", "webinars"], ["dog"], measure)).any()


def test_both_engines_read_words_alike(empty, tmp_path):
    nouns = tiny_wordnet.NOUNS | {
        "color colour": (["entity"], "how a thing looks in the light"),
        "sweatshirt": (["entity"], "a warm thing to wear"),
        "software": (["entity"], "what a computer runs"),
        "hot-dog": (["food"], "a sausage in bread"),
    }
    home = tmp_path / "home"
    embedded = graphsim.build(home, wordnet=tiny_wordnet.write(tmp_path / "dict", nouns))
    words = "dog dogs dog, anmial animal colour colours color hoodie sweatshirt app Orvexa ORVEXA hot-dog"
    texts = [*words.split(), "hot dog", "dogbread", "AB-1234"]
    xs, ys = zip(*((a, b) for a in texts for b in texts), strict=True)
    sync.load(empty, home)
    with graphsim.connect(home=home) as served:
        for measure in ("related", "similar"):
            for guess in (True, False):
                expected = embedded.pairs(xs, ys, measure, guess=guess)
                np.testing.assert_allclose(served.pairs(xs, ys, measure, guess=guess), expected, atol=1e-5)
