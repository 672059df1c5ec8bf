"""Omiotis's word relatedness: the best path's product of link weights (SCM) and depth factors (SPE)."""

import math
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, owners, row
from graphsim.measures.engine import Engine
from graphsim.measures.links import hub_labels
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.store.graph import Store
from graphsim.store.schema import LINK_NAMES

LANES = 16  # rows of a matrix that share one pass over the columns' labels


def link_weights(store: Store) -> Array:
    """Each link type's share of all pointers."""
    counts = np.bincount(store.arrays["link_type"], store.arrays["link_pointers"], len(LINK_NAMES))
    return counts / max(counts.sum(), 1)


def elaboration(depth_a: Array, depth_b: Array, deepest: int) -> Array:
    """A link's depth factor, from depths in links: its ends' levels' harmonic mean, over the greatest."""
    return 2 * (depth_a + 1) * (depth_b + 1) / (depth_a + depth_b + 2) / (deepest + 1)


def build_index(store: Store) -> Bundle:
    a, b = store.arrays["link_source"], store.arrays["link_target"]
    factor = link_weights(store)[store.arrays["link_type"]] * elaboration(
        store.depth[a], store.depth[b], store.depth.max()
    )
    a, b, cost = np.concatenate([a, b]), np.concatenate([b, a]), np.tile(-np.log(factor), 2)
    order = np.lexsort((cost, b, a))
    cheapest = order[np.diff(a[order].astype(np.int64) << 32 | b[order], prepend=-1) != 0]
    hubs, costs = hub_labels.label(Ragged.grouped(a, b, store.size), cost[cheapest])
    return Bundle({}, flatten(hubs=hubs, costs=costs))


class Labels(NamedTuple):
    ptr: Array
    hubs: Array
    costs: Array
    alone: Array  # each synset's score with itself


@helper
def scatter(synsets: Array, without: int, labels: Labels, to_hub: Array) -> None:
    for x in synsets:
        if x != without:
            for at in range(np.uint64(labels.ptr[x]), np.uint64(labels.ptr[x + 1])):
                to_hub[labels.hubs[at]] = min(to_hub[labels.hubs[at]], labels.costs[at])


@helper
def clear(synsets: Array, labels: Labels, to_hub: Array) -> None:
    for x in synsets:
        for at in range(np.uint64(labels.ptr[x]), np.uint64(labels.ptr[x + 1])):
            to_hub[labels.hubs[at]] = np.inf


@helper
def value(y: int, labels: Labels, to_hub: Array) -> float:
    cost = np.inf
    for at in range(np.uint64(labels.ptr[y]), np.uint64(labels.ptr[y + 1])):
        cost = min(cost, to_hub[labels.hubs[at]] + labels.costs[at])
    return math.exp(-cost)


@helper
def value_within(xs: Array, y: int, labels: Labels, to_hub: Array) -> float:
    """The score of a bag with one of its own synsets, which is not that of an empty path."""
    scatter(xs, y, labels, to_hub)
    best = max(labels.alone[y], value(y, labels, to_hub))
    clear(xs, labels, to_hub)
    return best


@kernel
def _fill_pairs(a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, labels: Labels, out: Array) -> None:
    to_hub, spare = np.full(len(labels.alone), np.inf), np.full(len(labels.alone), np.inf)
    for at in range(len(out)):
        xs = row(a, rows_a[at])
        if at == 0 or rows_a[at] != rows_a[at - 1]:
            scatter(xs, -1, labels, to_hub)
        best = NONE
        for y in row(b, rows_b[at]):
            shared = False
            for x in xs:
                shared |= x == y
            best = max(best, value_within(xs, y, labels, spare) if shared else value(y, labels, to_hub))
        out[at] = best if len(xs) else NONE
        if at + 1 == len(out) or rows_a[at] != rows_a[at + 1]:
            clear(xs, labels, to_hub)


@kernel
def _fill_block(bags: Ragged, columns: Array, labels: Labels, out: Array) -> None:
    """Gives costs, not yet scores."""
    slot_of = np.zeros(len(labels.alone), np.uint32)  # slot 0 is for the hubs that no row has
    least = np.empty(LANES)
    for first in range(0, len(out), LANES):
        last = min(first + LANES, len(out))
        synsets, slots = bags.items[bags.ptr[first] : bags.ptr[last]], 1
        for x in synsets:
            for hub in labels.hubs[labels.ptr[x] : labels.ptr[x + 1]]:
                if not slot_of[hub]:
                    slot_of[hub] = slots
                    slots += 1
        to_hub = np.full((slots, LANES), np.inf)
        for bag in range(first, last):
            for x in row(bags, bag):
                for at in range(labels.ptr[x], labels.ptr[x + 1]):
                    slot = slot_of[labels.hubs[at]]
                    to_hub[slot, bag - first] = min(to_hub[slot, bag - first], labels.costs[at])
        for column, y in enumerate(columns):
            least[:] = np.inf
            for at in range(np.uint64(labels.ptr[y]), np.uint64(labels.ptr[y + 1])):
                slot, cost = slot_of[labels.hubs[at]], labels.costs[at]
                if slot:
                    for lane in range(len(least)):
                        least[lane] = min(least[lane], to_hub[slot, lane] + cost)
            for bag in range(first, last):
                out[bag, column] = least[bag - first]
        for x in synsets:
            slot_of[labels.hubs[labels.ptr[x] : labels.ptr[x + 1]]] = 0


class SrScorer(SenseScorer):
    fewest_rows_a_step = 4 * LANES

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        index, depth = self.store.index("sr", build_index), self.store.depth
        alone = np.ones(len(depth)) if options["synonyms_score_one"] else (depth + 1) / (depth.max() + 1)
        self.labels = Labels(*index.ragged("hubs"), index.arrays["costs"], alone)

    def pairs(self, a: Batch, b: Batch) -> Array:
        order = np.argsort(a.rows)  # so that each word's labels are spread out once
        out = np.empty(a.size)
        out[order] = super().pairs(a.take(order), b.take(order))
        return out

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.labels, out)

    def columns(self, synsets: Array) -> Array:
        return synsets

    def fill_block(self, a: Ragged, columns: Array, out: Array) -> None:
        _fill_block(a, columns, self.labels, out)
        np.exp(np.negative(out, out=out), out=out)
        out[np.diff(a.ptr) == 0] = NONE
        at = np.searchsorted(columns, a.items).clip(max=len(columns) - 1)
        own = np.flatnonzero(columns[at] == a.items).astype(np.int32)
        rows, scores = owners(a.ptr)[own], np.empty(len(own))
        self.fill_pairs(a, rows, Ragged(np.arange(len(a.items) + 1), a.items), own, scores)
        out[rows, at[own]] = scores


def labels_for_server(engine: Engine, synsets: slice) -> dict[str, list[list[float]]]:
    index = engine.store.index("sr", build_index)
    (ptr, hubs), costs = index.ragged("hubs"), index.arrays["costs"]
    spans = [slice(ptr[synset], ptr[synset + 1]) for synset in range(synsets.start, synsets.stop)]
    return {
        "hubs": [hubs[span].tolist() for span in spans],
        "costs": [costs[span].tolist() for span in spans],
    }
