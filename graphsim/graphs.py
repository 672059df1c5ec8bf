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
from graphsim.store.facts import source_of
from graphsim.store.graph import GRAPH_FILE, Store

if TYPE_CHECKING:
    import networkx

    from graphsim.engines.client import Address
    from graphsim.engines.remote import Remote
    from graphsim.loader.storing import Backup


class EmbeddedGraph(Graph):
    """The graph in a store on this machine."""

    engine: Embedded

    def __init__(self, store: Store) -> None:
        super().__init__(Embedded(store))

    def __reduce__(self) -> tuple[Any, ...]:
        store = self.engine.store
        if store.home is None:
            return _in_memory, (store.bundle,)
        return _reopened, (store.home, store.fingerprint)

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
        return self.engine.corpora()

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

        super().__init__(Remote(address, home, self._catch_up))

    def _catch_up(self, part: str) -> None:
        """Load a part that an edit has outdated, if the store here has the server's graph."""
        from graphsim.loader.neo4j import sync

        sync.catch_up(self.engine.client, settings.home(self.engine.home), part)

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

        self.engine.refresh()
        return _as_networkx(source_of(read_graph(self.engine.client, self.engine.parts["graph"]).facts))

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
def _reopened(home: Path, fingerprint: str) -> EmbeddedGraph:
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
    discard: str | None = None,
    **table: Any,
) -> EmbeddedGraph:
    """Build the store again from its sources, or from those named, and lay the user's edits over them.

    `discard` lets edits go: "conflicts" for those that no longer fit, or "all". `fresh` leaves out all edits
    and the taxonomy. `table` may give the taxonomy's encoding, columns and header.
    """
    from graphsim.loader import build

    request = build.Request(wordnet, taxonomy, table, fresh, discard)
    return EmbeddedGraph(build.build(settings.home(home), request))


def from_networkx(
    graph: "networkx.DiGraph",
    home: PathLike | None = None,
    *,
    wordnet: PathLike | None = None,
    replace: bool = False,
    discard: str | None = None,
) -> EmbeddedGraph:
    """A graph from a taxonomy whose edges run from child to parent; in memory unless `home` is given.

    Nodes may have `synonyms` and a `definition`. A bare `software.n.01` attaches it under WordNet.
    A store that has something which this graph lacks is only replaced with `replace`.
    """
    from graphsim.loader import build, taxonomy

    with many_records():
        concepts = taxonomy.from_networkx(graph)
        if home is None:
            return EmbeddedGraph(build.in_memory(concepts, wordnet))
    request = build.Request(wordnet, concepts, discard=discard, replace=replace)
    return EmbeddedGraph(build.build(settings.home(home), request))


def backups(home: PathLike | None = None) -> "list[Backup]":
    """The copies that were kept when something was discarded, each with its `name` and `why`."""
    from graphsim.loader import storing

    return storing.backups(settings.home(home))


def restore(name: str, home: PathLike | None = None) -> EmbeddedGraph:
    """Make a backup the store's graph. The graph that it replaces is backed up in turn."""
    from graphsim.loader import storing

    return EmbeddedGraph(storing.restore(settings.home(home), name))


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
