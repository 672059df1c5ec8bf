"""What the fitted measures ask of an engine: senses as numbers, their vectors, and features of the graph."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from graphsim.measures.base import Batch
from graphsim.measures.fitted.model import Features
from graphsim.ragged import Array, Ragged
from graphsim.sparse import Rows
from graphsim.store.terms import Bags

INDEX = "fitted"
SPACES = {"related": "topic", "similar": "meaning"}


class FeatureSource(ABC):
    """Some of a word model's features. NaN means that this source does not know one of the words."""

    @abstractmethod
    def prepare(self, texts: Sequence[str], bags: Rows) -> Any: ...

    @abstractmethod
    def pairs(self, a: Batch, b: Batch) -> Features: ...

    def columns(self, b: Batch) -> Any:
        return b

    @abstractmethod
    def block(self, a: Batch, columns: Any) -> Features: ...


class Space(ABC):
    @abstractmethod
    def bags(self, texts: Sequence[str], pos: str | None = None) -> Bags:
        """One for each text."""

    @abstractmethod
    def names(self, synsets: Array) -> list[str]: ...

    @abstractmethod
    def sums(self, measure: str, bags: Rows) -> Array:
        """The weighted sum of each bag's vectors."""

    @abstractmethod
    def linked(self, synsets: Array, types: tuple[str, ...]) -> Ragged:
        """For each synset, those that a link of these types joins it to, in either direction."""

    @abstractmethod
    def ancestors(self, synsets: Array) -> Ragged:
        """For each synset, itself and all above it."""

    @abstractmethod
    def features(self, measure: str) -> FeatureSource: ...

    @abstractmethod
    def candidates(self, measure: str, bag: Rows, count: int, senses: bool) -> Sequence[str]:
        """The words (or senses) among which `nearest` looks, the commonest first."""
