"""Word scores from sense scores in the store: the best pair of senses wins."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from graphsim.arrays.jit import kernel, spread
from graphsim.arrays.rows import Array, Ragged, distinct
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.text.readings import POS

NONE = -np.inf  # no score, inside kernels: it loses every comparison


@kernel
def _best_of_columns(block: Array, columns: Ragged, out: Array) -> None:
    ptr, items = columns
    for row in range(len(out)):
        scores, result = block[row], out[row]
        for column in range(len(result)):
            best = NONE
            for at in range(ptr[column], ptr[column + 1]):
                best = max(best, scores[items[at]])
            result[column] = best if best > NONE else np.nan


def _sizes(bags: Ragged, rows: Array) -> Array:
    return bags.ptr[rows + 1] - bags.ptr[rows]


def top(scores: Array, count: int) -> Array:
    """Positions of the `count` highest scores, the earlier on ties."""
    floor = np.partition(scores, -count)[-count] if count < len(scores) else NONE
    above = np.flatnonzero(scores > floor)
    tied = np.flatnonzero(scores == floor)[: count - len(above) if floor > NONE else 0]
    return np.concatenate([above[np.argsort(-scores[above], kind="stable")], tied])


class SenseScorer(WordScorer):
    """A family supplies two kernels: one for aligned bags of senses, one for bags against many senses."""

    couples_a_step = 1 << 16  # of senses; a step should take milliseconds, so that Ctrl-C is heard
    fewest_rows_a_step = 1

    def __init__(self, engine: Engine, options: Options) -> None:
        self.store, self.lexicon = engine.store, engine.lexicon
        self.pos: str | None = options["pos"]

    @abstractmethod
    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        """Write the best score between each two bags, or NONE."""

    @abstractmethod
    def columns(self, synsets: Array) -> Any:
        """Whatever makes `fill_block` quick for these sorted synsets."""

    @abstractmethod
    def fill_block(self, a: Ragged, columns: Any, out: Array) -> None:
        """Raise `out[i, j]` to the best score between bag `i` and the columns' synset `j`."""

    def prepare(self, texts: Sequence[str]) -> Batch:
        bags, rows = self.lexicon.bags(texts, self.pos)
        return Batch(bags.synsets(), rows)

    def score(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        return self.pairs(self.prepare(xs), self.prepare(ys))

    def pairs(self, a: Batch, b: Batch) -> Array:
        out, sample = np.empty(a.size), slice(None, None, a.size // 200 + 1)
        couples = int(_sizes(a.data, a.rows[sample]) @ _sizes(b.data, b.rows[sample]))
        step = int(self.couples_a_step * min(1, len(a.rows[sample]) / max(couples, 1)))
        spread(lambda at: self.fill_pairs(a.data, a.rows[at], b.data, b.rows[at], out[at]), a.size, step)
        out[out == NONE] = np.nan
        return out

    def _block(self, bags: Ragged, columns: Any, width: int) -> Array:
        block = np.full((len(bags.ptr) - 1, width), NONE)
        if len(bags.items) and width:
            self.fill_block(bags, columns, block)
        return block

    def matrix(self, a: Batch, b: Batch) -> Array:
        out = np.empty((a.size, b.size))
        bags = b.data.take(b.rows)
        synsets = distinct(bags.items)
        local = Ragged(bags.ptr, np.searchsorted(synsets, bags.items).astype(np.uint32))
        columns = self.columns(synsets)

        def fill(part: slice) -> None:
            _best_of_columns(self._block(a.data.take(a.rows[part]), columns, len(synsets)), local, out[part])

        spread(fill, a.size, max(self.fewest_rows_a_step, min(256, (1 << 18) // (len(synsets) + 1))))
        return out

    @cached_property
    def _everything(self) -> Any:
        return self.columns(np.arange(self.store.size, dtype=np.int32))

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        query = self.prepare([text])
        scores = self._block(query.data.take(query.rows), self._everything, self.store.size)[0]
        if self.pos:
            scores[self.store.pos != POS.index(self.pos)] = NONE
        synsets, labels = [self.store.synsets_by_commonness] * 2 if senses else self.store.words_by_commonness
        texts = self.store.names if senses else self.store.terms
        return [(texts.at(labels[at]), scores[synsets[at]].item()) for at in top(scores.take(synsets), count)]
