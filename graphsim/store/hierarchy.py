"""What follows from the is-a links: cycles, depths, ancestors and intrinsic information content."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from graphsim.arrays.rows import Array, Ragged, distinct, owners, row, select
from graphsim.io.errors import InputError, some

DEEPEST = 1000
MOST_ANCESTORS = 100_000_000  # summed over all synsets


def depths(parents: Ragged) -> Array:
    """Links on each node's longest way up; -1 for the nodes in or under a cycle."""
    size = len(parents.ptr) - 1
    children = parents.inverted(size)
    waiting = np.diff(parents.ptr)  # each node's parents that have no depth yet
    depth = np.full(size, -1, np.int32)
    ready = np.flatnonzero(waiting == 0)
    for level in range(DEEPEST + 1):
        depth[ready] = level
        below = children.take(ready).items
        if not len(below):
            return depth
        np.subtract.at(waiting, below, 1)
        ready = distinct(below[waiting[below] == 0])
    raise InputError(f"The hierarchy is more than {DEEPEST:,} levels deep, which is graphsim's limit.")


def cycles(parents: Ragged, depth: Array) -> list[list[int]]:
    """One cycle, child first, from each tangle of nodes that `depths` could not place."""
    if depth.min(initial=0) >= 0:
        return []
    import networkx as nx

    stuck = np.flatnonzero(depth < 0).tolist()
    graph = nx.DiGraph((child, parent) for child in stuck for parent in row(parents, child).tolist())
    tangles = (graph.subgraph(nodes) for nodes in sorted(nx.strongly_connected_components(graph), key=min))
    return [
        [child for child, _ in nx.find_cycle(tangle, min(tangle))]
        for tangle in tangles
        if tangle.number_of_edges()
    ]


def describe(found: Sequence[Sequence[str]]) -> str:
    loops = (some([*cycle, cycle[0]], most=30, separator=" -> ") for cycle in found)
    return f"The is-a links run in a cycle: {some(loops, separator='; ')}. Remove one link of each."


def _inherited(parents: Ragged, run: Array, known: Ragged, steps: Array) -> tuple[Array, Array, Array]:
    """The ancestors of a run of nodes, from those `known` for their parents, as (node, ancestor, steps)."""
    size = len(parents.ptr) - 1
    above = parents.take(run)
    inherited_count = (known.ptr[above.items + 1] - known.ptr[above.items]).sum()
    if known.ptr[run[0]] + inherited_count > MOST_ANCESTORS:
        raise InputError(
            f"The concepts have more than {MOST_ANCESTORS:,} ancestors in all, which is graphsim's limit."
        )
    ptr, source = select(known.ptr, above.items)
    heirs = run[owners(above.ptr)][owners(ptr)]
    # Each node is also its own ancestor, at no distance.
    nodes = np.concatenate([heirs, run])
    reached = np.concatenate([known.items[source], run])
    distances = np.concatenate([steps[source] + 1, np.zeros_like(run)])
    # Packed into one number, the three sort quickly, with the shortest way to each ancestor first.
    packed = np.sort((nodes * size + reached) * (DEEPEST + 1) + distances)
    couples, distances = np.divmod(packed, DEEPEST + 1)
    is_shortest = np.diff(couples, prepend=-1) != 0
    nodes, reached = np.divmod(couples[is_shortest], size)
    return nodes, reached, distances[is_shortest]


def ancestors(parents: Ragged, level: Array) -> tuple[Ragged, Array]:
    """Each node's ancestors, itself included, and the fewest steps up to each.

    Nodes come in runs of equal `level`, with every parent in an earlier run.
    """
    size = len(level)
    ptr = np.zeros(size + 1, np.int64)
    items = np.empty(size, np.int32)
    steps = np.empty(size, np.int16)
    run_starts = np.flatnonzero(np.diff(level)) + 1
    for start, end in pairwise([0, *run_starts, size]):
        nodes, reached, distances = _inherited(parents, np.arange(start, end), Ragged(ptr, items), steps)
        ptr[start + 1 : end + 1] = ptr[start] + np.cumsum(np.bincount(nodes - start))
        if ptr[end] > len(items):
            items = np.resize(items, 2 * ptr[end])
            steps = np.resize(steps, 2 * ptr[end])
        items[ptr[start] : ptr[end]] = reached
        steps[ptr[start] : ptr[end]] = distances
    return Ragged(ptr, items[: ptr[-1]]), steps[: ptr[-1]]


def intrinsic_ic(above: Ragged, pos: Array) -> tuple[Array, Array]:
    """Information content from the hierarchy's shape alone, within each part of speech.

    Seco (2004):    1 - log(descendants + 1) / log(concepts)
    Sánchez (2011): -log((leaves below / subsumers + 1) / (all leaves + 1))

    `above` has each node's ancestors, itself included. For a root with two children:

    >>> seco, _ = intrinsic_ic(Ragged.of([[0], [0, 1], [0, 2]]), np.zeros(3, int))
    >>> seco.tolist()
    [0.0, 1.0, 1.0]
    """
    size = len(pos)
    subtree_size = np.bincount(above.items, minlength=size)
    concepts = np.bincount(pos)[pos]
    seco = 1 - np.log(subtree_size) / np.log(np.maximum(concepts, 2))

    is_leaf = subtree_size == 1
    above_leaves = above.items[is_leaf[owners(above.ptr)]]
    leaves_below = np.bincount(above_leaves, minlength=size) - is_leaf
    subsumers = np.diff(above.ptr)
    all_leaves = np.bincount(pos, is_leaf)[pos]
    # Subtracting from zero gives a root 0.0, where negating would give -0.0.
    sanchez = 0.0 - np.log((leaves_below / subsumers + 1) / (all_leaves + 1))
    return seco, sanchez
