"""The fitted models for sentences: how much of each is matched, and how alike they are as wholes."""

import logging
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import spread
from graphsim.arrays.linear import row_dots
from graphsim.arrays.rows import Array, distinct
from graphsim.io.progress import guess_logger, guessed
from graphsim.measures.fitted import differences, model
from graphsim.measures.fitted.matching import Vocabulary
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.weighing import Weigher, Wholes
from graphsim.measures.scorer import Batch
from graphsim.measures.sentences import coverage, initials, kernels
from graphsim.measures.sentences.alignment import AlignmentScorer, lines_of
from graphsim.measures.sentences.layout import Sentences

MOST_LOGGED = 20  # pairs of a batch whose short forms are logged
WRITTEN_APART = 0.95  # the least score of short texts that differ only in spaces and punctuation
ModelledBatch = Batch[Sentences[Vocabulary, Wholes]]


def _settled(scores: Array, a: ModelledBatch, b: ModelledBatch) -> Array:
    """The same words score 1, and a text without words has no other score. The rows may broadcast."""
    x, y = a.data.whole, b.data.whole
    scores[x.empty[a.rows] | y.empty[b.rows]] = np.nan
    alike = np.nonzero(x.passages.squeezed[a.rows] == y.passages.squeezed[b.rows])
    xs, ys = (np.broadcast_to(rows, scores.shape)[alike] for rows in (a.rows, b.rows))
    is_same = x.passages.keys[xs] == y.passages.keys[ys]
    found = np.where(is_same, 1, np.fmax(scores[alike], WRITTEN_APART))
    scores[alike] = np.where(x.blank[xs], np.nan, found)
    return scores


class SentenceModel(AlignmentScorer[Vocabulary, Wholes]):
    """`unit` is `sentences` or `questions`. The two differ only in their weights, and share their batches."""

    outputs = len(coverage.VALUES)

    def __init__(self, weigher: Weigher, unit: str) -> None:
        super().__init__(kernels.COVERAGE, [], weigher.matcher)
        self.weigher, self.aim, self.ceiling = weigher, weigher.matcher.aim, self._if_all_of_a_matched
        self.variant = model.variant(unit, self.aim.name, weigher.encoder)

    @cached_property
    def model(self) -> AdditiveModel:
        return model.shipped(self.variant)

    def read(self, texts: Sequence[str]) -> Sentences[Vocabulary, Wholes]:
        return self.weigher.read(texts)

    def _matching_features(self, values: Array, a: ModelledBatch, b: ModelledBatch) -> Features:
        """A negation or an antonym counts against a pair as far as the rest matches; the two cancel.

        A negation also needs the word that it denies to be matched.
        """
        found = dict(zip(coverage.VALUES, values.T, strict=True))
        is_opposed, otherwise, denied = found.pop("opposed") > 0, found.pop("otherwise"), found.pop("denied")
        is_flipped = a.data.whole.passages.negations[a.rows] != b.data.whole.passages.negations[b.rows]
        found["denied"] = denied * (is_flipped & ~is_opposed)
        if self.aim.is_likeness:
            found["negation"] = otherwise * found["denied"]
            found["antonym"] = otherwise * (is_opposed & ~is_flipped)
        return found

    def features(self, a: ModelledBatch, b: ModelledBatch) -> Features:
        """Words that are matched by initials count as spelled alike."""
        x, y = a.data.whole, b.data.whole
        found = self._matching_features(self.values(a, b), a, b)
        found |= {name: row_dots(x.dense[name], a.rows, y.dense[name], b.rows) for name in x.dense}
        trigrams = sparse.dots(x.trigrams, a.rows, y.trigrams, b.rows)
        return found | {"trigrams": trigrams + (1 - trigrams) * found["initials"]}

    def pairs(self, a: ModelledBatch, b: ModelledBatch) -> Array:
        features = self.features(a, b)
        if guess_logger.isEnabledFor(logging.INFO):
            for at in np.flatnonzero(features["short_forms"])[:MOST_LOGGED].tolist():
                for short, words in self.short_forms(
                    a.data.whole.texts[a.rows[at]], b.data.whole.texts[b.rows[at]]
                ).items():
                    guessed(short, words)
        return _settled(differences.lowered(self.model.score(features), features, self.aim), a, b)

    def short_forms(self, a: str, b: str) -> dict[str, str]:
        """The initials and abbreviations of a pair, as typed, and the words that they were taken for."""
        typed = {lexeme.text: lexeme.token.typed for lexeme in self.read([a, b]).whole.passages.lexemes}
        meant: dict[str, list[str]] = {}
        for match in self.matches(a, b):
            if match.score in initials.GUESSED:
                short, long = sorted((match.a.text, match.b.text), key=len)
                meant.setdefault(typed[short], []).append(long)
        return {short: " ".join(sorted(words, key=list(typed).index)) for short, words in meant.items()}

    def start(self, a: ModelledBatch, b: ModelledBatch) -> Array:
        x, y = a.data.whole, b.data.whole
        out = np.empty((a.size, b.size))

        def fill(part: slice) -> None:
            features = {name: x.dense[name][a.rows[part]] @ y.dense[name][b.rows].T for name in x.dense}
            features["trigrams"] = sparse.products(x.trigrams, a.rows[part], y.trigrams, b.rows)
            out[part] = self.model.total(features, self.model.bias)

        spread(fill, a.size, max(128, (1 << 21) // (b.size + 1)))
        return out

    def finish(self, start: Array, values: Array, a: ModelledBatch, b: ModelledBatch) -> Array:
        features = self._matching_features(values, a, b)
        fitted = {name: found for name, found in features.items() if name in self.model.terms}
        return differences.lowered((start + self.model.total(fitted, 0.0)).clip(0, 1), features, self.aim)

    def _if_all_of_a_matched(self, reached: Array, weight_a: Array, weight_b: Array) -> Array:
        """No term runs against its sign, and those left out here can only lower a score."""
        matched = reached + weight_a
        best = {"coverage": matched / (weight_a + weight_b), "matched": matched / 2}
        return self.model.total(best | {"unmatched": weight_b - reached}, self.model.most("contained"))

    def matrix_above(self, a: ModelledBatch, b: ModelledBatch, floor: float) -> Array:
        """`start` and the ceiling know nothing of initials, so pairs that may have some are scored anew."""
        scores = super().matrix_above(a, b, floor)
        lines_a, lines_b = lines_of(a), lines_of(b)
        couples = initials.candidates(lines_a, lines_b), initials.candidates(lines_b, lines_a)[::-1]
        xs, ys = np.divmod(
            distinct(np.concatenate([xs.astype(np.int64) * b.size + ys for xs, ys in couples])),
            max(b.size, 1),
        )
        if len(xs):
            scores[xs, ys] = self.pairs(a.take(xs), b.take(ys))
        return _settled(scores, Batch(a.data, a.rows[:, None]), b)
