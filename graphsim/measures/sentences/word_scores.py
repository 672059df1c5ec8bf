"""Ask the word measure about the words of many sentences, each couple of words once."""

from collections.abc import Iterator

import numpy as np

from graphsim.arrays.rows import Array, owners, select
from graphsim.measures.scorer import Comparer
from graphsim.measures.sentences.kernels import WordTable
from graphsim.measures.sentences.layout import Lines, PreparedWords, Sentences, Whole

TABLE_CELLS = 1 << 25
LOOK_AHEAD = 20  # times the distinct words that a strip may have; the rest are taken to be repeats


def blocks(
    scorer: Comparer[PreparedWords],
    a: Sentences[PreparedWords, Whole],
    lines_a: Lines,
    b: Sentences[PreparedWords, Whole],
    lines_b: Lines,
) -> Array:
    """For aligned lines, each pair's block of word scores, row by row."""
    row_ptr, partners = select(lines_b.ptr, owners(lines_a.ptr))
    left = np.repeat(lines_a.codes, np.diff(row_ptr))
    right = lines_b.codes[partners]
    asked = np.flatnonzero(a.is_scored[left] & b.is_scored[right])
    couples, again = np.unique(left[asked].astype(np.int64) * len(b.keys) + right[asked], return_inverse=True)
    first, second = np.divmod(couples, max(len(b.keys), 1))
    found = scorer.pairs(a.prepared.take(first), b.prepared.take(second))
    scores = np.zeros(len(left))
    scores[asked] = np.nan_to_num(found)[again]
    return scores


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
