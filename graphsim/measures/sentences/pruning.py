"""Find the pairs of sentences that provably fall short of a threshold, without running the formula.

No matching of B's words can beat giving each its best partner in A. A measure's ceiling turns that weight
into the most that matching can add to a pair's score.
"""

from collections.abc import Callable

import numpy as np

from graphsim.arrays.jit import helper, kernel, slices
from graphsim.arrays.rows import Array, SparseRows
from graphsim.io.progress import track
from graphsim.measures.scorer import Comparer
from graphsim.measures.sentences import word_scores
from graphsim.measures.sentences.kernels import WordTable
from graphsim.measures.sentences.layout import Lines, PreparedWords, Sentences, Whole

SLACK = 1e-6  # for rounding in a ceiling
WEAK = 0.65  # of the threshold: with a large vocabulary, lower word scores are not kept, and count as this
# Takes the weight of B's words at their best matches, and the whole weights of A and of B.
Ceiling = Callable[[Array, Array, Array], Array]


@helper
def _weighted_totals(best: Array, b: Lines, columns: Array, out: Array) -> None:
    for y in range(len(out)):
        total = 0.0
        for at in range(np.uint64(b.ptr[y]), np.uint64(b.ptr[y + 1])):
            total += best[np.uint64(columns[at])] * b.weights[at]
        out[y] = total


@kernel
def _reached_by_table(a: Lines, first: int, b: Lines, table: WordTable, out: Array) -> None:
    best = np.empty(table.scores.shape[1])
    for x in range(len(out)):
        best[:] = 0.0
        for word in table.rows[a.ptr[first + x] : a.ptr[first + x + 1]]:
            scores = table.scores[word]
            for column in range(len(best)):
                best[column] = scores[column] if scores[column] > best[column] else best[column]
        _weighted_totals(best, b, table.columns, out[x])


@kernel
def _reached_by_couples(a: Lines, first: int, b: Lines, strong: SparseRows, weak: float, out: Array) -> None:
    best = np.empty(len(strong.ptr) - 1)
    for x in range(len(out)):
        best[:] = weak
        for word in a.codes[a.ptr[first + x] : a.ptr[first + x + 1]]:
            for at in range(strong.ptr[word], strong.ptr[word + 1]):
                best[strong.columns[at]] = max(best[strong.columns[at]], strong.values[at])
        _weighted_totals(best, b, b.codes, out[x])


def strong_couples(
    scorer: Comparer[PreparedWords], sentences: Sentences[PreparedWords, Whole], floor: float
) -> SparseRows:
    """For each word of a vocabulary, those that score above WEAK times `floor` with it. They are found once.

    A measure with a ceiling scores all its words, so a table has just the rows and columns that it is given.
    """
    if floor not in sentences.strong_couples:
        size = len(sentences.keys)
        everything = np.arange(size)
        parts = slices(size, word_scores.TABLE_CELLS // size)
        found = []
        for part in track(parts, "Comparing words", len(parts)):
            later = everything[part.start :]
            scores = word_scores.table(scorer, sentences, everything[part], sentences, later).scores
            rows, columns = np.divmod(np.flatnonzero(scores > WEAK * floor), scores.shape[1])
            rows, columns = rows[rows <= columns], columns[rows <= columns]
            found.append((rows + part.start, columns + part.start, scores[rows, columns]))
        rows, columns, scores = map(np.concatenate, zip(*found, strict=True))
        mirrored = rows < columns
        sentences.strong_couples[floor] = SparseRows.summed(
            np.append(rows, columns[mirrored]),
            np.append(columns, rows[mirrored]),
            np.append(scores, scores[mirrored]),
            size,
        )
    return sentences.strong_couples[floor]


class Pruner:
    """Says which pairs of some lines of A with all lines of B may reach `floor`."""

    def __init__(self, ceiling: Ceiling, a: Lines, b: Lines, floor: float) -> None:
        self.ceiling, self.a, self.b, self.floor = ceiling, a, b, floor
        self.weights_a, self.weights_b = a.total_weights(), b.total_weights()

    def _may_reach(self, rows: slice, start: Array, reached: Array) -> Array:
        most = start + self.ceiling(reached, self.weights_a[rows, None], self.weights_b)
        return most >= self.floor - SLACK

    def by_table(self, rows: slice, start: Array, table: WordTable) -> Array:
        """`start` is the part of these rows' scores that does not come from matching."""
        reached = np.empty(start.shape)
        _reached_by_table(self.a, rows.start, self.b, table, reached)
        return self._may_reach(rows, start, reached)

    def by_couples(self, rows: slice, start: Array, strong: SparseRows) -> Array:
        """A looser bound that needs no table."""
        reached = np.empty(start.shape)
        _reached_by_couples(self.a, rows.start, self.b, strong, WEAK * self.floor, reached)
        return self._may_reach(rows, start, reached)
