"""Make a merged graph that of both the store and Neo4j, so that a kill at any point loses nothing.

1. The store is written, with what the server holds now and a new revision for what it is going to hold.
2. The server is claimed under that revision: it is incomplete, and only this store may finish it.
3. The changes are written, and the revision joins the server's history. If they are few, 2 and 3 are one
   transaction.
4. What follows from the graph is written, and the server is complete.
5. The store forgets the earlier revisions.
"""

import json
import secrets
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import copies, parts
from graphsim.engines.neo4j.client import Client, Writer
from graphsim.engines.neo4j.reading import read_around
from graphsim.io.errors import ServerError
from graphsim.io.progress import say
from graphsim.loader import storing
from graphsim.loader.neo4j import belongings, corpora, graph
from graphsim.loader.neo4j.batches import ROWS
from graphsim.loader.neo4j.comparing import Server
from graphsim.measures.routes import Part
from graphsim.measures.taxonomy import information
from graphsim.store.changes import listed
from graphsim.store.facts import HEADING, Facts, Patch, difference, synsets_in, touched, undoing
from graphsim.store.graph import Store
from graphsim.store.layers import Layers
from graphsim.store.merging import deletions
from graphsim.store.schema import LINK_NAMES

MOST_SERVERS = 16  # a store forgets the ones that it met longest ago
_MARKER = "MATCH (marker:Graphsim {part: 'graph'})"


def refuse_losing_belongings(writer: Writer, held: Facts, patch: Patch) -> None:
    if lines := belongings.in_the_way(writer, held, patch):
        raise ServerError(
            "Your own links or properties in Neo4j are on synsets or links that the store no longer has, "
            f"so nothing was written. Move or remove these first:{listed(lines)}"
        )


def _remembering(layers: Layers, server: Server, states: dict[str, Patch]) -> Layers:
    others = [(known, kept) for known, kept in layers.shared.items() if known != server.id]
    return layers.changed(shared=dict([*others[1 - MOST_SERVERS :], (server.id, states)]))


def _counts(facts: Facts) -> list[int]:
    """In the order of `parts.state`."""
    kinds = Counter(key[0] if len(key) == 3 else len(key) for key in facts)
    return [kinds[1], kinds[2], *(kinds[name] for name in LINK_NAMES)]


class _Run:
    def __init__(self, client: Client, server: Server, layers: Layers) -> None:
        self.client, self.server, self.layers = client, server, layers
        self.revision = secrets.token_hex(8)

    def _interfered(self) -> ServerError:
        return ServerError(
            f"The graph at {self.server.uri} was changed by someone else during this run, which has "
            "overwritten none of that. Run the command again."
        )

    def _mark(self, writer: Writer, was: Part, now: Part) -> None:
        """Set properties of the graph's marker, unless its revision or run is no longer as it `was`."""
        ((marked,),) = writer.write(
            f"""{_MARKER} SET marker.format = $format
                WITH marker
                WHERE coalesce(marker.run, '') = $run AND coalesce(marker.revision, '') = $revision
                SET marker += $now RETURN count(marker)""",
            format=parts.FORMAT,
            run=was.get("run", ""),
            revision=was.get("revision", ""),
            now=now,
        )
        if not marked:
            raise self._interfered()

    def _add_revision(self, writer: Writer) -> None:
        store, sources = self.layers.graph, self.layers.sources_fingerprint
        revised = {
            "revision": self.revision,
            "history": list(dict.fromkeys([*self.server.history, sources, self.revision])),
            "sources": sources,
            "fingerprint": store.fingerprint,
            "title": store.meta["title"],
            "irregular": json.dumps(store.meta["irregular"]),
        }
        self._mark(writer, self.server.marker | {"run": self.revision}, revised)
        writer.write(
            "MATCH (part:Graphsim) WHERE part.graph <> $graph SET part.complete = false",
            graph=store.fingerprint,
        )

    def fill(self) -> None:
        self.client.write(f"CREATE {graph.PART_CONSTRAINT}")
        marker = {"part": parts.GRAPH, "format": parts.FORMAT, "complete": False, "run": self.revision}
        self.client.write(
            "CREATE (:Graphsim $marker)", marker=marker
        )  # the constraint stops a second first load
        graph.fill(self.client, self.layers)
        self._add_revision(self.client)

    def update(self, patch: Patch) -> None:
        held = self.server.graph
        if self.server.is_cut_short:
            graph.create_schema(self.client)
        with self.client.transaction() if len(patch) <= ROWS else nullcontext(self.client) as writer:
            self._mark(writer, self.server.marker, {"run": self.revision, "complete": False})
            graph.give_ids(writer, held.unnamed)
            now = read_around(writer, touched(patch))
            if any(now.get(key) != held.facts.get(key) for key in patch if key != HEADING):
                raise self._interfered()
            refuse_losing_belongings(writer, held.facts, patch)
            graph.write_patch(writer, held.facts, patch)
            self._add_revision(writer)
        if deletions(patch) or self.server.is_cut_short:
            graph.remove_unused_words(self.client)

    def finish(self) -> None:
        copies.put(self.client, self.layers, self.revision)
        engine = Embedded(self.layers.graph)
        # Links that the user repeated are counted, but an edit made during this run is not, so it is noticed.
        counted = zip(
            _counts(self.layers.facts), self.server.counts, _counts(self.server.graph.facts), strict=True
        )
        figures = {
            **{f"deepest_{pos}": depth for pos, depth in engine.store.deepest.items()},
            "deepest": max(engine.store.deepest.values()),
            **corpora.ic_tops(engine, *information.INTRINSIC),
            "counts": [now + before - known for now, before, known in counted],
        }
        finished = {"complete": True, "run": None, "unpulled": None, "checksum": None}
        self._mark(self.client, {"run": self.revision, "revision": self.revision}, figures | finished)


def is_settled(client: Client, server: Server, store: Store) -> bool:
    """Whether the server's own records are whole and describe this graph."""
    marker = server.marker
    is_current = marker.get("fingerprint") == store.fingerprint and marker.get("counts") == server.counts
    return is_current and not server.is_cut_short and copies.are_there(client, marker)


def publish(client: Client, home: Path, server: Server, layers: Layers) -> tuple[Store, bool]:
    """Gives the store, and whether anything was written to the server."""
    run, held = _Run(client, server, layers), server.graph
    if not server.marker:
        belongings.refuse_strangers(client)
        store = storing.save(home, _remembering(layers, server, {run.revision: {}}))
        say(f"Loading {store.meta['title']} into {server.uri}.")
        run.fill()
        run.finish()
        return store, True

    patch = difference(held.facts, layers.facts)
    patch |= {key: layers.facts[key] for key in held.untidy if key in layers.facts}
    derived = graph.Derived(client, held, layers.graph, {synset.id for synset in synsets_in(patch)})
    if not (patch or derived) and is_settled(client, server, layers.graph):
        return storing.save(home, _remembering(layers, server, {server.history[-1]: {}})), False

    refuse_losing_belongings(client, held.facts, patch)
    states = dict(layers.shared.get(server.id, {}))
    states[run.revision] = {}
    if server.history:
        states[server.history[-1]] = undoing(patch, held.facts)
    storing.save(home, _remembering(layers, server, states))
    run.update(patch)
    derived.write()
    corpora.outdate(client, layers.graph)
    run.finish()
    return storing.save(home, _remembering(layers, server, {run.revision: {}})), True
