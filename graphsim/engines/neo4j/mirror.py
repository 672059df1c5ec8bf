"""A store that equals a server's graph: the user's own if it does, or else a copy that is fetched once."""

import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from graphsim.arrays import bundles
from graphsim.arrays.bundles import Bundle
from graphsim.corpus.folder import CorpusFolder
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import GLOSSES
from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import copies, counts, parts
from graphsim.engines.neo4j.client import Client
from graphsim.engines.neo4j.reading import read_graph
from graphsim.io.errors import GraphsimError
from graphsim.io.files import sole_writer
from graphsim.io.progress import say
from graphsim.io.versions import code_version
from graphsim.measures.routes import Part, corpus_part
from graphsim.store import layers
from graphsim.store.assemble import assemble
from graphsim.store.facts import patched, source_of
from graphsim.store.graph import GRAPH_FILE, Store
from graphsim.store.layers import Layers

FOLDER = "mirrors"  # in the store's folder
MOST_KEPT = 6  # copies of graphs and corpora; the oldest go first


def _read(path: Path) -> Bundle | None:
    try:
        return bundles.read(path, "")
    except (OSError, GraphsimError):
        return None


def _kept(path: Path, fetch: Callable[[], Bundle]) -> Bundle | None:
    """A copy from the folder, fetched first if it is not there whole. None if the folder is read-only."""
    if found := _read(path):
        return found
    with suppress(OSError), sole_writer(path):
        if _read(path) is None:
            bundles.write(path, *fetch())
        for old in sorted(path.parent.parent.iterdir(), key=os.path.getmtime)[:-MOST_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    return _read(path)


class _ServerCorpora(CorpusFolder):
    """A server's corpora: the user's own where they are the same, or else a copy of the counts."""

    def __init__(self, store: Store, client: Client, home: Path, found: dict[str, Part]) -> None:
        super().__init__(store)
        self.client, self.home, self.parts = client, home, found

    def version(self, name: str) -> str | None:
        return self.parts.get(corpus_part(name), {}).get("fingerprint")

    def open(self, name: str) -> LocalCorpus:
        if name == GLOSSES:
            return super().open(name)
        if not parts.usable(self.parts, corpus_part(name)):
            raise parts.not_loaded(self.client, corpus_part(name))
        about = parts.corpus_info(self.parts[corpus_part(name)])
        own = _read(self.home / "corpora" / f"{name}.gsim")
        if own and own.meta["fingerprint"] == about.fingerprint:
            return LocalCorpus(own)

        def fetch() -> Bundle:
            say(f"Fetching the corpus {name!r} from {self.client.address.uri}; this is done once.")
            return counts.fetch(self.client, about)

        folder = self.home / FOLDER / f"corpus-{about.fingerprint}-{code_version(counts.fetch)}"
        copy = _kept(folder / "counts.gsim", fetch) or fetch()
        return counts.CountsOnly(copy._replace(meta=about._asdict()))


class Mirror:
    """It holds the graph as of the last load or pull. Nothing is opened or fetched before it is needed."""

    def __init__(self, client: Client, home: Path, found: dict[str, Part], old: "Mirror | None") -> None:
        self.client, self.home, self.parts = client, home, found
        marker = found[parts.GRAPH]
        self.fingerprints = marker["fingerprint"], marker.get("sources")
        self._engine: Embedded | None = None
        self._opening = threading.Lock()
        if old and old._engine and old.fingerprints == self.fingerprints:
            self._engine = self._engine_on(old._engine.store)

    def _engine_on(self, store: Store) -> Embedded:
        return Embedded(store, _ServerCorpora(store, self.client, self.home, self.parts))

    @property
    def engine(self) -> Embedded:
        if self._engine is None:
            with self._opening:
                self._engine = self._engine or self._engine_on(self._own_store() or self._copy())
        return self._engine

    def is_at_hand(self) -> bool:
        return bool(self._engine or self._own_store() or self._copy_path().exists())

    def _own_store(self) -> Store | None:
        """The vectors of an edited graph depend on its sources, so those must be the same too."""
        if (bundle := _read(self.home / GRAPH_FILE)) is None:
            return None
        store = Store(bundle, self.home)
        graph, sources = self.fingerprints
        is_same = store.fingerprint == graph and sources in (None, layers.sources_fingerprint(store))
        return store if is_same else None

    def _copy_path(self) -> Path:
        graph, sources = self.fingerprints
        name = f"graph-{graph}-{sources}-{code_version(assemble)}"
        return self.home / FOLDER / "".join(c for c in name if c.isalnum() or c == "-") / GRAPH_FILE

    def _copy(self) -> Store:
        marker = self.parts[parts.GRAPH]

        def fetch() -> Bundle:
            say(f"Fetching {marker['title']} from {self.client.address.uri}; this is done once.")
            if packed := copies.get(self.client, marker):
                sources, edits = packed
                return Layers.over(Store(assemble(source_of(sources))), patched(sources, edits)).bundle()
            return assemble(source_of(read_graph(self.client, marker).facts))  # format 1 has no packed copy

        bundle = _kept(self._copy_path(), fetch)
        return Store(bundle, self._copy_path().parent) if bundle else Store(fetch())
