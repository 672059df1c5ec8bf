"""A modern word only borrows its senses, so it is no synonym of another word that has them."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from graphsim.arrays.linear import row_dots
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.interpreting import Interpreter
from graphsim.measures.fitted.modern_bags import Shares
from graphsim.measures.fitted.space import RELATED, Space
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.modern import ModernSense, modern_senses

# Of what a score has above HIGH_SCORE, a wholly modern word keeps only this much.
HIGH_SCORE, KEPT_IF_MODERN = 0.6, 0.7
KIND_ALONE = 0.35  # the score of two modern senses of one kind whose subjects have nothing in common
ABOUT_SHARE = 0.8  # of the senses that make up a subject; its kinds are the rest
UNRELATED_SUBJECTS, SAME_SUBJECT = 0.25, 0.7  # cosines


@cache
def _sense_numbers() -> dict[ModernSense, int]:
    return {sense: number for number, sense in enumerate(modern_senses())}


class Borrowing(NamedTuple):
    shares: Array  # how much of each word's use is modern
    senses: Array  # the number of its main modern sense; -1 if it has none

    @staticmethod
    def of(modern: dict[int, Shares], size: int) -> "Borrowing":
        found = Borrowing(np.zeros(size), np.full(size, -1, np.int64))
        for row, shares in modern.items():
            main_sense, _ = max(shares, key=lambda entry: entry[1])
            found.shares[row] = sum(share for _, share in shares)
            found.senses[row] = _sense_numbers()[main_sense]
        return found

    def take(self, rows: Array) -> "Borrowing":
        return Borrowing(self.shares[rows], self.senses[rows])

    def at(self, cells: tuple[Array, ...], shape: tuple[int, ...]) -> "Borrowing":
        """The words of some cells of an array of scores, to whose shape these broadcast."""
        return Borrowing(*(np.broadcast_to(array, shape)[cells] for array in self))


def lower_high_scores(scores: Array, a: Borrowing, b: Borrowing) -> None:
    """The words' arrays broadcast to the shape of the scores."""
    high = np.nonzero(scores > HIGH_SCORE)
    a, b = a.at(high, scores.shape), b.at(high, scores.shape)
    kept_a, kept_b = (1 - (1 - KEPT_IF_MODERN) * words.shares for words in (a, b))
    lost = np.where(a.senses == b.senses, 0, 1 - kept_a * kept_b)
    scores[high] -= (scores[high] - HIGH_SCORE) * lost


def _of_unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


class Subjects:
    """What modern senses are about, by their links and glosses. It tells `microsoft` from `pfizer`."""

    def __init__(self, engine: Engine) -> None:
        self.space, self.interpreter = engine.shared(Space), engine.shared(Interpreter)

    def _of_glosses(self) -> Array:
        glosses = [
            [word for word in sense.gloss.lower().replace(",", "").split() if word not in FUNCTION_WORDS]
            for sense in modern_senses()
        ]
        words = self.interpreter.senses([word for gloss in glosses for word in gloss], RELATED)
        gloss_of_word = np.repeat(np.arange(len(glosses)), list(map(len, glosses)))
        bags = SparseRows.summed(gloss_of_word[owners(words.ptr)], words.columns, words.values, len(glosses))
        return _of_unit_length(self.space.sums(RELATED, bags))

    @cached_property
    def _vectors(self) -> Array:
        """One of unit length for each modern sense."""
        bags = [self.interpreter.modern.mixed_bag([(sense, 1)], ABOUT_SHARE) for sense in modern_senses()]
        of_senses = _of_unit_length(self.space.sums(RELATED, SparseRows.of(bags)))
        return _of_unit_length(of_senses + self._of_glosses())

    def lower_where_different(self, scores: Array, a: Borrowing, b: Borrowing) -> None:
        """The words' arrays broadcast to the shape of the scores."""
        if not (a.shares.any() and b.shares.any()):
            return
        cells = np.nonzero((scores > KIND_ALONE) & (a.shares > 0) & (b.shares > 0))
        if not len(cells[0]):
            return
        a, b = a.at(cells, scores.shape), b.at(cells, scores.shape)
        cosines = row_dots(self._vectors, a.senses, self._vectors, b.senses)
        difference = np.interp(cosines, (UNRELATED_SUBJECTS, SAME_SUBJECT), (1, 0))
        scores[cells] -= (scores[cells] - KIND_ALONE) * difference * a.shares * b.shares
