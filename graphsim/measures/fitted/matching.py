"""Words within sentences: how well one stands in for another, and how much each matters.

The constants were chosen on stsb-train.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import CORES, kernel, spread
from graphsim.arrays.linear import row_dots, unit_rows
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.measures.fitted import bags
from graphsim.measures.fitted.space import Aim, Space
from graphsim.measures.scorer import Batch, Scorer
from graphsim.measures.sentences.coverage import OPPOSED
from graphsim.store.schema import LINK_NAMES
from graphsim.text.english import FUNCTION_WORDS

KIN_LINKS = tuple(name for name in LINK_NAMES if name not in ("IS_A", "ANTONYM_OF"))
COSINE_SHARE, KIN_POWER = 0.35, 0.2
VETO = -1e9  # outweighs any kinship
LEAST_SENSE, MAIN_SENSE = 0.02, 0.1
LEAST_SPELLING, REAL_WORDS_SPELLING = 0.7, 0.7
PER_ANCESTOR, MOST_ANCESTORS, USES_POWER = 0.06, 16, -0.1


class Vocabulary(NamedTuple):
    texts: Array  # for comparing spellings; a number has none
    real: Array  # whether it is a word of the graph or a function word, and so no misspelling
    vectors: Array
    asks: SparseRows  # one word's `asks` times another's `offers` is their kinship, or negative for antonyms
    offers: SparseRows
    prominence: Array  # a factor of its weight, greater for specific words and for those seldom used


def _side_by_side(*parts: SparseRows) -> SparseRows:
    """Rows whose dot product is the sum of those of the parts."""
    spaced = (part._replace(columns=part.columns * len(parts) + at) for at, part in enumerate(parts))
    return SparseRows.plus(*spaced)


@kernel
def _combine(cosines: Array, spelling: Array, real_a: Array, real_b: Array, scores: Array) -> None:
    """`scores` comes in as the kinships."""
    for i in range(scores.shape[0]):
        for j in range(scores.shape[1]):
            kinship, score = scores[i, j], COSINE_SHARE * min(max(cosines[i, j], 0.0), 1.0)
            if kinship > 0:
                score += (1 - COSINE_SHARE) * min(kinship, 1.0) ** KIN_POWER
            if spelling[i, j] > 0:
                score = max(
                    score, spelling[i, j] * (REAL_WORDS_SPELLING if real_a[i, j] and real_b[i, j] else 1)
                )
            scores[i, j] = OPPOSED if kinship < 0 else score


def _spelling(compare: Callable[..., Array], xs: Array, ys: Array) -> Array:
    from rapidfuzz.distance import Indel

    found = compare(xs, ys, scorer=Indel.normalized_similarity, score_cutoff=LEAST_SPELLING, workers=CORES)
    found[xs == ""] = 0
    return found


class Matcher(Scorer[Vocabulary]):
    """By vectors and kinship, or by spelling. For `similar`, antonyms are OPPOSED."""

    def __init__(self, space: Space, aim: Aim) -> None:
        self.space, self.aim = space, aim

    def prepare(self, texts: Sequence[str]) -> Batch[Vocabulary]:
        space = self.space
        spelled = ["" if text[0].isdigit() else text[:100] for text in texts]
        found = space.bags(["" if text in FUNCTION_WORDS else text for text in spelled])
        weighted = bags.weigh(found)
        senses, main = (weighted.keep(weighted.values > least) for least in (LEAST_SENSE, MAIN_SENSE))
        above = senses.passed_to(space.store.ancestors.take(senses.columns))
        ancestors = np.bincount(owners(above.ptr), above.values, len(texts)).clip(max=MOST_ANCESTORS)
        uses = np.bincount(owners(found.ptr), found.uses, len(texts))
        kin = above.plus(senses.passed_to(space.linked(senses.columns, KIN_LINKS)))
        opposite = main.passed_to(space.linked(main.columns, ("ANTONYM_OF",) if self.aim.is_likeness else ()))
        veto = opposite._replace(values=opposite.values * VETO)
        vocabulary = Vocabulary(
            np.array(spelled, object),
            (np.diff(found.ptr) > 0) | np.array([text in FUNCTION_WORDS for text in texts], bool),
            unit_rows(space.sums(self.aim, weighted)),
            _side_by_side(kin, senses, main),
            _side_by_side(senses, kin, veto),
            np.exp(PER_ANCESTOR * ancestors) * (1 + uses) ** USES_POWER,
        )
        return Batch(vocabulary, np.arange(len(texts)))

    def _combined(
        self, kinships: Array, cosines: Array, spelling: Array, real_a: Array, real_b: Array
    ) -> Array:
        """The arrays broadcast to one table, and the scores take the place of the kinships."""
        tables = [np.broadcast_to(table, kinships.shape) for table in (cosines, spelling, real_a, real_b)]

        def fill(part: slice) -> None:
            cosine, spelled, is_real_a, is_real_b = (table[part] for table in tables)
            _combine(cosine, spelled, is_real_a, is_real_b, kinships[part])

        spread(fill, len(kinships), (1 << 18) // (kinships.shape[1] + 1))
        return kinships

    def pairs(self, a: Batch[Vocabulary], b: Batch[Vocabulary]) -> Array:
        from rapidfuzz.process import cpdist

        x, y = a.data, b.data
        columns = (
            sparse.dots(x.asks, a.rows, y.offers, b.rows),
            row_dots(x.vectors, a.rows, y.vectors, b.rows),
            _spelling(cpdist, x.texts[a.rows], y.texts[b.rows]),
            x.real[a.rows],
            y.real[b.rows],
        )
        return self._combined(*(column[:, None] for column in columns)).ravel()

    def matrix(self, a: Batch[Vocabulary], b: Batch[Vocabulary]) -> Array:
        from rapidfuzz.process import cdist

        x, y = a.data, b.data
        return self._combined(
            sparse.products(x.asks, a.rows, y.offers, b.rows),
            x.vectors[a.rows] @ y.vectors[b.rows].T,
            _spelling(cdist, x.texts[a.rows], y.texts[b.rows]),
            x.real[a.rows, None],
            y.real[b.rows],
        )
