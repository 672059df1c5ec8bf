"""Modern words as bags of their nearest senses in one graph."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.fitted.bags import INFLECTED
from graphsim.measures.fitted.space import Aim
from graphsim.store.graph import Store
from graphsim.store.schema import ORIGINS, WORDNET
from graphsim.text.modern import ModernSense, Use, listed_twin, modern_senses, uses_by_form
from graphsim.text.readings import POS_NAMES
from graphsim.text.spelling import twin

ABOUT_SHARE = 0.4  # of a modern sense's weight, for relatedness
MOST_SHARE = 0.9  # of a word that the graph has senses for too

Shares = list[tuple[ModernSense, float]]  # how much of a word's use each of its modern senses is


def in_pos(shares: Shares, pos: str | None, is_all: bool) -> Shares:
    """The shares in one part of speech. If they are all that the word has there, they add up to 1."""
    kept = [(sense, share) for sense, share in shares if pos in (None, sense.pos)]
    total = sum(share for _, share in kept) if is_all else 1
    return [(sense, share / total) for sense, share in kept]


class ModernBags:
    def __init__(self, store: Store, own_words: frozenset[str]) -> None:
        """`own_words` are those that the user has defined. They get no modern senses."""
        self.store, self.own_words = store, own_words

    @cached_property
    def _synsets(self) -> dict[str, int]:
        """The senses that modern words refer to, as far as this graph has them from a wordnet."""
        names = list({name for sense in modern_senses() for name in sense.kind_of + sense.about})
        numbers = self.store.names.find(names)
        found = np.flatnonzero(numbers >= 0)
        found = found[self.store.arrays["origin"][numbers[found]] == ORIGINS.index(WORDNET)]
        return {names[at]: int(numbers[at]) for at in found.tolist()}

    @cached_property
    def _own_twins(self) -> set[str]:
        return set(map(twin, self.own_words))

    def _counts(self, use: Use, form: str) -> bool:
        is_placed = any(name in self._synsets for name in use.sense.kind_of)
        return is_placed and self._own_twins.isdisjoint((twin(use.word), twin(form)))

    def words(self) -> list[str]:
        """The usual spelling of each modern word."""
        usual = dict.fromkeys(sense.words[0] for sense in modern_senses())
        return [word for word in usual if self.shares(word, is_in_graph=False)]

    def shares(self, form: str, is_in_graph: bool) -> Shares:
        """They add up to 1 for a form that the graph has no senses for, and to less otherwise."""
        word, _, tag = form.partition("#")
        if tag in POS_NAMES and not is_in_graph:
            return in_pos(self.shares(word, is_in_graph), tag, is_all=True)
        listed = form if is_in_graph else listed_twin(form)
        uses = [use for use in uses_by_form().get(listed or "", ()) if self._counts(use, form)]
        if not uses:
            return []
        shares = [self._share(use, form) if is_in_graph else max(use.sense.share, 0.01) for use in uses]
        scale = min(1, MOST_SHARE / (sum(shares) or 1)) if is_in_graph else 1 / sum(shares)
        return [(use.sense, share * scale) for use, share in zip(uses, shares, strict=True) if share]

    def _share(self, use: Use, form: str) -> float:
        """An entry of the graph is seldom a form of a modern word too, and never of a wholly new one."""
        if use.is_inflected and self.store.terms.position(form) >= 0:
            return use.sense.share * INFLECTED if use.sense.share < 1 else 0
        return use.sense.share

    def bag(self, shares: Shares, aim: Aim) -> tuple[Array, Array]:
        """Synsets and their weights. A thing is related to what it is about, but not like it."""
        return self.mixed_bag(shares, 0 if aim.is_likeness else ABOUT_SHARE)

    def mixed_bag(self, shares: Shares, about_share: float) -> tuple[Array, Array]:
        """`about_share` of each sense's weight goes to what it is about, and the rest to its kinds."""
        weights: dict[int, float] = defaultdict(float)
        for sense, share in shares:
            kinds = self._present(sense.kind_of)
            topics = self._present(sense.about) if about_share else []
            about = share * about_share if topics else 0
            for synsets, total in ((kinds, share - about), (topics, about)):
                for synset in synsets:
                    weights[synset] += total / len(synsets)
        return np.array(list(weights), np.int32), np.array(list(weights.values()), np.float64)

    def _present(self, names: Sequence[str]) -> list[int]:
        return [self._synsets[name] for name in names if name in self._synsets]
