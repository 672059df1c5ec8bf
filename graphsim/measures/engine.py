"""What a measure may ask of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import Usage
from graphsim.measures.base import Scorer
from graphsim.measures.fitted.space import Space
from graphsim.ragged import Array
from graphsim.schema import Link, Synset
from graphsim.store.graph import Store
from graphsim.store.terms import StoreLexicon
from graphsim.text.lexicon import Lexicon
from graphsim.text.sentences import Reader


class Facts(NamedTuple):
    """Figures for the whole graph that formulas use."""

    deepest: dict[str, int]  # by part of speech
    link_weights: dict[str, float]  # each link type's share of all pointers


class Engine(ABC):
    lexicon: Lexicon
    reader: Reader
    home: Path | None = None

    @property
    @abstractmethod
    def facts(self) -> Facts: ...

    @abstractmethod
    def scorer(self, measure: str | None, /, **options: Any) -> Scorer: ...

    @abstractmethod
    def synsets(self, names: Collection[str]) -> dict[str, Synset]: ...

    @abstractmethod
    def depths(self, names: Collection[str]) -> dict[str, int]: ...

    @abstractmethod
    def links(
        self, names: Collection[str], forward: Collection[str], backward: Collection[str] = ()
    ) -> list[Link]:
        """Links of the `forward` types out of these synsets and of the `backward` types into them.

        Their ends are synset names, and they are sorted.
        """

    @abstractmethod
    def gloss_word_vectors(self, words: Collection[str]) -> dict[str, Array]:
        """The `vector` measure's vectors for those of these words that are common in glosses."""

    @abstractmethod
    def space(self) -> Space: ...

    @abstractmethod
    def usage(self, corpus: str) -> Usage: ...

    @abstractmethod
    def ready(self, index: str) -> bool:
        """Whether an index is there to be used without building or loading it."""


class StoreEngine(Engine):
    store: Store
    lexicon: StoreLexicon

    @abstractmethod
    def usage(self, corpus: str) -> LocalCorpus: ...
