"""The fitted measures' view of the store."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.jit import kernel, lean_kernel, spread
from graphsim.arrays.linear import row_dots, weighted_sums
from graphsim.arrays.rows import Array, Ragged, SparseRows, distinct, places
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import embedding
from graphsim.measures.fitted.embedding import FLAGS
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import SPACES, FeatureSource
from graphsim.measures.scorer import Batch
from graphsim.measures.taxonomy.kernels import Model, best_between
from graphsim.measures.taxonomy.scorer import TaxonomyScorer
from graphsim.store.terms import Bags

LIN = len(FLAGS)  # its row among the best-of features


def discounted(bags: SparseRows) -> SparseRows:
    """What each sense counts for in a feature that takes the best couple of senses."""
    return bags._replace(values=np.maximum(bags.values, 0) ** 0.25)


@lean_kernel
def _fill_pairs(
    a: SparseRows,
    rows_a: Array,
    b: SparseRows,
    rows_b: Array,
    relations: SparseRows,
    lin: Model,
    with_lin: bool,
    out: Array,
) -> None:
    for at in range(len(rows_a)):
        for i in range(a.ptr[rows_a[at]], a.ptr[rows_a[at] + 1]):
            start = relations.ptr[a.columns[i]]
            others = relations.columns[start : relations.ptr[a.columns[i] + 1]]
            for j in range(b.ptr[rows_b[at]], b.ptr[rows_b[at] + 1]):
                weight, place = a.values[i] * b.values[j], np.searchsorted(others, b.columns[j])
                if place < len(others) and others[place] == b.columns[j]:
                    for flag in range(LIN):
                        if relations.values[start + place] >> flag & 1:
                            out[at, flag] = max(out[at, flag], weight)
                if with_lin and weight > out[at, LIN]:
                    out[at, LIN] = max(
                        out[at, LIN], weight * best_between(a.columns[i : i + 1], b.columns[j : j + 1], lin)
                    )


@kernel
def _fill_flags(
    a: SparseRows, relations: SparseRows, place_of: Array, holders: SparseRows, out: Array
) -> None:
    """`holders` lists, for each synset by its place, the columns whose bags hold it."""
    for bag in range(len(a.ptr) - 1):
        for i in range(a.ptr[bag], a.ptr[bag + 1]):
            for link in range(relations.ptr[a.columns[i]], relations.ptr[a.columns[i] + 1]):
                place = place_of[relations.columns[link]]
                for j in range(holders.ptr[place], holders.ptr[place + 1]) if place >= 0 else range(0, 0):
                    for flag in range(LIN):
                        if relations.values[link] >> flag & 1:
                            column = holders.columns[j]
                            out[flag, bag, column] = max(
                                out[flag, bag, column], a.values[i] * holders.values[j]
                            )


@kernel
def best_weighted(a: SparseRows, scores: Array, b: SparseRows) -> Array:
    """The best of weight x weight x score for each two bags. `scores` has a row for each of a's entries."""
    out, best = np.zeros((len(a.ptr) - 1, len(b.ptr) - 1)), np.empty(scores.shape[1])
    for bag in range(len(out)):
        best[:] = 0.0
        for i in range(a.ptr[bag], a.ptr[bag + 1]):
            for at in range(len(best)):
                score = a.values[i] * scores[i, at]
                best[at] = score if score > best[at] else best[at]
        for column in range(out.shape[1]):
            for j in range(b.ptr[column], b.ptr[column + 1]):
                out[bag, column] = max(out[bag, column], b.values[j] * best[b.columns[j]])
    return out


class Words(NamedTuple):
    bags: SparseRows  # discounted
    sums: Array
    lengths: Array  # of the sums; NaN for an empty bag


