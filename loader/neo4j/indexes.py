"""Load what some measures need beyond the graph. It goes on `GraphsimIndex` nodes, which nothing links to."""

from collections.abc import Callable, Iterator
from typing import Any

from graphsim.engines.client import Client
from graphsim.engines.embedded import Embedded
from graphsim.engines.parts import Part, state
from graphsim.loader.neo4j.batches import erase, send, send_made
from graphsim.measures import sr, vector, xsim
from graphsim.measures.fitted import embedding, model
from graphsim.measures.fitted.space import INDEX, SPACES
from graphsim.progress import say
from graphsim.ragged import Array
from graphsim.store.graph import Store
from graphsim.store.strings import Strings
from graphsim.store.versions import code_version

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


def _model_weights() -> Part:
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


def fitted_properties(store: Store) -> Part:
    return _model_weights() | {"basis": embedding.basis(store).fingerprint}


def _write_synset_vectors(client: Client, engine: Embedded, ids: list[str]) -> None:
    numbers = engine.store.ids.find(ids)
    numbers = numbers[numbers >= 0]
    spaces = [engine.space().index.arrays[name] for name in SPACES.values()]
    setting = " ".join(
        f"CALL db.create.setNodeVectorProperty(s, '{name}', row[{at}])"
        for at, name in enumerate(SPACES.values(), 1)
    )

    def rows(part: slice) -> Iterator[Any]:
        chosen = numbers[part]
        return zip(
            engine.store.ids.some(chosen), *(vectors[chosen].tolist() for vectors in spaces), strict=True
        )

    send_made(
        client, "Synset vectors", f"MATCH (s:Synset {{id: row[0]}}) {setting}", len(numbers), rows, step=2000
    )


def _synset_vectors(client: Client, engine: Embedded) -> None:
    """These go on the synsets themselves. Graphs with one basis differ only in their edited synsets' vectors.

    So the part records whose vectors the synsets have (`written`), and which may have others (`edited`).
    """

    def record(**properties: Any) -> None:
        client.write("MATCH (part:Graphsim {part: $part}) SET part += $new", part=INDEX, new=properties)

    basis, present = embedding.basis(engine.store), state(client)[0][INDEX]
    written = f"{basis.fingerprint} {code_version(embedding.index_of)}"
    if present.get("written") == written:
        record(edited=(edited := sorted({*present["edited"], *basis.edited})))
        without = client.read_rows(
            "MATCH (s:Synset) WHERE s.meaning IS NULL AND s.id IS NOT NULL RETURN s.id AS row"
        )
        _write_synset_vectors(client, engine, sorted({*edited, *without}))
    else:
        record(written=None)
        for name in SPACES.values():
            client.write(f"DROP INDEX graphsim_{name} IF EXISTS")
        _write_synset_vectors(client, engine, engine.store.ids.first())
        _create_vector_indexes(client)
    record(written=written, edited=basis.edited)


def _create_vector_indexes(client: Client) -> None:
    say("Neo4j is building the vector indexes.")
    for name in SPACES.values():
        settings = (
            f"`vector.dimensions`: {embedding.DIMENSIONS}, `vector.similarity_function`: 'cosine', "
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
