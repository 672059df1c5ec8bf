"""The score that spelling gives two words, when the meaning of one is unknown or guessed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.text.spelling import normal, twin

LEAST_LIKENESS = 0.8  # one edit in five letters


class Spellings(NamedTuple):
    texts: Array
    is_unsure: Array

    @staticmethod
    def of(texts: Sequence[str], unsure: Sequence[int]) -> "Spellings":
        is_unsure = np.zeros(len(texts), bool)
        is_unsure[list(unsure)] = True
        return Spellings(np.array(texts, object), is_unsure)

    def take(self, rows: Array) -> "Spellings":
        return Spellings(self.texts[rows], self.is_unsure[rows])


def _letters(texts: Array) -> list[str]:
    """Where nothing else is left of a text, its marks are compared."""
    return [twin(form) or form for form in map(normal, texts.tolist())]


def _likeness(xs: Array, ys: Array, all_against_all: bool) -> Array:
    """The share of letters that need no edit; NaN where it is too small."""
    from rapidfuzz import distance, process

    compare = process.cdist if all_against_all else process.cpdist
    found = compare(_letters(xs), _letters(ys), scorer=distance.OSA.normalized_similarity, dtype=np.float64)
    return np.where(found >= LEAST_LIKENESS - 1e-9, found, np.nan)


def likeness(a: str, b: str) -> float:
    return _likeness(np.array([a], object), np.array([b], object), all_against_all=False).item()


def raise_pairs(scores: Array, a: Spellings, rows_a: Array, b: Spellings, rows_b: Array) -> None:
    """Raise the scores of aligned words to what their spelling gives."""
    if not (a.is_unsure.any() or b.is_unsure.any()):
        return
    chosen = np.flatnonzero(a.is_unsure[rows_a] | b.is_unsure[rows_b])
    found = _likeness(a.texts[rows_a[chosen]], b.texts[rows_b[chosen]], all_against_all=False)
    scores[chosen] = np.fmax(scores[chosen], found)


def raise_block(scores: Array, a: Spellings, b: Spellings) -> None:
    """The same, for each of `a` with each of `b`."""
    for rows, columns in ((a.is_unsure, np.ones_like(b.is_unsure)), (~a.is_unsure, b.is_unsure)):
        if rows.any() and columns.any():
            cells = np.ix_(rows, columns)
            found = _likeness(a.texts[rows], b.texts[columns], all_against_all=True)
            scores[cells] = np.fmax(scores[cells], found)
