"""`db load` and `db pull`. Both merge the changes of the two sides; they differ in whose may be discarded."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import copies, parts
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import InputError, ServerError, StoreError
from graphsim.io.files import sole_writer
from graphsim.io.progress import say
from graphsim.loader import migration, storing
from graphsim.loader.build import ALL, CONFLICTS, check_discard
from graphsim.loader.neo4j import corpora
from graphsim.loader.neo4j.comparing import NEO4J, STORE, Comparison, Server, can_finish, with_implied_senses
from graphsim.loader.neo4j.extras import Extras
from graphsim.loader.neo4j.publishing import publish, refuse_losing_belongings
from graphsim.store.assemble import assemble, validate
from graphsim.store.changes import described, listed
from graphsim.store.facts import HEADING, Facts, difference, patched, source_of, synsets_in, title_of
from graphsim.store.graph import Store
from graphsim.store.layers import Layers
from graphsim.store.merging import ready_to_assemble

SETTLE_CONFLICTS = (
    "Change one side to agree with the other, or choose: `graphsim db load --discard conflicts` keeps the "
    "store's version of these, and `graphsim db pull --discard conflicts` keeps Neo4j's."
)
SETTLE_UNRELATED = (
    "Use another database or another folder (--home), or choose: `graphsim db load --discard all` replaces "
    "the graph in Neo4j, and `graphsim db pull --discard all` replaces the store's."
)
SETTLE_FOREIGN_RUN = (
    "Only that store can finish it, with `graphsim db load`. "
    "If it is lost, `graphsim db load --discard all` replaces the graph in Neo4j with this store's."
)


class Synced(NamedTuple):
    store: Store
    wrote: bool  # to the server


def _as_layers(client: Client, server: Server, heading_from: Layers | None = None) -> Layers:
    """The server's graph as a store would hold it: as edits over the sources that the server was given."""
    held = server.graph.facts
    if HEADING not in held and heading_from:  # a first load that was cut short
        held = held | {HEADING: heading_from.facts[HEADING]}
    if (copy := copies.get(client, server.marker)) is None:
        return migration.layers_by_origin(Store(assemble(source_of(held))))
    sources, edits = copy
    given = patched(sources, edits)
    changes = with_implied_senses(given, held, difference(given, held))
    wanted = ready_to_assemble(patched(given, changes), given, changes)
    return Layers.over(Store(assemble(source_of(sources))), wanted)


def _with_graph(comparison: Comparison, wanted: Facts) -> Layers:
    layers = comparison.layers
    if not (changes := difference(layers.facts, wanted, comparison.changed)):
        return layers
    return layers.edited_to(ready_to_assemble(wanted, layers.facts, changes))


def refuse_broken(server: Server) -> None:
    if problems := server.graph.problems:
        raise InputError(f"The graph in Neo4j needs mending, so nothing was changed:{listed(problems)}")


