"""`related` and `similar`: two words go to the word model, any other pair to the sentence model."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from graphsim.arrays.rows import Array, distinct, encode
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.local import Space
from graphsim.measures.fitted.sentences import SentenceModel
from graphsim.measures.fitted.words import WordModel
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.text.inflection import LONGEST_PHRASE
from graphsim.text.sentences import check_lengths
from graphsim.text.spelling import normal

DEFAULT = "default"  # `related` for words, `similar` for sentences


class Texts:
    """Distinct texts, each made ready for a model when that model is first needed."""

    def __init__(self, scorer: "FittedScorer", texts: list[str]) -> None:
        self.scorer, self.texts = scorer, texts
        self.is_word = scorer.are_words(texts)
        self.blank = np.array([not text.strip() for text in texts], bool)

    @cached_property
    def as_words(self) -> Batch:
        return self.scorer.words.prepare(
            [text if word else "" for text, word in zip(self.texts, self.is_word.tolist(), strict=True)]
        )

    @cached_property
    def _as_sentences(self) -> Batch:
        return self.scorer.sentences.prepare(self.texts)

    def as_sentences(self, rows: Array) -> Batch:
        """A few sentences among many words do not make all the words be read as sentences."""
        used = distinct(rows)
        if (
            len(used) < len(self.texts) / 20
            and "_as_sentences" not in vars(self)
            and self.is_word.mean() > 0.5
        ):
            return self.scorer.sentences.prepare([self.texts[at] for at in used]).take(
                np.searchsorted(used, rows)
            )
        return self._as_sentences.take(rows)


class FittedScorer(WordScorer):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        self.engine, self.name, self.options, self.space = engine, name, options, engine.shared(Space)
        self.words = WordModel(engine, self.space, "related" if name == DEFAULT else name, options)
        self.is_word = lru_cache(1 << 14)(lambda text: bool(self.are_words([text])[0] and text.strip()))

    @cached_property
    def sentences(self) -> SentenceModel:
        return SentenceModel(
            self.engine, self.space, "similar" if self.name == DEFAULT else self.name, self.options
        )

    def are_words(self, texts: Sequence[str]) -> Array:
        """A word is a text without spaces, or a phrase that the graph knows."""
        check_lengths(texts)
        sizes = np.array([len(text.split(None, LONGEST_PHRASE)) for text in texts], np.int64)
        words, short = sizes < 2, np.flatnonzero((sizes > 1) & (sizes <= 3))
        words[short] = np.diff(self.space.bags([texts[at] for at in short.tolist()]).ptr) > 0
        forms = {
            at: normal(texts[at]) for at in np.flatnonzero((sizes > 3) & (sizes <= LONGEST_PHRASE)).tolist()
        }
        known = self.engine.lexicon.entries(set(forms.values())) if forms else {}
        words[[at for at, form in forms.items() if form in known]] = True
        return words

    def prepare(self, texts: Sequence[str]) -> Batch:
        different, rows = encode(texts)
        return Batch(Texts(self, different), rows)

    def one(self, a: str, b: str) -> float:
        return self.words.one(a, b) if self.is_word(a) and self.is_word(b) else super().one(a, b)

    def pairs(self, a: Batch, b: Batch) -> Array:
        out, filled = np.full(a.size, np.nan), ~(a.data.blank[a.rows] | b.data.blank[b.rows])
        words = a.data.is_word[a.rows] & b.data.is_word[b.rows]
        if (chosen := words & filled).any():
            out[chosen] = self.words.pairs(
                a.data.as_words.take(a.rows[chosen]), b.data.as_words.take(b.rows[chosen])
            )
        if (chosen := ~words & filled).any():
            out[chosen] = self.sentences.pairs(
                a.data.as_sentences(a.rows[chosen]), b.data.as_sentences(b.rows[chosen])
            )
        return out

    def matrix(self, a: Batch, b: Batch) -> Array:
        return self.matrix_above(a, b, 0.0)

    def matrix_above(self, a: Batch, b: Batch, floor: float) -> Array:
        rows, columns = a.data.is_word[a.rows], b.data.is_word[b.rows]

        def block(i: Array, j: Array, words: bool) -> Array:
            if words:
                return self.words.matrix(a.data.as_words.take(a.rows[i]), b.data.as_words.take(b.rows[j]))
            return self.sentences.matrix(
                a.data.as_sentences(a.rows[i]), b.data.as_sentences(b.rows[j]), floor
            )

        parts = [(rows, columns, True), (rows, ~columns, False), (~rows, np.ones(b.size, bool), False)]
        parts = [(i, j, words) for i, j, words in parts if i.any() and j.any()]
        if len(parts) == 1:
            out = block(*parts[0])
        else:
            out = np.empty((a.size, b.size))
            for i, j, words in parts:
                out[np.ix_(i, j)] = block(i, j, words)
        out[a.data.blank[a.rows]] = out[:, b.data.blank[b.rows]] = np.nan
        return out

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        if not self.is_word(text):
            raise InputError(
                f"{text[:60]!r} is no word of the graph. "
                "To search for a sentence, give the texts with among= (--among FILE)."
            )
        return self.words.ranked(text, count, senses)
