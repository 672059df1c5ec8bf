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
    waiting = np.diff(parents.ptr)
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


def ancestors(parents: Ragged, level: Array) -> tuple[Ragged, Array]:
    """Each node's ancestors, itself included, and the fewest steps up to each.

    Nodes come in runs of equal `level`, with every parent in an earlier run.
    """
    size = len(level)
    ptr = np.zeros(size + 1, np.int64)
    items, steps = np.empty(size, np.int32), np.empty(size, np.int16)
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(level)) + 1), size]):
        run = np.arange(start, end)
        above = parents.take(run)
        if ptr[start] + (ptr[above.items + 1] - ptr[above.items]).sum() > MOST_ANCESTORS:
            raise InputError(
                f"The concepts have more than {MOST_ANCESTORS:,} ancestors in all, which is graphsim's limit."
            )
        sizes, source = select(ptr, above.items)
        node = np.concatenate([run[owners(above.ptr)][owners(sizes)], run])
        couple = node * size + np.concatenate([items[source], run])
        packed = np.sort(couple * (DEEPEST + 1) + np.concatenate([steps[source] + 1, np.zeros_like(run)]))
        couple, distance = np.divmod(packed, DEEPEST + 1)
        first = np.diff(couple, prepend=-1) != 0
        node, ancestor = np.divmod(couple[first], size)
        ptr[start + 1 : end + 1] = ptr[start] + np.cumsum(np.bincount(node - start))
        if ptr[end] > len(items):
            items, steps = np.resize(items, 2 * ptr[end]), np.resize(steps, 2 * ptr[end])
        items[ptr[start] : ptr[end]], steps[ptr[start] : ptr[end]] = ancestor, distance[first]
    return Ragged(ptr, items[: ptr[-1]]), steps[: ptr[-1]]


def intrinsic_ic(above: Ragged, pos: Array) -> tuple[Array, Array]:
    """Information content from the hierarchy's shape alone, after Seco (2004) and Sánchez (2011)."""
    size = len(pos)
    subtree = np.bincount(above.items, minlength=size)
    peers = np.bincount(pos)[pos]
    seco = 1 - np.log(subtree) / np.log(np.maximum(peers, 2))
    leaf = subtree == 1
    leaves = np.bincount(above.items[leaf[owners(above.ptr)]], minlength=size) - leaf
    all_leaves = np.bincount(pos, leaf)[pos]
    return seco, 0.0 - np.log((leaves / np.diff(above.ptr) + 1) / (all_leaves + 1))
