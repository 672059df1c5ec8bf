"""The fitted measures' view of Neo4j."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, pairwise
from typing import Any

import numpy as np

from graphsim.engines.served import Served
from graphsim.linear import weighted_sums
from graphsim.measures.base import Batch
from graphsim.measures.fitted import model
from graphsim.measures.fitted.embedding import DIMENSIONS
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import INDEX, SPACES, FeatureSource, Space
from graphsim.ragged import Array, Ragged
from graphsim.sparse import Rows
from graphsim.store.terms import Bags

NEAREST_SYNSETS = 300
_VECTORS = (
    "MATCH (s:Synset) WHERE s.name IN $names AND s[$space] IS NOT NULL RETURN [s.name, s[$space]] AS row"
)
_ANCESTORS = """MATCH (s:Synset)-[:IS_A*0..]->(above:Synset) WHERE s.name IN $names
    WITH DISTINCT s, above WHERE above.name IS NOT NULL RETURN [s.name, above.name] AS row"""
_CANDIDATES = """CALL () {
        CALL db.index.vector.queryNodes($index, $count, $vector) YIELD node RETURN node AS s
        UNION MATCH (own:Synset)-[*0..1]-(s:Synset) WHERE own.name IN $names RETURN s
    }
    MATCH (w:Word)-[r:HAS_SENSE]->(s) RETURN [w.text, s.name] AS row ORDER BY r.uses DESC, r.rank, w.text"""


class CypherFeatures(FeatureSource):
    def __init__(self, space: "RemoteSpace", measure: str) -> None:
        self.space, self.measure = space, measure
        self.names = list(model.shipped(model.variant("words", measure, None)).terms)

    def prepare(self, texts: Sequence[str], bags: Rows) -> list[list[dict[str, Any]]]:
        senses = [
            {"name": name, "weight": weight}
            for name, weight in zip(self.space.names(bags.columns), bags.values.tolist(), strict=True)
        ]
        return [senses[start:end] for start, end in pairwise(bags.ptr.tolist())]

    def pairs(self, a: Batch, b: Batch) -> Features:
        pairs = [(a.data[i], b.data[j]) for i, j in zip(a.rows.tolist(), b.rows.tolist(), strict=True)]
        found = self.space.engine.answers(self.measure, pairs, {}, self.space.pinned, "features", step=100)
        unknown = dict.fromkeys(self.names, 0.0) | {SPACES[self.measure]: np.nan}
        return {
            name: np.array([(features or unknown)[name] for features in found], float) for name in self.names
        }

    def block(self, a: Batch, columns: Batch) -> Features:
        i, j = np.divmod(np.arange(a.size * columns.size), columns.size)
        return {
            name: values.reshape(a.size, columns.size)
            for name, values in self.pairs(a.take(i), columns.take(j)).items()
        }


class RemoteSpace(Space):
    """Synsets are numbered as they are met."""

    def __init__(self, engine: Served) -> None:
        self.engine, self.pinned = engine, engine.pinned(INDEX)
        self._numbers: dict[str, int] = {}
        self._names: dict[int, str] = {}
        self._next = count()

    def _numbered(self, names: Sequence[str]) -> list[int]:
        numbers = [
            self._numbers[name] if name in self._numbers else self._numbers.setdefault(name, next(self._next))
            for name in names
        ]
        self._names.update(zip(numbers, names, strict=True))
        return numbers

    def bags(self, texts: Sequence[str], pos: str | None = None) -> Bags:
        found = self.engine.lexicon.readings(texts, pos)
        readings = [found[text] for text in texts]
        return Bags.of(
            readings, np.array(self._numbered([r.synset for each in readings for r in each]), np.int32)
        )

    def names(self, synsets: Array) -> list[str]:
        return [self._names[synset] for synset in synsets.tolist()]

    def sums(self, measure: str, bags: Rows) -> Array:
        synsets, at = np.unique(bags.columns, return_inverse=True)
        names = self.names(synsets)
        found = dict(self.engine.client.read_rows(_VECTORS, names=names, space=SPACES[measure]))
        vectors = np.array([found.get(name, [0] * DIMENSIONS) for name in names], np.float32).reshape(
            -1, DIMENSIONS
        )
        return weighted_sums(bags._replace(columns=at.astype(np.int32)), vectors)

    def _grouped(self, names: list[str], couples: Iterable[Sequence[str]]) -> Ragged:
        found = defaultdict(set)
        for name, other in couples:
            found[name].add(other)
        return Ragged.of(self._numbered(sorted(found[name])) for name in names)

    def linked(self, synsets: Array, types: tuple[str, ...]) -> Ragged:
        names = self.names(synsets)
        links = self.engine.links(set(names), types, types)
        return self._grouped(names, (ends for link in links for ends in (link[1:3], link[2:0:-1])))

    def ancestors(self, synsets: Array) -> Ragged:
        names = self.names(synsets)
        return self._grouped(names, self.engine.client.read_rows(_ANCESTORS, names=list(set(names))))

    def features(self, measure: str) -> FeatureSource:
        return CypherFeatures(self, measure)

    def candidates(self, measure: str, bag: Rows, count: int, senses: bool) -> Sequence[str]:
        """From the vector index, which is approximate, and from the query's own neighbours."""
        vector = self.sums(measure, bag)[0]
        if not vector.any():
            return []
        asked = {
            "index": f"graphsim_{SPACES[measure]}",
            "count": max(NEAREST_SYNSETS, 3 * count),
            "vector": vector.tolist(),
        }
        return list(
            dict.fromkeys(
                row[senses]
                for row in self.engine.client.read_rows(_CANDIDATES, names=self.names(bag.columns), **asked)
            )
        )
