"""Omiotis's word relatedness: the best path's product of link weights (SCM) and depth factors (SPE).

A link costs minus the logarithm of its value, so the best path is the cheapest. Hub labels give its cost.
"""

import math
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, owners, row
from graphsim.measures.engine import Engine
from graphsim.measures.links import hub_labels
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.senses import NONE, SenseScorer, find_sorted
from graphsim.store.graph import Store
from graphsim.store.schema import LINK_NAMES

LANES = 16  # rows of a matrix that share one pass over the columns' labels
NO_SYNSET = -1


def link_weights(store: Store) -> Array:
    """Each link type's share of all pointers."""
    counts = np.bincount(store.arrays["link_type"], store.arrays["link_pointers"], len(LINK_NAMES))
    return counts / max(counts.sum(), 1)


def depth_factor(depth_a: Array, depth_b: Array, deepest: int) -> Array:
    """Tsatsaronis, Varlamis and Vazirgiannis (2010): a link's part of SPE.

    It is the harmonic mean of its ends' levels, over the greatest level. A root has depth 0 and level 1.

    >>> depth_factor(np.array([2]), np.array([5]), deepest=19).tolist()
    [0.2]
    """
    level_a, level_b = depth_a + 1, depth_b + 1
    harmonic_mean = 2 * level_a * level_b / (level_a + level_b)
    return harmonic_mean / (deepest + 1)


def build_index(store: Store) -> Bundle:
    source, target = store.arrays["link_source"], store.arrays["link_target"]
    weight = link_weights(store)[store.arrays["link_type"]]
    value = weight * depth_factor(store.depth[source], store.depth[target], store.depth.max())
    # Every link goes both ways, and only the cheapest between two synsets counts.
    a, b = np.concatenate([source, target]), np.concatenate([target, source])
    cost = np.tile(-np.log(value), 2)
    order = np.lexsort((cost, b, a))
    couple = a[order].astype(np.int64) * store.size + b[order]
    cheapest = order[np.diff(couple, prepend=-1) != 0]
    hubs, costs = hub_labels.label(Ragged.grouped(a, b, store.size), cost[cheapest])
    return Bundle({}, flatten(hubs=hubs, costs=costs))


class Labels(NamedTuple):
    ptr: Array  # with the next two: each synset's hubs, and the cost of the best path to each
    hubs: Array
    costs: Array
    with_itself: Array  # each synset's score


@helper
def _entries(ptr: Array, synset: int) -> range:
    """Where a synset's labels are. The numbers are unsigned, which spares a test for negative indices."""
    return range(np.uint64(ptr[synset]), np.uint64(ptr[synset + 1]))


@helper
def _note_hubs(synsets: Array, without: int, labels: Labels, to_hub: Array) -> None:
    """Write the least cost from any of the synsets, except one, to each hub."""
    for x in synsets:
        if x != without:
            for at in _entries(labels.ptr, x):
                hub = labels.hubs[at]
                to_hub[hub] = min(to_hub[hub], labels.costs[at])


@helper
def _forget_hubs(synsets: Array, labels: Labels, to_hub: Array) -> None:
    for x in synsets:
        for at in _entries(labels.ptr, x):
            to_hub[labels.hubs[at]] = np.inf


@helper
def _best_path_to(y: int, labels: Labels, to_hub: Array) -> float:
    """The score of the best path from the synsets whose hubs are noted."""
    cost = np.inf
    for at in _entries(labels.ptr, y):
        cost = min(cost, to_hub[labels.hubs[at]] + labels.costs[at])
    return math.exp(-cost)


@helper
def _score_of_member(xs: Array, y: int, labels: Labels, to_hub: Array) -> float:
    """The score of a bag with one of its own synsets, which is not that of an empty path."""
    _note_hubs(xs, y, labels, to_hub)
    best = max(labels.with_itself[y], _best_path_to(y, labels, to_hub))
    _forget_hubs(xs, labels, to_hub)
    return best


@kernel
def _fill_pairs(a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, labels: Labels, out: Array) -> None:
    """A run of pairs with the same first bag notes its hubs only once."""
    to_hub = np.full(len(labels.with_itself), np.inf)
    spare = np.full(len(labels.with_itself), np.inf)
    for at in range(len(out)):
        xs = row(a, rows_a[at])
        if at == 0 or rows_a[at] != rows_a[at - 1]:
            _note_hubs(xs, NO_SYNSET, labels, to_hub)
        best = NONE
        for y in row(b, rows_b[at]):
            is_member = False
            for x in xs:
                is_member |= x == y
            if is_member:
                best = max(best, _score_of_member(xs, y, labels, spare))
            else:
                best = max(best, _best_path_to(y, labels, to_hub))
        out[at] = best if len(xs) else NONE
        if at + 1 == len(out) or rows_a[at] != rows_a[at + 1]:
            _forget_hubs(xs, labels, to_hub)


