"""Words within sentences: how well one stands in for another, and how much each matters.

The constants were chosen on stsb-train.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim import sparse
from graphsim.jit import CORES
from graphsim.linear import row_dots, unit_rows
from graphsim.measures.alignment_kernels import OPPOSED
from graphsim.measures.base import Batch, Scorer
from graphsim.measures.fitted import bags
from graphsim.measures.fitted.space import Space
from graphsim.ragged import Array, owners
from graphsim.schema import LINK_NAMES
from graphsim.sparse import Rows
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
    senses: Rows
    kin: Rows  # the senses' weights, passed on to their ancestors and to all that they link to
    main: Rows  # the senses that are likely
    opposite: Rows  # the antonyms of those
    prominence: Array  # a factor of its weight, greater for specific words and for those seldom used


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
        vocabulary = Vocabulary(
            np.array(spelled, object),
            (np.diff(found.ptr) > 0) | np.array([text in FUNCTION_WORDS for text in texts], bool),
            unit_rows(space.sums(self.name, weighted)),
            senses,
            above.plus(senses.passed_to(space.linked(senses.columns, KIN_LINKS))),
            main,
            main.passed_to(space.linked(main.columns, ("ANTONYM_OF",))),
            np.exp(PER_ANCESTOR * ancestors) * (1 + uses) ** USES_POWER,
        )
        return Batch(vocabulary, np.arange(len(texts)))

    def _best(self, a: Batch, b: Batch, cosines: Array, aligned: bool) -> Array:
        from rapidfuzz import distance, process

        product, compare = (sparse.dots, process.cpdist) if aligned else (sparse.products, process.cdist)
        scores = np.multiply(cosines.clip(0, 1, out=cosines), COSINE_SHARE, dtype=np.float64)
        kinship = product(a.data.kin, a.rows, b.data.senses, b.rows)
        kinship += product(a.data.senses, a.rows, b.data.kin, b.rows)
        at = np.nonzero(kinship)
        scores[at] += (1 - COSINE_SHARE) * kinship[at].clip(max=1) ** KIN_POWER
        spelling = compare(
            a.data.texts[a.rows],
            b.data.texts[b.rows],
            scorer=distance.Indel.normalized_similarity,
            score_cutoff=LEAST_SPELLING,
            workers=CORES,
        )
        spelling[a.data.texts[a.rows] == ""] = 0
        at = np.nonzero(spelling)
        real = a.data.real[a.rows[at[0]]] & b.data.real[b.rows[at[-1]]]
        scores[at] = np.maximum(scores[at], spelling[at] * np.where(real, REAL_WORDS_SPELLING, 1))
        if self.name == "similar":
            scores[product(a.data.main, a.rows, b.data.opposite, b.rows) > 0] = OPPOSED
        return scores

    def pairs(self, a: Batch, b: Batch) -> Array:
        return self._best(a, b, row_dots(a.data.vectors, a.rows, b.data.vectors, b.rows), aligned=True)

    def matrix(self, a: Batch, b: Batch) -> Array:
        return self._best(a, b, a.data.vectors[a.rows] @ b.data.vectors[b.rows].T, aligned=False)
