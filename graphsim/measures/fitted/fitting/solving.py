"""Fit an additive model: weighted least squares in which no term may run against its sign."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.fitted.model import Features


class Shape(NamedTuple):
    """The form of one feature's term."""

    sign: int
    knots: list[float]


class Penalties(NamedTuple):
    size: float  # on the slopes themselves
    bend: float  # on the change between a term's neighbouring slopes


class _Piece(NamedTuple):
    feature: str
    sign: int
    low: float
    high: float


def solve(
    shapes: dict[str, Shape], penalties: Penalties, features: Features, targets: Array, weights: Array
) -> dict[str, Any]:
    """Gives the model as weights.json holds it. Rows with a NaN feature are left out."""
    from scipy.optimize import nnls

    pieces = [
        _Piece(feature, shape.sign, low, high)
        for feature, shape in shapes.items()
        for low, high in pairwise(shape.knots)
    ]
    columns = [
        piece.sign * (features[piece.feature].clip(piece.low, piece.high) - piece.low) for piece in pieces
    ]
    table = np.stack(columns, axis=1)
    is_known = ~np.isnan(table).any(axis=1)
    table, targets = table[is_known], targets[is_known]
    weights = weights[is_known] / weights[is_known].sum()

    # Centring takes the bias out of the problem, and each penalty adds rows whose target is 0.
    identity = np.eye(len(pieces))
    bends = np.diff(identity, axis=0)[[first.feature == second.feature for first, second in pairwise(pieces)]]
    centred = (table - weights @ table) * np.sqrt(weights)[:, None]
    left = np.vstack([centred, np.sqrt(penalties.size) * identity, np.sqrt(penalties.bend) * bends])
    right = np.zeros(len(left))
    right[: len(table)] = (targets - weights @ targets) * np.sqrt(weights)
    steepness = nnls(left, right)[0].round(3)

    terms = {feature: {"knots": shape.knots, "slopes": []} for feature, shape in shapes.items()}
    for piece, value in zip(pieces, steepness.tolist(), strict=True):
        terms[piece.feature]["slopes"].append(piece.sign * value if value else 0.0)
    return {"bias": round(float(weights @ (targets - table @ steepness)), 3), "terms": terms}
