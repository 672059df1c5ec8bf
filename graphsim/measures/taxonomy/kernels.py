"""The one search behind all eight is-a measures.

It finds the common ancestor x of least cost, `ancestor_cost[x] + link_cost * length`, where `length` counts
the links from both senses up to x. The costs make it the ancestor that the measure wants:

    wanted                                 ancestor_cost         link_cost
    the shortest path                      0                     1
    the deepest, then the shortest path    -MAJOR * its nodes    1
    the shortest path, then the deepest    -its depth            MAJOR
    the most informative                   -its IC               0

The least cost alone holds all that a formula needs, so the ancestor itself is never kept.
The virtual root is not a node: its own cost is 0, and `root_cost` says how far up it is.
"""

import math
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel, lean_kernel
from graphsim.arrays.rows import Array, Ragged, row
from graphsim.measures.senses import NONE
from graphsim.measures.taxonomy import formulas
from graphsim.text.readings import POS

# Numbers select the formula, so that one compiled kernel serves them all. Those from RES on read IC.
PATH, LCH, WUP, LI, RES, LIN, JCN, JCN_LINEAR = range(8)
MAJOR = 4096.0  # more than any depth or path length, so a term with this weight decides before any other
VERB = POS.index("v")  # only the parts of speech up to this one, nouns and verbs, have a hierarchy


class AncestorSearch(NamedTuple):
    """The hierarchy, with one measure's costs and what its formula reads."""

    formula: int
    ptr: Array  # with the next two: each synset's sorted ancestors, and the links up to them
    ancestors: Array
    steps: Array
    pos: Array
    link_cost: float
    ancestor_cost: Array
    root_cost: Array  # of climbing from each synset to the virtual root; infinite where there is none
    ic: Array  # of each synset
    greatest_ic: Array  # by part of speech
    lch_scores: Array  # by part of speech and length
    li_scores: Array  # by length and depth


class Subhierarchy(NamedTuple):
    """The synsets that are the columns of a block. With all their ancestors, they are its nodes."""

    synsets: Array
    nodes: Array  # the node of each column
    ic: Array  # of each column
    root_cost: Array  # of each column
    node_of: Array  # the node of any synset of the graph, or -1
    children: Array  # with `parents`: the is-a links between the nodes, from the top down
    parents: Array
    # Where each part of speech starts among the columns, the nodes and the links.
    column_starts: Array
    node_starts: Array
    link_starts: Array


@helper
def unpack_deepest(cost: float) -> tuple[int, float]:
    """The depth in nodes and the length in `-MAJOR * nodes + length`. The virtual root is one node deep.

    >>> unpack_deepest(-MAJOR * 12 + 4)
    (12, 4.0)
    """
    nodes = math.ceil(-cost / MAJOR)
    return max(nodes, 1), cost + MAJOR * nodes


@helper
def unpack_shortest(cost: float) -> tuple[int, int]:
    """The length and the depth in `MAJOR * length - depth`.

    >>> unpack_shortest(MAJOR * 4 - 11)
    (4, 11)
    """
    length = math.ceil(cost / MAJOR)
    return length, int(MAJOR * length - cost)


@helper
def _apply_formula(
    formula: int,
    cost: float,
    ic_a: float,
    ic_b: float,
    greatest_ic: float,
    pos: int,
    lch_scores: Array,
    li_scores: Array,
) -> float:
    """The score for a finite least cost. It is NaN where a synset has no IC."""
    if formula == PATH:
        return formulas.path(cost)
    if formula == LCH:
        return lch_scores[pos, int(cost)]
    if formula == WUP:
        nodes, steps = unpack_deepest(cost)
        return formulas.wu_palmer(nodes, steps)
    if formula == LI:
        length, depth = unpack_shortest(cost)
        return li_scores[length, depth]
    shared = 0.0 - cost  # a plain minus would make -0.0 of a cost of 0
    if formula == RES:
        return formulas.resnik(shared, ic_a, ic_b)
    if formula == LIN:
        return formulas.lin(shared, ic_a, ic_b)
    if formula == JCN:
        return formulas.jiang_conrath(shared, ic_a, ic_b)
    return formulas.jiang_conrath_linear(shared, ic_a, ic_b, greatest_ic)


