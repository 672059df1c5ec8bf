"""Load what some measures' queries need beyond the graph, as their declarations describe it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from graphsim.arrays.rows import Array
from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import parts
from graphsim.engines.neo4j.client import Client
from graphsim.io.progress import say
from graphsim.loader.neo4j.batches import erase, send_made
from graphsim.measures.engine import Engine
from graphsim.measures.routes import ServerIndex, SynsetVectors

SYNSETS_A_BATCH = 2000
_NEW_NODE = "CREATE (n:GraphsimIndex {key: $name + ' ' + row[0]})"


def load(client: Client, engine: Embedded, index: ServerIndex) -> None:
    erase(client, "MATCH (doomed:GraphsimIndex) WHERE doomed.key STARTS WITH $start", start=f"{index.name} ")
    if index.lists:
        _write_lists(client, engine, index.name, index.lists)
    if index.vectors:
        _write_vectors(client, engine, index.name, index.vectors(engine))
    if index.on_synsets:
        _update_synset_vectors(client, engine, index, index.on_synsets(engine))


def _write_lists(
    client: Client,
    engine: Embedded,
    name: str,
    lists: Callable[[Engine, slice], Mapping[str, Iterable[Sequence[Any]]]],
) -> None:
    ids = engine.store.ids.first()
    settings = ", ".join(f"n.{key} = row[{at}]" for at, key in enumerate(lists(engine, slice(0, 0)), 1))

    def rows(part: slice) -> Iterator[Any]:
        return zip(ids[part], *lists(engine, part).values(), strict=True)

    send_made(client, name, f"{_NEW_NODE} SET {settings}", len(ids), rows, step=SYNSETS_A_BATCH, name=name)


def _write_vectors(client: Client, engine: Embedded, name: str, vectors: Array) -> None:
    """A zero vector is left out, since Neo4j has no cosine for it."""
    ids = engine.store.ids.first()
    query = f"""{_NEW_NODE} WITH n, row WHERE row[1] IS NOT NULL
        CALL db.create.setNodeVectorProperty(n, 'vector', row[1])"""

    def rows(part: slice) -> Iterator[Any]:
        return zip(
            ids[part], (vector if any(vector) else None for vector in vectors[part].tolist()), strict=True
        )

    send_made(client, name, query, len(ids), rows, step=SYNSETS_A_BATCH, name=name)


def _write_synset_vectors(client: Client, engine: Embedded, vectors: SynsetVectors, ids: list[str]) -> None:
    numbers = engine.store.ids.find(ids)
    numbers = numbers[numbers >= 0]
    settings = " ".join(
        f"CALL db.create.setNodeVectorProperty(s, '{name}', row[{at}])"
        for at, name in enumerate(vectors.by_property, 1)
    )

    def rows(part: slice) -> Iterator[Any]:
        columns = (values[numbers[part]].tolist() for values in vectors.by_property.values())
        return zip(engine.store.ids.some(numbers[part]), *columns, strict=True)

    query = f"MATCH (s:Synset {{id: row[0]}}) {settings}"
    send_made(client, "Synset vectors", query, len(numbers), rows, step=SYNSETS_A_BATCH)


def _update_synset_vectors(
    client: Client, engine: Embedded, index: ServerIndex, vectors: SynsetVectors
) -> None:
    """The part records whose vectors the synsets have (`written`), and which may have others (`edited`)."""

    def record(**properties: Any) -> None:
        client.write("MATCH (part:Graphsim {part: $part}) SET part += $new", part=index.name, new=properties)

    present = parts.state(client)[0][index.name]
    written = f"{vectors.basis} {index.code}"
    if present.get("written") == written:
        edited = sorted({*present["edited"], *vectors.edited})
        record(edited=edited)
        lacking = client.read_rows(
            "MATCH (s:Synset) WHERE s[$key] IS NULL AND s.id IS NOT NULL RETURN s.id AS row",
            key=next(iter(vectors.by_property)),
        )
        _write_synset_vectors(client, engine, vectors, sorted({*edited, *lacking}))
    else:
        record(written=None)
        for name in vectors.by_property:
            client.write(f"DROP INDEX graphsim_{name} IF EXISTS")
        _write_synset_vectors(client, engine, vectors, engine.store.ids.first())
        _create_vector_indexes(client, vectors)
    record(written=written, edited=vectors.edited)


def _create_vector_indexes(client: Client, vectors: SynsetVectors) -> None:
    say("Neo4j is building the vector indexes.")
    for name, values in vectors.by_property.items():
        settings = (
            f"`vector.dimensions`: {values.shape[1]}, `vector.similarity_function`: 'cosine', "
            "`vector.hnsw.ef_construction`: 40"
        )
        client.write(
            f"CREATE VECTOR INDEX graphsim_{name} FOR (s:Synset) ON s.{name} "
            f"OPTIONS {{indexConfig: {{{settings}}}}}"
        )
    for name in vectors.by_property:
        client.write("CALL db.awaitIndex($name, 36000)", name=f"graphsim_{name}")
