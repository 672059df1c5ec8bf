"""Measures on the company that words keep in a corpus: `context-narrow`, `context-wide` and `socpmi`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.corpus.usage import CorpusInfo, Neighbours, Usage, pmi
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.usage.terms import TermScorer


class Profiles(NamedTuple):
    """Sparse vectors for some terms. A raw score sums dot(a.vectors[i], b.vectors[j]) over `meets`."""

    vectors: dict[str, SparseRows]
    known: Array
    spell: Callable[[int], str]


# For each measure, which vector of the first term meets which of the second.
MEETS = {
    "context-narrow": (("before", "before"), ("after", "after")),
    "context-wide": (("around", "around"),),
    "socpmi": (("best", "all"), ("all", "best")),
}


def check_window(window: int, corpus: str, counted: int) -> None:
    if window > counted:
        raise InputError(
            f"The corpus {corpus!r} was counted with a window of {counted}. For {window}, add it again "
            f"with --window {window}, or read the documents themselves with documents=1000000, query_type=2."
        )


def window_of(name: str, options: Options, about: CorpusInfo) -> int:
    window = 1 if name == "context-narrow" else options.get("window") or about.window
    check_window(window, about.name, about.window)
    return window


@kernel
def _highest(rows: SparseRows, tie_break: Array, counts: Array) -> Array:
    """Mark the `counts[i]` highest values of each row."""
    wanted = np.ones(len(rows.values), np.bool_)
    for row in range(len(counts)):
        start, end = rows.ptr[row], rows.ptr[row + 1]
        if counts[row] == 0:
            wanted[start:end] = False
        elif counts[row] < end - start:
            values = rows.values[start:end]
            floor = np.partition(values, len(values) - counts[row])[len(values) - counts[row]]
            order = tie_break[rows.columns[start:end]]
            last = np.sort(order[values == floor])[counts[row] - (values > floor).sum() - 1]
            wanted[start:end] = (values > floor) | ((values == floor) & (order <= last))
    return wanted


def _second_order(company: Neighbours, about: CorpusInfo, options: Options) -> dict[str, SparseRows]:
    own = company.own_frequency
    strength = pmi(
        np.maximum(company.within, 1e-9),
        own[owners(company.ptr)],
        company.frequency[company.words],
        about.tokens,
    )
    positive = SparseRows(company.ptr, company.words, strength).keep(strength > 0)
    beta = np.log(np.maximum(own, 1)) ** 2 * np.log2(about.types) / options["delta"]
    best = positive.keep(
        _highest(positive, company.alphabetical, np.minimum(beta, about.types).astype(np.int64))
    )
    return {
        "best": best._replace(values=1 / beta[owners(best.ptr)]),
        "all": positive._replace(values=positive.values ** options["gamma"]),
    }


def profiles(usage: Usage, name: str, terms: Sequence[str], options: Options) -> Profiles:
    company = usage.company(terms, window_of(name, options, usage.about))

    def unit(counts: Array, scale: float = 1) -> SparseRows:
        rows = SparseRows(company.ptr, company.words, counts).keep(counts > 0)
        rows = rows._replace(values=rows.values.astype(np.float64)).unit()
        return rows._replace(values=rows.values * scale)

    if name == "socpmi":
        return Profiles(
            _second_order(company, usage.about, options), company.own_frequency > 0, company.spell
        )
    if name == "context-narrow":
        vectors = {
            "before": unit(company.within - company.after, 0.5**0.5),
            "after": unit(company.after, 0.5**0.5),
        }
    else:
        vectors = {"around": unit(company.within > 0 if options["weighting"] == "binary" else company.within)}
    return Profiles(
        vectors, np.sum([np.diff(rows.ptr) for rows in vectors.values()], axis=0) > 0, company.spell
    )


class CompanyScorer(TermScorer):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        self.usage = engine.usage(options["corpus"])

    def prepare(self, texts: Sequence[str]) -> Batch:
        terms = super().prepare(texts)
        return Batch(profiles(self.usage, self.name, terms.data, self.options), terms.rows)

    def _sum(
        self, product: Callable[[SparseRows, Array, SparseRows, Array], Array], a: Batch, b: Batch
    ) -> Array:
        first, *rest = MEETS[self.name]
        total = product(a.data.vectors[first[0]], a.rows, b.data.vectors[first[1]], b.rows)
        for mine, theirs in rest:
            total += product(a.data.vectors[mine], a.rows, b.data.vectors[theirs], b.rows)
        total /= self.options.get("scale", 1)
        return np.minimum(total, 1, out=total)

    def pairs(self, a: Batch, b: Batch) -> Array:
        return np.where(a.data.known[a.rows] & b.data.known[b.rows], self._sum(sparse.dots, a, b), np.nan)

    def matrix(self, a: Batch, b: Batch) -> Array:
        out = self._sum(sparse.products, a, b)
        out[~a.data.known[a.rows]] = out[:, ~b.data.known[b.rows]] = np.nan
        return out
