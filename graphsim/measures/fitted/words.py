"""The fitted models for words: add up features from the graph, a corpus and an encoder."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, SparseRows, concatenated, encode
from graphsim.io.progress import guessed
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import lookalikes, model
from graphsim.measures.fitted.borrowing import Borrowing, Subjects, lower_high_scores
from graphsim.measures.fitted.encoder_features import EncodedWords, EncoderFeatures
from graphsim.measures.fitted.graph_features import GraphColumns, GraphFeatures, GraphWords
from graphsim.measures.fitted.lookalikes import Spellings
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.space import Aim, Space
from graphsim.measures.fitted.usage_features import UsageFeatures
from graphsim.measures.fitted.word_reading import ReadWords, WordReader
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.measures.senses import NONE, top

COSINES = ("topic", "meaning", "word", "gloss", "described", "corpus")
RERANKED = 200  # with an encoder, `nearest` scores again this many of the graph's best
CELLS_A_STEP = 1 << 18


class Words(NamedTuple):
    """A word that has gained a modern sense has a second row, for its older senses alone.

    A pair takes its best rows, so that `python` is no further from `snake` for being a language too.
    """

    older: Array  # for each row, that second row, or else itself
    keys: Array  # equal for the same word
    borrowing: Borrowing
    spellings: Spellings
    guesses: dict[str, str]
    in_graph: GraphWords
    in_corpus: Array | None
    encoded: EncodedWords | None


class Columns(NamedTuple):
    """Words made ready to be the columns of many blocks. Their older readings come last."""

    twofold: Array  # the columns that have an older reading
    keys: Array
    borrowing: Borrowing
    spellings: Spellings
    in_graph: GraphColumns
    in_corpus: Array | None
    encoded: EncodedWords | None


def _completed(features: Features) -> Features:
    """A cosine that its source cannot give is taken to be the mean of those that others can."""
    present = [name for name in COSINES if name in features]
    if len(present) < 2:
        return features
    cosines = np.array([features[name] for name in present])
    is_missing = np.isnan(cosines)
    with np.errstate(invalid="ignore"):
        mean = np.nansum(cosines, axis=0) / (~is_missing).sum(axis=0)
    return features | dict(zip(present, np.where(is_missing, mean, cosines), strict=True))


def _reported(batch: Batch[Words]) -> Batch[Words]:
    for text, reading in batch.data.guesses.items():
        guessed(text, reading)
    return batch


def _older(batch: Batch[Words]) -> Batch[Words]:
    return Batch(batch.data, batch.data.older[batch.rows])


def _with_older_rows(batch: Batch[Words]) -> tuple[Array, Array]:
    """The words' rows followed by those of their older readings, and the places of the words with one."""
    older = _older(batch).rows
    twofold = np.flatnonzero(older != batch.rows)
    return np.concatenate([batch.rows, older[twofold]]), twofold


def _best_rows(scores: Array, twofold: Array) -> Array:
    """Fold the last rows, which are older readings, into the rows of their words."""
    size = len(scores) - len(twofold)
    scores[twofold] = np.fmax(scores[twofold], scores[size:])
    return scores[:size]


