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
from graphsim.arrays.rows import Array, Ragged, SparseRows, encode, offsets, owners
from graphsim.corpus.usage import GLOSSES
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import encoder, model
from graphsim.measures.fitted.matching import Matcher, Vocabulary
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.space import Aim, Space
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.sentences import coverage, kernels
from graphsim.measures.sentences.alignment import AlignmentScorer
from graphsim.measures.sentences.layout import Parsed, Sentences, Word, laid_out, without
from graphsim.measures.sentences.published import frequencies
from graphsim.text.english import NEGATIONS
from graphsim.text.sentences import Term, key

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


def _word(term: Term) -> Word:
    """Small numbers are read as figures, and initials without their dots."""
    text = _NUMBERS.get(term.text) or (term.text.replace(".", "") if term.text.endswith(".") else term.text)
    return Word(text, text, term.lemma_key if text == term.text else key(text))


def _denied(read: Ragged, negations: Array, function: Array) -> Array:
    """A negation is about the next word of substance; at the sentence's end, about the one before."""
    line, found = owners(read.ptr), np.zeros(len(read.items), bool)
    words = np.flatnonzero(without(read, function) & ~negations[read.items])
    at = np.flatnonzero(negations[read.items])
    if len(words):
        following = np.searchsorted(words, at)
        after, before = words[following.clip(max=len(words) - 1)], words[(following - 1).clip(min=0)]
        nearest = np.where(line[after] == line[at], after, before)
        found[nearest[line[nearest] == line[at]]] = True
    return found


ModelledBatch = Batch[Sentences[Vocabulary, Wholes]]


def _settled(scores: Array, a: ModelledBatch, b: ModelledBatch) -> Array:
    """The same words score 1, and an empty text has no score. The rows may be shaped to broadcast."""
    x, y = a.data.whole, b.data.whole
    scores[x.keys[a.rows] == y.keys[b.rows]] = 1
    scores[x.empty[a.rows] | y.empty[b.rows]] = np.nan
    return scores


