"""Pairs of common words drawn from WordNet, by how their main senses are linked."""

from collections import defaultdict
from itertools import product

import numpy as np

from graphsim.arrays.rows import Ragged, owners, row
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import bags
from graphsim.store.schema import PART_LINKS
from graphsim.text.english import FUNCTION_WORDS, definition
from graphsim.text.readings import POS

DRAWN = 150  # pairs of each kind
FEW_SHARED_ANCESTORS = 4  # nouns with no more than these in common are of different kinds
Pair = tuple[str, str]


class _Drawer:
    def __init__(self, engine: Engine) -> None:
        store = self.store = engine.store
        self.random = np.random.default_rng(0)
        weighted = bags.weigh(engine.lexicon.table.take(np.arange(store.word_count)))
        uses = np.bincount(owners(store.senses.ptr), store.arrays["sense_uses"])
        self.words_of: dict[int, list[str]] = defaultdict(list)  # by their main sense
        senses = zip(
            owners(weighted.ptr).tolist(), weighted.columns.tolist(), weighted.values.tolist(), strict=True
        )
        for number, synset, weight in senses:
            word = store.words[number]
            if weight > 0.5 and uses[number] >= 2 and word.isalpha() and len(word) > 2:
                self.words_of[synset].append(word)
        self.sense_of = {word: synset for synset, words in self.words_of.items() for word in words}

    def _sample(self, pairs: set[Pair]) -> list[Pair]:
        """Words that start alike are mostly forms of each other, and are left out."""
        ordered = sorted((a, b) for a, b in pairs if a[:4] != b[:4])
        return [ordered[at] for at in self.random.permutation(len(ordered))[:DRAWN]]

    def _main_senses(self, parts_of_speech: str) -> list[int]:
        return [synset for synset in self.words_of if POS[self.store.pos[synset]] in parts_of_speech]

    def synonyms(self, parts_of_speech: str) -> list[Pair]:
        groups = (self.words_of[synset] for synset in self._main_senses(parts_of_speech))
        return self._sample({pair for words in groups for pair in product(words, words)})

    def linked(self, links: Ragged, parts_of_speech: str) -> list[Pair]:
        pairs: set[Pair] = set()
        for synset in self._main_senses(parts_of_speech):
            for other in row(links, synset).tolist():
                if other in self.words_of and other != synset:
                    pairs.update(product(self.words_of[synset], self.words_of[other]))
        return self._sample(pairs)

    def mentioned(self) -> list[Pair]:
        """A noun, and a noun of another kind in its definition."""
        store, pairs = self.store, set()
        for synset in self._main_senses("n"):
            above = set(row(store.ancestors, synset))
            for word in set(definition(store.glosses.at(synset)).split()) - FUNCTION_WORDS:
                other = self.sense_of.get(word)
                if other is None or POS[store.pos[other]] != "n":
                    continue
                if len(above.intersection(row(store.ancestors, other))) <= FEW_SHARED_ANCESTORS:
                    pairs.add((self.words_of[synset][0], word))
        return self._sample(pairs)

    def at_random(self) -> list[Pair]:
        """Common words, and then any words."""
        pools = sorted(self.sense_of), [word for word in self.store.words if word.isalpha()]
        return [
            (pool[i], pool[j]) for pool in pools for i, j in self.random.integers(len(pool), size=(DRAWN, 2))
        ]


def drawn_pairs(engine: Engine) -> dict[str, list[Pair]]:
    store, draw = engine.store, _Drawer(engine)
    similar = store.neighbours(["SIMILAR_TO"], ["SIMILAR_TO"])
    opposite = store.neighbours(["ANTONYM_OF"], ["ANTONYM_OF"])
    return {
        "synonym": draw.synonyms("nar"),
        "similar to": draw.linked(similar, "a"),
        "satellites": draw.linked(similar.through(similar), "a"),
        "hypernym": draw.linked(store.parents, "n"),
        "sister": draw.linked(store.parents.through(store.parents.inverted(store.size)), "n"),
        "part": draw.linked(store.neighbours(PART_LINKS), "n"),
        "mentioned": draw.mentioned(),
        "antonym": draw.linked(opposite, "nar"),
        "opposite adjectives": draw.linked(opposite, "a"),
        "indirect antonym": draw.linked(similar.through(opposite).through(similar), "a"),
        "random": draw.at_random(),
    }
