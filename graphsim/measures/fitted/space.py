"""What the fitted measures ask of an engine: senses as numbers, their vectors, and features of the graph."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from graphsim.arrays.rows import SparseRows
from graphsim.measures.fitted.model import Features
from graphsim.measures.scorer import Batch

SPACES = {"related": "topic", "similar": "meaning"}


class FeatureSource(ABC):
    """Some of a word model's features. NaN means that this source does not know one of the words."""

    @abstractmethod
    def prepare(self, texts: Sequence[str], bags: SparseRows) -> Any: ...

    @abstractmethod
    def pairs(self, a: Batch, b: Batch) -> Features: ...

    def columns(self, b: Batch) -> Any:
        return b

    @abstractmethod
    def block(self, a: Batch, columns: Any) -> Features: ...
