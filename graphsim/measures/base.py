"""What a measure offers the API."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from graphsim.jit import slices
from graphsim.memory import many_records
from graphsim.progress import track
from graphsim.ragged import Array

Options = dict[str, Any]
Ranking = list[tuple[str, float]]


class Batch(NamedTuple):
    """Texts made ready for one scorer: text `i` is row `rows[i]` of `data`."""

    data: Any
    rows: Array

    def take(self, chosen: Array | slice) -> "Batch":
        return Batch(self.data, self.rows[chosen])

    @property
    def size(self) -> int:
        return len(self.rows)


class Scorer(ABC):
    """One measure with fixed options on one engine. NaN is no score."""

    @abstractmethod
    def prepare(self, texts: Sequence[str]) -> Batch: ...

    @abstractmethod
    def pairs(self, a: Batch, b: Batch) -> Array: ...

    def matrix(self, a: Batch, b: Batch) -> Array:
        out = np.empty(a.size * b.size)
        parts = slices(len(out), 1 << 16)
        for part in track(parts, "Scoring", len(parts)):
            rows, columns = np.divmod(np.arange(part.start, part.stop), b.size)
            out[part] = self.pairs(a.take(rows), b.take(columns))
        return out.reshape(a.size, b.size)

    def matrix_above(self, a: Batch, b: Batch, floor: float) -> Array:
        """Like `matrix`, but a score that is provably below `floor` may be left out as NaN."""
        return self.matrix(a, b)

    def score(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        """The two sides tend to share their words, so they are prepared as one."""
        with many_records():
            both = self.prepare([*xs, *ys])
            return self.pairs(both.take(slice(len(xs))), both.take(slice(len(xs), None)))

    def table(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        return self.matrix(self.prepare(xs), self.prepare(ys))

    def one(self, a: str, b: str) -> float:
        return self.score([a], [b]).item()

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        """The `count` best words (or senses) for a text, best first. A word may come more than once."""
        raise NotImplementedError
