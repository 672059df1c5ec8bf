"""What a measure may ask for: the store, look-up, corpora and other measures."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from graphsim.corpus.local import LocalCorpus
from graphsim.measures.evidence import Case, Evidence
from graphsim.measures.measure import SomeMeasure
from graphsim.measures.scorer import SomeScorer
from graphsim.store.browsing import ByName
from graphsim.store.graph import Store
from graphsim.store.terms import StoreLexicon
from graphsim.text.sentences import Reader

Shared = TypeVar("Shared")


class Engine(ABC):
    """Measures only ever run on a store: the user's own, or the mirror of a server."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.home: Path | None = store.home
        self.by_name = ByName(store)
        self.lexicon = StoreLexicon(store)
        self.reader = Reader(self.lexicon)
        self._shared: dict[object, Any] = {}

    def shared(self, make: Callable[["Engine"], Shared]) -> Shared:
        """What `make` gives for this engine, made once for all scorers."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]

    @abstractmethod
    def usage(self, corpus: str) -> LocalCorpus: ...

    @abstractmethod
    def measure(self, name: str | None) -> SomeMeasure: ...

    @abstractmethod
    def scorer(self, measure: str | None, /, **options: Any) -> SomeScorer: ...

    def evidence(
        self,
        name: str | None,
        texts: tuple[str, str],
        options: dict[str, Any],
        typed: tuple[str, str] | None = None,
    ) -> Evidence:
        """A score and its reasons. `typed` is what the user gave, if `texts` are its translation."""
        measure, scorer = self.measure(name), self.scorer(name, **options)
        score = scorer.one(*texts)
        found = Evidence(measure.name, *(typed or texts), score if score == score else None)
        measure.explain(Case(self, scorer, measure.settle(options), texts, found))
        return found
