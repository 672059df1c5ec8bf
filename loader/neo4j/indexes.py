"""Load what some measures need beyond the graph. It goes on `GraphsimIndex` nodes, which nothing links to."""

from collections.abc import Callable, Iterator
from typing import Any

from graphsim.engines.client import Client
from graphsim.engines.embedded import Embedded
from graphsim.engines.parts import Part
from graphsim.loader.neo4j.batches import erase, send, send_made
from graphsim.measures import sr, vector, xsim
from graphsim.measures.fitted import model
from graphsim.measures.fitted.embedding import DIMENSIONS
from graphsim.measures.fitted.space import INDEX, SPACES
from graphsim.progress import say
from graphsim.ragged import Array
from graphsim.store.strings import Strings

_NODE = "CREATE (n:GraphsimIndex {key: row[0]})"


def _clear(client: Client, name: str) -> None:
    erase(client, "MATCH (doomed:GraphsimIndex) WHERE doomed.key STARTS WITH $start", start=f"{name} ")


def _hub_labels(client: Client, engine: Embedded) -> None:
    index, ids = engine.store.index("sr", sr.build_index), engine.store.ids.first()
    (ptr, hubs), costs = index.ragged("hubs"), index.arrays["costs"]

    def rows(part: slice) -> Iterator[list[Any]]:
        for at in range(part.start, part.stop):
            yield [
                f"sr {ids[at]}",
                hubs[ptr[at] : ptr[at + 1]].tolist(),
                costs[ptr[at] : ptr[at + 1]].tolist(),
            ]

    _clear(client, "sr")
    send_made(
        client, "Hub labels", f"{_NODE} SET n.hubs = row[1], n.costs = row[2]", len(ids), rows, step=2000
    )


def _send_vectors(client: Client, keys: list[str], vectors: Array) -> None:
    query = (
        f"{_NODE} WITH n, row WHERE row[1] IS NOT NULL "
        "CALL db.create.setNodeVectorProperty(n, 'vector', row[1])"
    )

    def rows(part: slice) -> Iterator[list[Any]]:
        return (
            [key, values if any(values) else None]
            for key, values in zip(keys[part], vectors[part].tolist(), strict=True)
        )

    send_made(client, "Gloss vectors", query, len(keys), rows, step=2000)


def _gloss_vectors(client: Client, engine: Embedded) -> None:
    index = engine.store.index("vector", vector.build_index)
    _clear(client, "vector")
    _send_vectors(client, [f"vector {key}" for key in engine.store.ids.first()], index.arrays["vectors"])
    _send_vectors(
        client,
        [f"vector word {word}" for word in Strings.within(index, "words").first()],
        index.arrays["word_vectors"],
    )


def _stems(client: Client, engine: Embedded) -> None:
    rows = [
        [f"xsim {key}", xsim.stems(gloss)]
        for key, gloss in zip(engine.store.ids.first(), engine.store.glosses.first(), strict=True)
    ]
    _clear(client, "xsim")
    send(client, "Stems", f"{_NODE} SET n.stems = row[1]", rows)


def model_weights() -> Part:
    """The word models, under the names that queries/related.cypher and similar.cypher read."""
    found: Part = {}
    for measure in SPACES:
        fitted = model.shipped(model.variant("words", measure, None))
        found[f"{measure}_bias"] = fitted.bias
        found |= {
            f"{measure}_{name}_{field}": values.tolist()
            for name, term in fitted.terms.items()
            for field, values in term._asdict().items()
        }
    return found


def _synset_vectors(client: Client, engine: Embedded) -> None:
    """These go on the synsets themselves, under a vector index each."""
    ids, spaces = engine.store.ids.first(), [engine.space().index.arrays[name] for name in SPACES.values()]
    for name in SPACES.values():
        client.write(f"DROP INDEX graphsim_{name} IF EXISTS")
    setting = " ".join(
        f"CALL db.create.setNodeVectorProperty(s, '{name}', row[{at}])"
        for at, name in enumerate(SPACES.values(), 1)
    )

    def rows(part: slice) -> Iterator[Any]:
        return zip(ids[part], *(vectors[part].tolist() for vectors in spaces), strict=True)

    send_made(
        client, "Synset vectors", f"MATCH (s:Synset {{id: row[0]}}) {setting}", len(ids), rows, step=2000
    )
    say("Neo4j is building the vector indexes.")
    for name in SPACES.values():
        settings = (
            f"`vector.dimensions`: {DIMENSIONS}, `vector.similarity_function`: 'cosine', "
            "`vector.hnsw.ef_construction`: 40"
        )
        client.write(
            f"CREATE VECTOR INDEX graphsim_{name} FOR (s:Synset) ON s.{name} "
            f"OPTIONS {{indexConfig: {{{settings}}}}}"
        )
    for name in SPACES.values():
        client.write("CALL db.awaitIndex($name, 36000)", name=f"graphsim_{name}")


LOADERS: dict[str, Callable[[Client, Embedded], None]] = {
    "sr": _hub_labels,
    "vector": _gloss_vectors,
    "xsim": _stems,
    INDEX: _synset_vectors,
}
