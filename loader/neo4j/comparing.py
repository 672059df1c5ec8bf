"""Compare the store and Neo4j with the state that they last shared.

Each write to a server makes a revision, and the server lists its revisions. A store remembers what the
server held at the revisions that it took part in, so the newest one in both is their shared state.
"""

from dataclasses import dataclass
from functools import cached_property

from graphsim.engines.neo4j import parts
from graphsim.engines.neo4j.client import Client
from graphsim.engines.neo4j.reading import ServerGraph, read_graph
from graphsim.io.errors import ServerError
from graphsim.loader.migration import ANY_SERVER
from graphsim.measures.routes import Part
from graphsim.store import merging
from graphsim.store.facts import Facts, Key, Patch, chained, difference, patched, synset_at, synsets_in
from graphsim.store.layers import Layers
from graphsim.store.merging import Merged, Side
from graphsim.store.schema import USER, Sense
from graphsim.text.spelling import normal

STORE, NEO4J = "the store", "Neo4j"


@dataclass(frozen=True)
class Server:
    """What a database held when it was read."""

    uri: str
    id: str
    parts: dict[str, Part]
    counts: list[int]
    graph: ServerGraph

    @staticmethod
    def read(client: Client) -> "Server":
        found, counts = parts.state(client)
        marker = found.get(parts.GRAPH, {})
        graph = read_graph(client, marker) if marker else ServerGraph()
        if parts.state(client)[0].get(parts.GRAPH, {}) != marker:
            raise ServerError(f"A load into {client.address.uri} is under way. Try again when it is done.")
        ((database,),) = client.read("CALL db.info() YIELD id")
        return Server(client.address.uri, database[:16], found, counts, graph)

    @property
    def marker(self) -> Part:
        """The properties of the graph's own `:Graphsim` node; none if there is no graph."""
        return self.parts.get(parts.GRAPH, {})

    @property
    def history(self) -> list[str]:
        """Its revisions, oldest first, among the fingerprints of the sources that it has had."""
        listed = list(self.marker.get("history", ()))
        if listed and "revision" not in self.marker:  # format 1 listed fingerprints only
            listed.append(f"{self.id}-{self.marker['fingerprint']}")
        return listed

    @property
    def is_cut_short(self) -> bool:
        return bool(self.marker) and not self.marker.get("complete")


def can_finish(layers: Layers | None, server: Server) -> bool:
    """Whether this store began the run that was cut short."""
    if layers is None:
        return False
    if "run" in server.marker:
        return any(server.marker["run"] in states for states in layers.shared.values())
    # Format 1 did not say who was loading, so the sources' synsets must show it.
    loaded = (synset for synset in synsets_in(server.graph.facts) if synset.origin != USER)
    return all((synset.id,) in layers.facts for synset in loaded)


def _last_shared(layers: Layers, server: Server) -> Patch | None:
    """The patch that turns the store's graph into that state; None if they have never shared one."""
    history = server.history
    if not history:  # a first load that was cut short
        return dict.fromkeys(layers.facts)
    remembered = {
        revision: patch
        for group, states in layers.shared.items()
        for revision, patch in states.items()
        if group != ANY_SERVER
    }
    for states in (remembered, layers.shared.get(ANY_SERVER, {})):
        for revision in reversed(history):
            if revision in states:
                return states[revision]
    return layers.unedited if layers.sources_fingerprint in history else None


def _with_own_writes(back: Patch, layers: Layers, server: Server) -> Patch:
    """What a run of ours wrote before it was cut short is shared too, and no change of the server's."""
    for revision, patch in layers.shared.get(server.id, {}).items():
        if revision not in server.history:
            meant, held = patched(layers.facts, patch), server.graph.facts
            written = {key: held.get(key) for key in back | patch if held.get(key) == meant.get(key)}
            back = chained(layers.facts, back, written)
    return back


def _was_replaced(shared: Facts, held: Facts) -> bool:
    """Whether the server now holds another graph altogether, and not an edited one."""
    survived = [(synset.id,) in held for synset in synsets_in(shared)]
    if sum(survived) >= len(survived) / 2:
        return False
    newcomers = (synset for synset in synsets_in(held) if (synset.id,) not in shared)
    return not any(survived) or any(synset.origin != USER for synset in newcomers)


def with_implied_senses(old: Facts, held: Facts, patch: Patch) -> Patch:
    """A lemma that a user adds to a synset's list is a word for it, with or without a HAS_SENSE link."""
    implied: Patch = {}
    for synset in synsets_in(patch):
        was = synset_at(old, synset.id)
        for word in set(map(normal, synset.lemmas)) - set(map(normal, was.lemmas if was else ())):
            if word and (word, synset.id) not in held:
                implied[word, synset.id] = Sense(word, synset.id, origin=USER)
    return patch | implied


@dataclass(frozen=True)
class Comparison:
    layers: Layers
    server: Server
    shared: Facts
    in_store: Patch  # what the store has changed since

    @staticmethod
    def of(layers: Layers, server: Server) -> "Comparison | None":
        """None if the graphs are unrelated."""
        if (back := _last_shared(layers, server)) is None:
            return None
        if server.is_cut_short:
            back = _with_own_writes(back, layers, server)
        shared = patched(layers.facts, back)
        if _was_replaced(shared, server.graph.facts):
            return None
        return Comparison(layers, server, shared, difference(shared, layers.facts, among=back))

    @property
    def changed(self) -> set[Key]:
        """The keys at which the two sides can differ."""
        return self.in_store.keys() | self.in_neo4j.keys()

    @cached_property
    def in_neo4j(self) -> Patch:
        held = self.server.graph.facts
        return with_implied_senses(self.shared, held, difference(self.shared, held))

    def merged(self, winner: str) -> Merged:
        store, neo4j = Side(STORE, self.in_store), Side(NEO4J, self.in_neo4j)
        return merging.merge(self.shared, *((store, neo4j) if winner == STORE else (neo4j, store)))
