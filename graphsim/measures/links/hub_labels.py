"""Pruned landmark labelling (Akiba, Iwata and Yoshida, 2013): exact distances from two short lists.

Each node gets some labels, each a hub and its distance to that hub, such that any two nodes share a hub
on a shortest path between them.
"""

import heapq
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel, slices
from graphsim.arrays.rows import Array, Ragged, offsets
from graphsim.io.errors import StoreError
from graphsim.io.progress import track

MOST_LABELS = 400_000_000
FIRST_ROOM = 256  # labels a node, in the first pool
ROUNDING = 1e-12
# The first hubs reach most of the graph, so progress is reported after fewer of them.
EARLY_HUBS = 2000
EARLY_HUBS_A_STEP = 20
# Hubs are ranked on this many trees of shortest paths, or on fewer if those would have too many nodes.
SAMPLED_TREES = 48
MOST_SAMPLED_NODES = 6_000_000


class Pool(NamedTuple):
    """The labels so far. A node's lie together, and move to a place twice the size when they fill theirs."""

    starts: Array  # by node
    sizes: Array
    hubs: Array  # by label
    costs: Array


@helper
def _is_full(size: int) -> bool:
    """A node's place holds a power of two of labels, and it has no place at first."""
    return size & (size - 1) == 0


@helper
def _pruned_search(
    root: np.int64, graph: Ragged, weights: Array, pool: Pool, distance: Array, to_hub: Array, touched: Array
) -> tuple[list[np.int64], int]:
    """Dijkstra's search, which stops at each node that an earlier hub joins to the root as cheaply.

    Gives the nodes that need the root as a hub, and how many nodes it put in `touched`, which are those
    whose `distance` it set. `to_hub` is infinite before and after.
    """
    starts, sizes, hubs, costs = pool
    own = slice(starts[root], starts[root] + sizes[root])
    to_hub[hubs[own]] = costs[own]
    distance[root] = 0.0
    touched[0] = root
    touched_count = 1
    heap = [(0.0, root)]
    needing = []
    while heap:
        cost, node = heapq.heappop(heap)
        if cost > distance[node]:
            continue
        is_covered = False
        for at in range(starts[node], starts[node] + sizes[node]):
            if to_hub[hubs[at]] + costs[at] <= cost + ROUNDING:
                is_covered = True
                break
        if is_covered:
            continue
        needing.append(node)
        for link in range(graph.ptr[node], graph.ptr[node + 1]):
            other = np.int64(graph.items[link])
            if cost + weights[link] < distance[other]:
                if distance[other] == np.inf:
                    touched[touched_count] = other
                    touched_count += 1
                distance[other] = cost + weights[link]
                heapq.heappush(heap, (distance[other], other))
    to_hub[hubs[own]] = np.inf
    return needing, touched_count


@helper
def _room_needed(nodes: list[np.int64], sizes: Array) -> int:
    """How much of the pool it takes to give each of these nodes one more label."""
    room = 0
    for node in nodes:
        if _is_full(sizes[node]):
            room += max(2 * sizes[node], 1)
    return room


@helper
def _add_labels(hub: int, nodes: list[np.int64], distance: Array, pool: Pool, used: int) -> int:
    """Gives how much of the pool is used afterwards."""
    starts, sizes, hubs, costs = pool
    for node in nodes:
        size = sizes[node]
        if _is_full(size):
            for at in range(size):
                hubs[used + at] = hubs[starts[node] + at]
                costs[used + at] = costs[starts[node] + at]
            starts[node] = used
            used += max(2 * size, 1)
        hubs[starts[node] + size] = hub
        costs[starts[node] + size] = distance[node]
        sizes[node] += 1
    return used


@kernel
def _add_hubs(
    first: int, last: int, order: Array, graph: Ragged, weights: Array, pool: Pool, used: int
) -> tuple[int, int]:
    """Make a hub of each of `order[first:last]`, but stop early if the pool would run out.

    Gives the next hub to do and how much of the pool is used.
    """
    distance = np.full(len(order), np.inf)
    to_hub = np.full(len(order), np.inf)
    touched = np.empty(len(order), np.int64)
    for hub in range(first, last):
        root = np.int64(order[hub])
        nodes, touched_count = _pruned_search(root, graph, weights, pool, distance, to_hub, touched)
        if used + _room_needed(nodes, pool.sizes) > len(pool.hubs):
            return hub, used
        used = _add_labels(hub, nodes, distance, pool, used)
        distance[touched[:touched_count]] = np.inf
    return last, used


@kernel
def _count_descendants(farthest_first: Array, parent: Array) -> Array:
    below = np.zeros(len(parent))
    for node in farthest_first:
        if parent[node] >= 0:
            below[parent[node]] += below[node] + 1
    return below


def _by_importance(graph: Ragged, weights: Array) -> Array:
    """Nodes in the order in which they become hubs: those on most of some sampled shortest paths first."""
    from scipy.sparse import csgraph, csr_array

    size = len(graph.ptr) - 1
    lengths = weights + 1e-9  # a sparse matrix could take a zero for no link
    matrix = csr_array((lengths, graph.items, graph.ptr), (size, size))
    trees = min(size, SAMPLED_TREES, 1 + MOST_SAMPLED_NODES // size)
    paths_through = np.zeros(size)
    for root in np.linspace(0, size - 1, trees).astype(int):
        distance, parent = csgraph.dijkstra(matrix, indices=root, return_predecessors=True)
        paths_through += _count_descendants(np.argsort(-distance), parent)
    degree = np.diff(graph.ptr)
    importance = np.sqrt(paths_through) * degree
    return np.lexsort((-degree, -importance))


def _doubled(pool: Pool) -> Pool:
    if pool.sizes.sum() > MOST_LABELS // 2:
        raise StoreError(f"This graph is too tangled for sr: its index would pass {MOST_LABELS:,} entries.")
    room = 2 * len(pool.hubs)
    return pool._replace(hubs=np.resize(pool.hubs, room), costs=np.resize(pool.costs, room))


def label(graph: Ragged, weights: Array) -> tuple[Ragged, Array]:
    """The hubs of each node of an undirected graph, in rising order, and the distances to them."""
    size = len(graph.ptr) - 1
    order = _by_importance(graph, weights)
    pool = Pool(
        starts=np.zeros(size, np.int64),
        sizes=np.zeros(size, np.int64),
        hubs=np.empty(FIRST_ROOM * size, np.uint32),
        costs=np.empty(FIRST_ROOM * size),
    )
    done = used = 0
    parts = [*slices(min(size, EARLY_HUBS), EARLY_HUBS_A_STEP), *slices(size, EARLY_HUBS)[1:]]
    for part in track(parts, "Finding hubs", len(parts)):
        while done < part.stop:
            done, used = _add_hubs(done, part.stop, order, graph, weights, pool, used)
            if done < part.stop:
                pool = _doubled(pool)
    ptr = offsets(pool.sizes)
    in_pool = np.arange(ptr[-1]) + np.repeat(pool.starts - ptr[:-1], pool.sizes)
    return Ragged(ptr, pool.hubs[in_pool]), pool.costs[in_pool]
