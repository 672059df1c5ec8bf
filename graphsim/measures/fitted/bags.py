"""A word as a weighted bag of senses."""

import numpy as np

from graphsim.arrays.rows import SparseRows, owners
from graphsim.store.terms import Bags

POWER, INFLECTED = 0.6, 0.3
RARE_SENSE_POWER = 0.25  # of a sense's weight, in a feature that takes the best couple of senses


def weigh(bags: Bags, power: float = POWER, inflected: float = INFLECTED) -> SparseRows:
    """A sense weighs by how often it is used, and less where it is only a base form's. A bag sums to 1."""
    weights, bag = (
        (bags.uses + 1 / bags.ranks) ** power * np.where(bags.inflected, inflected, 1),
        owners(bags.ptr),
    )
    return SparseRows(bags.ptr, bags.items, weights / np.bincount(bag, weights)[bag])
