"""Run a sentence formula over many pairs, given their words' scores."""

from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, lean_kernel
from graphsim.arrays.rows import Array
from graphsim.measures.sentences import formulas
from graphsim.measures.sentences.coverage import VALUES, coverage
from graphsim.measures.sentences.formulas import Scratch, Sentence
from graphsim.measures.sentences.layout import Lines

# A compiled kernel cannot be cached if it takes a function, so a number says which formula to call.
STASIS, OMIOTIS, STS, SYMSS, COVERAGE = range(5)


class Formula(NamedTuple):
    kind: int
    constants: Array


class WordTable(NamedTuple):
    """`scores[rows[i], columns[j]]` scores word i of some lines with word j of others."""

    scores: Array
    rows: Array
    columns: Array


def scratch_for(a: Lines, b: Lines) -> Scratch:
    longest = int(max(a.lengths().max(initial=0), b.lengths().max(initial=0)))
    return Scratch(
        sim=np.empty((longest, longest)),
        match=np.empty((2, longest), np.int64),
        share=np.empty((2, longest)),
        spare=np.empty(longest, np.int64),
        row_starts=np.empty(longest, np.int64),
        values=np.zeros(len(VALUES)),
        aligned=np.empty((2, longest), np.int64),
        culprits=np.empty((len(VALUES), 2), np.int64),
    )


@helper
def sentence(lines: Lines, index: int) -> Sentence:
    start, end = lines.ptr[index], lines.ptr[index + 1]
    return Sentence(lines.keys[start:end], lines.weights[start:end], lines.tags[start:end])


@helper
def comes_first(a: Sentence, b: Sentence) -> bool:
    """One order for any two sentences, the shorter first, so that ties fall alike both ways round."""
    if len(a.keys) != len(b.keys):
        return len(a.keys) < len(b.keys)
    for i in range(len(a.keys)):
        if a.keys[i] != b.keys[i]:
            return a.keys[i] < b.keys[i]
    return True


@helper
def _compare(
    formula: Formula, a: Sentence, b: Sentence, scores: Array, at_a: Array, at_b: Array, scratch: Scratch
) -> None:
    """Words i and j score `scores[at_a[i] + at_b[j]]`. The formula gets first what `comes_first`."""
    if len(a.keys) == 0 or len(b.keys) == 0:
        scratch.values[:] = 0.0
        return
    if not comes_first(a, b):
        a, b = b, a
        at_a, at_b = at_b, at_a
    for i in range(len(a.keys)):
        for j in range(len(b.keys)):
            scratch.sim[i, j] = 1.0 if a.keys[i] == b.keys[j] else scores[at_a[i] + at_b[j]]
    if formula.kind == COVERAGE:
        coverage(a, b, scratch)
        return
    if formula.kind == STASIS:
        score = formulas.stasis(a, b, formula.constants, scratch)
    elif formula.kind == OMIOTIS:
        score = formulas.omiotis(a, b, scratch)
    elif formula.kind == STS:
        score = formulas.sts(a, b, formula.constants, scratch)
    else:
        score = formulas.symss(a, b, formula.constants, scratch)
    scratch.values[0] = min(score, 1.0)


@lean_kernel
def _fill_from_blocks(
    formula: Formula, a: Lines, b: Lines, scores: Array, columns: Array, scratch: Scratch, out: Array
) -> None:
    start = 0
    for pair in range(len(out)):
        first, second = sentence(a, pair), sentence(b, pair)
        for i in range(len(first.keys)):
            scratch.row_starts[i] = start + i * len(second.keys)
        _compare(formula, first, second, scores, scratch.row_starts, columns, scratch)
        for at in range(out.shape[1]):
            out[pair, at] = scratch.values[at]
        start += len(first.keys) * len(second.keys)


def fill_from_blocks(formula: Formula, a: Lines, b: Lines, scores: Array, out: Array) -> Scratch:
    """Score aligned lines. `scores` holds each pair's block, row by row. Gives the last pair's matches."""
    scratch = scratch_for(a, b)
    _fill_from_blocks(formula, a, b, scores, np.arange(len(scratch.sim)), scratch, out)
    return scratch


@lean_kernel
def _fill_from_table(
    formula: Formula,
    a: Lines,
    xs: Array,
    b: Lines,
    ys: Array,
    table: WordTable,
    flat: Array,
    scratch: Scratch,
    out: Array,
) -> None:
    for pair in range(len(out)):
        x, y = xs[pair], ys[pair]
        first = sentence(a, x)
        for i in range(len(first.keys)):
            scratch.row_starts[i] = table.rows[a.ptr[x] + i] * table.scores.shape[1]
        columns = table.columns[b.ptr[y] : b.ptr[y + 1]]
        _compare(formula, first, sentence(b, y), flat, scratch.row_starts, columns, scratch)
        for at in range(out.shape[1]):
            out[pair, at] = scratch.values[at]


def fill_from_table(
    formula: Formula, a: Lines, xs: Array, b: Lines, ys: Array, table: WordTable, out: Array
) -> None:
    """Score the lines `xs` of A with the lines `ys` of B."""
    _fill_from_table(formula, a, xs, b, ys, table, table.scores.ravel(), scratch_for(a, b), out)
