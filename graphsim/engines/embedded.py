"""The engine that needs no server: kernels over the store."""

from collections.abc import Collection, Hashable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.shelf import GLOSS_INDEX, Shelf
from graphsim.corpus.usage import GLOSSES, About
from graphsim.engines.scorers import Scorers
from graphsim.errors import StoreError
from graphsim.measures import registry, semsim, sr, vector
from graphsim.measures.base import Scorer
from graphsim.measures.engine import Facts, StoreEngine
from graphsim.measures.fitted import embedding
from graphsim.measures.fitted.local import LocalSpace
from graphsim.measures.fitted.space import INDEX
from graphsim.progress import say
from graphsim.ragged import Array
from graphsim.schema import LINK_NAMES, POS, Link, Synset
from graphsim.store.graph import Store, split
from graphsim.store.strings import Strings
from graphsim.store.terms import StoreLexicon
from graphsim.text.sentences import Reader


class Embedded(StoreEngine):
    def __init__(self, store: Store) -> None:
        self.store, self.home = store, store.home
        self.lexicon = StoreLexicon(store)
        self.reader = Reader(self.lexicon)
        self.shelf = Shelf(store)
        self.forget()

    def forget(self) -> None:
        """Drop the scorers and corpora that were opened, which frees the files of those that are gone."""
        self._scorers = Scorers(self._new_scorer, self.shelf.version)
        self._corpora = lru_cache(16)(self._open_corpus)

    def _open_corpus(self, name: str, version: Hashable) -> LocalCorpus:
        """The version is only there to be part of the cache's key."""
        return self.shelf.open(name)

    def _new_scorer(self, name: str | None, /, **options: Any) -> Scorer:
        measure = registry.find(name)
        return measure.scorer(self, measure.name, measure.settle(options))

    def scorer(self, measure: str | None, /, **options: Any) -> Scorer:
        return self._scorers.get(measure, options)

    @cached_property
    def facts(self) -> Facts:
        store = self.store
        return Facts(
            {pos: int(store.depth[store.pos == code].max(initial=0)) for code, pos in enumerate(POS)},
            dict(zip(LINK_NAMES, sr.link_weights(store).tolist(), strict=True)),
        )

    def _numbered(self, names: Collection[str]) -> dict[str, int]:
        return dict(zip(names, self.store.names.find(list(names)).tolist(), strict=True))

    def synsets(self, names: Collection[str]) -> dict[str, Synset]:
        return {name: self.store.synset(at) for name, at in self._numbered(names).items()}

    def depths(self, names: Collection[str]) -> dict[str, int]:
        return {name: int(self.store.depth[at]) for name, at in self._numbered(names).items()}

    def links(
        self, names: Collection[str], forward: Collection[str], backward: Collection[str] = ()
    ) -> list[Link]:
        store, arrays = self.store, self.store.arrays
        chosen = np.zeros(store.size, bool)
        chosen[self.store.names.find(list(names))] = True
        kinds, sources, targets = (arrays[f"link_{column}"] for column in ("type", "source", "target"))
        along, against = (np.array([name in types for name in LINK_NAMES]) for types in (forward, backward))
        words = Strings.within(store.bundle, "link_words")
        return sorted(
            Link(
                LINK_NAMES[kinds[at]],
                store.names.at(sources[at]),
                store.names.at(targets[at]),
                split(words.at(at)),
            )
            for at in np.flatnonzero(
                chosen[sources] & along[kinds] | chosen[targets] & against[kinds]
            ).tolist()
        )

    def gloss_word_vectors(self, words: Collection[str]) -> dict[str, Array]:
        index = self.store.index("vector", vector.build_index)
        rows = Strings.within(index, "words").find(list(words)).tolist()
        return {
            word: index.arrays["word_vectors"][at] for word, at in zip(words, rows, strict=True) if at >= 0
        }

    @cached_property
    def _space(self) -> LocalSpace:
        return LocalSpace(self)

    def space(self) -> LocalSpace:
        return self._space

    def usage(self, corpus: str) -> LocalCorpus:
        return self._corpora(corpus, self.shelf.version(corpus))

    def corpora(self) -> list[About]:
        """The corpora that can be read. Each of the others gets a message."""
        found = []
        for name in self.shelf.names():
            try:
                found.append(self.usage(name).about)
            except StoreError as error:
                say(str(error))
        return found

    def ready(self, index: str) -> bool:
        if index == "semsim":  # its name tells the corpus, and here that is the default one
            if not self.store.has_index(GLOSS_INDEX):
                return False
            index = semsim.index_name(self.usage(GLOSSES).about.fingerprint)
        return self.store.has_index(embedding.index_name(self.store) if index == INDEX else index)
