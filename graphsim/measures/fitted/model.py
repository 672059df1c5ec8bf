"""The model: a bias plus one piecewise linear term a feature, clipped to [0, 1]. See weights.json."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array

Features = dict[str, Array]


class Term(NamedTuple):
    knots: Array
    slopes: Array  # between each knot and the next; the term is flat outside them


@kernel
def _add(values: Array, knots: Array, slopes: Array, out: Array) -> None:
    for piece in range(len(slopes)):
        low, high, slope = knots[piece], knots[piece + 1], slopes[piece]
        for at in range(len(out)):
            value = values[at]
            out[at] += slope * ((low if value < low else high if value > high else value) - low)


class AdditiveModel(NamedTuple):
    bias: float
    terms: dict[str, Term]

    @staticmethod
    def of(weights: Mapping[str, Any]) -> "AdditiveModel":
        terms = {
            name: Term(np.array(term["knots"], float), np.array(term["slopes"], float))
            for name, term in weights["terms"].items()
        }
        return AdditiveModel(weights["bias"], terms)

    def total(self, features: Mapping[str, Array], start: float) -> Array:
        """`start` plus the terms of the features given, each of which must have one. NaN goes through."""
        out = np.full(next(iter(features.values())).shape, start)
        for name, values in features.items():
            _add(np.ascontiguousarray(values, np.float64).ravel(), *self.terms[name], out.ravel())
        return out

    def score(self, features: Mapping[str, Array]) -> Array:
        """Every term's feature must be there."""
        total = self.total({name: features[name] for name in self.terms}, self.bias)
        return total.clip(0, 1, out=total)

    def most(self, name: str) -> float:
        """The most that a feature can add."""
        knots, slopes = self.terms[name]
        return float(np.cumsum([0, *(np.diff(knots) * slopes)]).max())


def variant(unit: str, measure: str, encoder: object, corpus: object = None) -> str:
    """The name of a model in weights.json, such as `words similar encoder`."""
    extras = [name for name, given in (("encoder", encoder), ("corpus", corpus)) if given]
    return " ".join([unit, measure, *extras])


@cache
def weights() -> dict[str, Any]:
    return json.loads((files(__package__) / "weights.json").read_text("utf-8"))


def shipped(name: str) -> AdditiveModel:
    return AdditiveModel.of(weights()[name])
