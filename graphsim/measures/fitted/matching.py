"""Words within sentences: how well one stands in for another, and how much each matters.

The constants were chosen on stsb-train.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import CORES, kernel, spread
from graphsim.arrays.linear import row_dots, unit_rows
from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.measures.fitted import bags
from graphsim.measures.fitted.local import Space
from graphsim.measures.scorer import Batch, Scorer
from graphsim.measures.sentences.kernels import OPPOSED
from graphsim.store.schema import LINK_NAMES
from graphsim.text.english import FUNCTION_WORDS

KIN_LINKS = tuple(name for name in LINK_NAMES if name not in ("IS_A", "ANTONYM_OF"))
COSINE_SHARE, KIN_POWER = 0.35, 0.2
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


class Matcher(Scorer):
    """By vectors and kinship, or by spelling. For `similar`, antonyms are OPPOSED."""

    def __init__(self, space: Space, name: str) -> None:
        self.space, self.name = space, name

    def prepare(self, texts: Sequence[str]) -> Batch:
        space, spelled = self.space, ["" if text[0].isdigit() else text[:100] for text in texts]
        found = space.bags(["" if text in FUNCTION_WORDS else text for text in spelled])
        weighted = bags.weigh(found)
        senses, main = (weighted.keep(weighted.values > least) for least in (LEAST_SENSE, MAIN_SENSE))
        above = senses.passed_to(space.ancestors(senses.columns))
        ancestors = np.bincount(owners(above.ptr), above.values, len(texts)).clip(max=MOST_ANCESTORS)
        uses = np.bincount(owners(found.ptr), found.uses, len(texts))
        kin = above.plus(senses.passed_to(space.linked(senses.columns, KIN_LINKS)))
        opposite = main.passed_to(space.linked(main.columns, ("ANTONYM_OF",)))
        veto = opposite._replace(values=opposite.values * (-1e9 if self.name == "similar" else 0))
        vocabulary = Vocabulary(
            np.array(spelled, object),
            (np.diff(found.ptr) > 0) | np.array([text in FUNCTION_WORDS for text in texts], bool),
            unit_rows(space.sums(self.name, weighted)),
            _side_by_side(kin, senses, main),
            _side_by_side(senses, kin, veto),
            np.exp(PER_ANCESTOR * ancestors) * (1 + uses) ** USES_POWER,
        )
        return Batch(vocabulary, np.arange(len(texts)))

    def _best(self, a: Batch, b: Batch, cosines: Array, aligned: bool) -> Array:
        from rapidfuzz import distance, process

        product, compare = (sparse.dots, process.cpdist) if aligned else (sparse.products, process.cdist)
        scores = product(a.data.asks, a.rows, b.data.offers, b.rows)
        spelling = compare(
            a.data.texts[a.rows],
            b.data.texts[b.rows],
            scorer=distance.Indel.normalized_similarity,
            score_cutoff=LEAST_SPELLING,
            workers=CORES,
        )
        spelling[a.data.texts[a.rows] == ""] = 0
        shape = a.size, 1 if aligned else b.size
        real = a.data.real[a.rows, None], b.data.real[b.rows, None] if aligned else b.data.real[b.rows]
        tables = (
            cosines.reshape(shape),
            spelling.reshape(shape),
            *(np.broadcast_to(side, shape) for side in real),
            scores.reshape(shape),
        )
        spread(lambda at: _combine(*(table[at] for table in tables)), a.size, (1 << 18) // (shape[1] + 1))
        return scores

    def pairs(self, a: Batch, b: Batch) -> Array:
        return self._best(a, b, row_dots(a.data.vectors, a.rows, b.data.vectors, b.rows), aligned=True)

    def matrix(self, a: Batch, b: Batch) -> Array:
        return self._best(a, b, a.data.vectors[a.rows] @ b.data.vectors[b.rows].T, aligned=False)
