"""The word features that come from the graph: cosines of vectors, links between senses, and `lin`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import kernel, lean_kernel, spread
from graphsim.arrays.linear import row_dots
from graphsim.arrays.rows import Array, Ragged, SparseRows, distinct, places
from graphsim.measures.fitted.bags import RARE_SENSE_POWER
from graphsim.measures.fitted.embedding import FLAGS
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import Aim, Space
from graphsim.measures.taxonomy import searches
from graphsim.measures.taxonomy.kernels import AncestorSearch, Subhierarchy, best_between
from graphsim.measures.taxonomy.scorer import TaxonomyScorer

LIN = len(FLAGS)  # its row among the best-of features


def discounted(bags: SparseRows) -> SparseRows:
    """What each sense counts for in a feature that takes the best couple of senses."""
    return bags._replace(values=np.maximum(bags.values, 0) ** RARE_SENSE_POWER)


@lean_kernel
def _fill_pairs(
    a: SparseRows,
    rows_a: Array,
    b: SparseRows,
    rows_b: Array,
    relations: SparseRows,
    lin: AncestorSearch,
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


class GraphWords(NamedTuple):
    bags: SparseRows  # discounted
    sums: Array  # of their senses' vectors
    lengths: Array  # of the sums; NaN for an empty bag


class GraphColumns(NamedTuple):
    bags: SparseRows  # with each synset as its place among the distinct ones
    holders: SparseRows  # for each of those places, the columns whose bags hold it
    place_of: Array
    hierarchy: Subhierarchy | None
    sums: Array
    lengths: Array


class GraphFeatures:
    def __init__(self, space: Space, aim: Aim) -> None:
        self.space, self.aim = space, aim
        self.lin = TaxonomyScorer(
            searches.lin, space.engine, {"pos": None, "virtual_root": True, "ic": "seco"}
        )

    def prepare(self, bags: SparseRows) -> GraphWords:
        sums = self.space.sums(self.aim, bags)
        lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums), dtype=np.float64)
        return GraphWords(discounted(bags), sums, np.where(lengths > 0, lengths, np.nan))

    def _named(self, products: Array, lengths: Array, best: Sequence[Array]) -> Features:
        """`best` has the best couple's weight for each of FLAGS and, for likeness, for `lin`."""
        features = {self.aim.vectors: products / lengths, **dict(zip(FLAGS, best, strict=False))}
        if self.aim.is_likeness:
            features |= {"meaning_mean": products, "lin": np.maximum(best[LIN], features["same"])}
        return features

    def pairs(self, a: GraphWords, rows_a: Array, b: GraphWords, rows_b: Array) -> Features:
        best = np.zeros((len(rows_a), LIN + 1))
        relations, with_lin = self.space.relations, self.aim.is_likeness

        def fill(part: slice) -> None:
            _fill_pairs(
                a.bags, rows_a[part], b.bags, rows_b[part], relations, self.lin.search, with_lin, best[part]
            )

        spread(fill, len(rows_a), 1 << 14)
        products = row_dots(a.sums, rows_a, b.sums, rows_b)
        return self._named(products, a.lengths[rows_a] * b.lengths[rows_b], list(best.T))

    def columns(self, b: GraphWords, rows: Array) -> GraphColumns:
        bags = b.bags.take(rows)
        synsets = distinct(bags.columns)
        place_of = places(synsets, self.space.store.size)
        bags = bags._replace(columns=place_of[bags.columns])
        hierarchy = self.lin.columns(synsets) if self.aim.is_likeness else None
        return GraphColumns(
            bags, bags.transposed(len(synsets)), place_of, hierarchy, b.sums[rows], b.lengths[rows]
        )

    def block(self, a: GraphWords, rows: Array, b: GraphColumns) -> Features:
        bags = a.bags.take(rows)
        flags = np.zeros((LIN, len(rows), len(b.lengths)))
        _fill_flags(bags, self.space.relations, b.place_of, b.holders, flags)
        best = list(flags)
        if b.hierarchy is not None:
            each_sense = Ragged(np.arange(len(bags.columns) + 1), bags.columns)
            scores = np.zeros((len(bags.columns), len(b.hierarchy.synsets)))
            self.lin.fill_block(each_sense, b.hierarchy, scores)
            best.append(best_weighted(bags, scores, b.bags))
        return self._named(a.sums[rows] @ b.sums.T, np.outer(a.lengths[rows], b.lengths), best)