class GraphFeatures(FeatureSource):
    def __init__(self, space: "Space", measure: str) -> None:
        self.space, self.measure = space, measure
        self.lin = TaxonomyScorer(space.engine, "lin", {"pos": None, "virtual_root": True, "ic": "seco"})

    def prepare(self, texts: Sequence[str], bags: SparseRows) -> Words:
        sums = self.space.sums(self.measure, bags)
        lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums), dtype=np.float64)
        return Words(discounted(bags), sums, np.where(lengths > 0, lengths, np.nan))

    def _named(self, products: Array, lengths: Array, best: Sequence[Array]) -> Features:
        if self.measure == "related":
            return {"topic": products / lengths, "linked": best[0]}
        flags = dict(zip(FLAGS[1:], best[1:LIN], strict=True))
        return {
            "meaning": products / lengths,
            "meaning_mean": products,
            "lin": np.maximum(best[LIN], flags["same"]),
            **flags,
        }

    def pairs(self, a: Batch, b: Batch) -> Features:
        best, shared = (
            np.zeros((a.size, LIN + 1)),
            (self.space.relations, self.lin.model, self.measure == "similar"),
        )
        spread(
            lambda at: _fill_pairs(a.data.bags, a.rows[at], b.data.bags, b.rows[at], *shared, best[at]),
            a.size,
            1 << 14,
        )
        products = row_dots(a.data.sums, a.rows, b.data.sums, b.rows)
        return self._named(products, a.data.lengths[a.rows] * b.data.lengths[b.rows], list(best.T))

    def columns(self, b: Batch) -> Any:
        bags = b.data.bags.take(b.rows)
        synsets = distinct(bags.columns)
        place_of = places(synsets, self.lin.store.size)
        bags = bags._replace(columns=place_of[bags.columns])
        hierarchy = self.lin.columns(synsets) if self.measure == "similar" else None
        return (
            bags,
            bags.transposed(len(synsets)),
            place_of,
            hierarchy,
            b.data.sums[b.rows],
            b.data.lengths[b.rows],
        )

    def block(self, a: Batch, columns: Any) -> Features:
        bags, holders, place_of, hierarchy, sums, lengths = columns
        own, flags = a.data.bags.take(a.rows), np.zeros((LIN, a.size, len(lengths)))
        _fill_flags(own, self.space.relations, place_of, holders, flags)
        best = list(flags)
        if hierarchy is not None:
            scores = np.zeros((len(own.columns), len(hierarchy.synsets)))
            self.lin.fill_block(Ragged(np.arange(len(scores) + 1), own.columns), hierarchy, scores)
            best.append(best_weighted(own, scores, bags))
        return self._named(a.data.sums[a.rows] @ sums.T, np.outer(a.data.lengths[a.rows], lengths), best)


class Space:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.store = engine, engine.store
        self.index = embedding.index_of(self.store)
        self.relations = SparseRows(
            *(self.index.arrays[f"relations.{field}"] for field in SparseRows._fields)
        )
        self._neighbours = cache(self.store.neighbours)

    def bags(self, texts: Sequence[str], pos: str | None = None) -> Bags:
        bags, rows = self.engine.lexicon.bags(texts, pos)
        return bags.take(rows)

    def names(self, synsets: Array) -> list[str]:
        return self.store.names.some(synsets)

    def sums(self, measure: str, bags: SparseRows) -> Array:
        return weighted_sums(bags, self.index.arrays[SPACES[measure]])

    def linked(self, synsets: Array, types: tuple[str, ...]) -> Ragged:
        return self._neighbours(types, types).take(synsets)

    def ancestors(self, synsets: Array) -> Ragged:
        return self.store.ancestors.take(synsets)

    def features(self, measure: str) -> FeatureSource:
        return GraphFeatures(self, measure)

    @cached_property
    def _everything(self) -> tuple[list[str], list[str]]:
        store, names = self.store, self.store.names.first()
        words = dict.fromkeys(store.words_by_commonness[1].tolist())
        return [store.words[word] for word in words], [
            names[synset] for synset in store.synsets_by_commonness.tolist()
        ]

    def candidates(self, measure: str, bag: SparseRows, count: int, senses: bool) -> Sequence[str]:
        return self._everything[senses]
