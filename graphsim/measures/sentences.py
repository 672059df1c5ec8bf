"""`stasis`, `omiotis` and `sts`: which words of a sentence count, how much, and by which word measure."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from graphsim.corpus.tokens import tokens
from graphsim.corpus.usage import Usage
from graphsim.measures import alignment_kernels as kernels
from graphsim.measures.alignment import AlignmentScorer, Parsed, Word
from graphsim.measures.base import Batch, Options, Scorer, encode
from graphsim.measures.engine import Engine
from graphsim.measures.spelling import SpellingScorer
from graphsim.ragged import Array, offsets, owners
from graphsim.text.sentences import Term


def frequencies(usage: Usage, texts: Sequence[str]) -> tuple[Array, Array]:
    """Each text's count and number of documents. A phrase is as frequent as its rarest word."""
    different, rows = encode(texts)
    parts = [tokens(text) or [""] for text in different]
    starts = offsets([len(part) for part in parts])[:-1]
    count, documents = usage.frequencies([word for part in parts for word in part])
    return np.minimum.reduceat(count, starts)[rows], np.minimum.reduceat(documents, starts)[rows]


def content(terms: list[Term]) -> list[Term]:
    """Without function words, unless there is nothing else."""
    return [term for term in terms if not term.function] or terms


class StasisScorer(AlignmentScorer):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        self.word_measure = "li", {"alpha": options["alpha"], "beta": options["beta"], "shared_lemma": True}
        li = engine.scorer("li", **self.word_measure[1])
        super().__init__(
            kernels.STASIS, [options[name] for name in ("delta", "semantic_threshold", "order_threshold")], li
        )
        self.reader, self.usage = engine.reader, engine.usage(options["corpus"])

    def parse(self, texts: Sequence[str]) -> Parsed:
        lines = [
            {term: place for place, term in reversed(list(enumerate(terms, 1)))}
            for terms in self.reader.read(texts)
        ]
        firsts = [couple for line in lines for couple in sorted(line.items(), key=lambda couple: couple[1])]
        count, _ = frequencies(self.usage, [term.text for term, _ in firsts])
        return Parsed(
            offsets([len(line) for line in lines]),
            [Word(term.text, term.lookup, term.key) for term, _ in firsts],
            np.maximum(1 - np.log(count + 1) / np.log(self.usage.about.tokens + 1), 1e-6),
            np.array([place for _, place in firsts]),
        )


class OmiotisScorer(AlignmentScorer):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        self.word_measure = "sr", {"synonyms_score_one": options["synonyms_score_one"]}
        super().__init__(kernels.OMIOTIS, [], engine.scorer("sr", **self.word_measure[1]))
        self.reader = engine.reader
        self.usage = engine.usage(options["corpus"]) if options["corpus"] else None

    def parse(self, texts: Sequence[str]) -> Parsed:
        words, sizes = [], []
        times: list[int] = []
        for terms in map(content, self.reader.read(texts)):
            firsts = {term.lemma: term for term in reversed(terms)}
            counted = Counter(term.lemma for term in terms)
            # Unknown words are scored too, as nothing, so that the bound in `duplicates` sees equal ones.
            words += [Word(lemma, firsts[lemma].lookup or "?", firsts[lemma].lemma_key) for lemma in counted]
            times += counted.values()
            sizes.append(len(counted))
        ptr, weights = offsets(sizes), np.ones(len(words))
        if self.usage:
            _, documents = frequencies(self.usage, [word.text for word in words])
            weights = np.array(times) * np.log(1 + self.usage.about.documents / np.maximum(documents, 1))
            heaviest = np.zeros(len(sizes))
            np.maximum.at(heaviest, owners(ptr), weights)
            weights /= heaviest[owners(ptr)]
        return Parsed(ptr, words, weights, np.zeros(len(words)))


class Blend(Scorer):
    """A weighted mean of two word measures, reading no score as 0."""

    def __init__(self, first: Scorer, second: Scorer, weight: float) -> None:
        self.parts, self.weight = (first, second), weight

    def prepare(self, texts: Sequence[str]) -> Batch:
        return Batch([part.prepare(texts) for part in self.parts], np.arange(len(texts)))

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
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        self.word_measure = "socpmi", {name: options[name] for name in ("corpus", "delta", "gamma", "scale")}
        socpmi = engine.scorer("socpmi", **self.word_measure[1])
        super().__init__(
            kernels.STS, [options["order_weight"]], Blend(SpellingScorer(), socpmi, options["string_weight"])
        )
        self.reader = engine.reader

    def parse(self, texts: Sequence[str]) -> Parsed:
        lines = [content(terms) for terms in self.reader.read(texts, phrases=False)]
        words = [Word(term.lemma, term.lemma, term.lemma_key) for terms in lines for term in terms]
        return Parsed(
            offsets([len(terms) for terms in lines]), words, np.ones(len(words)), np.zeros(len(words))
        )
