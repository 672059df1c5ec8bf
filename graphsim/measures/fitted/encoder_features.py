"""The word features that `encoder=` adds: cosines among the words and their glosses."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from graphsim.arrays.linear import row_dots, unit_rows, weighted_sums
from graphsim.arrays.rows import Array, SparseRows, owners, select
from graphsim.io import settings
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import encoder
from graphsim.measures.fitted.graph_features import best_weighted, discounted
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import RELATED, SIMILAR, Aim
from graphsim.text.english import definition

# A bare word is a poor input for a sentence encoder. These were chosen on the training sets.
PROMPTS = {RELATED: ("another word for {}", "a picture of {}"), SIMILAR: ("another word for {}",)}
# The mean of these words' vectors stands for what the prompts add to every word.
VARIED_WORDS = (
    "apple bridge cloud doctor engine fear garden hour idea jacket knife law metal noise ocean price "
    "rabbit song town voice arrive break choose hide push teach bright empty old quick soft strange"
)


class EncodedWords(NamedTuple):
    words: Array  # a unit vector for each word
    described: Array  # the same from its senses' glosses, by their weights; NaN for an unknown word
    senses: SparseRows  # its senses, as rows of `glosses`, with their discounted weights
    glosses: Array

    def take(self, rows: Array) -> "EncodedWords":
        return EncodedWords(self.words[rows], self.described[rows], self.senses.take(rows), self.glosses)


def _best_glosses(a: EncodedWords, rows_a: Array, b: EncodedWords, rows_b: Array) -> Array:
    """For aligned words, the best of weight x weight x cosine over the couples of their senses."""
    senses_ptr, senses_a = select(a.senses.ptr, rows_a)
    pair_of_sense = owners(senses_ptr)
    couples_ptr, right = select(b.senses.ptr, rows_b[pair_of_sense])
    sense_of_couple = owners(couples_ptr)
    left = senses_a[sense_of_couple]
    cosines = row_dots(a.glosses, a.senses.columns[left], b.glosses, b.senses.columns[right])
    best = np.zeros(len(rows_a))
    np.maximum.at(
        best, pair_of_sense[sense_of_couple], cosines * a.senses.values[left] * b.senses.values[right]
    )
    return best


class EncoderFeatures:
    def __init__(self, engine: Engine, aim: Aim, name: str) -> None:
        self.store, self.encoder, self.prompts = engine.store, encoder.load(name), PROMPTS[aim]
        self._embed_and_keep = partial(self.encoder.embed_and_keep, home=settings.home(engine.home))

    def _prompted(self, words: Sequence[str], embed: Callable[[list[str]], Array]) -> Array:
        found = embed([prompt.format(word) for prompt in self.prompts for word in words])
        return found.reshape(len(self.prompts), len(words), self.encoder.width).sum(axis=0)

    @cached_property
    def _centre(self) -> Array:
        return self._prompted(VARIED_WORDS.split(), self._embed_and_keep).mean(axis=0)

    def prepare(self, texts: Sequence[str], bags: SparseRows) -> EncodedWords:
        numbers, gloss_rows = np.unique(bags.columns, return_inverse=True)
        synsets = [self.store.synset(number) for number in numbers.tolist()]
        glosses = self._embed_and_keep([f"{', '.join(s.lemmas)}: {definition(s.gloss)}" for s in synsets])
        senses = bags._replace(columns=gloss_rows.astype(np.int32))
        described = unit_rows(weighted_sums(senses, glosses))
        described[np.diff(senses.ptr) == 0] = np.nan

        first_lemmas = {synset.name: synset.lemmas[0] for synset in synsets if synset.lemmas}
        spoken = [first_lemmas.get(text) or text.replace("_", " ") for text in texts]
        words = unit_rows(self._prompted(spoken, self.encoder.embed) - self._centre)
        return EncodedWords(words, described, discounted(senses), glosses)

    @staticmethod
    def pairs(a: EncodedWords, rows_a: Array, b: EncodedWords, rows_b: Array) -> Features:
        def cosines(left: Array, right: Array) -> Array:
            return row_dots(left, rows_a, right, rows_b)

        return {
            "word": cosines(a.words, b.words),
            "gloss": cosines(a.described, b.described),
            "gloss_best": _best_glosses(a, rows_a, b, rows_b),
            "described": np.fmax(cosines(a.words, b.described), cosines(a.described, b.words)),
        }

    @staticmethod
    def block(a: EncodedWords, b: EncodedWords) -> Features:
        by_gloss = (a.glosses[a.senses.columns] @ b.glosses.T).astype(np.float64)
        return {
            "word": a.words @ b.words.T,
            "gloss": a.described @ b.described.T,
            "gloss_best": best_weighted(a.senses, by_gloss, b.senses),
            "described": np.fmax(a.words @ b.described.T, a.described @ b.words.T),
        }
