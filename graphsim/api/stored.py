"""The graph in a store on this machine."""

import json
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphsim.api.exporting import as_networkx
from graphsim.api.graph import Graph
from graphsim.api.inputs import as_text
from graphsim.arrays.bundles import Bundle
from graphsim.corpus.counting import WINDOW
from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.embedded import Embedded
from graphsim.io.errors import InputError, StoreError
from graphsim.io.files import ENCODING
from graphsim.io.outputs import output_file, refuse_store_file
from graphsim.io.settings import PathLike
from graphsim.measures import registry
from graphsim.store.graph import GRAPH_FILE, Store

if TYPE_CHECKING:
    import networkx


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

    def __str__(self) -> str:
        store = self.engine.store
        return f"{store.meta['title']}, with {store.size:,} synsets and {store.word_count:,} words"

    def build_indexes(self) -> None:
        """Build now what the measures would build on first use."""
        for measure in registry.MEASURES.values():
            if measure.needs and all(need.is_built_ahead for need in measure.needs):
                self.pairs([], [], measure.name)

    def fit(self, folder: PathLike, corpus: str, output: PathLike, encoder: str | None = "default") -> None:
        """Fit `related` and `similar` again on the rated sets under `folder`, and write the weights."""
        from graphsim.measures.fitted import fitting

        refuse_store_file(output)
        weights = json.dumps(dict(fitting.fit(self.engine, Path(folder), corpus, encoder)), indent=1)
        a_line_each = re.sub(r"\{[^{}]*\}", lambda innermost: " ".join(innermost[0].split()), weights)
        with output_file(output) as file:
            file.write(f"{a_line_each}\n".encode())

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
    ) -> CorpusInfo:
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
        about = self.engine.corpus_folder.add(name, source, window, min_count, replace, scheduler)
        self.engine.forget()
        return about

    def remove_corpus(self, name: str) -> None:
        self.engine.corpus_folder.remove(name)
        self.engine.forget()

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Every synset, by name, and every link with its `type`. `from_networkx` reads it back."""
        return as_networkx(self.engine.store.source())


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
