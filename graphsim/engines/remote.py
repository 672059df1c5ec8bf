"""The engine that asks Neo4j. It needs no store and no WordNet on this machine."""

import json
import time
import warnings
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

from graphsim.corpus.shelf import GLOSS_INDEX
from graphsim.corpus.usage import GLOSSES, About
from graphsim.engines import parts
from graphsim.engines.client import Address, Client
from graphsim.engines.remote_corpus import CypherTermScorer, RemoteUsage
from graphsim.engines.remote_senses import CypherSenseScorer, FetchedLeskScorer
from graphsim.engines.remote_space import RemoteSpace
from graphsim.engines.remote_words import RemoteLexicon
from graphsim.engines.scorers import Scorers
from graphsim.engines.served import Served
from graphsim.errors import ServerError, StaleGraphWarning
from graphsim.measures import registry
from graphsim.measures.base import Scorer
from graphsim.measures.engine import Facts
from graphsim.ragged import Array
from graphsim.schema import POS, Link, Synset
from graphsim.text.sentences import Reader

RECHECK_SECONDS = 1.0


class Remote(Served):
    def __init__(self, address: Address, home: Path, catch_up: Callable[[str], None]) -> None:
        self.client, self.home, self.catch_up = Client(address), home, catch_up
        self.parts: dict[str, parts.Part] = {}
        self._counts: list[int] = []
        self._checked = 0.0
        try:
            self.refresh()
        except ServerError:
            self.client.close()
            raise

    def refresh(self) -> None:
        """Read what the database holds now. If that has changed, forget all that was read before."""
        found, counts = parts.state(self.client)
        graph = parts.whole_graph(self.client, found)
        if (found, counts) != (self.parts, self._counts):
            self.lexicon = RemoteLexicon(self.client, json.loads(graph["irregular"]))
            self.reader = Reader(self.lexicon)
            self._scorers = Scorers(self._new_scorer)
            self._facts = Facts(
                {pos: graph[f"deepest_{pos}"] for pos in POS}, json.loads(graph["link_weights"])
            )
            self.parts, self._counts = found, counts
            if parts.edited(graph, counts):
                advice = "so scores that use depths, IC or indexes may be stale. Run `graphsim db pull`."
                warnings.warn(
                    f"The graph in Neo4j has changed since it was loaded, {advice}",
                    StaleGraphWarning,
                    stacklevel=5,
                )
        self._checked = time.monotonic()

    def distrust(self) -> None:
        """The next call should look at the database again, since this program may have written to it."""
        self._checked = -RECHECK_SECONDS

    def _new_scorer(self, name: str | None, /, **given: Any) -> Scorer:
        measure = registry.find(name)
        options = measure.settle(given)
        if measure.on_senses:
            return (FetchedLeskScorer if name == "lesk" else CypherSenseScorer)(self, measure, options)
        if measure.family == registry.CORPUS and (name == "semsim" or not options.get("search")):
            return CypherTermScorer(self, measure.name, options)
        return measure.scorer(self, measure.name, options)

    def scorer(self, measure: str | None, /, **options: Any) -> Scorer:
        if time.monotonic() - self._checked > RECHECK_SECONDS:
            self.refresh()
        return self._scorers.get(measure, options)

    @property
    def facts(self) -> Facts:
        return self._facts

    def synsets(self, names: Collection[str]) -> dict[str, Synset]:
        query = (
            "MATCH (s:Synset) WHERE s.name IN $names RETURN [s.id, s.name, s.pos, s.gloss, s.lemmas] AS row"
        )
        rows = self.client.read_rows(query, names=list(names))
        return {
            name: Synset(key or name, name, pos, gloss or "", tuple(lemmas or ()))
            for key, name, pos, gloss, lemmas in rows
        }

    def depths(self, names: Collection[str]) -> dict[str, int]:
        query = "MATCH (s:Synset) WHERE s.name IN $names RETURN [s.name, coalesce(s.depth, 1)] AS row"
        return dict(self.client.read_rows(query, names=list(names)))

    def links(
        self, names: Collection[str], forward: Collection[str], backward: Collection[str] = ()
    ) -> list[Link]:
        sides = [(types, end) for types, end in ((forward, "a"), (backward, "b")) if types]
        query = " UNION ".join(
            f"MATCH (a:Synset)-[r:{'|'.join(types)}]->(b:Synset) WHERE {end}.name IN $names "
            "AND a.name + b.name IS NOT NULL "
            "RETURN [type(r), a.name, b.name] AS row"
            for types, end in sides
        )
        return sorted(Link(*row) for row in self.client.read_rows(query, names=list(names)))

    def gloss_word_vectors(self, words: Collection[str]) -> dict[str, Array]:
        query = (
            "UNWIND $words AS word MATCH (n:GraphsimIndex {key: 'vector word ' + word}) "
            "RETURN [word, n.vector] AS row"
        )
        return {
            word: np.array(vector, np.float32)
            for word, vector in self.client.read_rows(query, words=list(words))
        }

    def space(self) -> RemoteSpace:
        return RemoteSpace(self)

    def usage(self, corpus: str) -> RemoteUsage:
        return RemoteUsage(self, corpus)

    def corpora(self) -> list[About]:
        self.refresh()
        names = sorted(
            part["name"]
            for key, part in self.parts.items()
            if key.startswith(parts.corpus_part("")) and self.has(key)
        )
        return [self.usage(name).about for name in names]

    def ready(self, index: str) -> bool:
        return index in ("hso", "lesk") or self.has(
            parts.corpus_part(GLOSSES) if index == GLOSS_INDEX else index
        )
