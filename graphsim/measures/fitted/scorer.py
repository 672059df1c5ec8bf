"""`related` and `similar`: one model scores two words, one two questions, and a third any other pair."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from graphsim.arrays.rows import Array, distinct, encode
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.interpreting import Interpreter
from graphsim.measures.fitted.sentences import ModelledBatch, SentenceModel
from graphsim.measures.fitted.space import Aim, Space
from graphsim.measures.fitted.weighing import Weigher
from graphsim.measures.fitted.words import WordModel, Words
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.text.grammar import is_question
from graphsim.text.inflection import LONGEST_PHRASE
from graphsim.text.sentences import check_lengths
from graphsim.text.shapes import non_words
from graphsim.text.spelling import normal

LONGEST_INFLECTED_PHRASE = 3  # words; a longer phrase is looked up only as it is spelled
LONGEST_MODERN_PHRASE = 5
FEW_SENTENCES = 1 / 20  # of a batch that is mostly words; so few are read on their own


class MixedTexts:
    """Distinct texts, each made ready for a model when that model is first needed."""

    def __init__(self, scorer: "FittedScorer", texts: list[str]) -> None:
        self.scorer, self.texts = scorer, texts
        self.is_word = scorer.are_words(texts)
        self.is_question = np.zeros(len(texts), bool)
        longer = np.flatnonzero(~self.is_word)
        self.is_question[longer] = [is_question(texts[at]) for at in longer.tolist()]
        self.is_blank = np.array([not text.strip() for text in texts], bool)
        self._sentences: ModelledBatch | None = None

    @cached_property
    def _words(self) -> Batch[Words]:
        flagged = zip(self.texts, self.is_word.tolist(), strict=True)
        return self.scorer.words.prepare([text if is_word else "" for text, is_word in flagged])

    def as_words(self, rows: Array) -> Batch[Words]:
        return self._words.take(rows)

    def as_sentences(self, rows: Array) -> ModelledBatch:
        if self._sentences is None:
            used = distinct(rows)
            if len(used) < FEW_SENTENCES * len(self.texts) and self.is_word.mean() > 0.5:
                few = self.scorer.sentences.prepare([self.texts[at] for at in used])
                return few.take(np.searchsorted(used, rows))
            self._sentences = self.scorer.sentences.prepare(self.texts)
        return self._sentences.take(rows)


class FittedScorer(WordScorer[MixedTexts]):
    def __init__(self, engine: Engine, options: Options, for_words: Aim, for_sentences: Aim) -> None:
        self.engine, self.options, self.for_sentences = engine, options, for_sentences
        self.space = engine.shared(Space)
        self.modern = engine.shared(Interpreter).modern
        self.words = WordModel(engine, for_words, options)
        self.is_word = lru_cache(1 << 14)(self._is_word)

    @cached_property
    def sentences(self) -> SentenceModel:
        return SentenceModel(Weigher(self.engine, self.for_sentences, self.options), "sentences")

    @cached_property
    def questions(self) -> SentenceModel:
        return SentenceModel(self.sentences.weigher, "questions")

    def model_for(self, a: str, b: str) -> SentenceModel:
        """The model for two texts that are not both words."""
        return self.questions if MixedTexts(self, [a, b]).is_question.all() else self.sentences

    def _is_word(self, text: str) -> bool:
        return bool(self.are_words([text])[0] and text.strip())

    def are_words(self, texts: Sequence[str]) -> Array:
        """A word is a run of letters, or whatever the graph or the list of modern words knows."""
        check_lengths(texts)
        sizes = np.array([len(text.split(None, LONGEST_PHRASE)) for text in texts], np.int64)
        is_word = sizes < 2
        single = np.flatnonzero(is_word)
        if others := non_words(self.engine.lexicon, [texts[at] for at in single.tolist()]):
            is_word[single] = [texts[at] not in others for at in single.tolist()]
        short = np.flatnonzero((sizes > 1) & (sizes <= LONGEST_INFLECTED_PHRASE))
        is_word[short] = np.diff(self.space.bags([texts[at] for at in short.tolist()]).ptr) > 0
        long = np.flatnonzero((sizes > LONGEST_INFLECTED_PHRASE) & (sizes <= LONGEST_PHRASE))
        if len(long):
            forms = [normal(texts[at]) for at in long.tolist()]
            known = self.engine.lexicon.entries(set(forms))
            is_word[long] = [form in known for form in forms]
        for at in np.flatnonzero(~is_word & (sizes <= LONGEST_MODERN_PHRASE)).tolist():
            is_word[at] = bool(self.modern.shares(normal(texts[at]), is_in_graph=False))
        return is_word

    def prepare(self, texts: Sequence[str]) -> Batch[MixedTexts]:
        different, rows = encode(texts)
        return Batch(MixedTexts(self, different), rows)

    def one(self, a: str, b: str) -> float:
        return self.words.one(a, b) if self.is_word(a) and self.is_word(b) else super().one(a, b)

    def pairs(self, a: Batch[MixedTexts], b: Batch[MixedTexts]) -> Array:
        out = np.full(a.size, np.nan)
        are_filled = ~(a.data.is_blank[a.rows] | b.data.is_blank[b.rows])
        are_words = a.data.is_word[a.rows] & b.data.is_word[b.rows]
        if (chosen := are_filled & are_words).any():
            out[chosen] = self.words.pairs(a.data.as_words(a.rows[chosen]), b.data.as_words(b.rows[chosen]))
        are_questions = a.data.is_question[a.rows] & b.data.is_question[b.rows]
        for chosen in (are_questions, are_filled & ~are_words & ~are_questions):
            if chosen.any():
                model = self.questions if chosen is are_questions else self.sentences
                xs, ys = a.data.as_sentences(a.rows[chosen]), b.data.as_sentences(b.rows[chosen])
                out[chosen] = model.pairs(xs, ys)
        return out

    def matrix(self, a: Batch[MixedTexts], b: Batch[MixedTexts]) -> Array:
        return self.matrix_above(a, b, 0.0)

    def matrix_above(self, a: Batch[MixedTexts], b: Batch[MixedTexts], floor: float) -> Array:
        def of_words(rows: Array, columns: Array) -> Array:
            return self.words.matrix(a.data.as_words(a.rows[rows]), b.data.as_words(b.rows[columns]))

        def of_sentences(rows: Array, columns: Array) -> Array:
            xs, ys = a.data.as_sentences(a.rows[rows]), b.data.as_sentences(b.rows[columns])
            return self.sentences.matrix_above(xs, ys, floor)

        def of_questions(rows: Array, columns: Array) -> Array:
            xs, ys = a.data.as_sentences(a.rows[rows]), b.data.as_sentences(b.rows[columns])
            return self.questions.matrix_above(xs, ys, floor)

        asking_rows, asking_columns = a.data.is_question[a.rows], b.data.is_question[b.rows]
        if not asking_columns.any():
            asking_rows[:] = False
        word_rows, word_columns = a.data.is_word[a.rows], b.data.is_word[b.rows]
        blocks = [
            (of_words, word_rows, word_columns),
            (of_sentences, word_rows, ~word_columns),
            (of_questions, asking_rows, asking_columns),
            (of_sentences, asking_rows, ~asking_columns),
            (of_sentences, ~word_rows & ~asking_rows, np.ones(b.size, bool)),
        ]
        blocks = [(fill, rows, columns) for fill, rows, columns in blocks if rows.any() and columns.any()]
        if len(blocks) == 1:  # it is the whole result, and needs no copy
            fill, rows, columns = blocks[0]
            out = fill(rows, columns)
        else:
            out = np.empty((a.size, b.size))
            for fill, rows, columns in blocks:
                out[np.ix_(rows, columns)] = fill(rows, columns)
        out[a.data.is_blank[a.rows]] = np.nan
        out[:, b.data.is_blank[b.rows]] = np.nan
        return out

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        if not self.is_word(text):
            raise InputError(
                f"{text[:60]!r} is no word of the graph. "
                "To search for a sentence, give the texts with among= (--among FILE)."
            )
        return self.words.ranked(text, count, senses)
