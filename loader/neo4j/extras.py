"""What a server holds besides the graph: indexes and corpora. Each is loaded when it is out of date."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from graphsim.corpus.usage import GLOSSES
from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import parts
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import InputError, ServerError, some
from graphsim.io.progress import say
from graphsim.io.versions import code_version
from graphsim.loader.neo4j import corpora, indexes
from graphsim.loader.neo4j.batches import loading
from graphsim.measures.registry import SERVER_INDEXES
from graphsim.measures.routes import Part, corpus_part, ic_part
from graphsim.measures.taxonomy import information
from graphsim.store.layers import Layers

SMALL_GRAPH = 5000  # synsets; up to this many, a pull refreshes everything at once


class Extra(NamedTuple):
    name: str  # of its `:Graphsim` node
    made_from: Part  # the properties that this node has when it is up to date
    write: Callable[[], None]


class Extras:
    """Names are those of `db load --only`. A corpus may have an index's name, which then stands for both."""

    def __init__(self, client: Client, engine: Embedded) -> None:
        self.client, self.engine = client, engine
        self.corpora = engine.corpus_folder.names()

    def chosen(self, only: Collection[str]) -> list[str]:
        names = list(dict.fromkeys([parts.GRAPH, *SERVER_INDEXES, *self.corpora]))
        if unknown := set(only) - set(names):
            raise InputError(f"There is no {min(unknown)!r} to load. There are: {some(names, most=30)}.")
        return [name for name in names if name in only or not only]

    def _of(self, name: str) -> Iterator[Extra]:
        client, engine = self.client, self.engine
        graph = engine.store.fingerprint
        if index := SERVER_INDEXES.get(name):
            made_from = {"fingerprint": graph, "graph": graph, "code": index.code}
            made_from |= index.properties(engine) if index.properties else {}
            yield Extra(name, made_from, partial(indexes.load, client, engine, index))
        if name in self.corpora:
            usage = engine.usage(name)
            made_from = usage.about._asdict() | ({"graph": graph} if name == GLOSSES else {})
            yield Extra(corpus_part(name), made_from, partial(corpora.load, client, usage))
            made_from = {
                "fingerprint": usage.about.fingerprint,
                "graph": graph,
                "code": code_version(information.values),
            }
            yield Extra(ic_part(name), made_from, partial(corpora.load_ic, client, engine, name))

    def _due(self, name: str) -> Iterator[Extra]:
        for extra in self._of(name):
            present = parts.state(self.client)[0].get(extra.name, {})
            if not (present.get("complete") and extra.made_from.items() <= present.items()):
                yield extra

    def _bring(self, extra: Extra) -> None:
        say(f"Loading {extra.name}.")
        with loading(self.client, extra.name, extra.made_from):
            extra.write()

    def bring(self, names: Collection[str]) -> bool:
        """Gives whether anything was written."""
        wrote = False
        for name in names:
            for extra in self._due(name):
                self._bring(extra)
                wrote = True
        return wrote

    def foreign_corpora(self, own: Collection[str], names: Collection[str]) -> list[str]:
        """Those of these names under which the server has a corpus that this store never had.

        `own` are the fingerprints of corpora that it had and has since replaced.
        """
        found = parts.state(self.client)[0]
        foreign = []
        for name in (name for name in self.corpora if name in names and name != GLOSSES):
            held = found.get(corpus_part(name), {}).get("fingerprint")
            if held not in (None, *own) and held != self.engine.usage(name).about.fingerprint:
                foreign.append(name)
        return foreign

    def claim_corpora(self, layers: Layers, names: Collection[str]) -> Layers:
        """Refuse to load over someone else's corpus. Remember ours, which a later version may replace."""
        if foreign := self.foreign_corpora(layers.shared_corpora, names):
            raise ServerError(
                f"Neo4j has another corpus named {some(foreign)}, so nothing was changed. Add yours under "
                "another name, leave it out with --only, or remove Neo4j's: "
                f"`graphsim corpus remove {foreign[0]} --neo4j`."
            )
        ours = (
            self.engine.usage(name).about.fingerprint
            for name in self.corpora
            if name in names and name != GLOSSES
        )
        return layers.changed(shared_corpora=list(dict.fromkeys([*layers.shared_corpora, *ours])))

    def loaded(self) -> list[str]:
        """What the server has, whole or not, and this store could bring again without replacing a corpus."""
        found = parts.state(self.client)[0]
        names = [name for name in SERVER_INDEXES if name in found]
        names += [name for name in self.corpora if corpus_part(name) in found]
        foreign = self.foreign_corpora((), names)
        return [name for name in dict.fromkeys(names) if name not in foreign]

    def refresh(self) -> bool:
        """Update the indexes of which an edit changes little, or everything if the graph is small."""
        if self.engine.store.size <= SMALL_GRAPH:
            return self.bring(self.loaded())
        found = parts.state(self.client)[0]
        quick = [name for name, index in SERVER_INDEXES.items() if index.on_synsets and name in found]
        due = [extra for name in quick for extra in self._due(name) if extra.name == name]
        for extra in due:
            self._bring(extra)
        if later := [name for name in parts.outdated(found) if name not in quick]:
            say(f"`graphsim db load` brings these up to date in Neo4j: {', '.join(later)}.")
        return bool(due)
