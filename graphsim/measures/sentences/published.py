"""`stasis`, `omiotis` and `sts`: which words of a sentence count, how much, and by which word measure."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, Ragged, encode, offsets, owners
from graphsim.corpus.local import LocalCorpus
from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Evidence
from graphsim.measures.scorer import Batch, Options, Scorer
from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.alignment import AlignmentScorer
from graphsim.measures.sentences.layout import Parsed, PreparedWords, Sentences, Word, laid_out, without
from graphsim.measures.sentences.spelling import SpellingScorer
from graphsim.text.tokens import tokens


def frequencies(corpus: LocalCorpus, texts: Sequence[str]) -> tuple[Array, Array]:
    """Each text's count and number of documents. A phrase is as frequent as its rarest word."""
    parts = [[text] if text.isascii() and text.isalpha() else tokens(text) or [""] for text in texts]
    starts = offsets([len(part) for part in parts])[:-1]
    count, documents = corpus.frequencies([word for part in parts for word in part])
    return np.minimum.reduceat(count, starts), np.minimum.reduceat(documents, starts)


class PublishedScorer(AlignmentScorer[PreparedWords, None]):
    word_scorer: Scorer[PreparedWords]
    word_measure: str
    word_options: Options
    besides_matches = "rounding"  # what else a score holds, for explanations

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> Parsed: ...

    def read(self, texts: Sequence[str]) -> Sentences[PreparedWords, None]:
        parsed = self.parse(texts)
        return laid_out(parsed, self.word_scorer.prepare([word.lookup for word in parsed.vocabulary]), None)

    def describe(self, words: Evidence) -> str:
        """What links two matched words, given the word measure's evidence."""
        return f"{self.word_measure}: {words.reason}"


class StasisScorer(PublishedScorer[object]):
    word_measure = "li"
    besides_matches = "word order"

    def __init__(self, engine: Engine, options: Options) -> None:
        self.word_options = {"alpha": options["alpha"], "beta": options["beta"], "shared_lemma": True}
        constants = [options["delta"], options["semantic_threshold"], options["order_threshold"]]
        super().__init__(kernels.STASIS, constants, engine.scorer(self.word_measure, **self.word_options))
        self.reader = engine.reader
        self.corpus = engine.usage(options["corpus"])

    def parse(self, texts: Sequence[str]) -> Parsed:
        """A word counts once, at its first position, and weighs by its information in the corpus."""
        terms, lines = self.reader.coded(texts)
        is_first, _ = lines.firsts()
        positions = np.arange(len(lines.items)) - lines.ptr[owners(lines.ptr)] + 1
        count, _ = frequencies(self.corpus, [term.text for term in terms])
        information = np.maximum(1 - np.log(count + 1) / np.log(self.corpus.about.tokens + 1), 1e-6)
        vocabulary = [Word(term.text, term.lookup, term.key) for term in terms]
        return Parsed(
            vocabulary, lines.keep(is_first), information[lines.items[is_first]], positions[is_first]
        )


def _omiotis_ceiling(reached: Array, words_a: Array, words_b: Array) -> Array:
    """With weights of 1: all of A's words match, and B's as well as they can."""
    return (1 + reached / words_b) / 2


class OmiotisScorer(PublishedScorer[object]):
    word_measure = "sr"

    def __init__(self, engine: Engine, options: Options) -> None:
        self.word_options = {"synonyms_score_one": options["synonyms_score_one"]}
        super().__init__(kernels.OMIOTIS, [], engine.scorer(self.word_measure, **self.word_options))
        self.reader = engine.reader
        self.corpus = engine.usage(options["corpus"]) if options["corpus"] else None
        self.ceiling = None if self.corpus else _omiotis_ceiling

    def parse(self, texts: Sequence[str]) -> Parsed:
        terms, lines = self.reader.coded(texts)
        lines = lines.keep(without(lines, [term.function for term in terms]))
        lemmas = [term.lemma for term in terms]
        is_first, times = Ragged(lines.ptr, encode(lemmas)[1][lines.items]).firsts()
        lines = lines.keep(is_first)
        weights = np.ones(len(lines.items))
        if self.corpus:  # TF-IDF, over the greatest in the text
            _, documents = frequencies(self.corpus, lemmas)
            idf = np.log(1 + self.corpus.about.documents / np.maximum(documents, 1))
            weights = times[is_first] * idf[lines.items]
            heaviest = np.zeros(len(texts))
            np.maximum.at(heaviest, owners(lines.ptr), weights)
            weights /= heaviest[owners(lines.ptr)]
        # Unknown words are scored too, as nothing, so that the bound in `duplicates` sees equal ones.
        vocabulary = [Word(term.lemma, term.lookup or "?", term.lemma_key) for term in terms]
        return Parsed(vocabulary, lines, weights, np.zeros(len(weights)))


