"""The fitted models for sentences: how much of each is matched, and how alike they are as wholes."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from graphsim.arrays import sparse
from graphsim.arrays.jit import spread
from graphsim.arrays.linear import row_dots, unit_rows, weighted_sums
from graphsim.arrays.rows import Array, Ragged, SparseRows, encode, owners
from graphsim.corpus.usage import GLOSSES
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import encoder, model
from graphsim.measures.fitted.local import Space
from graphsim.measures.fitted.matching import Matcher
from graphsim.measures.fitted.model import Features, Model
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.alignment import AlignmentScorer, Parsed, Word
from graphsim.measures.sentences.published import frequencies, wanted
from graphsim.text.english import NEGATIONS
from graphsim.text.sentences import key

IDF_POWER, FUNCTION_WORD_WEIGHT, NUMBER_WEIGHT = 0.55, 0.22, 1.8  # chosen on stsb-train
TRIGRAM_WORDS = 20_000  # the corpus's commonest words, in which trigrams are counted
_NUMBERS = {
    word: str(value)
    for value, word in enumerate(
        ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"], 2
    )
}
_UNIT = re.compile(r"(?<=[0-9])(?=[^\W\d_])|(?<=[^\W\d_])(?=[0-9])")  # between the two in 128GB
_DIGIT = re.compile(r"[0-9]")


class Wholes(NamedTuple):
    dense: dict[str, Array]  # unit vectors, by feature
    trigrams: SparseRows
    negated: Array
    keys: Array  # equal for the same words in the same order
    empty: Array


def _trigrams(word: str) -> set[str]:
    padded = f" {word} "
    return {padded[at : at + 3] for at in range(len(word))}


def _denied(read: Ragged, negations: Array, function: Array) -> Array:
    """A negation is about the next word of substance; at the sentence's end, about the one before."""
    line, found = owners(read.ptr), np.zeros(len(read.items), bool)
    words = np.flatnonzero(wanted(read, function) & ~negations[read.items])
    at = np.flatnonzero(negations[read.items])
    if len(words):
        following = np.searchsorted(words, at)
        after, before = words[following.clip(max=len(words) - 1)], words[(following - 1).clip(min=0)]
        nearest = np.where(line[after] == line[at], after, before)
        found[nearest[line[nearest] == line[at]]] = True
    return found