class WordModel(WordScorer[Words]):
    def __init__(self, engine: Engine, aim: Aim, options: Options) -> None:
        self.space, self.aim = engine.shared(Space), aim
        self.reader = engine.shared(WordReader)
        self.subjects = engine.shared(Subjects)
        self.pos, self.guess = options["pos"], options.get("guess", True)
        self.variant = model.variant("words", aim.name, options["encoder"], options["corpus"])
        self.graph = GraphFeatures(self.space, aim)
        self.corpus = UsageFeatures(engine, options["corpus"]) if options["corpus"] else None
        self.encoder = EncoderFeatures(engine, aim, options["encoder"]) if options["encoder"] else None
        self.without_encoder: WordModel = (
            WordModel(engine, aim, options | {"encoder": None}) if self.encoder else self
        )
        self._prepared_alone = lru_cache(1 << 12)(lambda text: self._prepare([text]))
        self._all_columns: dict[bool, Columns] = {}

    @cached_property
    def model(self) -> AdditiveModel:
        return model.shipped(self.variant)

    def read(self, texts: Sequence[str]) -> ReadWords:
        return self.reader.read(texts, self.aim, self.pos, self.guess)

    def weighted(self, texts: Sequence[str]) -> SparseRows:
        return self.read(texts).bags

    def _prepare(self, texts: Sequence[str]) -> Batch[Words]:
        different, rows = encode(texts)
        read = self.read(different)
        meant = list(different)
        for row, correction in read.typos.items():
            meant[row] = correction
        twofold = read.twofold.tolist()
        meant += [meant[row] for row in twofold]
        bags = concatenated(read.bags, read.older_bags) if twofold else read.bags
        older = np.arange(len(meant))
        older[read.twofold] = np.arange(len(different), len(meant))
        words = Words(
            older,
            np.concatenate([read.keys, read.keys[read.twofold]]),
            Borrowing.of(read.modern, len(meant)),
            Spellings.of([*different, *(different[row] for row in twofold)], read.unsure),
            {different[row]: reading for row, reading in read.guesses.items()},
            self.graph.prepare(bags),
            self.corpus.prepare(meant) if self.corpus else None,
            self.encoder.prepare(meant, bags) if self.encoder else None,
        )
        return Batch(words, rows)

    def prepare(self, texts: Sequence[str]) -> Batch[Words]:
        return _reported(self._prepare(texts))

    def _alone(self, text: str) -> Batch[Words]:
        return _reported(self._prepared_alone(text))

    def features(self, a: Batch[Words], b: Batch[Words]) -> Features:
        x, y = a.data, b.data
        found = self.graph.pairs(x.in_graph, a.rows, y.in_graph, b.rows)
        if x.in_corpus is not None and y.in_corpus is not None:
            found |= UsageFeatures.pairs(x.in_corpus, a.rows, y.in_corpus, b.rows)
        if x.encoded and y.encoded:
            found |= EncoderFeatures.pairs(x.encoded, a.rows, y.encoded, b.rows)
        return _completed(found)

    def _scores(self, features: Features, a: Borrowing, b: Borrowing, is_same_word: Array) -> Array:
        """The arrays broadcast to the features' shape."""
        scores = self.model.score(features)
        lower_high_scores(scores, a, b)
        self.subjects.lower_where_different(scores, a, b)
        scores[is_same_word & ~np.isnan(scores)] = 1
        return scores

    def _pairs_as_read(self, a: Batch[Words], b: Batch[Words]) -> Array:
        x, y = a.data, b.data
        is_same_word = x.keys[a.rows] == y.keys[b.rows]
        borrowing = x.borrowing.take(a.rows), y.borrowing.take(b.rows)
        scores = self._scores(self.features(a, b), *borrowing, is_same_word)
        lookalikes.raise_pairs(scores, x.spellings, a.rows, y.spellings, b.rows)
        return scores

    def pairs(self, a: Batch[Words], b: Batch[Words]) -> Array:
        scores = self._pairs_as_read(a, b)
        older_a, older_b = _older(a), _older(b)
        is_twofold_a, is_twofold_b = older_a.rows != a.rows, older_b.rows != b.rows
        for x, y, is_new in (
            (older_a, b, is_twofold_a),
            (a, older_b, is_twofold_b),
            (older_a, older_b, is_twofold_a & is_twofold_b),
        ):
            if is_new.any():
                at = np.flatnonzero(is_new)
                scores[at] = np.fmax(scores[at], self._pairs_as_read(x.take(at), y.take(at)))
        return scores

    def best_readings(self, a: Batch[Words], b: Batch[Words]) -> tuple[Batch[Words], Batch[Words]]:
        """Those that give one pair its score."""
        couples = product((a, _older(a)), (b, _older(b)))
        return max(couples, key=lambda couple: np.nan_to_num(self._pairs_as_read(*couple)).item())

    def one(self, a: str, b: str) -> float:
        return self.pairs(self._alone(a), self._alone(b)).item()

    def _columns(self, b: Batch[Words]) -> Columns:
        words = b.data
        rows, twofold = _with_older_rows(b)
        return Columns(
            twofold,
            words.keys[rows],
            words.borrowing.take(rows),
            words.spellings.take(rows),
            self.graph.columns(words.in_graph, rows),
            None if words.in_corpus is None else words.in_corpus[rows],
            words.encoded.take(rows) if words.encoded else None,
        )

    def _block(self, a: Batch[Words], columns: Columns) -> Array:
        rows, twofold = _with_older_rows(a)
        scores = _best_rows(self._block_as_read(Batch(a.data, rows), columns), twofold)
        return _best_rows(scores.T, columns.twofold).T

    def _block_as_read(self, a: Batch[Words], columns: Columns) -> Array:
        words = a.data
        found = self.graph.block(words.in_graph, a.rows, columns.in_graph)
        if words.in_corpus is not None and columns.in_corpus is not None:
            found |= UsageFeatures.block(words.in_corpus[a.rows], columns.in_corpus)
        if words.encoded and columns.encoded:
            found |= EncoderFeatures.block(words.encoded.take(a.rows), columns.encoded)
        is_same_word = words.keys[a.rows, None] == columns.keys
        borrowing = words.borrowing.take(a.rows[:, None])
        scores = self._scores(_completed(found), borrowing, columns.borrowing, is_same_word)
        lookalikes.raise_block(scores, words.spellings.take(a.rows), columns.spellings)
        return scores

    def matrix(self, a: Batch[Words], b: Batch[Words]) -> Array:
        out, columns = np.empty((a.size, b.size)), self._columns(b)

        def fill(part: slice) -> None:
            out[part] = self._block(a.take(part), columns)

        spread(fill, a.size, max(8, CELLS_A_STEP // (b.size + 1)))
        return out

    @cached_property
    def _all_words(self) -> list[str]:
        """Those of the graph, and then the modern ones, each in its usual spelling alone."""
        words = list(dict.fromkeys(self.space.all_words + self.reader.interpreter.modern.words()))
        respelled = self.read(words).respelled
        return [word for row, word in enumerate(words) if row not in respelled]

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        query = self._alone(text)
        if not (len(query.data.in_graph.bags.columns) or self.corpus):
            return []
        if self.encoder:
            texts = [word for word, _ in self.without_encoder.ranked(text, max(count, RERANKED), senses)]
            if not texts:
                return []
            columns = self._columns(self.prepare(texts))
        else:
            texts = self.space.all_senses if senses else self._all_words
            if senses not in self._all_columns:
                self._all_columns[senses] = self._columns(self.prepare(texts))
            columns = self._all_columns[senses]
        scores = np.nan_to_num(self._block(query, columns)[0], nan=NONE)
        if not query.data.guesses:
            is_itself = columns.keys[: len(texts)] == query.data.keys[0]  # in any spelling
            scores[is_itself] = NONE
        return [(texts[at], scores[at].item()) for at in top(scores, count)]
