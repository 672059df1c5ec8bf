"""What a measure offers the API: prepare texts once, then score them in pairs or all against all."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from graphsim.arrays.jit import slices
from graphsim.arrays.rows import Array
from graphsim.io.progress import track

Options = dict[str, Any]  # checked against the measure's declaration, with every default filled in
Ranking = list[tuple[str, float]]
Prepared = TypeVar("Prepared")
CELLS_A_STEP = 1 << 16


class Batch(NamedTuple, Generic[Prepared]):
    """Texts made ready for one scorer: text `i` is row `rows[i]` of `data`."""

    data: Prepared
    rows: Array

    def take(self, chosen: Array | slice) -> "Batch[Prepared]":
        return Batch(self.data, self.rows[chosen])

    @property
    def size(self) -> int:
        return len(self.rows)


class Comparer(ABC, Generic[Prepared]):
    """Scores what has been prepared for it. NaN is no score."""

    @abstractmethod
    def pairs(self, a: Batch[Prepared], b: Batch[Prepared]) -> Array: ...

    def matrix(self, a: Batch[Prepared], b: Batch[Prepared]) -> Array:
        out = np.empty(a.size * b.size)
        parts = slices(len(out), CELLS_A_STEP)
        for part in track(parts, "Scoring", len(parts)):
            rows, columns = np.divmod(np.arange(part.start, part.stop), b.size)
            out[part] = self.pairs(a.take(rows), b.take(columns))
        return out.reshape(a.size, b.size)


class Scorer(Comparer[Prepared]):
    """One measure with fixed options. `Prepared` is what it makes of texts."""

    @abstractmethod
    def prepare(self, texts: Sequence[str]) -> Batch[Prepared]: ...

    def matrix_above(self, a: Batch[Prepared], b: Batch[Prepared], floor: float) -> Array:
        """Like `matrix`, but a score that is provably below `floor` may be left out as NaN."""
        return self.matrix(a, b)

    def score(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        """The two sides tend to share their words, so they are prepared as one."""
        both = self.prepare([*xs, *ys])
        return self.pairs(both.take(slice(len(xs))), both.take(slice(len(xs), None)))

    def table(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        return self.matrix(self.prepare(xs), self.prepare(ys))

    def one(self, a: str, b: str) -> float:
        return self.score([a], [b]).item()


class WordScorer(Scorer[Prepared]):
    """A scorer that has words of its own to search: those of the graph, or of a corpus."""

    @abstractmethod
    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        """The `count` best words (or senses) for a text, best first. A word may come more than once."""


# A scorer that was chosen by name. Its batches can only be handed back to it.
SomeScorer = Scorer[Any]
