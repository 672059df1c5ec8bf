"""The fitted models for words: gather the features from their sources, and add them up."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, SparseRows, encode
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import bags, model
from graphsim.measures.fitted.encoder_features import EncoderFeatures
from graphsim.measures.fitted.local import Space
from graphsim.measures.fitted.model import Features, Model
from graphsim.measures.fitted.usage_vectors import UsageFeatures
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.measures.senses import NONE, top
from graphsim.text.spelling import normal

COSINES = ("topic", "meaning", "word", "gloss", "described", "corpus")
RERANKED = 200  # with an encoder, `nearest` scores again this many of the graph's best


class Prepared(NamedTuple):
    parts: list[Any]  # one a source
    keys: Array  # equal for the same word


def _completed(features: Features) -> Features:
    """A cosine that its source cannot give is taken to be the mean of those that others can."""
    present = [name for name in COSINES if name in features]
    if len(present) > 1:
        missing = np.isnan(stacked := np.array([features[name] for name in present]))
        with np.errstate(invalid="ignore"):
            mean = np.nansum(stacked, axis=0) / (~missing).sum(axis=0)
        features |= dict(zip(present, np.where(missing, mean, stacked), strict=True))
    return features


class WordModel(WordScorer):
    def __init__(self, engine: Engine, space: Space, name: str, options: Options) -> None:
        self.space, self.name = space, name
        self.lookup = partial(space.bags, pos=options["pos"])
        self.variant = model.variant("words", name, options["encoder"], options["corpus"])
        self.sources = [space.features(name)]
        if options["corpus"]:
            self.sources.append(UsageFeatures(engine, options["corpus"]))
        self.first_pass: WordModel | None = None
        if options["encoder"]:
            self.sources.append(EncoderFeatures(engine, space, name, options["encoder"]))
            self.first_pass = WordModel(engine, space, name, options | {"encoder": None})
        self._one = lru_cache(1 << 12)(lambda text: self.prepare([text]))
        self._everything: dict[bool, tuple[Sequence[str], Any]] = {}

    @cached_property
    def model(self) -> Model:
        return model.shipped(self.variant)

    def weighted(self, texts: Sequence[str]) -> SparseRows:
        return bags.weighted(self.lookup, texts, signed=self.name == "similar")

    def prepare(self, texts: Sequence[str]) -> Batch:
        different, rows = encode(texts)
        weighted = self.weighted(different)
        keys = np.array([hash(normal(text)) for text in different], np.int64)
        return Batch(Prepared([source.prepare(different, weighted) for source in self.sources], keys), rows)

    def features(self, a: Batch, b: Batch) -> Features:
        sides = zip(self.sources, a.data.parts, b.data.parts, strict=True)
        return _completed(
            {
                k: v
                for source, x, y in sides
                for k, v in source.pairs(Batch(x, a.rows), Batch(y, b.rows)).items()
            }
        )

    def _score(self, features: Features, same: Array) -> Array:
        scores = self.model.score(features)
        scores[same & (scores == scores)] = 1
        return scores

    def pairs(self, a: Batch, b: Batch) -> Array:
        return self._score(self.features(a, b), a.data.keys[a.rows] == b.data.keys[b.rows])

    def one(self, a: str, b: str) -> float:
        return self.pairs(self._one(a), self._one(b)).item()

    def _columns(self, b: Batch) -> Any:
        parts = zip(self.sources, b.data.parts, strict=True)
        return [source.columns(Batch(part, b.rows)) for source, part in parts], b.data.keys[b.rows]

    def _block(self, a: Batch, columns: Any) -> Array:
        sides = zip(self.sources, a.data.parts, columns[0], strict=True)
        features = {k: v for source, x, y in sides for k, v in source.block(Batch(x, a.rows), y).items()}
        return self._score(_completed(features), a.data.keys[a.rows, None] == columns[1])

    def matrix(self, a: Batch, b: Batch) -> Array:
        out, columns = np.empty((a.size, b.size)), self._columns(b)

        def fill(part: slice) -> None:
            out[part] = self._block(a.take(part), columns)

        spread(fill, a.size, max(8, (1 << 18) // (b.size + 1)))
        return out

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        if self.first_pass:
            texts: Sequence[str] = [
                word for word, _ in self.first_pass.ranked(text, max(count, RERANKED), senses)
            ]
        else:
            texts = self.space.candidates(self.name, self.weighted([text]), count, senses)
        if not texts:
            return []
        kept = self._everything.get(senses)
        if kept is None or kept[0] is not texts:
            kept = self._everything[senses] = texts, self._columns(self.prepare(texts))
        scores = np.nan_to_num(self._block(self._one(text), kept[1])[0], nan=NONE)
        return [(texts[at], scores[at].item()) for at in top(scores, count)]