@helper
def _least_cost(a: int, b: int, search: AncestorSearch) -> float:
    """Merge the two sorted lists of ancestors. The cost is infinite if they have none in common."""
    ancestors, steps = search.ancestors, search.steps
    cost = search.root_cost[a] + search.root_cost[b]
    i, end_a = search.ptr[a], search.ptr[a + 1]
    j, end_b = search.ptr[b], search.ptr[b + 1]
    while i < end_a and j < end_b:
        x, y = ancestors[i], ancestors[j]
        if x == y:
            cost = min(cost, search.ancestor_cost[x] + search.link_cost * (steps[i] + steps[j]))
        # The side that is behind moves on. Adding the comparison spares a branch that is hard to predict.
        i += x <= y
        j += y <= x
    return cost


@helper
def _score(cost: float, a: int, b: int, search: AncestorSearch) -> float:
    if cost == np.inf:
        return NONE
    ic_a, ic_b = (search.ic[a], search.ic[b]) if search.formula >= RES else (0.0, 0.0)
    pos = search.pos[a]
    return _apply_formula(
        search.formula, cost, ic_a, ic_b, search.greatest_ic[pos], pos, search.lch_scores, search.li_scores
    )


@helper
def best_between(xs: Array, ys: Array, search: AncestorSearch) -> float:
    """The best score between two bags of synsets, or NONE."""
    best = NONE
    for a in xs:
        if search.pos[a] <= VERB:
            for b in ys:
                if search.pos[a] == search.pos[b]:
                    score = _score(_least_cost(a, b, search), a, b, search)
                    if score > best:  # which NaN never is
                        best = score
    return best


@lean_kernel
def score_one_pair(xs: Array, ys: Array, search: AncestorSearch) -> float:
    return best_between(xs, ys, search)


@lean_kernel
def fill_pairs(
    a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, search: AncestorSearch, out: Array
) -> None:
    for at in range(len(out)):
        i, j = rows_a[at], rows_b[at]
        xs = a.items[a.ptr[i] : a.ptr[i + 1]]  # a lean kernel cannot call `row`, which returns an array
        ys = b.items[b.ptr[j] : b.ptr[j + 1]]
        out[at] = best_between(xs, ys, search)


@kernel
def fill_one_link_apart(xs: Array, ys: Array, search: AncestorSearch, out: Array) -> None:
    """`li` for couples of synsets, as if the path through their common ancestor were one link long."""
    for at in range(len(out)):
        cost = _least_cost(xs[at], ys[at], search)
        if cost == np.inf:
            out[at] = NONE
        else:
            _, depth = unpack_shortest(cost)
            out[at] = search.li_scores[1, depth]


@helper
def _sweep_down(a: int, columns: Subhierarchy, search: AncestorSearch, costs: Array) -> None:
    """Write the least cost from `a` to each node: seed a's ancestors, and let their costs run down."""
    pos = search.pos[a]
    link_cost = search.link_cost
    costs[columns.node_starts[pos] : columns.node_starts[pos + 1]] = np.inf
    for at in range(search.ptr[a], search.ptr[a + 1]):
        ancestor = search.ancestors[at]
        node = columns.node_of[ancestor]
        if node >= 0:
            costs[node] = search.ancestor_cost[ancestor] + link_cost * search.steps[at]
    first, last = columns.link_starts[pos], columns.link_starts[pos + 1]
    children = columns.children[first:last]
    parents = columns.parents[first:last]
    for link in range(len(children)):
        costs[children[link]] = min(costs[children[link]], costs[parents[link]] + link_cost)


@helper
def _raise_scores(a: int, columns: Subhierarchy, search: AncestorSearch, costs: Array, out: Array) -> None:
    """Score `a` against the columns of its part of speech. The loop reads only locals, which is quicker."""
    pos = search.pos[a]
    first, last = columns.column_starts[pos], columns.column_starts[pos + 1]
    nodes = columns.nodes[first:last]
    best = out[first:last]
    ic_a, ic_b = search.ic[a], columns.ic[first:last]
    root_cost_a, root_cost_b = search.root_cost[a], columns.root_cost[first:last]
    formula = search.formula
    greatest_ic = search.greatest_ic[pos]
    lch_scores, li_scores = search.lch_scores, search.li_scores
    for at in range(len(best)):
        cost = min(costs[nodes[at]], root_cost_a + root_cost_b[at])
        if cost < np.inf:
            score = _apply_formula(formula, cost, ic_a, ic_b[at], greatest_ic, pos, lch_scores, li_scores)
            best[at] = score if score > best[at] else best[at]


@kernel
def fill_block(bags: Ragged, columns: Subhierarchy, search: AncestorSearch, out: Array) -> None:
    costs = np.empty(columns.node_starts[-1])
    for bag in range(len(out)):
        for a in row(bags, bag):
            if search.pos[a] <= VERB:
                _sweep_down(a, columns, search, costs)
                _raise_scores(a, columns, search, costs, out[bag])
