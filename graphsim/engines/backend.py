"""What the API asks of either engine."""

from typing import Any, Protocol

from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.embedded import Embedded
from graphsim.measures.measure import SomeMeasure
from graphsim.measures.scorer import SomeScorer
from graphsim.text.lexicon import Lexicon


class Backend(Protocol):
    @property
    def lexicon(self) -> Lexicon: ...

    @property
    def embedded(self) -> Embedded:
        """The engine that runs our own code on this graph: the store's, or that of a server's mirror."""

    def scorer(self, measure: str | None, /, **options: Any) -> SomeScorer: ...

    def is_ready(self, measure: SomeMeasure) -> bool:
        """Whether a measure can answer without first building, loading or fetching anything."""

    def corpora(self) -> list[CorpusInfo]: ...
