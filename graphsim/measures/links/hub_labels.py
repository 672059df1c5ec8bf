"""Pruned landmark labelling (Akiba, Iwata and Yoshida, 2013): exact distances from two short lists.

Each node gets some hubs and its distance to each, such that any two nodes share a hub on a
shortest path between them.
"""

import heapq

import numpy as np

from graphsim.arrays.jit import kernel, slices
from graphsim.arrays.rows import Array, Ragged, offsets
from graphsim.io.errors import StoreError
from graphsim.io.progress import track

MOST_LABELS = 400_000_000


@kernel
def _add_hubs(
    first: int, last: int, order: Array, graph: Ragged, weights: Array,
    starts: Array, sizes: Array, hubs: Array, costs: Array, used: int,
) -> tuple[int, int]:  # fmt: skip
    """Run one pruned Dijkstra from each of `order[first:last]`; stop early when the pool may run out.

    A node's labels lie together in the pool, and move to a place twice the size when they fill theirs.
    Gives the next hub to do and how much of the pool is used.
    """
    distance, via_hub = np.full(len(order), np.inf), np.full(len(order), np.inf)
    touched = np.empty(len(order), np.int64)
    for hub in range(first, last):
        root = np.int64(order[hub])
        own = slice(starts[root], starts[root] + sizes[root])
        via_hub[hubs[own]] = costs[own]
        distance[root], touched[0], count, heap = 0.0, root, 1, [(0.0, root)]
        labelled, needed = [root][:0], 0
        while heap:
            cost, node = heapq.heappop(heap)
            if cost > distance[node]:
                continue
            covered = False
            for at in range(starts[node], starts[node] + sizes[node]):
                if via_hub[hubs[at]] + costs[at] <= cost + 1e-12:
                    covered = True
                    break
            if covered:
                continue
            labelled.append(node)
            needed += 2 * sizes[node] + 1 if sizes[node] & (sizes[node] - 1) == 0 else 0
            for link in range(graph.ptr[node], graph.ptr[node + 1]):
                other = np.int64(graph.items[link])
                if cost + weights[link] < distance[other]:
                    if distance[other] == np.inf:
                        touched[count] = other
                        count += 1
                    distance[other] = cost + weights[link]
                    heapq.heappush(heap, (distance[other], other))
        if used + needed > len(hubs):
            return hub, used
        via_hub[hubs[own]] = np.inf
        for node in labelled:
            size = sizes[node]
            if size & (size - 1) == 0:
                for at in range(size):
                    hubs[used + at], costs[used + at] = hubs[starts[node] + at], costs[starts[node] + at]
                starts[node] = used
                used += max(2 * size, 1)
            hubs[starts[node] + size], costs[starts[node] + size] = hub, distance[node]
            sizes[node] += 1
        distance[touched[:count]] = np.inf
    return last, used


def _importance(graph: Ragged, weights: Array) -> Array:
    """Nodes in the order in which they become hubs: those on most of some sampled shortest paths first."""
    from scipy.sparse import csgraph, csr_array

    size = len(graph.ptr) - 1
    matrix = csr_array((weights + 1e-9, graph.items, graph.ptr), (size, size))
    passing = np.zeros(size)
    for root in np.linspace(0, size - 1, min(size, 1 + 6_000_000 // size, 48)).astype(int):
        distance, parent = csgraph.dijkstra(matrix, indices=root, return_predecessors=True)
        passing += _descendants(np.argsort(-distance), parent)
    return np.lexsort((-np.diff(graph.ptr), -np.sqrt(passing) * np.diff(graph.ptr)))


@kernel
def _descendants(farthest_first: Array, parent: Array) -> Array:
    below = np.zeros(len(parent))
    for node in farthest_first:
        if parent[node] >= 0:
            below[parent[node]] += below[node] + 1
    return below


def label(graph: Ragged, weights: Array) -> tuple[Ragged, Array]:
    """The hubs of each node of an undirected graph, in rising order, and the distances to them."""
    size = len(graph.ptr) - 1
    order = _importance(graph, weights)
    starts, sizes = np.zeros(size, np.int64), np.zeros(size, np.int64)
    hubs, costs, used = np.empty(256 * size, np.uint32), np.empty(256 * size), 0
    parts = [*slices(min(size, 2000), 20), *slices(size, 2000)[1:]]
    for part in track(parts, "Finding hubs", len(parts)):
        done = part.start
        while True:
            done, used = _add_hubs(done, part.stop, order, graph, weights, starts, sizes, hubs, costs, used)
            if done == part.stop:
                break
            if sizes.sum() > MOST_LABELS // 2:
                raise StoreError(
                    f"This graph is too tangled for sr: its index would pass {MOST_LABELS:,} entries."
                )
            hubs, costs = np.resize(hubs, 2 * len(hubs)), np.resize(costs, 2 * len(costs))
    ptr = offsets(sizes)
    source = np.arange(ptr[-1]) + np.repeat(starts - ptr[:-1], sizes)
    return Ragged(ptr, hubs[source]), costs[source]
