"""`stasis`, `omiotis` and `sts`: which words of a sentence count, how much, and by which word measure."""

from collections.abc import Sequence

import numpy as np

from graphsim.arrays.rows import Array, Ragged, encode, offsets, owners
from graphsim.corpus.usage import Usage
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Scorer
from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.alignment import AlignmentScorer, Parsed, Word
from graphsim.measures.sentences.spelling import SpellingScorer
from graphsim.text.tokens import tokens


def frequencies(usage: Usage, texts: Sequence[str]) -> tuple[Array, Array]:
    """Each text's count and number of documents. A phrase is as frequent as its rarest word."""
    parts = [tokens(text) or [""] for text in texts]
    starts = offsets([len(part) for part in parts])[:-1]
    count, documents = usage.frequencies([word for part in parts for word in part])
    return np.minimum.reduceat(count, starts), np.minimum.reduceat(documents, starts)


def wanted(lines: Ragged, unwanted: Sequence[bool] | Array) -> Array:
    """Which words stay when some of the vocabulary is left out of each sentence that has anything else."""
    others = ~np.array(unwanted, bool)[lines.items]
    return others | (np.diff(lines.keep(others).ptr) == 0)[owners(lines.ptr)]


class StasisScorer(AlignmentScorer):
    def __init__(self, engine: Engine, options: Options) -> None:
        self.word_measure = "li", {"alpha": options["alpha"], "beta": options["beta"], "shared_lemma": True}
        li = engine.scorer("li", **self.word_measure[1])
        super().__init__(
            kernels.STASIS, [options[name] for name in ("delta", "semantic_threshold", "order_threshold")], li
        )
        self.reader, self.usage = engine.reader, engine.usage(options["corpus"])

    def parse(self, texts: Sequence[str]) -> Parsed:
        terms, lines = self.reader.coded(texts)
        first, places = lines.firsts()[0], np.arange(len(lines.items)) - lines.ptr[owners(lines.ptr)] + 1
        count, _ = frequencies(self.usage, [term.text for term in terms])
        information = np.maximum(1 - np.log(count + 1) / np.log(self.usage.about.tokens + 1), 1e-6)
        return Parsed(
            [Word(t.text, t.lookup, t.key) for t in terms],
            lines.keep(first),
            information[lines.items[first]],
            places[first],
        )


class OmiotisScorer(AlignmentScorer):
    def __init__(self, engine: Engine, options: Options) -> None:
        self.word_measure = "sr", {"synonyms_score_one": options["synonyms_score_one"]}
        super().__init__(kernels.OMIOTIS, [], engine.scorer("sr", **self.word_measure[1]))
        self.reader = engine.reader
        self.usage = engine.usage(options["corpus"]) if options["corpus"] else None
        if not self.usage:  # every word weighs 1
            self.ceiling = lambda reached, m, n: (1 + reached / n) / 2

    def parse(self, texts: Sequence[str]) -> Parsed:
        terms, lines = self.reader.coded(texts)
        lines = lines.keep(wanted(lines, [term.function for term in terms]))
        first, times = Ragged(lines.ptr, encode([term.lemma for term in terms])[1][lines.items]).firsts()
        lines, weights = lines.keep(first), np.ones(first.sum())
        if self.usage:
            _, documents = frequencies(self.usage, [term.lemma for term in terms])
            weights = (
                times[first] * np.log(1 + self.usage.about.documents / np.maximum(documents, 1))[lines.items]
            )
            heaviest = np.zeros(len(texts))
            np.maximum.at(heaviest, owners(lines.ptr), weights)
            weights /= heaviest[owners(lines.ptr)]
        # Unknown words are scored too, as nothing, so that the bound in `duplicates` sees equal ones.
        return Parsed(
            [Word(t.lemma, t.lookup or "?", t.lemma_key) for t in terms],
            lines,
            weights,
            np.zeros(len(weights)),
        )


class Blend(Scorer):
    """A weighted mean of spelling and a corpus measure, reading no score as 0."""

    def __init__(self, first: Scorer, second: Scorer, weight: float) -> None:
        self.parts, self.weight = (first, second), weight

    def prepare(self, texts: Sequence[str]) -> Batch:
        single = [text if len(tokens(text)) == 1 else "" for text in texts]  # `3.5` is a phrase to a corpus
        return Batch([self.parts[0].prepare(texts), self.parts[1].prepare(single)], np.arange(len(texts)))

    def _blend(self, call: str, a: Batch, b: Batch) -> Array:
        first, second = (
            getattr(part, call)(x.take(a.rows), y.take(b.rows))
            for part, x, y in zip(self.parts, a.data, b.data, strict=True)
        )
        np.fmax(first, 0, out=first)
        np.fmax(second, 0, out=second)
        first *= self.weight
        second *= 1 - self.weight
        return np.add(first, second, out=first)

    def pairs(self, a: Batch, b: Batch) -> Array:
        return self._blend("pairs", a, b)

    def matrix(self, a: Batch, b: Batch) -> Array:
        return self._blend("matrix", a, b)


class StsScorer(AlignmentScorer):
    def __init__(self, engine: Engine, options: Options) -> None:
        self.word_measure = "socpmi", {name: options[name] for name in ("corpus", "delta", "gamma", "scale")}
        socpmi = engine.scorer("socpmi", **self.word_measure[1])
        super().__init__(
            kernels.STS, [options["order_weight"]], Blend(SpellingScorer(), socpmi, options["string_weight"])
        )
        self.reader = engine.reader
        self.ceiling = lambda reached, m, n: np.minimum(reached, m) * (m + n) / (2 * m * n)

    def parse(self, texts: Sequence[str]) -> Parsed:
        terms, lines = self.reader.coded(texts, phrases=False)
        ptr, items = lines.keep(wanted(lines, [term.function for term in terms]))
        used, items = np.unique(items, return_inverse=True)
        vocabulary, codes = encode(
            [Word(t.lemma, t.lemma, t.lemma_key) for t in map(terms.__getitem__, used.tolist())]
        )
        return Parsed(vocabulary, Ragged(ptr, codes[items]), np.ones(len(items)), np.zeros(len(items)))
