"""Sentence scores from word scores, on any engine: the word measure is asked once for a whole batch."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.jit import slices, spread
from graphsim.arrays.rows import Array, Ragged, SparseRows, distinct, encode, owners, select
from graphsim.io.progress import track
from graphsim.measures.scorer import Batch, Scorer
from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.kernels import Words
from graphsim.text.sentences import check_lengths

WORD_PAIRS_A_STEP = 1 << 21
TABLE_CELLS = 1 << 25
CELLS_A_STEP = 1 << 17
SLACK = 1e-6  # for rounding in a ceiling
LARGE_VOCABULARY = 25_000
FEW = 0.003  # up to this share of a block's pairs, scoring them one by one beats a table
# The most that matching can give a pair, from `kernels.best_sums` and the weights of A and of B.
Ceiling = Callable[[Array, Array, Array], Array]


class Word(NamedTuple):
    text: str
    lookup: str  # what the word measure is given; empty for a word that it should not see
    key: int


class Parsed(NamedTuple):
    vocabulary: list[Word]
    lines: Ragged  # each sentence's words, as positions in the vocabulary
    weights: Array  # of each of those
    places: Array
    whole: Any = None


class Sentences(NamedTuple):
    words: Words
    codes: Array  # each word's place in the vocabulary
    vocabulary: list[Word]
    keys: Array  # of the vocabulary
    scored: Array  # whether the word measure sees it
    prepared: Batch  # the vocabulary, ready for the word measure
    strong: dict[float, SparseRows]  # for a least score, the couples of the vocabulary that are above it
    whole: Any = None  # what a measure keeps for each whole sentence

    def take(self, rows: Array) -> tuple[Words, Array]:
        ptr, source = select(self.words.ptr, rows)
        return Words(ptr, *(column[source] for column in self.words[1:])), self.codes[source]


class Match(NamedTuple):
    a: Word
    b: Word
    score: float
    share: float


def _longest(a: Words, b: Words) -> int:
    return int(max(np.diff(a.ptr).max(initial=0), np.diff(b.ptr).max(initial=0)))


def _only(block: Array, cells: Array, more: Array) -> None:
    """Add to some cells, and leave the others without a score."""
    scores = block.ravel()[cells] + more
    block[:] = np.nan
    block.ravel()[cells] = scores


def _weights(words: Words) -> Array:
    return np.bincount(owners(words.ptr), words.weights, len(words.ptr) - 1).clip(min=1e-12)


def _runs(costs: Array, budget: int) -> list[slice]:
    """Consecutive slices that each cost about the budget or less."""
    ends = np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1
    return [slice(start, end) for start, end in pairwise([0, *ends.tolist(), len(costs)]) if end > start]


class AlignmentScorer(Scorer):
    word_measure: tuple[str, dict[str, Any]]  # its name and options, for explanations
    outputs = 1  # values that the kernel gives for a pair
    ceiling: Ceiling | None = None

    def __init__(self, kind: int, constants: Sequence[float], word_scorer: Scorer) -> None:
        self.formula = kind, np.array(constants, np.float64)
        self.word_scorer = word_scorer

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> Parsed: ...

    def prepare(self, texts: Sequence[str]) -> Batch:
        different, rows = encode(texts)
        check_lengths(different)
        parsed = self.parse(different)
        vocabulary, (ptr, codes) = parsed[:2]
        keys = np.array([word.key for word in vocabulary], np.int64)
        words = Words(ptr, keys[codes], parsed.weights.astype(np.float64), parsed.places.astype(np.int64))
        lookups = [word.lookup for word in vocabulary]
        scored = np.array([bool(lookup) for lookup in lookups], bool)
        return Batch(
            Sentences(
                words, codes, vocabulary, keys, scored, self.word_scorer.prepare(lookups), {}, parsed.whole
            ),
            rows,
        )

    def _blocks(self, a: Batch, b: Batch) -> tuple[Words, Words, Array]:
        """The words of some pairs, and each pair's block of word scores. A word pair is scored once."""
        (words_a, codes_a), (words_b, codes_b) = a.data.take(a.rows), b.data.take(b.rows)
        sizes, columns = select(words_b.ptr, owners(words_a.ptr))
        left, right = np.repeat(codes_a, np.diff(sizes)), codes_b[columns]
        asked = np.flatnonzero(a.data.scored[left] & b.data.scored[right])
        couples, again = np.unique(left[asked].astype(np.int64) << 32 | right[asked], return_inverse=True)
        found = self.word_scorer.pairs(
            a.data.prepared.take(couples >> 32), b.data.prepared.take(couples & 0xFFFFFFFF)
        )
        scores = np.zeros(len(left))
        scores[asked] = np.nan_to_num(found)[again]
        return words_a, words_b, scores

    def pairs(self, a: Batch, b: Batch) -> Array:
        return self.values(a, b)[:, 0]

    def start(self, a: Batch, b: Batch) -> Array:
        """The part of a matrix that does not come from matching words."""
        return np.zeros((a.size, b.size))

    def finish(self, values: Array, a: Batch, b: Batch) -> Array:
        """The other part of some pairs' scores, from the kernel's values."""
        return values[:, 0]

    def values(self, a: Batch, b: Batch) -> Array:
        out = np.empty((a.size, self.outputs))
        parts = _runs(
            np.diff(a.data.words.ptr)[a.rows] * np.diff(b.data.words.ptr)[b.rows], WORD_PAIRS_A_STEP
        )
        for part in track(parts, "Scoring", len(parts)):
            words_a, words_b, scores = self._blocks(a.take(part), b.take(part))
            scratch = kernels.scratch_for(_longest(words_a, words_b))
            kernels.fill_pairs(*self.formula, words_a, words_b, scores, scratch, out[part])
        return out

    def _table(
        self, a: Sentences, codes_a: Array, b: Sentences, codes_b: Array
    ) -> tuple[Array, Array, Array]:
        """Scores for all couples, and each word's row or column. Unscored words share a last, of zeros."""
        (used_a, rows), (used_b, columns) = (
            np.unique(np.where(side.scored[codes], codes, len(side.scored)), return_inverse=True)
            for side, codes in ((a, codes_a), (b, codes_b))
        )
        table = np.zeros((len(used_a), len(used_b)))
        used_a, used_b = used_a[used_a < len(a.scored)], used_b[used_b < len(b.scored)]
        found = self.word_scorer.matrix(a.prepared.take(used_a), b.prepared.take(used_b))
        found[a.keys[used_a, None] == b.keys[used_b]] = 1
        np.copyto(table[: len(used_a), : len(used_b)], found, where=found == found)
        return table, rows, columns

    def _strips(self, a: Batch, width: int) -> Iterator[slice]:
        """Runs of sentences with so few distinct words that their table against `width` words stays small."""
        words, codes = a.data.take(a.rows)
        start, budget = 0, TABLE_CELLS // max(width, 1)
        while start < a.size:
            firsts = np.sort(np.unique(codes[words.ptr[start] :][: 20 * budget], return_index=True)[1])
            reach = firsts[budget] if len(firsts) > budget else 20 * budget
            end = max(start + 1, int(np.searchsorted(words.ptr, words.ptr[start] + reach, "right")) - 1)
            yield slice(start, end)
            start = end

    def _strong(self, data: Sentences, weak: float) -> SparseRows:
        """A measure with a ceiling scores all its words, so a table has just the rows and columns given."""
        if weak not in data.strong:
            size, found = len(data.keys), []
            every, parts = np.arange(size), slices(size, TABLE_CELLS // size)
            for part in track(parts, "Comparing words", len(parts)):
                table = self._table(data, every[part], data, every[part.start :])[0]
                i, j = np.divmod(np.flatnonzero(table > weak), table.shape[1])
                upper = i <= j
                i, j = i[upper], j[upper]
                found.append((i + part.start, j + part.start, table[i, j]))
            i, j, scores = map(np.concatenate, zip(*found, strict=True))
            mirrored = i < j
            data.strong[weak] = SparseRows.summed(
                np.append(i, j[mirrored]),
                np.append(j, i[mirrored]),
                np.append(scores, scores[mirrored]),
                size,
            )
        return data.strong[weak]

    def _possible(self, ceiling: Ceiling, a: Batch, b: Batch, floor: float, start: Array) -> Array:
        """The cells that may reach `floor`. Words are compared once in all, and not again for each block."""
        (words_a, codes_a), (words_b, codes_b) = a.data.take(a.rows), b.data.take(b.rows)
        weight_a, weight_b, weak = _weights(words_a), _weights(words_b), 0.65 * floor
        strong = self._strong(a.data, weak)

        def find(at: slice) -> Array:
            reached = np.empty(start[at].shape)
            kernels.most_sums(words_a, at.start, codes_a, words_b, codes_b, strong, weak, reached)
            most = start[at] + ceiling(reached, weight_a[at, None], weight_b)
            return np.flatnonzero(most >= floor - SLACK) + at.start * b.size

        return np.concatenate(spread(find, a.size, CELLS_A_STEP // b.size))

    def matrix(self, a: Batch, b: Batch, floor: float = 0.0) -> Array:
        out = self.start(a, b)
        if self.ceiling and floor > 0 and a.data is b.data and len(a.data.keys) > LARGE_VOCABULARY:
            cells = self._possible(self.ceiling, a, b, floor, out)
            if len(cells) <= FEW * out.size:
                x, y = a.take(cells // b.size), b.take(cells % b.size)
                _only(out, cells, self.finish(self.values(x, y), x, y))
                return out
        words_b, codes_b = b.data.take(b.rows)
        for strip in track(self._strips(a, len(distinct(codes_b))), "Scoring"):
            self._fill_strip(a.take(strip), b, words_b, codes_b, floor, out[strip])
        return out

    def _fill_strip(
        self, a: Batch, b: Batch, words_b: Words, codes_b: Array, floor: float, out: Array
    ) -> None:
        words_a, codes_a = a.data.take(a.rows)
        table, rows, columns = self._table(a.data, codes_a, b.data, codes_b)
        longest = _longest(words_a, words_b)
        weight_a, weight_b = _weights(words_a), _weights(words_b)

        def fill(at: slice) -> None:
            block, wanted = out[at], np.ones(out[at].shape, bool)
            if self.ceiling and floor > 0:
                reached = np.empty(block.shape)
                kernels.best_sums(words_a, at.start, rows, words_b, columns, table, reached)
                wanted = block + self.ceiling(reached, weight_a[at, None], weight_b) >= floor - SLACK
            cells = np.flatnonzero(wanted)
            xs, ys = np.divmod(cells + at.start * b.size, b.size)
            scratch, values = kernels.scratch_for(longest), np.empty((len(cells), self.outputs))
            kernels.fill_from_table(
                *self.formula, words_a, xs, rows, words_b, ys, columns, table, scratch, values
            )
            _only(block, cells, self.finish(values, a.take(xs), b.take(ys)))

        mean = len(codes_a) // a.size + 1
        spread(fill, a.size, min((1 << 26) // (len(codes_b) * mean + 1), CELLS_A_STEP // (b.size + 1)))

    def matrix_above(self, a: Batch, b: Batch, floor: float) -> Array:
        return self.matrix(a, b, floor)

    def matches(self, text_a: str, text_b: str) -> list[Match]:
        """Which word went with which, the largest share of the score first."""
        a, b = self.prepare([text_a]), self.prepare([text_b])
        m, n = len(a.data.codes), len(b.data.codes)
        if not (m and n):
            return []
        swapped = not kernels.comes_first(a.data.words, 0, m, b.data.words, 0, n)
        a, b = (b, a) if swapped else (a, b)
        scratch = kernels.scratch_for(max(m, n))
        words_a, words_b, scores = self._blocks(a, b)
        kernels.fill_pairs(*self.formula, words_a, words_b, scores, scratch, np.empty((1, 1)))
        words = [[side.data.vocabulary[code] for code in side.data.codes] for side in (a, b)]
        shares: dict[tuple[int, int], float] = {}
        for side in (0, 1):
            for own, other in enumerate(scratch.match[side, : len(words[side])].tolist()):
                couple = (other, own) if side else (own, other)
                if other >= 0 and (scratch.sim[couple] >= 0 or self.formula[0] == kernels.COVERAGE):
                    shares[couple] = shares.get(couple, 0) + scratch.share[side, own].item()
        found = [
            Match(words[0][i], words[1][j], scratch.sim[i, j].item(), share)
            for (i, j), share in shares.items()
        ]
        found = [match._replace(a=match.b, b=match.a) for match in found] if swapped else found
        return sorted(found, key=lambda match: -match.share)
