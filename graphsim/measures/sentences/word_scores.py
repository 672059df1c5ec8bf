"""Ask the word measure about the words of many sentences, each couple of words once."""

from collections.abc import Iterator

import numpy as np

from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array, offsets, owners
from graphsim.measures.scorer import Comparer
from graphsim.measures.sentences.kernels import WordTable
from graphsim.measures.sentences.layout import Lines, PreparedWords, Sentences, Whole

TABLE_CELLS = 1 << 25
LOOK_AHEAD = 20  # times the distinct words that a strip may have; the rest are taken to be repeats


@kernel
def _couples(
    a: Lines, is_scored_a: Array, b: Lines, is_scored_b: Array, line_of: Array, order: Array, row_ptr: Array
) -> tuple[Array, Array, Array]:
    """The distinct couples of scored words that meet, and for each cell of the blocks its couple or -1.

    Each word of A has a row of cells. All the rows of one word are together in `order`, so a partner is
    new unless it was last met by that same word.
    """
    firsts, seconds = np.empty(row_ptr[-1], np.int32), np.empty(row_ptr[-1], np.int32)
    couple_of_cell = np.full(row_ptr[-1], -1, np.int32)
    last_met, last_couple = np.full(len(is_scored_b), -1, np.int32), np.empty(len(is_scored_b), np.int32)
    count = 0
    for at in order:
        word, start = a.codes[at], b.ptr[line_of[at]]
        for column in range(row_ptr[at + 1] - row_ptr[at] if is_scored_a[word] else 0):
            partner = b.codes[start + column]
            if is_scored_b[partner]:
                if last_met[partner] != word:
                    last_met[partner], last_couple[partner] = word, count
                    firsts[count], seconds[count] = word, partner
                    count += 1
                couple_of_cell[row_ptr[at] + column] = last_couple[partner]
    return firsts[:count], seconds[:count], couple_of_cell


def blocks(
    scorer: Comparer[PreparedWords],
    a: Sentences[PreparedWords, Whole],
    lines_a: Lines,
    b: Sentences[PreparedWords, Whole],
    lines_b: Lines,
) -> Array:
    """For aligned lines, each pair's block of word scores, row by row."""
    line_of = owners(lines_a.ptr)
    order = np.argsort(lines_a.codes)
    row_ptr = offsets(lines_b.lengths()[line_of])
    firsts, seconds, couple_of_cell = _couples(
        lines_a, a.is_scored, lines_b, b.is_scored, line_of, order, row_ptr
    )
    found = scorer.pairs(a.prepared.take(firsts), b.prepared.take(seconds))
    return np.append(np.nan_to_num(found), 0.0)[couple_of_cell]


def _distinct_scored(sentences: Sentences[PreparedWords, Whole], codes: Array) -> tuple[Array, Array]:
    """The distinct scored words among `codes`, and each one's place there. The unscored come after them."""
    unscored = len(sentences.keys)
    used, places = np.unique(np.where(sentences.is_scored[codes], codes, unscored), return_inverse=True)
    return used[used < unscored], places


def table(
    scorer: Comparer[PreparedWords],
    a: Sentences[PreparedWords, Whole],
    codes_a: Array,
    b: Sentences[PreparedWords, Whole],
    codes_b: Array,
) -> WordTable:
    """The scores of all couples of these words. Unscored words share a last row or column of zeros."""
    used_a, rows = _distinct_scored(a, codes_a)
    used_b, columns = _distinct_scored(b, codes_b)
    found = scorer.matrix(a.prepared.take(used_a), b.prepared.take(used_b))
    found[a.keys[used_a, None] == b.keys[used_b]] = 1
    scores = np.zeros((rows.max(initial=-1) + 1, columns.max(initial=-1) + 1))
    np.copyto(scores[: len(used_a), : len(used_b)], found, where=found == found)
    return WordTable(scores, rows, columns)


def strips(lines: Lines, width: int) -> Iterator[slice]:
    """Runs of lines with so few distinct words that their table against `width` words stays small."""
    most_words = TABLE_CELLS // max(width, 1)
    start, count = 0, len(lines.ptr) - 1
    while start < count:
        ahead = lines.codes[lines.ptr[start] :][: LOOK_AHEAD * most_words]
        first_uses = np.sort(np.unique(ahead, return_index=True)[1])
        reach = first_uses[most_words] if len(first_uses) > most_words else LOOK_AHEAD * most_words
        end = max(start + 1, int(np.searchsorted(lines.ptr, lines.ptr[start] + reach, "right")) - 1)
        yield slice(start, end)
        start = end