class Blended(NamedTuple, Generic[PreparedWords]):
    spelling: Batch[Ragged]
    usage: Batch[PreparedWords]


class Blend(Scorer[Blended[PreparedWords]]):
    """A weighted mean of spelling and a corpus measure, reading no score as 0."""

    def __init__(self, usage: Scorer[PreparedWords], spelling_weight: float) -> None:
        self.spelling, self.usage, self.spelling_weight = SpellingScorer(), usage, spelling_weight

    def prepare(self, texts: Sequence[str]) -> Batch[Blended[PreparedWords]]:
        single = [text if len(tokens(text)) == 1 else "" for text in texts]  # `3.5` is a phrase to a corpus
        return Batch(Blended(self.spelling.prepare(texts), self.usage.prepare(single)), np.arange(len(texts)))

    def _mean(self, spelling: Array, usage: Array) -> Array:
        """In place, since these may be large tables."""
        np.fmax(usage, 0, out=usage)
        usage *= 1 - self.spelling_weight
        spelling *= self.spelling_weight
        return np.add(spelling, usage, out=spelling)

    def pairs(self, a: Batch[Blended[PreparedWords]], b: Batch[Blended[PreparedWords]]) -> Array:
        spelling = self.spelling.pairs(a.data.spelling.take(a.rows), b.data.spelling.take(b.rows))
        return self._mean(spelling, self.usage.pairs(a.data.usage.take(a.rows), b.data.usage.take(b.rows)))

    def matrix(self, a: Batch[Blended[PreparedWords]], b: Batch[Blended[PreparedWords]]) -> Array:
        spelling = self.spelling.matrix(a.data.spelling.take(a.rows), b.data.spelling.take(b.rows))
        return self._mean(spelling, self.usage.matrix(a.data.usage.take(a.rows), b.data.usage.take(b.rows)))


def _sts_ceiling(reached: Array, m: Array, n: Array) -> Array:
    """Matches are one to one, so there are at most as many as A has words."""
    return np.minimum(reached, m) * (m + n) / (2 * m * n)


class StsScorer(PublishedScorer[Blended[object]]):
    word_measure = "socpmi"

    def __init__(self, engine: Engine, options: Options) -> None:
        self.word_options = {name: options[name] for name in ("corpus", "delta", "gamma", "scale")}
        blend = Blend(engine.scorer(self.word_measure, **self.word_options), options["string_weight"])
        super().__init__(kernels.STS, [options["order_weight"]], blend)
        self.reader = engine.reader
        self.ceiling = _sts_ceiling

    def parse(self, texts: Sequence[str]) -> Parsed:
        terms, lines = self.reader.coded(texts, phrases=False)
        lines = lines.keep(without(lines, [term.function for term in terms]))
        used, among_used = np.unique(lines.items, return_inverse=True)
        lemmas = [Word(terms[at].lemma, terms[at].lemma, terms[at].lemma_key) for at in used.tolist()]
        vocabulary, codes = encode(lemmas)
        count = len(lines.items)
        return Parsed(vocabulary, Ragged(lines.ptr, codes[among_used]), np.ones(count), np.zeros(count))

    def describe(self, words: Evidence) -> str:
        return f"spelling, and socpmi {words.score or 0:.2f}"
