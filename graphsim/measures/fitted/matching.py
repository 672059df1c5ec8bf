"""Words within sentences: how well one stands in for another, and how much each matters.

The constants were chosen on stsb-train.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import CORES, lean_kernel, spread
from graphsim.arrays.linear import row_dots, unit_rows
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.interpreting import Interpreter
from graphsim.measures.fitted.lexemes import Lexeme
from graphsim.measures.fitted.looks import Looks, looks_of, with_looks
from graphsim.measures.fitted.space import SIMILAR, Aim, Space
from graphsim.measures.scorer import Batch, Comparer
from graphsim.measures.sentences.coverage import OPPOSED
from graphsim.store.schema import LINK_NAMES
from graphsim.text.everyday import Kind

KIN_LINKS = tuple(name for name in LINK_NAMES if name not in ("IS_A", "ANTONYM_OF"))
COSINE_SHARE, KIN_POWER = 0.35, 0.2
VETO = -1e9  # outweighs any kinship
LEAST_SENSE, MAIN_SENSE = 0.02, 0.1
LEAST_LETTERS = 0.45  # spellings with less in common are not even abbreviations
LONGEST_SPELLING = 100  # characters
PER_ANCESTOR, MOST_ANCESTORS, USES_POWER = 0.05, 16, -0.085


class Meanings(NamedTuple):
    texts: Array  # for comparing spellings; only a word has one
    vectors: Array
    asks: SparseRows  # one word's `asks` times another's `offers` is their kinship, or negative for antonyms
    offers: SparseRows
    prominence: Array  # a factor of its weight, greater for specific words and for those seldom used


class Vocabulary(NamedTuple):
    """A word is here once for each way in which it is used, as a name or not. Those share their meaning."""

    looks: Looks
    rows: Array  # of `meanings`
    meanings: Meanings


def _side_by_side(*parts: SparseRows) -> SparseRows:
    """Rows whose dot product is the sum of those of the parts."""
    spaced = (part._replace(columns=part.columns * len(parts) + at) for at, part in enumerate(parts))
    return SparseRows.plus(*spaced)


@lean_kernel
def _combine(
    x: Looks, rows_a: Array, y: Looks, rows_b: Array, cosines: Array, spelling: Array, scores: Array
) -> None:
    """`scores` comes in as the kinships. Row i meets `rows_b[i]`, or `rows_b[0]` if there is no other."""
    for i in range(scores.shape[0]):
        others = rows_b[min(i, len(rows_b) - 1)]
        for j in range(scores.shape[1]):
            kinship, meaning = scores[i, j], COSINE_SHARE * min(max(cosines[i, j], 0.0), 1.0)
            if kinship > 0:
                meaning += (1 - COSINE_SHARE) * min(kinship, 1.0) ** KIN_POWER
            elif kinship < 0:
                meaning = OPPOSED
            scores[i, j] = with_looks(meaning, spelling[i, j], x, rows_a[i], y, others[j])


def _spelling(compare: Callable[..., Array], xs: Array, ys: Array) -> Array:
    from rapidfuzz.distance import Indel

    found = compare(xs, ys, scorer=Indel.normalized_similarity, score_cutoff=LEAST_LETTERS, workers=CORES)
    found[xs == ""] = 0
    return found


class Matcher(Comparer[Vocabulary]):
    """By vectors and kinship, or by their looks. For `similar`, antonyms are OPPOSED."""

    def __init__(self, engine: Engine, aim: Aim, guess: bool) -> None:
        self.space, self.interpreter = engine.shared(Space), engine.shared(Interpreter)
        self.aim, self.guess = aim, guess

    def _meanings(self, words: list[str], spellings: list[str], uses: Array) -> tuple[Meanings, Array]:
        """Also whether each word has senses."""
        space = self.space
        weighted = self.interpreter.senses(words, self.aim)
        senses, main = (weighted.keep(weighted.values > least) for least in (LEAST_SENSE, MAIN_SENSE))
        above = senses.passed_to(space.store.ancestors.take(senses.columns))
        ancestors = np.bincount(owners(above.ptr), above.values, len(words)).clip(max=MOST_ANCESTORS)
        kin = above.plus(senses.passed_to(space.linked(senses.columns, KIN_LINKS)))
        opposite = main.passed_to(space.linked(main.columns, ("ANTONYM_OF",) if self.aim.is_likeness else ()))
        veto = opposite._replace(values=opposite.values * VETO)
        meanings = Meanings(
            np.array(spellings, object),
            unit_rows(space.sums(SIMILAR, weighted)),
            _side_by_side(kin, senses, main),
            _side_by_side(senses, kin, veto),
            np.exp(PER_ANCESTOR * ancestors) * (1 + uses) ** USES_POWER,
        )
        return meanings, np.diff(weighted.ptr) > 0

    def prepare(self, lexemes: Sequence[Lexeme], rows: Array, naming: Array) -> Batch[Vocabulary]:
        """A word for each of `rows`, which say which lexeme it is; `naming` says how surely it is a name."""
        kinds = [lexeme.token.kind for lexeme in lexemes]
        spellings = [
            lexeme.text[:LONGEST_SPELLING] if kind <= Kind.FUNCTION else ""
            for lexeme, kind in zip(lexemes, kinds, strict=True)
        ]
        words = [text if kind == Kind.WORD else "" for text, kind in zip(spellings, kinds, strict=True)]
        meanings, has_senses = self._meanings(words, spellings, np.array([lexeme.uses for lexeme in lexemes]))
        are_real = has_senses | (np.array(kinds) == Kind.FUNCTION)
        looks = looks_of(lexemes, are_real, self.guess, opposites=self.aim.is_likeness)
        looks = Looks(*(column[rows] for column in looks))._replace(naming=naming)
        return Batch(Vocabulary(looks, rows, meanings), np.arange(len(rows)))

    def pairs(self, a: Batch[Vocabulary], b: Batch[Vocabulary]) -> Array:
        from rapidfuzz.process import cpdist

        x, y, xs, ys = a.data.meanings, b.data.meanings, a.data.rows[a.rows], b.data.rows[b.rows]
        scores = sparse.dots(x.asks, xs, y.offers, ys)[:, None]
        cosines = row_dots(x.vectors, xs, y.vectors, ys)[:, None]
        spelling = _spelling(cpdist, x.texts[xs], y.texts[ys])[:, None]
        _combine(a.data.looks, a.rows, b.data.looks, b.rows[:, None], cosines, spelling, scores)
        return scores.ravel()

    def matrix(self, a: Batch[Vocabulary], b: Batch[Vocabulary]) -> Array:
        from rapidfuzz.process import cdist

        x, y, xs, ys = a.data.meanings, b.data.meanings, a.data.rows[a.rows], b.data.rows[b.rows]
        scores = sparse.products(x.asks, xs, y.offers, ys)
        cosines = x.vectors[xs] @ y.vectors[ys].T
        spelling = _spelling(cdist, x.texts[xs], y.texts[ys])

        def fill(at: slice) -> None:
            _combine(
                a.data.looks, a.rows[at], b.data.looks, b.rows[None], cosines[at], spelling[at], scores[at]
            )

        spread(fill, a.size, (1 << 18) // (b.size + 1))
        return scores
