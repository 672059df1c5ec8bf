"""Differences that keep two texts apart however much else they share, such as 500 mg and 500 mcg.

Rated pairs have too few of them to fit their weights on, so these are model-chosen.
"""

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import Aim

KNEE = 0.5  # a difference takes its share only from the part of a score above this
SHARES = {
    "amounts": 0.6, "symbols": 0.7, "letters": 0.6, "names": 0.5, "question_words": 0.4,
    "directions": 0.8, "denied": 0.6, "denials": 0.8, "roles": 0.7, "places": 0.2,
}  # fmt: skip
FOR_RELATEDNESS = 0.3  # of each share: texts that differ so are still about the same thing


def shares(features: Features, aim: Aim) -> dict[str, Array]:
    """What each difference would take. Only the greatest does."""
    factor = 1 if aim.is_likeness else FOR_RELATEDNESS
    return {name: factor * share * features[name] for name, share in SHARES.items()}


def lowered(scores: Array, features: Features, aim: Aim) -> Array:
    high = np.flatnonzero(scores > KNEE)
    of_high = {name: features[name][high] for name in SHARES}
    out = scores.copy()
    out[high] -= np.max(list(shares(of_high, aim).values()), axis=0) * (scores[high] - KNEE)
    return out
