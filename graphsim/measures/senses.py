"""Word scores from sense scores: the best pair of senses wins. A text's synsets are called its bag."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from graphsim.arrays.jit import kernel, spread
from graphsim.arrays.rows import Array, Ragged, distinct
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.text.readings import POS

NONE = -np.inf  # no score, inside kernels: it loses every comparison
SAMPLED_PAIRS = 200  # to estimate how many couples of senses a pair of texts has
CELLS_A_BLOCK = 1 << 18
MOST_ROWS_A_BLOCK = 256

Columns = TypeVar("Columns")


def top(scores: Array, count: int) -> Array:
    """Positions of the `count` highest scores, the earlier on ties. NONE is never among them.

    >>> top(np.array([0.5, 0.9, NONE, 0.5]), 2).tolist()
    [1, 0]
    """
    floor = np.partition(scores, -count)[-count] if count < len(scores) else NONE
    above = np.flatnonzero(scores > floor)
    best_first = above[np.argsort(-scores[above], kind="stable")]
    if not floor > NONE:
        return best_first
    tied = np.flatnonzero(scores == floor)
    return np.concatenate([best_first, tied[: count - len(above)]])


def find_sorted(ordered: Array, wanted: Array) -> tuple[Array, Array]:
    """For each wanted number, a position in a sorted array that is not empty, and whether it is there."""
    positions = ordered.searchsorted(wanted).clip(max=len(ordered) - 1)
    return positions, ordered[positions] == wanted


@kernel
def _best_of_columns(block: Array, bags: Ragged, out: Array) -> None:
    """Turn scores against single synsets into scores against bags, which list columns of the block."""
    ptr, columns = bags
    for row in range(len(out)):
        scores = block[row]
        result = out[row]
        for bag in range(len(result)):
            best = NONE
            for at in range(ptr[bag], ptr[bag + 1]):
                best = max(best, scores[columns[at]])
            result[bag] = best if best > NONE else np.nan


def _bag_sizes(bags: Ragged, rows: Array) -> Array:
    return bags.ptr[rows + 1] - bags.ptr[rows]


class SenseScorer(WordScorer[Ragged], Generic[Columns]):
    """A measure supplies two kernels: one for aligned bags, and one for bags against many synsets.

    `Columns` is the form in which the second kernel wants those many synsets.
    """

    couples_a_step = 1 << 16  # of senses; a step should take milliseconds, so that Ctrl-C is heard
    fewest_rows_a_step = 1

    def __init__(self, engine: Engine, options: Options) -> None:
        self.store = engine.store
        self.lexicon = engine.lexicon
        self.pos: str | None = options["pos"]

    @abstractmethod
    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        """Write the best score between each two bags, or NONE."""

    @abstractmethod
    def columns(self, synsets: Array) -> Columns:
        """Whatever makes `fill_block` quick for these sorted synsets."""

    @abstractmethod
    def fill_block(self, a: Ragged, columns: Columns, out: Array) -> None:
        """Raise `out[i, j]` to the best score between bag `i` and the columns' synset `j`."""

    def prepare(self, texts: Sequence[str]) -> Batch[Ragged]:
        bags, rows = self.lexicon.bags(texts, self.pos)
        return Batch(bags.synsets(), rows)

    def score(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        return self.pairs(self.prepare(xs), self.prepare(ys))

    def _pairs_a_step(self, a: Batch[Ragged], b: Batch[Ragged]) -> int:
        stride = a.size // SAMPLED_PAIRS + 1
        sizes_a = _bag_sizes(a.data, a.rows[::stride])
        sizes_b = _bag_sizes(b.data, b.rows[::stride])
        pairs_a_couple = len(sizes_a) / max(int(sizes_a @ sizes_b), 1)
        return int(self.couples_a_step * min(1, pairs_a_couple))

    def pairs(self, a: Batch[Ragged], b: Batch[Ragged]) -> Array:
        out = np.empty(a.size)

        def fill(part: slice) -> None:
            self.fill_pairs(a.data, a.rows[part], b.data, b.rows[part], out[part])

        spread(fill, a.size, self._pairs_a_step(a, b))
        out[out == NONE] = np.nan
        return out

    def _block(self, bags: Ragged, columns: Columns, width: int) -> Array:
        block = np.full((len(bags.ptr) - 1, width), NONE)
        if len(bags.items) and width:
            self.fill_block(bags, columns, block)
        return block

    def matrix(self, a: Batch[Ragged], b: Batch[Ragged]) -> Array:
        out = np.empty((a.size, b.size))
        bags_b = b.data.take(b.rows)
        synsets = distinct(bags_b.items)
        columns = self.columns(synsets)
        columns_of_b = Ragged(bags_b.ptr, np.searchsorted(synsets, bags_b.items).astype(np.uint32))

        def fill(part: slice) -> None:
            block = self._block(a.data.take(a.rows[part]), columns, len(synsets))
            _best_of_columns(block, columns_of_b, out[part])

        rows_a_block = min(MOST_ROWS_A_BLOCK, CELLS_A_BLOCK // (len(synsets) + 1))
        spread(fill, a.size, max(self.fewest_rows_a_step, rows_a_block))
        return out

    @cached_property
    def _all_columns(self) -> Columns:
        return self.columns(np.arange(self.store.size, dtype=np.int32))

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        store = self.store
        query = self.prepare([text])
        by_synset = self._block(query.data.take(query.rows), self._all_columns, store.size)[0]
        if self.pos:
            by_synset[store.pos != POS.index(self.pos)] = NONE
        # The commonest come first, so they win ties.
        if senses:
            synsets = labels = store.synsets_by_commonness
            texts = store.names
        else:
            synsets, labels = store.words_by_commonness
            texts = store.terms
        scores = by_synset.take(synsets)
        return [(texts.at(labels[at]), scores[at].item()) for at in top(scores, count)]
