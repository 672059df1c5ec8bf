"""The fitted models for words: add up features from the graph, a corpus and an encoder."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, SparseRows, encode
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import bags, model
from graphsim.measures.fitted.encoder_features import EncodedWords, EncoderFeatures
from graphsim.measures.fitted.graph_features import GraphColumns, GraphFeatures, GraphWords
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.space import Aim, Space
from graphsim.measures.fitted.usage_features import UsageFeatures
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.measures.senses import NONE, top
from graphsim.text.spelling import normal

COSINES = ("topic", "meaning", "word", "gloss", "described", "corpus")
RERANKED = 200  # with an encoder, `nearest` scores again this many of the graph's best
CELLS_A_STEP = 1 << 18


class Words(NamedTuple):
    keys: Array  # equal for the same word
    in_graph: GraphWords
    in_corpus: Array | None
    encoded: EncodedWords | None


class Columns(NamedTuple):
    """Words made ready to be the columns of many blocks."""

    keys: Array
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


class WordModel(WordScorer[Words]):
    def __init__(self, engine: Engine, aim: Aim, options: Options) -> None:
        self.space, self.aim = engine.shared(Space), aim
        self.lookup = partial(self.space.bags, pos=options["pos"])
        self.variant = model.variant("words", aim.name, options["encoder"], options["corpus"])
        self.graph = GraphFeatures(self.space, aim)
        self.corpus = UsageFeatures(engine, options["corpus"]) if options["corpus"] else None
        self.encoder = EncoderFeatures(engine, aim, options["encoder"]) if options["encoder"] else None
        self.without_encoder: WordModel = (
            WordModel(engine, aim, options | {"encoder": None}) if self.encoder else self
        )
        self._prepared_alone = lru_cache(1 << 12)(lambda text: self.prepare([text]))
        self._all_columns: dict[bool, Columns] = {}

    @cached_property
    def model(self) -> AdditiveModel:
        return model.shipped(self.variant)

    def weighted(self, texts: Sequence[str]) -> SparseRows:
        return bags.weighted(self.lookup, texts, signed=self.aim.is_likeness)

    def prepare(self, texts: Sequence[str]) -> Batch[Words]:
        different, rows = encode(texts)
        weighted = self.weighted(different)
        words = Words(
            np.array([hash(normal(text)) for text in different], np.int64),
            self.graph.prepare(weighted),
            self.corpus.prepare(different) if self.corpus else None,
            self.encoder.prepare(different, weighted) if self.encoder else None,
        )
        return Batch(words, rows)

    def features(self, a: Batch[Words], b: Batch[Words]) -> Features:
        x, y = a.data, b.data
        found = self.graph.pairs(x.in_graph, a.rows, y.in_graph, b.rows)
        if x.in_corpus is not None and y.in_corpus is not None:
            found |= UsageFeatures.pairs(x.in_corpus, a.rows, y.in_corpus, b.rows)
        if x.encoded and y.encoded:
            found |= EncoderFeatures.pairs(x.encoded, a.rows, y.encoded, b.rows)
        return _completed(found)

    def _scores(self, features: Features, is_same_word: Array) -> Array:
        scores = self.model.score(features)
        scores[is_same_word & ~np.isnan(scores)] = 1
        return scores

    def pairs(self, a: Batch[Words], b: Batch[Words]) -> Array:
        return self._scores(self.features(a, b), a.data.keys[a.rows] == b.data.keys[b.rows])

    def one(self, a: str, b: str) -> float:
        return self.pairs(self._prepared_alone(a), self._prepared_alone(b)).item()

    def _columns(self, b: Batch[Words]) -> Columns:
        words = b.data
        return Columns(
            words.keys[b.rows],
            self.graph.columns(words.in_graph, b.rows),
            None if words.in_corpus is None else words.in_corpus[b.rows],
            words.encoded.take(b.rows) if words.encoded else None,
        )

    def _block(self, a: Batch[Words], columns: Columns) -> Array:
        words = a.data
        found = self.graph.block(words.in_graph, a.rows, columns.in_graph)
        if words.in_corpus is not None and columns.in_corpus is not None:
            found |= UsageFeatures.block(words.in_corpus[a.rows], columns.in_corpus)
        if words.encoded and columns.encoded:
            found |= EncoderFeatures.block(words.encoded.take(a.rows), columns.encoded)
        return self._scores(_completed(found), words.keys[a.rows, None] == columns.keys)

    def matrix(self, a: Batch[Words], b: Batch[Words]) -> Array:
        out, columns = np.empty((a.size, b.size)), self._columns(b)

        def fill(part: slice) -> None:
            out[part] = self._block(a.take(part), columns)

        spread(fill, a.size, max(8, CELLS_A_STEP // (b.size + 1)))
        return out

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        if self.encoder:
            texts = [word for word, _ in self.without_encoder.ranked(text, max(count, RERANKED), senses)]
            if not texts:
                return []
            columns = self._columns(self.prepare(texts))
        else:
            texts = self.space.all_senses if senses else self.space.all_words
            if senses not in self._all_columns:
                self._all_columns[senses] = self._columns(self.prepare(texts))
            columns = self._all_columns[senses]
        scores = np.nan_to_num(self._block(self._prepared_alone(text), columns)[0], nan=NONE)
        return [(texts[at], scores[at].item()) for at in top(scores, count)]
