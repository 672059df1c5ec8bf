"""Sentence scores from word scores. A measure says which words count, and picks a formula."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Generic, NamedTuple

import numpy as np

from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, distinct, encode
from graphsim.io.progress import track
from graphsim.measures.scorer import Batch, Comparer, Scorer
from graphsim.measures.sentences import kernels, pruning, word_scores
from graphsim.measures.sentences.formulas import UNMATCHED, A, B, Scratch
from graphsim.measures.sentences.kernels import Formula
from graphsim.measures.sentences.layout import Lines, PreparedWords, Sentences, Whole, Word
from graphsim.measures.sentences.pruning import Ceiling, Pruner
from graphsim.text.sentences import check_lengths

WORD_PAIRS_A_STEP = 1 << 21
CELLS_A_STEP = 1 << 17
LOOK_UPS_A_STEP = 1 << 26
LARGE_VOCABULARY = 25_000
FEW = 0.003  # up to this share of a block's pairs, scoring them one by one beats a table

SentenceBatch = Batch[Sentences[PreparedWords, Whole]]


class Match(NamedTuple):
    a: Word
    b: Word
    score: float
    share: float


class Trace(NamedTuple, Generic[PreparedWords, Whole]):
    a: Sentences[PreparedWords, Whole]
    b: Sentences[PreparedWords, Whole]
    scratch: Scratch
    is_swapped: bool  # `a` is the second text


def lines_of(batch: SentenceBatch[PreparedWords, Whole]) -> Lines:
    return batch.data.lines.take(batch.rows)


def _runs(costs: Array, budget: int) -> list[slice]:
    """Consecutive slices that each cost about the budget or less."""
    ends = np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1
    return [slice(start, end) for start, end in pairwise([0, *ends.tolist(), len(costs)]) if end > start]


def _keep_only(block: Array, cells: Array, scores: Array) -> None:
    block[:] = np.nan
    block.ravel()[cells] = scores


class AlignmentScorer(Scorer[Sentences[PreparedWords, Whole]]):
    """A score has a part that comes from the sentences as wholes (`start`), and one from matching words."""

    outputs = 1  # how many values the formula gives for a pair
    ceiling: Ceiling | None = None  # lets `duplicates` skip pairs

    def __init__(self, kind: int, constants: Sequence[float], word_scorer: Comparer[PreparedWords]) -> None:
        self.formula = Formula(kind, np.array(constants, np.float64))
        self.word_scorer = word_scorer

    @abstractmethod
    def read(self, texts: Sequence[str]) -> Sentences[PreparedWords, Whole]:
        """Prepare distinct texts."""

    def start(self, a: SentenceBatch[PreparedWords, Whole], b: SentenceBatch[PreparedWords, Whole]) -> Array:
        """The part of a matrix that does not come from matching words."""
        return np.zeros((a.size, b.size))

    def finish(
        self,
        start: Array,
        values: Array,
        a: SentenceBatch[PreparedWords, Whole],
        b: SentenceBatch[PreparedWords, Whole],
    ) -> Array:
        """The scores of aligned pairs, from their cells of `start` and the formula's values."""
        return values[:, 0]

    def prepare(self, texts: Sequence[str]) -> SentenceBatch[PreparedWords, Whole]:
        different, rows = encode(texts)
        check_lengths(different)
        return Batch(self.read(different), rows)

    def values(self, a: SentenceBatch[PreparedWords, Whole], b: SentenceBatch[PreparedWords, Whole]) -> Array:
        """The formula's results for aligned pairs, a row each."""
        out = np.empty((a.size, self.outputs))
        word_pairs = a.data.lines.lengths()[a.rows] * b.data.lines.lengths()[b.rows]
        parts = _runs(word_pairs, WORD_PAIRS_A_STEP)
        for part in track(parts, "Scoring", len(parts)):
            lines_a, lines_b = lines_of(a.take(part)), lines_of(b.take(part))
            scores = word_scores.blocks(self.word_scorer, a.data, lines_a, b.data, lines_b)
            kernels.fill_from_blocks(self.formula, lines_a, lines_b, scores, out[part])
        return out

    def pairs(self, a: SentenceBatch[PreparedWords, Whole], b: SentenceBatch[PreparedWords, Whole]) -> Array:
        return self.values(a, b)[:, 0]

    def matrix(self, a: SentenceBatch[PreparedWords, Whole], b: SentenceBatch[PreparedWords, Whole]) -> Array:
        return self.matrix_above(a, b, 0.0)

    def matrix_above(
        self, a: SentenceBatch[PreparedWords, Whole], b: SentenceBatch[PreparedWords, Whole], floor: float
    ) -> Array:
        out = self.start(a, b)
        lines_a, lines_b = lines_of(a), lines_of(b)
        if self.ceiling and floor > 0 and a.data is b.data and len(a.data.keys) > LARGE_VOCABULARY:
            cells = self._hopeful_cells(Pruner(self.ceiling, lines_a, lines_b, floor), a.data, out)
            if len(cells) <= FEW * out.size:
                xs, ys = a.take(cells // b.size), b.take(cells % b.size)
                _keep_only(out, cells, self.finish(out.ravel()[cells], self.values(xs, ys), xs, ys))
                return out
        for strip in track(word_scores.strips(lines_a, len(distinct(lines_b.codes))), "Scoring"):
            self._fill_strip(a.take(strip), b, lines_b, floor, out[strip])
        return out

    def _hopeful_cells(
        self, pruner: Pruner, sentences: Sentences[PreparedWords, Whole], start: Array
    ) -> Array:
        """With a large vocabulary, words are compared once in all, and not again for each block."""
        strong = pruning.strong_couples(self.word_scorer, sentences, pruner.floor)
        height, width = start.shape

        def find(rows: slice) -> Array:
            return np.flatnonzero(pruner.by_couples(rows, start[rows], strong)) + rows.start * width

        return np.concatenate(spread(find, height, CELLS_A_STEP // width))

    def _fill_strip(
        self,
        a: SentenceBatch[PreparedWords, Whole],
        b: SentenceBatch[PreparedWords, Whole],
        lines_b: Lines,
        floor: float,
        out: Array,
    ) -> None:
        """`out` comes in as the strip's `start`."""
        lines_a = lines_of(a)
        table = word_scores.table(self.word_scorer, a.data, lines_a.codes, b.data, lines_b.codes)
        pruner = Pruner(self.ceiling, lines_a, lines_b, floor) if self.ceiling and floor > 0 else None

        def fill(rows: slice) -> None:
            block = out[rows]
            cells = np.flatnonzero(pruner.by_table(rows, block, table)) if pruner else np.arange(block.size)
            xs, ys = np.divmod(cells + rows.start * b.size, b.size)
            values = np.empty((len(cells), self.outputs))
            kernels.fill_from_table(self.formula, lines_a, xs, lines_b, ys, table, values)
            _keep_only(block, cells, self.finish(block.ravel()[cells], values, a.take(xs), b.take(ys)))

        look_ups_a_row = len(lines_b.codes) * (len(lines_a.codes) // a.size + 1) + 1
        spread(fill, a.size, min(LOOK_UPS_A_STEP // look_ups_a_row, CELLS_A_STEP // (b.size + 1)))

    def traced(self, text_a: str, text_b: str) -> Trace[PreparedWords, Whole] | None:
        """The formula's own record of one pair; None if a text has no words."""
        a, b = self.prepare([text_a]).data, self.prepare([text_b]).data
        if not (len(a.lines.codes) and len(b.lines.codes)):
            return None
        is_swapped = not kernels.comes_first(kernels.sentence(a.lines, 0), kernels.sentence(b.lines, 0))
        if is_swapped:
            a, b = b, a
        scores = word_scores.blocks(self.word_scorer, a, a.lines, b, b.lines)
        scratch = kernels.fill_from_blocks(self.formula, a.lines, b.lines, scores, np.empty((1, 1)))
        return Trace(a, b, scratch, is_swapped)

    def matches(self, text_a: str, text_b: str) -> list[Match]:
        """Which word went with which, the largest share of the score first."""
        if not (trace := self.traced(text_a, text_b)):
            return []
        a, b, scratch, is_swapped = trace
        shares: dict[tuple[int, int], float] = {}
        for side, lines in ((A, a.lines), (B, b.lines)):
            for own, other in enumerate(scratch.match[side, : len(lines.codes)].tolist()):
                if other != UNMATCHED:
                    couple = (own, other) if side == A else (other, own)
                    shares[couple] = shares.get(couple, 0) + scratch.share[side, own].item()
        found = [
            Match(
                a.vocabulary[a.lines.codes[i]],
                b.vocabulary[b.lines.codes[j]],
                scratch.sim[i, j].item(),
                share,
            )
            for (i, j), share in shares.items()
        ]
        if is_swapped:
            found = [match._replace(a=match.b, b=match.a) for match in found]
        return sorted(found, key=lambda match: -match.share)