@helper
def _note_hubs_in_lanes(bags: Ragged, first: int, last: int, labels: Labels, slot_of: Array) -> Array:
    """Give each hub of these bags a slot, from 1 on. Returns the least cost to each slot from each bag."""
    slots = 1
    for x in bags.items[bags.ptr[first] : bags.ptr[last]]:
        for at in _entries(labels.ptr, x):
            if not slot_of[labels.hubs[at]]:
                slot_of[labels.hubs[at]] = slots
                slots += 1
    to_slot = np.full((slots, LANES), np.inf)
    for lane in range(last - first):
        for x in row(bags, first + lane):
            for at in _entries(labels.ptr, x):
                slot = slot_of[labels.hubs[at]]
                to_slot[slot, lane] = min(to_slot[slot, lane], labels.costs[at])
    return to_slot


@kernel
def _fill_costs(bags: Ragged, columns: Array, labels: Labels, out: Array) -> None:
    """Write the least cost from each bag to each column, for LANES bags at a time."""
    slot_of = np.zeros(len(labels.with_itself), np.uint32)  # 0 for the hubs that none of those bags has
    least = np.empty(LANES)
    for first in range(0, len(out), LANES):
        last = min(first + LANES, len(out))
        to_slot = _note_hubs_in_lanes(bags, first, last, labels, slot_of)
        for column, y in enumerate(columns):
            least[:] = np.inf
            for at in _entries(labels.ptr, y):
                slot, cost = slot_of[labels.hubs[at]], labels.costs[at]
                if slot:
                    for lane in range(len(least)):
                        least[lane] = min(least[lane], to_slot[slot, lane] + cost)
            for bag in range(first, last):
                out[bag, column] = least[bag - first]
        for x in bags.items[bags.ptr[first] : bags.ptr[last]]:
            for at in _entries(labels.ptr, x):
                slot_of[labels.hubs[at]] = 0


class SrScorer(SenseScorer[Array]):
    fewest_rows_a_step = 4 * LANES

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        index = self.store.index("sr", build_index)
        hubs = index.ragged("hubs")
        level = self.store.depth + 1
        with_itself = np.ones(len(level)) if options["synonyms_score_one"] else level / level.max()
        self.labels = Labels(hubs.ptr, hubs.items, index.arrays["costs"], with_itself)

    def pairs(self, a: Batch[Ragged], b: Batch[Ragged]) -> Array:
        order = np.argsort(a.rows)  # so that each word's hubs are noted once
        out = np.empty(a.size)
        out[order] = super().pairs(a.take(order), b.take(order))
        return out

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.labels, out)

    def columns(self, synsets: Array) -> Array:
        return synsets

    def fill_block(self, a: Ragged, columns: Array, out: Array) -> None:
        _fill_costs(a, columns, self.labels, out)
        np.negative(out, out=out)
        np.exp(out, out=out)
        out[np.diff(a.ptr) == 0] = NONE
        self._rescore_members(a, columns, out)

    def _rescore_members(self, a: Ragged, columns: Array, out: Array) -> None:
        """Where a column is one of a bag's own synsets, the cheapest path was the empty one."""
        column, is_column = find_sorted(columns, a.items)
        members = np.flatnonzero(is_column).astype(np.int32)
        bags = owners(a.ptr)[members]
        each_alone = Ragged(np.arange(len(a.items) + 1), a.items)
        scores = np.empty(len(members))
        self.fill_pairs(a, bags, each_alone, members, scores)
        out[bags, column[members]] = scores


def labels_for_server(engine: Engine, synsets: slice) -> dict[str, list[list[float]]]:
    index = engine.store.index("sr", build_index)
    ptr, hubs = index.ragged("hubs")
    costs = index.arrays["costs"]
    spans = [slice(ptr[synset], ptr[synset + 1]) for synset in range(synsets.start, synsets.stop)]
    return {
        "hubs": [hubs[span].tolist() for span in spans],
        "costs": [costs[span].tolist() for span in spans],
    }