class _Sync:
    """One run. `winner` is the side whose version stays if `discard` lets the other's go."""

    def __init__(self, client: Client, home: Path, server: Server, winner: str, discard: str | None) -> None:
        self.client, self.home, self.server = client, home, server
        self.winner, self.discard = winner, discard

    def _back_up_loser(self, layers: Layers, result: Layers, why: str, going: list[str]) -> None:
        held = self.server.graph.facts
        refuse_losing_belongings(self.client, held, difference(held, result.facts))
        if self.winner == NEO4J:
            storing.back_up(self.home, layers, why, going)
        elif any(synsets_in(held)):
            storing.back_up(self.home, _as_layers(self.client, self.server, layers), why, going)

    def _overwritten(self, layers: Layers, comparison: Comparison | None) -> Layers:
        """The winner's graph, with nothing of the other's."""
        if self.winner == STORE:
            result, loser, losing = layers, NEO4J, self.server.graph.facts
        else:
            loser, losing = STORE, layers.facts
            if comparison:
                result = _with_graph(comparison, patched(comparison.shared, comparison.in_neo4j))
            else:
                result = _as_layers(self.client, self.server).succeeding(layers)
        if comparison is None:
            synsets = [f"the synset {synset.name or synset.id}" for synset in synsets_in(losing)]
            why = f"Discarding {title_of(losing)} from {loser}, with its {len(synsets):,} synsets:"
            self._back_up_loser(layers, result, why, synsets)
        elif changes := comparison.in_neo4j if loser == NEO4J else comparison.in_store:
            why = f"Discarding the changes that {loser} made to {title_of(losing)}:"
            self._back_up_loser(layers, result, why, described(comparison.shared, changes))
        return result

    def _merged(self, layers: Layers, comparison: Comparison) -> Layers:
        merged = comparison.merged(self.winner)
        if merged.conflicts:
            validate(source_of({HEADING: layers.facts[HEADING]} | self.server.graph.facts))
        if merged.conflicts and self.discard != CONFLICTS:
            raise ServerError(
                "The store and Neo4j changed the same things, so nothing was written:"
                f"{listed(merged.conflicts, len(merged.conflicts))}\n{SETTLE_CONFLICTS}"
            )
        result = _with_graph(comparison, merged.facts)
        if merged.conflicts:
            why = f"Discarding the conflicting changes that {NEO4J if self.winner == STORE else STORE} made:"
            going = described(comparison.shared, merged.overruled, comparison.layers.facts)
            self._back_up_loser(layers, result, why, going)
        if taken := difference(layers.facts, result.facts, comparison.changed):
            say(f"The store takes these changes from Neo4j:{listed(described(layers.facts, taken), 10)}")
        return result

    def result(self, layers: Layers | None) -> Layers:
        """What both sides are to hold. It raises, before anything is written, if that is in doubt."""
        server = self.server
        if layers and not server.marker:
            return layers
        overwrites_neo4j = (self.winner, self.discard) == (STORE, ALL)
        if server.is_cut_short and not overwrites_neo4j and not can_finish(layers, server):
            raise ServerError(
                f"A load into {server.uri} by another store is under way or was cut short, so nothing was "
                f"changed. {SETTLE_FOREIGN_RUN}"
            )
        refuse_broken(server)
        if layers is None:
            return _as_layers(self.client, server)
        if server.is_cut_short and (self.winner, self.discard) == (NEO4J, ALL):
            raise ServerError(
                f"The graph at {server.uri} is half written, so it cannot replace the store's. "
                "`graphsim db load` finishes it."
            )
        comparison = Comparison.of(layers, server)
        if self.discard == ALL:
            return self._overwritten(layers, comparison)
        if comparison is None:
            raise ServerError(
                f"The graph at {server.uri} ({title_of(server.graph.facts)}) is unrelated to the store's "
                f"({title_of(layers.facts)}), so nothing was changed. {SETTLE_UNRELATED}"
            )
        return self._merged(layers, comparison)


def load(client: Client, home: Path, only: Collection[str] = (), discard: str | None = None) -> Synced:
    """Merge the graphs, and then load the indexes and corpora, or `only` some of them."""
    check_discard(discard)
    with sole_writer(home / migration.SYNC_LOCK):
        with storing.changing(home):
            if (layers := storing.current(home)) is None:
                raise StoreError(f"There is no store in {home}. `graphsim build` makes one.")
            extras = Extras(client, Embedded(layers.graph))
            names = extras.chosen(only)
            layers = extras.claim_corpora(layers, names)
            server = Server.read(client)
            result = _Sync(client, home, server, STORE, discard).result(layers)
            store, wrote = _published(client, home, server, layers, result)
        return Synced(store, Extras(client, Embedded(store)).bring(names) or wrote)


def pull(client: Client, home: Path, discard: str | None = None) -> Synced:
    """Merge the graphs, or make a store from the server's. Then refresh what is quick to refresh there."""
    check_discard(discard)
    if parts.GRAPH not in parts.state(client)[0]:
        raise parts.no_graph(client)
    with sole_writer(home / migration.SYNC_LOCK):
        with storing.changing(home):
            layers = storing.current_if_whole(home)
            server = Server.read(client)
            result = _Sync(client, home, server, NEO4J, discard).result(layers)
            store, wrote = _published(client, home, server, layers, result)
        return Synced(store, Extras(client, Embedded(store)).refresh() or wrote)


def _published(
    client: Client, home: Path, server: Server, old: Layers | None, new: Layers
) -> tuple[Store, bool]:
    if old:
        corpora.notice_lost_words(client, Embedded(old.graph), server.graph.facts, old.facts)
    return publish(client, home, server, new)
