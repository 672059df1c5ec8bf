"""The eight is-a formulas, on plain numbers. Lengths and depths count links, unless they say otherwise.

The kernels call most of them for each couple of senses. `leacock_chodorow` and `li` need logarithms and
exponentials, so they take arrays and fill a table once.
"""

import math

import numpy as np

from graphsim.arrays.jit import helper
from graphsim.arrays.rows import Array

JCN_TOP = 1e7  # stands for 1 / 0


@helper
def path(length: float) -> float:
    """Rada et al. (1989), as a similarity: 1 over the nodes on the shortest path. In (0, 1].

    >>> path(4)
    0.2
    """
    return 1.0 / (length + 1.0)


def leacock_chodorow(length: Array | int, deepest: Array | int) -> Array:
    """Leacock and Chodorow (1998): -ln(nodes / 2D), where D is the depth of the whole hierarchy.

    It is written as a difference so that a score of zero is not -0.0.

    >>> print(leacock_chodorow(4, deepest=19).round(4))
    2.0281
    """
    nodes = length + 1
    return np.log(2 * deepest) - np.log(nodes)


@helper
def wu_palmer(depth: float, steps: float) -> float:
    """Wu and Palmer (1994). In (0, 1].

    `depth` counts the nodes from the deepest common ancestor up to the root, and `steps` the links from
    both senses up to that ancestor. Unlike in NLTK, a sense always scores 1 with itself.

    >>> round(wu_palmer(depth=12, steps=4), 4)
    0.8571
    """
    return 2.0 * depth / (2.0 * depth + steps)


def li(length: Array | int, depth: Array | int, alpha: float, beta: float) -> Array:
    """Li, Bandar and McLean (2003), their strategy 4. In [0, 1).

    `depth` is that of the ancestor on the shortest path, so senses that meet only at the root score 0.

    >>> print(li(length=4, depth=11, alpha=0.2, beta=0.6).round(4))
    0.4493
    """
    return np.exp(-alpha * length) * np.tanh(beta * depth)


@helper
def resnik(shared: float, ic_a: float, ic_b: float) -> float:
    """Resnik (1995): `shared`, the IC of the most informative common ancestor.

    As in the three formulas below, a sense whose IC is unknown (NaN) has no score.

    >>> resnik(0.48, 0.54, 0.68), resnik(0.48, 0.54, math.nan)
    (0.48, nan)
    """
    return math.nan if math.isnan(ic_a + ic_b) else shared


@helper
def lin(shared: float, ic_a: float, ic_b: float) -> float:
    """Lin (1998). In [0, 1]. The root has an IC of 0, and scores 1 with itself.

    >>> lin(3.0, 4.0, 6.0), lin(0.0, 0.0, 0.0)
    (0.6, 1.0)
    """
    if ic_a + ic_b == 0.0:
        return 1.0
    return 2.0 * shared / (ic_a + ic_b)


@helper
def ic_distance(shared: float, ic_a: float, ic_b: float) -> float:
    """Jiang and Conrath's (1997) distance: the information that two senses do not share.

    >>> ic_distance(3.0, 4.0, 6.0)
    4.0
    """
    return ic_a + ic_b - 2.0 * shared


@helper
def jiang_conrath(shared: float, ic_a: float, ic_b: float) -> float:
    """Jiang and Conrath (1997), as 1 over their distance. It stops at JCN_TOP, where NLTK gives 1e300.

    >>> jiang_conrath(3.0, 4.0, 6.0), jiang_conrath(4.0, 4.0, 4.0)
    (0.25, 10000000.0)
    """
    distance = ic_distance(shared, ic_a, ic_b)
    return JCN_TOP if distance <= 1.0 / JCN_TOP else 1.0 / distance


@helper
def jiang_conrath_linear(shared: float, ic_a: float, ic_b: float, greatest_ic: float) -> float:
    """Jiang and Conrath (1997), as 1 less their distance over the greatest that it can be. In [0, 1].

    >>> jiang_conrath_linear(3.0, 4.0, 6.0, greatest_ic=8.0)
    0.75
    """
    return 1.0 - ic_distance(shared, ic_a, ic_b) / (2.0 * greatest_ic)
