"""The record that declares a measure. It carries all of its behaviour, so nothing branches on names."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from graphsim.io.errors import InputError
from graphsim.measures.options import Option
from graphsim.measures.routes import Route
from graphsim.measures.scorer import Options, Ranking, SomeScorer

if TYPE_CHECKING:
    from graphsim.measures.engine import Engine
    from graphsim.measures.evidence import Case

OwnScorer = TypeVar("OwnScorer", bound=SomeScorer)


class Scale(NamedTuple):
    """The range of a measure's scores."""

    low: float = 0
    high: float = 1
    # What to divide a score by to bring it into [0, 1].
    # None stands for the greater of the two words' scores with themselves.
    unit: float | None = 1

    def __str__(self) -> str:
        if self.low == -math.inf:
            return "any number"
        return f"{self.low:g} up" if self.high == math.inf else f"{self.low:g} to {self.high:g}"


class Need(NamedTuple):
    """Something that a measure must build or load before its first score."""

    name: str
    is_ready: Callable[["Engine"], bool]
    is_built_ahead: bool = True  # by `build --indexes`


def stored_index(name: str) -> Need:
    return Need(name, lambda engine: engine.store.has_index(name))


@dataclass(frozen=True, kw_only=True)
class Measure(Generic[OwnScorer]):
    """No field has a default, so a declaration that lacks a piece fails as it is imported."""

    name: str
    family: str
    summary: str
    citation: str
    compares: Literal["words", "sentences", "words and sentences"]
    scale: Scale
    options: tuple[Option, ...]
    needs: tuple[Need, ...]
    scorer: Callable[["Engine", Options], OwnScorer]
    explain: Callable[["Case[OwnScorer]"], None]
    # Finds the k best of the graph's or a corpus's words for a text; None if it must be given candidates.
    nearest: Callable[["Engine", OwnScorer, str, int], Ranking] | None
    route: Route | None  # how Neo4j runs it; None for the embedded code on a mirror

    @property
    def range(self) -> tuple[float, float]:
        return self.scale.low, self.scale.high

    def takes(self, option: str) -> bool:
        return any(option == known.name for known in self.options)

    def settle(self, given: Mapping[str, Any]) -> Options:
        """Every option of the measure, checked, with defaults for those not given."""
        if unknown := [name for name in given if not self.takes(name)]:
            names = ", ".join(option.name for option in self.options)
            raise InputError(f"{self.name} has no option {unknown[0]!r}. It takes: {names}.")
        return {option.name: option.checked(given.get(option.name)) for option in self.options}


SomeMeasure = Measure[Any]
