import numpy as np
import pytest

from graphsim.measures.fitted import model
from graphsim.measures.fitted.fitting.solving import Penalties, Shape, solve


def test_a_corpus_knows_words_that_the_graph_lacks(tiny):
    texts = [
        f"{word} {company}" for word in ("qqqq", "zzzz") for company in ("cloud", "server", "cluster")
    ] + ["duck pond", "robin nest"]
    tiny.add_corpus("c", texts=texts)
    assert tiny.similarity("qqqq", "zzzz") is None
    assert tiny.similarity("qqqq", "zzzz", corpus="c") > tiny.similarity("qqqq", "duck", corpus="c") + 0.3


def test_a_misspelt_feature_is_an_error():
    fitted, half = model.shipped("words related"), np.array([0.5])
    with pytest.raises(KeyError, match="topik"):
        fitted.total({"topik": half}, 0.0)
    with pytest.raises(KeyError, match="topic"):
        fitted.score({"topik": half, "linked": half})


def test_fitting_finds_a_known_model_and_keeps_each_terms_sign():
    rising, falling = np.random.default_rng(0).random((2, 500))
    targets = 0.1 + 0.8 * np.minimum(rising, 0.5) - 0.05 * falling
    shapes = {"rising": Shape(1, [0, 0.5, 1]), "falling": Shape(1, [0, 1])}
    found = solve(shapes, Penalties(0, 0), {"rising": rising, "falling": falling}, targets, np.ones(500))
    assert found["terms"]["rising"]["slopes"] == pytest.approx([0.8, 0], abs=0.02)
    assert found["terms"]["falling"]["slopes"] == [0] and found["bias"] == pytest.approx(0.075, abs=0.01)