class SentenceModel(AlignmentScorer[Vocabulary, Wholes]):
    outputs = len(coverage.VALUES)

    def __init__(self, engine: Engine, aim: Aim, options: Options) -> None:
        super().__init__(kernels.COVERAGE, [], Matcher(engine.shared(Space), aim))
        self.aim, self.ceiling = aim, self._if_all_of_a_matched
        self.variant = model.variant("sentences", aim.name, options["encoder"])
        self.reader, self.usage = engine.reader, engine.usage(options["corpus"] or GLOSSES)
        self.encoder = encoder.load(options["encoder"]) if options["encoder"] else None
        self._trigram_numbers: dict[str, int] = {}
        self._next_number = count()

    @cached_property
    def model(self) -> AdditiveModel:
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

    def _parse(self, terms: list[Term], lines: Ragged) -> Parsed:
        """Negations are no words to match. They mark the word that they deny."""
        is_negation = np.array([term.text in NEGATIONS for term in terms], bool)
        is_function = np.array([term.function for term in terms], bool)
        words = [_word(term) for term in terms]
        is_number = np.array([word.text[0].isdigit() for word in words], bool)
        weights = self._idf(frequencies(self.usage, [term.lemma for term in terms])[1]) ** IDF_POWER
        weights[is_function] *= FUNCTION_WORD_WEIGHT
        weights[is_number] *= NUMBER_WEIGHT
        tags = coverage.NUMBER * is_number[lines.items] | coverage.DENIED * _denied(
            lines, is_negation, is_function
        )

        is_kept = without(lines, is_negation)
        kept = lines.keep(is_kept)
        _, repeats = Ragged(kept.ptr, encode([word.key for word in words])[1][kept.items]).firsts()
        return Parsed(words, kept, weights[kept.items] / repeats, tags[is_kept])

    def _trigram_number(self, trigram: str) -> int:
        if trigram not in self._trigram_numbers:
            self._trigram_numbers.setdefault(trigram, next(self._next_number))
        return self._trigram_numbers[trigram]

    def _trigram_vectors(self, parsed: Parsed) -> SparseRows:
        of_words = [sorted(_trigrams(word.text)) for word in parsed.vocabulary]
        trigrams, codes = encode([trigram for found in of_words for trigram in found])
        held = parsed.lines.through(Ragged(offsets([len(found) for found in of_words]), codes))
        columns = np.array([self._trigram_number(trigram) for trigram in trigrams], np.int32)
        weights = self._idf(np.array([self._trigram_documents[trigram] for trigram in trigrams]))
        return SparseRows(held.ptr, columns[held.items], weights[held.items]).unit()

    def read(self, texts: Sequence[str]) -> Sentences[Vocabulary, Wholes]:
        spaced = [_UNIT.sub(" ", text) if _DIGIT.search(text) else text for text in texts]
        terms, lines = self.reader.coded(spaced, phrases=False)
        parsed = self._parse(terms, lines)
        vocabulary = self.word_scorer.prepare([word.lookup for word in parsed.vocabulary])
        parsed = parsed._replace(weights=parsed.weights * vocabulary.data.prominence[parsed.lines.items])

        dense = {
            "dense": unit_rows(
                weighted_sums(SparseRows(*parsed.lines, parsed.weights), vocabulary.data.vectors)
            )
        }
        if self.encoder:
            dense["encoder"] = self.encoder.embed(texts)
        is_negation = np.array([term.text in NEGATIONS for term in terms], bool)
        keys = np.array([term.key for term in terms], np.int64)[lines.items]
        wholes = Wholes(
            dense,
            self._trigram_vectors(parsed),
            negated=np.diff(lines.keep(is_negation[lines.items]).ptr) > 0,
            keys=np.array([hash(keys[start:end].tobytes()) for start, end in pairwise(lines.ptr.tolist())]),
            empty=np.diff(parsed.lines.ptr) == 0,
        )
        return laid_out(parsed, vocabulary, wholes)

    def _matching_features(self, values: Array, a: ModelledBatch, b: ModelledBatch) -> Features:
        """A negation or an antonym counts against a pair as far as the rest matches; the two cancel.

        A negation also needs the word that it denies to be matched.
        """
        found = dict(zip(coverage.VALUES, values.T, strict=True))
        is_opposed, otherwise, denied = found.pop("opposed") > 0, found.pop("otherwise"), found.pop("denied")
        if self.aim.is_likeness:
            is_flipped = a.data.whole.negated[a.rows] != b.data.whole.negated[b.rows]
            found["negation"] = otherwise * denied * (is_flipped & ~is_opposed)
            found["antonym"] = otherwise * (is_opposed & ~is_flipped)
        return found

    def features(self, a: ModelledBatch, b: ModelledBatch) -> Features:
        x, y = a.data.whole, b.data.whole
        found = self._matching_features(self.values(a, b), a, b)
        found |= {name: row_dots(x.dense[name], a.rows, y.dense[name], b.rows) for name in x.dense}
        return found | {"trigrams": sparse.dots(x.trigrams, a.rows, y.trigrams, b.rows)}

    def pairs(self, a: ModelledBatch, b: ModelledBatch) -> Array:
        return _settled(self.model.score(self.features(a, b)), a, b)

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
        return (start + self.model.total(self._matching_features(values, a, b), 0.0)).clip(0, 1)

    def _if_all_of_a_matched(self, reached: Array, weight_a: Array, weight_b: Array) -> Array:
        """No term runs against its sign, and those left out here can only lower a score."""
        matched = reached + weight_a
        best = {"coverage": matched / (weight_a + weight_b), "matched": matched / 2}
        return self.model.total(best | {"unmatched": weight_b - reached}, self.model.most("contained"))

    def matrix_above(self, a: ModelledBatch, b: ModelledBatch, floor: float) -> Array:
        return _settled(super().matrix_above(a, b, floor), Batch(a.data, a.rows[:, None]), b)
