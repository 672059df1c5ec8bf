"""A measure is one record, and the rest of the product takes it as it comes."""

import dataclasses

import numpy as np
import pytest

import graphsim
from graphsim.measures import registry
from graphsim.measures.measure import Measure, Scale
from graphsim.measures.routes import SenseRoute
from graphsim.measures.scorer import Batch, Scorer


class Lengths(Scorer):
    def prepare(self, texts):
        return Batch(np.array([len(text) for text in texts]), np.arange(len(texts)))

    def pairs(self, a, b):
        return 1 / (1 + abs(a.data[a.rows] - b.data[b.rows]))


def say_lengths(case):
    case.out.reason = f"They have {len(case.texts[0])} and {len(case.texts[1])} letters."


PIECES = {
    "name": "lengths",
    "family": "Spelling",
    "summary": "how alike two lengths are",
    "citation": "none",
    "compares": "words",
    "scale": Scale(),
    "options": (),
    "needs": (),
    "scorer": lambda engine, options: Lengths(),
    "explain": say_lengths,
    "nearest": None,
    "route": None,
}


def test_one_declaration_serves_every_call(tiny, monkeypatch):
    monkeypatch.setitem(graphsim.MEASURES, "lengths", Measure(**PIECES))
    assert tiny.matrix(["ab", "abc"], measure="lengths").tolist() == [[1, 0.5], [0.5, 1]]
    assert tiny.nearest("ab", 1, "lengths", among=["abcd", "xy"]) == [("xy", 1)]
    assert tiny.duplicates(["ab", "xy", "abcd"], 0.9, "lengths") == [(0, 1, 1)]
    assert tiny.explain("ab", "abc", "lengths").reason == "They have 2 and 3 letters."


@pytest.mark.parametrize("piece", [field.name for field in dataclasses.fields(Measure)])
def test_a_declaration_that_lacks_a_piece_fails(piece):
    with pytest.raises(TypeError, match=piece):
        Measure(**{name: value for name, value in PIECES.items() if name != piece})


def test_a_route_needs_its_query_and_a_name_is_used_once():
    with pytest.raises(ValueError, match=r"queries/lengths\.cypher"):
        registry._by_name(Measure(**PIECES | {"route": SenseRoute("lengths")}))
    with pytest.raises(ValueError, match="Two measures"):
        registry._by_name(Measure(**PIECES), Measure(**PIECES))
