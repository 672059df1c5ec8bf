"""The eight is-a measures as one search and eight formulas.

Each measure picks the common ancestor x of least cost `base[x] + step * (up(a, x) + up(b, x))`, and
its formula reads what it needs back out of that cost:

    path, lch   base 0, step 1             the path's length
    wup         base -K (depth + 1), 1     the deepest ancestor, then the shortest path
    li          base -depth, step K        the shortest path, then the deepest ancestor
    IC          base -IC, step 0           the most informative ancestor

The virtual root is not a node: its base is 0, and `to_root` says how far up it is.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel, lean_kernel
from graphsim.arrays.rows import Array, Ragged, row
from graphsim.measures.senses import NONE

PATH, LCH, WUP, LI, RES, LIN, JCN, JCN_LINEAR = range(8)
K = 4096.0  # more than any depth or path length
JCN_TOP = 1e7


class Model(NamedTuple):
    kind: int
    step: float
    ptr: Array  # with the next two: each synset's ancestors and the steps up to them
    ancestors: Array
    steps: Array
    base: Array
    to_root: Array  # the cost of climbing to the virtual root; infinite where there is none
    ic: Array
    pos: Array
    scale: Array  # by part of speech: ln 2D for lch, twice the greatest IC for jcn-linear
    by_length: Array  # ln(l + 1) for lch, exp(-alpha l) for li
    by_depth: Array  # tanh(beta h) for li


class Columns(NamedTuple):
    """Some synsets, with the part of the hierarchy that is above them."""

    synsets: Array
    places: Array  # of the synsets among the nodes
    ic: Array  # of the synsets
    to_root: Array
    starts: Array  # where each part of speech starts among the synsets
    place_of: Array  # any synset's place among the nodes, or -1
    children: Array  # with `parents`: the is-a links between the nodes, from the top down
    parents: Array
    link_starts: Array
    node_starts: Array


@helper
def formula(
    kind: int, cost: float, ic_a: Any, ic_b: Any, scale: Any, by_length: Array, by_depth: Array
) -> float:
    """A score from the least cost. It is NaN where a synset has no IC."""
    if kind == PATH:
        return 1.0 / (cost + 1.0)
    if kind == LCH:
        return scale - by_length[int(cost)]
    if kind == WUP:
        level = math.ceil(-cost / K)
        return 2.0 * max(level, 1) / (2.0 * max(level, 1) + cost + level * K)
    if kind == LI:
        length = math.ceil(cost / K)
        return by_length[length] * by_depth[int(length * K - cost)]
    total = ic_a + ic_b
    if kind == RES:
        return 0.0 * total - cost + 0.0
    if kind == LIN:
        return 1.0 if total == 0.0 else (0.0 - 2.0 * cost) / total
    distance = total + 2.0 * cost
    if kind == JCN:
        return JCN_TOP if distance <= 1.0 / JCN_TOP else 1.0 / distance
    return 1.0 - distance / scale


@helper
def least_cost(a: int, b: int, model: Model) -> float:
    """Merge the two sorted lists of ancestors."""
    ancestors, steps = model.ancestors, model.steps
    cost = model.to_root[a] + model.to_root[b]
    i, j, i_end, j_end = model.ptr[a], model.ptr[b], model.ptr[a + 1], model.ptr[b + 1]
    while i < i_end and j < j_end:
        x, y = ancestors[i], ancestors[j]
        if x == y:
            cost = min(cost, model.base[x] + model.step * (steps[i] + steps[j]))
        i += x <= y
        j += y <= x
    return cost


@helper
def finish(cost: float, a: int, b: int, model: Model) -> float:
    if cost == np.inf:
        return NONE
    ic_a, ic_b = (model.ic[a], model.ic[b]) if model.kind >= RES else (0.0, 0.0)
    return formula(model.kind, cost, ic_a, ic_b, model.scale[model.pos[a]], model.by_length, model.by_depth)


@helper
def best_between(xs: Array, ys: Array, model: Model) -> float:
    best = NONE
    for a in xs:
        if model.pos[a] < 2:  # only nouns and verbs have a hierarchy
            for b in ys:
                if model.pos[a] == model.pos[b]:
                    score = finish(least_cost(a, b, model), a, b, model)
                    if score > best:
                        best = score
    return best


@lean_kernel
def best(xs: Array, ys: Array, model: Model) -> float:
    return best_between(xs, ys, model)


@lean_kernel
def fill_pairs(a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, model: Model, out: Array) -> None:
    for at in range(len(out)):
        i, j = rows_a[at], rows_b[at]
        out[at] = best_between(a.items[a.ptr[i] : a.ptr[i + 1]], b.items[b.ptr[j] : b.ptr[j + 1]], model)


@kernel
def fill_one_link_apart(xs: Array, ys: Array, model: Model, out: Array) -> None:
    """`li` for couples of synsets, as if the path through their common ancestor were one link long."""
    for at in range(len(out)):
        cost = least_cost(xs[at], ys[at], model)
        out[at] = finish(
            cost if cost == np.inf else cost - (math.ceil(cost / K) - 1) * K, xs[at], ys[at], model
        )


@kernel
def fill_block(bags: Ragged, columns: Columns, model: Model, out: Array) -> None:
    """For each sense, seed its ancestors with their costs and let the costs run down the hierarchy."""
    costs = np.empty(columns.node_starts[-1])
    kind, step, by_length, by_depth = model.kind, model.step, model.by_length, model.by_depth
    for bag in range(len(out)):
        for a in row(bags, bag):
            pos = model.pos[a]
            if pos >= 2:
                continue
            costs[columns.node_starts[pos] : columns.node_starts[pos + 1]] = np.inf
            for at in range(model.ptr[a], model.ptr[a + 1]):
                x = model.ancestors[at]
                if columns.place_of[x] >= 0:
                    costs[columns.place_of[x]] = model.base[x] + step * model.steps[at]
            first, last = columns.link_starts[pos], columns.link_starts[pos + 1]
            children, parents = columns.children[first:last], columns.parents[first:last]
            for link in range(len(children)):
                costs[children[link]] = min(costs[children[link]], costs[parents[link]] + step)
            first, last = columns.starts[pos], columns.starts[pos + 1]
            places, ic, to_root = (
                columns.places[first:last],
                columns.ic[first:last],
                columns.to_root[first:last],
            )
            result, ic_a, root_a, scale = (
                out[bag, first:last],
                model.ic[a],
                model.to_root[a],
                model.scale[pos],
            )
            for at in range(len(result)):
                cost = min(costs[places[at]], root_a + to_root[at])
                if cost < np.inf:
                    score = formula(kind, cost, ic_a, ic[at], scale, by_length, by_depth)
                    result[at] = score if score > result[at] else result[at]
