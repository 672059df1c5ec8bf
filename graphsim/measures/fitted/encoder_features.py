"""The word features that `encoder=` adds."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from graphsim.arrays.linear import row_dots, unit_rows, weighted_sums
from graphsim.arrays.rows import Array, SparseRows, owners, select
from graphsim.io import settings
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import encoder
from graphsim.measures.fitted.local import Space, best_weighted, discounted
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import FeatureSource
from graphsim.measures.scorer import Batch
from graphsim.text.english import definition

# A bare word is a poor input for a sentence encoder. These were chosen on the training sets.
PROMPTS = {"related": ("another word for {}", "a picture of {}"), "similar": ("another word for {}",)}
# The mean of these words' vectors stands for what the prompts add to every word.
VARIED_WORDS = (
    "apple bridge cloud doctor engine fear garden hour idea jacket knife law metal noise ocean price "
    "rabbit song town voice arrive break choose hide push teach bright empty old quick soft strange"
)


class EncoderFeatures(FeatureSource):
    """Cosines of the words, their senses' weighted glosses, the best two glosses, and a word with a gloss."""

    def __init__(self, engine: Engine, space: Space, measure: str, name: str) -> None:
        self.engine, self.space, self.encoder = engine, space, encoder.load(name)
        self.prompts, self.home = PROMPTS[measure], settings.home(engine.home)

    def _prompted(self, words: Sequence[str], embed: Callable[[list[str]], Array]) -> Array:
        found = embed([prompt.format(word) for prompt in self.prompts for word in words])
        return found.reshape(len(self.prompts), len(words), self.encoder.width).sum(axis=0)

    @cached_property
    def _centre(self) -> Array:
        return self._prompted(
            VARIED_WORDS.split(), partial(self.encoder.embed_and_keep, home=self.home)
        ).mean(axis=0)

    def prepare(self, texts: Sequence[str], bags: SparseRows) -> Any:
        synsets, at = np.unique(bags.columns, return_inverse=True)
        names = self.space.names(synsets)
        found = self.engine.by_name.synsets(names)
        described = {
            name: f"{', '.join(found[name].lemmas)}: {definition(found[name].gloss)}" for name in names
        }
        glosses = self.encoder.embed_and_keep(list(described.values()), self.home)
        bags = bags._replace(columns=at.astype(np.int32))
        sums = unit_rows(weighted_sums(bags, glosses))
        sums[np.diff(bags.ptr) == 0] = np.nan
        said = [
            found[text].lemmas[0] if text in found and found[text].lemmas else text.replace("_", " ")
            for text in texts
        ]
        words = unit_rows(self._prompted(said, self.encoder.embed) - self._centre)
        return words, sums, glosses, discounted(bags)

    def pairs(self, a: Batch, b: Batch) -> Features:
        (words_a, sums_a, glosses_a, bags_a), (words_b, sums_b, glosses_b, bags_b) = a.data, b.data
        ptr, left = select(bags_a.ptr, a.rows)
        sizes, right = select(bags_b.ptr, b.rows[owners(ptr)])
        left, best = left[owners(sizes)], np.zeros(a.size)
        scores = row_dots(glosses_a, bags_a.columns[left], glosses_b, bags_b.columns[right])
        np.maximum.at(best, owners(ptr)[owners(sizes)], scores * bags_a.values[left] * bags_b.values[right])
        return {
            "word": row_dots(words_a, a.rows, words_b, b.rows),
            "gloss": row_dots(sums_a, a.rows, sums_b, b.rows),
            "gloss_best": best,
            "described": np.fmax(
                row_dots(words_a, a.rows, sums_b, b.rows), row_dots(sums_a, a.rows, words_b, b.rows)
            ),
        }

    def columns(self, b: Batch) -> Any:
        words, sums, glosses, bags = b.data
        return words[b.rows], sums[b.rows], glosses, bags.take(b.rows)

    def block(self, a: Batch, columns: Any) -> Features:
        (words_a, sums_a, glosses_a, bags_a), (words_b, sums_b, glosses_b, bags_b) = self.columns(a), columns
        best = best_weighted(bags_a, (glosses_a[bags_a.columns] @ glosses_b.T).astype(np.float64), bags_b)
        return {
            "word": words_a @ words_b.T,
            "gloss": sums_a @ sums_b.T,
            "gloss_best": best,
            "described": np.fmax(words_a @ sums_b.T, sums_a @ words_b.T),
        }
