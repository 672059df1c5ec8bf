"""Measures on the counts of each term's neighbours in a whole corpus.

They are `context-narrow`, `socpmi`, and `context-wide` with `documents=0`.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import Neighbours, pmi
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.usage.terms import ContextScorer, SharedWords, Terms

WORDS_WEIGHED = 1000  # of each dot product, for an explanation
WORDS_LISTED = 10


class Profiles(NamedTuple):
    """Sparse vectors for some terms, with a column for each word of the corpus.

    The score of x and y is the sum over i of x's `as_first[i]` dot y's `as_second[i]`, over `scale`.
    It stops at 1.
    """

    as_first: tuple[SparseRows, ...]
    as_second: tuple[SparseRows, ...]
    known: Array  # whether each term can be scored
    spell: Callable[[int], str]
    scale: float = 1


def check_window(window: int, corpus: str, counted: int) -> None:
    if window > counted:
        raise InputError(
            f"The corpus {corpus!r} was counted with a window of {counted}. For {window}, add it again "
            f"with --window {window}, or read the documents themselves with documents=1000000, query_type=2."
        )


def _mean_cosine(neighbours: Neighbours, *weightings: Array) -> Profiles:
    """Profiles whose score is the mean cosine over some ways to weight the neighbours."""
    length = (1 / len(weightings)) ** 0.5  # each cosine has this factor from both of its sides
    vectors = []
    known = np.zeros(len(neighbours.own_frequency), bool)
    for weights in weightings:
        rows = SparseRows(neighbours.ptr, neighbours.words, weights).keep(weights > 0)
        unit = rows._replace(values=rows.values.astype(np.float64)).unit()
        vectors.append(unit._replace(values=unit.values * length))
        known |= np.diff(rows.ptr) > 0
    return Profiles(tuple(vectors), tuple(vectors), known, neighbours.spell)


def narrow_context(usage: LocalCorpus, terms: Terms, options: Options) -> Profiles:
    """Iosif and Potamianos (2007): the cosine of the words directly before, and that of those after.

    The paper adds the two. Their mean is in [0, 1].
    """
    neighbours = usage.neighbours_of(terms, 1)
    before = neighbours.within - neighbours.after
    return _mean_cosine(neighbours, before, neighbours.after)


def wide_context(usage: LocalCorpus, terms: Terms, options: Options) -> Profiles:
    """Iosif and Potamianos (2007): the cosine of the words within a window on both sides."""
    check_window(options["window"], usage.about.name, usage.about.window)
    neighbours = usage.neighbours_of(terms, options["window"])
    is_binary = options["weighting"] == "binary"
    return _mean_cosine(neighbours, neighbours.within > 0 if is_binary else neighbours.within)


def neighbours_counted(frequency: Array, types: int, delta: float) -> Array:
    """Beta in Islam and Inkpen (2006): how many of a word's neighbours count, from how often it occurs.

    >>> neighbours_counted(np.array([6]), types=43, delta=0.7).round(3).tolist()
    [24.886]
    """
    return np.log(np.maximum(frequency, 1)) ** 2 * np.log2(types) / delta


@kernel
def _mark_highest(rows: SparseRows, counts: Array, rank_of_column: Array) -> Array:
    """Mark the `counts[i]` highest values of each row. Ties go to the columns of lowest rank."""
    marked = np.ones(len(rows.values), np.bool_)
    for row in range(len(counts)):
        start, end = rows.ptr[row], rows.ptr[row + 1]
        if counts[row] == 0:
            marked[start:end] = False
        elif counts[row] < end - start:
            values = rows.values[start:end]
            ranks = rank_of_column[rows.columns[start:end]]
            left_out = len(values) - counts[row]
            floor = np.partition(values, left_out)[left_out]
            is_above = values > floor
            is_tied = values == floor
            room_for_ties = counts[row] - is_above.sum()
            last_rank = np.sort(ranks[is_tied])[room_for_ties - 1]
            marked[start:end] = is_above | (is_tied & (ranks <= last_rank))
    return marked


def second_order_pmi(usage: LocalCorpus, terms: Terms, options: Options) -> Profiles:
    """Islam and Inkpen (2006): F(x, y) / beta(x) + F(y, x) / beta(y), over the scale.

    F(x, y) sums PMI(t, y) to the power gamma, over the beta(x) neighbours t that have the highest PMI
    with x. Only a positive PMI counts.
    """
    about = usage.about
    neighbours = usage.neighbours_of(terms, about.window)
    together = np.maximum(neighbours.within, 1e-9)  # a count of 0 has no logarithm
    term_frequency = neighbours.own_frequency[owners(neighbours.ptr)]
    strength = pmi(together, term_frequency, neighbours.frequency[neighbours.words], about.tokens)
    positive = SparseRows(neighbours.ptr, neighbours.words, strength).keep(strength > 0)

    beta = neighbours_counted(neighbours.own_frequency, about.types, options["delta"])
    counts = np.minimum(beta, about.types).astype(np.int64)
    best = positive.keep(_mark_highest(positive, counts, neighbours.alphabetical))
    over_beta = best._replace(values=1 / beta[owners(best.ptr)])
    to_gamma = positive._replace(values=positive.values ** options["gamma"])
    return Profiles(
        as_first=(over_beta, to_gamma),
        as_second=(to_gamma, over_beta),
        known=neighbours.own_frequency > 0,
        spell=neighbours.spell,
        scale=options["scale"],
    )


def _summed(
    multiply: Callable[[SparseRows, Array, SparseRows, Array], Array], a: Batch[Profiles], b: Batch[Profiles]
) -> Array:
    couples = zip(a.data.as_first, b.data.as_second, strict=True)
    products = (multiply(mine, a.rows, theirs, b.rows) for mine, theirs in couples)
    total = next(products)
    for product in products:
        total += product
    total /= a.data.scale
    return np.minimum(total, 1, out=total)


class NeighbourScorer(ContextScorer[Profiles]):
    def __init__(
        self, profile: Callable[[LocalCorpus, Terms, Options], Profiles], engine: Engine, options: Options
    ) -> None:
        super().__init__(engine, options)
        self.profile = profile
        self.usage = engine.usage(options["corpus"])

    def prepare_terms(self, terms: Terms) -> Profiles:
        return self.profile(self.usage, terms, self.options)

    def pairs(self, a: Batch[Profiles], b: Batch[Profiles]) -> Array:
        known = a.data.known[a.rows] & b.data.known[b.rows]
        return np.where(known, _summed(sparse.dots, a, b), np.nan)

    def matrix(self, a: Batch[Profiles], b: Batch[Profiles]) -> Array:
        out = _summed(sparse.products, a, b)
        out[~a.data.known[a.rows]] = np.nan
        out[:, ~b.data.known[b.rows]] = np.nan
        return out

    def shared_words(self, x: str, y: str) -> SharedWords:
        profiles = self.prepare_terms([x, y])
        parts: dict[str, float] = defaultdict(float)
        for mine, theirs in zip(profiles.as_first, profiles.as_second, strict=True):
            of_x, of_y = mine.take(np.array([0])), theirs.take(np.array([1]))
            for word, part in sparse.largest_products(of_x, of_y, WORDS_WEIGHED):
                parts[profiles.spell(word)] += part / profiles.scale
        heaviest = sorted(parts, key=lambda word: (-round(parts[word], 9), word))[:WORDS_LISTED]
        return SharedWords([(word, parts[word]) for word in heaviest])