class SentenceModel(AlignmentScorer):
    outputs = len(kernels.COVERAGE_FEATURES)

    def __init__(self, engine: Engine, space: Space, name: str, options: Options) -> None:
        super().__init__(kernels.COVERAGE, [], Matcher(space, name))
        self.word_measure, self.ceiling = (name, {}), self._if_all_of_a_matched
        self.variant = model.variant("sentences", name, options["encoder"])
        self.reader, self.usage = engine.reader, engine.usage(options["corpus"] or GLOSSES)
        self.encoder = encoder.load(options["encoder"]) if options["encoder"] else None
        self._trigram_numbers: dict[str, int] = {}
        self._next_number = count()

    @cached_property
    def model(self) -> Model:
        return model.shipped(self.variant)

    def _idf(self, documents: Array) -> Array:
        total = self.usage.about.documents + 1
        return np.maximum(np.log(total / (documents + 1)) / np.log(total), 0.01)

    @cached_property
    def _trigram_documents(self) -> Counter[str]:
        words, found = self.usage.vocabulary(TRIGRAM_WORDS), Counter[str]()
        for word, documents in zip(words, self.usage.frequencies(words)[1].tolist(), strict=True):
            for trigram in _trigrams(word):
                found[trigram] += documents
        return found

    def parse(self, texts: Sequence[str]) -> Parsed:
        spaced = [_UNIT.sub(" ", text) if _DIGIT.search(text) else text for text in texts]
        terms, read = self.reader.coded(spaced, phrases=False)
        negations = np.array([term.text in NEGATIONS for term in terms], bool)
        function = np.array([term.function for term in terms], bool)
        lines = read.keep(kept := wanted(read, negations))
        spelled = [
            _NUMBERS.get(term.text) or (term.text.replace(".", "") if term.text[-1] == "." else term.text)
            for term in terms
        ]
        words = [
            Word(text, text, term.lemma_key if text == term.text else key(text))
            for text, term in zip(spelled, terms, strict=True)
        ]
        weights = self._idf(frequencies(self.usage, [term.lemma for term in terms])[1]) ** IDF_POWER
        weights[function] *= FUNCTION_WORD_WEIGHT
        _, repeats = Ragged(lines.ptr, encode([word.key for word in words])[1][lines.items]).firsts()
        is_number = np.array([text[0].isdigit() for text in spelled], bool)
        weights[is_number] *= NUMBER_WEIGHT
        keys = np.array([term.key for term in terms], np.int64)[read.items]
        negated = np.diff(read.keep(negations[read.items]).ptr) > 0
        whole = negated, [hash(keys[start:end].tobytes()) for start, end in pairwise(read.ptr.tolist())]
        places = kernels.NUMBER * is_number[read.items] | kernels.DENIED * _denied(read, negations, function)
        return Parsed(words, lines, weights[lines.items] / repeats, places[kept], whole)

    def prepare(self, texts: Sequence[str]) -> Batch:
        sentences, rows = super().prepare(texts)
        words = SparseRows(sentences.words.ptr, sentences.codes, sentences.words.weights)
        words.values[:] *= sentences.prepared.data.prominence[words.columns]
        dense = {"dense": unit_rows(weighted_sums(words, sentences.prepared.data.vectors))}
        if self.encoder:
            dense["encoder"] = self.encoder.embed(list(dict.fromkeys(texts)))
        own: dict[str, int] = {}
        of_words = Ragged.of(
            [own.setdefault(gram, len(own)) for gram in sorted(_trigrams(word.text))]
            for word in sentences.vocabulary
        )
        held, numbers = Ragged(*words[:2]).through(of_words), self._trigram_numbers
        columns = np.array(
            [
                numbers[gram] if gram in numbers else numbers.setdefault(gram, next(self._next_number))
                for gram in own
            ],
            np.int32,
        )
        weights = self._idf(np.array([self._trigram_documents[gram] for gram in own]))
        trigrams = SparseRows(held.ptr, columns[held.items], weights[held.items]).unit()
        negated, keys = sentences.whole
        return Batch(
            sentences._replace(
                whole=Wholes(dense, trigrams, np.array(negated), np.array(keys), np.diff(words.ptr) == 0)
            ),
            rows,
        )

    def _whole_features(self, a: Batch, b: Batch, aligned: bool) -> Features:
        x, y = a.data.whole, b.data.whole
        if aligned:
            found = {name: row_dots(x.dense[name], a.rows, y.dense[name], b.rows) for name in x.dense}
        else:
            found = {name: x.dense[name][a.rows] @ y.dense[name][b.rows].T for name in x.dense}
        return found | {
            "trigrams": (sparse.dots if aligned else sparse.products)(x.trigrams, a.rows, y.trigrams, b.rows)
        }

    def _aligned_features(self, values: Array, a: Batch, b: Batch) -> Features:
        """A negation or an antonym counts against a pair as far as the rest matches; the two cancel.

        A negation also needs the word that it denies to be matched.
        """
        found = dict(zip(kernels.COVERAGE_FEATURES, values.T, strict=True))
        flipped = a.data.whole.negated[a.rows] != b.data.whole.negated[b.rows]
        opposed, otherwise, denied = found.pop("opposed") > 0, found.pop("otherwise"), found.pop("denied")
        return found | {
            "negation": otherwise * denied * (flipped & ~opposed),
            "antonym": otherwise * (opposed & ~flipped),
        }

    def features(self, a: Batch, b: Batch) -> Features:
        return self._aligned_features(self.values(a, b), a, b) | self._whole_features(a, b, aligned=True)

    def _settled(self, total: Array, a: Batch, b: Batch) -> Array:
        """The same words score 1, and an empty text has no score. The rows may be shaped to broadcast."""
        x, y = a.data.whole, b.data.whole
        total.clip(0, 1, out=total)
        total[x.keys[a.rows] == y.keys[b.rows]] = 1
        total[x.empty[a.rows] | y.empty[b.rows]] = np.nan
        return total

    def pairs(self, a: Batch, b: Batch) -> Array:
        return self._settled(self.model.total(self.features(a, b), self.model.bias), a, b)

    def start(self, a: Batch, b: Batch) -> Array:
        out = np.empty((a.size, b.size))

        def fill(part: slice) -> None:
            features = self._whole_features(a.take(part), b, aligned=False)
            out[part] = self.model.total(features, self.model.bias)

        spread(fill, a.size, max(128, (1 << 21) // (b.size + 1)))
        return out

    def finish(self, values: Array, a: Batch, b: Batch) -> Array:
        return self.model.total(self._aligned_features(values, a, b), 0.0)

    def _if_all_of_a_matched(self, reached: Array, weight_a: Array, weight_b: Array) -> Array:
        """No term runs against its sign, and those left out here can only lower a score."""
        matched = reached + weight_a
        best = {"coverage": matched / (weight_a + weight_b), "matched": matched / 2}
        return self.model.total(best | {"unmatched": weight_b - reached}, self.model.most("contained"))

    def matrix(self, a: Batch, b: Batch, floor: float = 0.0) -> Array:
        return self._settled(super().matrix(a, b, floor), Batch(a.data, a.rows[:, None]), b)
