"""The engine that asks Neo4j: Cypher for the measures that have a query, and a mirror for all else.

It needs no store and no WordNet on this machine.
"""

import json
import time
import warnings
from pathlib import Path
from typing import Any

from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import parts
from graphsim.engines.neo4j.client import Address, Client
from graphsim.engines.neo4j.cypher import CypherScorer
from graphsim.engines.neo4j.lexicon import ServerLexicon
from graphsim.engines.neo4j.mirror import Mirror
from graphsim.engines.scorers import Scorers
from graphsim.io.errors import ServerError, StaleGraphWarning, some
from graphsim.io.progress import say
from graphsim.measures import registry
from graphsim.measures.measure import SomeMeasure
from graphsim.measures.routes import Part, corpus_part
from graphsim.measures.scorer import SomeScorer

RECHECK_SECONDS = 1.0


class _Loaded:
    """A database as it was last seen, with the scorers and the mirror that go with that."""

    def __init__(self, client: Client, home: Path, found: dict[str, Part], old: "_Loaded | None") -> None:
        self.client, self.parts = client, found
        self.lexicon = ServerLexicon(client, json.loads(found[parts.GRAPH]["irregular"]))
        self.mirror: Mirror = Mirror(client, home, found, old.mirror if old else None)
        self._cypher_scorers = Scorers(self._new_cypher_scorer)

    def scorer(self, name: str | None, options: dict[str, Any]) -> SomeScorer:
        return self._cypher_scorers.get(name, options) or self.mirror.engine.scorer(name, **options)

    def _new_cypher_scorer(self, name: str | None, /, **given: Any) -> CypherScorer | None:
        measure = registry.find(name)
        options = measure.settle(given)
        if measure.route is None or not measure.route.takes(options):
            return None
        needed = measure.route.parts(options)
        if absent := [part for part in needed if part not in self.parts]:
            raise parts.not_loaded(self.client, absent[0])
        if outdated := [part for part in needed if not parts.is_current(self.parts, part)]:
            say(
                f"Neo4j's {some(outdated)} data is out of date, "
                f"so {measure.name} runs here until `graphsim db load`."
            )
            return None
        return CypherScorer(
            self.client,
            self.lexicon,
            measure.route,
            options,
            {part: self.parts[part] for part in (parts.GRAPH, *needed)},
            lambda: self.mirror.engine.scorer(name, **given),
        )


class Neo4jEngine:
    def __init__(self, address: Address, home: Path) -> None:
        self.client, self.home = Client(address), home
        self._counts: list[int] = []
        self._loaded: _Loaded | None = None
        self._checked = 0.0
        try:
            self.refresh()
        except ServerError:
            self.client.close()
            raise

    def refresh(self) -> _Loaded:
        """Read what the database holds now. If that has changed, forget all that was read before."""
        found, counts = parts.state(self.client)
        graph = parts.whole_graph(self.client, found)
        if self._loaded is None or (found, counts) != (self._loaded.parts, self._counts):
            self._loaded, self._counts = _Loaded(self.client, self.home, found, self._loaded), counts
            if parts.edited(graph, counts):
                warnings.warn(
                    "The graph in Neo4j has changed since it was loaded, so scores may be stale. "
                    "Run `graphsim db pull`.",
                    StaleGraphWarning,
                    stacklevel=6,
                )
        self._checked = time.monotonic()
        return self._loaded

    def distrust(self) -> None:
        """The next call should look at the database again, since this program may have written to it."""
        self._checked = -RECHECK_SECONDS

    @property
    def _current(self) -> _Loaded:
        if self._loaded is None or time.monotonic() - self._checked > RECHECK_SECONDS:
            return self.refresh()
        return self._loaded

    @property
    def parts(self) -> dict[str, Part]:
        return self._current.parts

    @property
    def lexicon(self) -> ServerLexicon:
        return self._current.lexicon

    @property
    def embedded(self) -> Embedded:
        return self._current.mirror.engine

    def scorer(self, measure: str | None, /, **options: Any) -> SomeScorer:
        try:
            return self._current.scorer(measure, options)
        except parts.NotLoadedError:  # it may have been loaded within the last second
            return self.refresh().scorer(measure, options)

    def is_ready(self, measure: SomeMeasure) -> bool:
        loaded, options = self._current, measure.settle({})
        if measure.route and measure.route.takes(options):
            return all(parts.is_current(loaded.parts, part) for part in measure.route.parts(options))
        return loaded.mirror.is_at_hand() and loaded.mirror.engine.is_ready(measure)

    def corpora(self) -> list[CorpusInfo]:
        found = self.refresh().parts
        loaded = (
            name for name in sorted(found) if name.startswith(corpus_part("")) and parts.usable(found, name)
        )
        return [parts.corpus_info(found[name]) for name in loaded]
