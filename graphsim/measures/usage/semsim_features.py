"""What `semsim` knows of a pair of terms: four scores from hit counts, and the phrases that join the two."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array
from graphsim.corpus import scanning
from graphsim.corpus.usage import GAP, Search
from graphsim.measures.usage import hits
from graphsim.measures.usage.snippets import PAIRS_A_STEP, places_of

DOCUMENTS = 100  # that are read for each pair
HIT_FORMULAS = (hits.jaccard, hits.dice, hits.overlap, hits.pmi)
_PLACEHOLDERS = {scanning.X: "X", scanning.Y: "Y"}
_SWAP = str.maketrans("XY", "YX")  # tokens are lower case, so only the placeholders change

Pair = tuple[str, str]


class Observations(NamedTuple):
    """A row for each of some pairs."""

    hit_scores: Array  # a column for each of HIT_FORMULAS; NaN for an unknown term
    patterns: list[Counter[str]]  # such as "X or Y", with how often each was found

    def take(self, rows: Array) -> "Observations":
        return Observations(self.hit_scores[rows], [self.patterns[row] for row in rows])

    def features(self, chosen: Sequence[str]) -> Array:
        """Each chosen pattern's share of all the chosen that a pair has, and then its hit scores."""
        column = {pattern: at for at, pattern in enumerate(chosen)}
        counts = np.zeros((len(self.patterns), len(chosen)))
        for row, found in enumerate(self.patterns):
            for pattern in found.keys() & column.keys():
                counts[row, column[pattern]] = found[pattern]
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return np.hstack([shares, self.hit_scores])


def swapped(pattern: str) -> str:
    """The pattern for the same pair in the other order.

    >>> swapped("X is a Y")
    'Y is a X'
    """
    return pattern.translate(_SWAP)


def _patterns(search: Search, pair: Pair) -> Counter[str]:
    documents = search.top(pair, DOCUMENTS)
    x, y = documents.phrases
    found = scanning.patterns(documents.tokens, places_of(x, documents), x, y)

    def spelled(tokens: list[int]) -> str:
        return " ".join(
            _PLACEHOLDERS.get(token) or documents.spell(token) for token in tokens if token != GAP
        )

    return Counter(map(spelled, found.tolist()))


def observe(search: Search, pairs: Sequence[Pair], few: int) -> Observations:
    """The hit scores are 0 for a pair that is together in `few` documents or fewer."""
    counted = hits.count_hits(search, [x for x, _ in pairs], [y for _, y in pairs])
    hit_scores = np.stack([hits.scores(formula, counted) for formula in HIT_FORMULAS], axis=1)
    hit_scores[counted.both <= few] *= 0  # which leaves NaN as it is

    def find(part: slice) -> list[Counter[str]]:
        together = zip(pairs[part], counted.both[part], strict=True)
        return [_patterns(search, pair) if both else Counter() for pair, both in together]

    parts = spread(find, len(pairs), PAIRS_A_STEP, "Finding patterns")
    return Observations(hit_scores, [patterns for part in parts for patterns in part])
