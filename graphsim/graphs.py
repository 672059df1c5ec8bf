"""The two kinds of graph, and the functions that give one."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphsim import settings
from graphsim.api import Graph, as_text
from graphsim.corpus.counting import WINDOW
from graphsim.corpus.usage import About
from graphsim.engines.embedded import Embedded
from graphsim.errors import InputError, StoreError
from graphsim.files import ENCODING
from graphsim.memory import many_records
from graphsim.schema import Source
from graphsim.settings import PathLike
from graphsim.store.arrays import Bundle
from graphsim.store.graph import GRAPH_FILE, Store

if TYPE_CHECKING:
    import networkx

    from graphsim.engines.client import Address
    from graphsim.engines.remote import Remote


class EmbeddedGraph(Graph):
    """The graph in a store on this machine."""

    engine: Embedded

    def __init__(self, store: Store) -> None:
        super().__init__(Embedded(store))

    def __reduce__(self) -> tuple[Any, ...]:
        store = self.engine.store
        if store.home is None:
            return _in_memory, (store.bundle,)
        return _reopened, (store.home, store.fingerprint, tuple(self.engine.shelf.versions()))

    def add_corpus(
        self,
        name: str,
        *paths: PathLike,
        texts: Iterable[str] | None = None,
        column: str | None = None,
        split: str | None = None,
        encoding: str = ENCODING,
        window: int = WINDOW,
        min_count: int | None = None,
        replace: bool = False,
        scheduler: str | None = None,
    ) -> About:
        """Count a corpus from files, folders, `-`, NLTK's corpora by name, or `texts`, one a document."""
        from graphsim.loader import documents

        if (
            bool(paths) == (texts is not None)
            or isinstance(texts, str)
            or not all(isinstance(p, str | os.PathLike) for p in paths)
        ):
            raise InputError(
                "add_corpus takes paths, as in add_corpus('mine', 'a.txt', 'b.txt'), or texts=[...], "
                "one a document."
            )
        source = documents.read(paths, column, split, encoding) if texts is None else map(as_text, texts)
        about = self.engine.shelf.add(name, source, window, min_count, replace, scheduler)
        self.engine.forget()
        return about

    def corpora(self) -> list[About]:
        return [self.engine.usage(name).about for name in self.engine.shelf.names()]

    def remove_corpus(self, name: str) -> None:
        self.engine.shelf.remove(name)
        self.engine.forget()

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Every synset, by name, and every link with its `type`. `from_networkx` reads it back."""
        return _as_networkx(self.engine.store.source())


class ServerGraph(Graph):
    """The graph in a Neo4j database."""

    engine: "Remote"

    def __init__(self, address: "Address", home: Path) -> None:
        from graphsim.engines.remote import Remote

        super().__init__(Remote(address, home))

    def __reduce__(self) -> tuple[Any, ...]:
        return ServerGraph, (self.engine.client.address, self.engine.home)

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        rows = self.engine.client.run_any(cypher, parameters)
        self.engine.distrust()
        return rows

    def corpora(self) -> list[About]:
        return self.engine.corpora()

    def remove_corpus(self, name: str) -> None:
        from graphsim.loader.neo4j import corpora

        corpora.remove(self.engine.client, name)
        self.engine.distrust()

    def to_networkx(self) -> "networkx.MultiDiGraph":
        from graphsim.loader.neo4j.reading import read_graph

        return _as_networkx(read_graph(self.engine.client).source)

    def close(self) -> None:
        self.engine.client.close()


def _as_networkx(source: Source) -> "networkx.MultiDiGraph":
    import networkx

    graph, names = (
        networkx.MultiDiGraph(name=source.title),
        {synset.id: synset.name for synset in source.synsets},
    )
    graph.add_nodes_from(
        (s.name, {"id": s.id, "pos": s.pos, "gloss": s.gloss, "lemmas": list(s.lemmas)})
        for s in source.synsets
    )
    graph.add_edges_from(
        (names[link.source], names[link.target], link.type, {"type": link.type}) for link in source.links
    )
    return graph


def _in_memory(bundle: Bundle) -> EmbeddedGraph:
    return EmbeddedGraph(Store(bundle))


@lru_cache(4)
def _reopened(home: Path, fingerprint: str, corpora: tuple[object, ...]) -> EmbeddedGraph:
    """A worker process opens a graph once, however many tasks bring it."""
    if not (home / GRAPH_FILE).exists() or (store := Store.open(home)).fingerprint != fingerprint:
        raise StoreError(
            f"A worker does not find the same store in {home}: it was rebuilt, or is not on a shared disk."
        )
    return EmbeddedGraph(store)


def open(home: PathLike | None = None) -> EmbeddedGraph:
    """The store in `home`, else in GRAPHSIM_HOME, else in the user's data folder; built on first use."""
    folder = settings.home(home)
    if (folder / GRAPH_FILE).exists():
        return EmbeddedGraph(Store.open(folder))
    from graphsim.loader.build import build_if_missing

    return EmbeddedGraph(build_if_missing(folder))


def build(
    home: PathLike | None = None,
    *,
    wordnet: PathLike | None = None,
    taxonomy: PathLike | None = None,
    fresh: bool = False,
    **table: Any,
) -> EmbeddedGraph:
    """Build the store again. `table` may give the taxonomy's encoding, columns and header."""
    from graphsim.loader import build
    from graphsim.loader import taxonomy as taxonomies

    with many_records():
        concepts = taxonomies.read(taxonomy, **table) if taxonomy else None
    return EmbeddedGraph(build.build(settings.home(home), wordnet, concepts, fresh))


def from_networkx(
    graph: "networkx.DiGraph", home: PathLike | None = None, *, wordnet: PathLike | None = None
) -> EmbeddedGraph:
    """A graph from a taxonomy whose edges run from child to parent; in memory unless `home` is given.

    Nodes may have `synonyms` and a `definition`. A bare `software.n.01` attaches it under WordNet.
    """
    from graphsim.loader import assemble, build, taxonomy

    with many_records():
        concepts = taxonomy.from_networkx(graph)
        if home is None:
            return _in_memory(assemble.assemble(build.gather(wordnet, concepts)))
    return EmbeddedGraph(build.build(settings.home(home), wordnet, concepts))


def connect(
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    *,
    home: PathLike | None = None,
) -> ServerGraph:
    """The graph in Neo4j: at `uri`, else at NEO4J_URI, else in the local server of `home`."""
    from graphsim.engines.client import find_address

    return ServerGraph(find_address(uri, auth, database, settings.home(home)), settings.home(home))
