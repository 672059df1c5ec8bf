"""The engine that needs no server: kernels over the store."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from graphsim.corpus.folder import CorpusFolder
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.scorers import Scorers
from graphsim.io.errors import StoreError
from graphsim.io.progress import say
from graphsim.measures import registry
from graphsim.measures.engine import Engine
from graphsim.measures.measure import SomeMeasure
from graphsim.measures.scorer import SomeScorer
from graphsim.store.graph import Store

MOST_OPEN_CORPORA = 16


class Embedded(Engine):
    def __init__(self, store: Store, corpus_folder: CorpusFolder | None = None) -> None:
        super().__init__(store)
        self.corpus_folder = corpus_folder or CorpusFolder(store)
        self.forget()

    def forget(self) -> None:
        """Drop the scorers and corpora that were opened, which frees the files of those that are gone."""
        self._scorers = Scorers(self._new_scorer, self.corpus_folder.version)
        self._corpora = lru_cache(MOST_OPEN_CORPORA)(self._open_corpus)

    @property
    def embedded(self) -> "Embedded":
        return self

    def measure(self, name: str | None) -> SomeMeasure:
        return registry.find(name)

    def _new_scorer(self, name: str | None, /, **options: Any) -> SomeScorer:
        measure = registry.find(name)
        return measure.scorer(self, measure.settle(options))

    def scorer(self, measure: str | None, /, **options: Any) -> SomeScorer:
        return self._scorers.get(measure, options)

    def is_ready(self, measure: SomeMeasure) -> bool:
        return all(need.is_ready(self) for need in measure.needs)

    def _open_corpus(self, name: str, version: Hashable) -> LocalCorpus:
        """The version is only there to be part of the cache's key."""
        return self.corpus_folder.open(name)

    def usage(self, corpus: str) -> LocalCorpus:
        return self._corpora(corpus, self.corpus_folder.version(corpus))

    def corpora(self) -> list[CorpusInfo]:
        """The corpora that can be read. Each of the others gets a message."""
        found = []
        for name in self.corpus_folder.names():
            try:
                found.append(self.usage(name).about)
            except StoreError as error:
                say(str(error))
        return found
