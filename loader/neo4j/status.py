"""`db status`: what a server holds, how that differs from the store, and which command settles it."""

from dataclasses import dataclass, field
from pathlib import Path

from graphsim.corpus.usage import GLOSSES
from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import copies, parts
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import InputError
from graphsim.loader import storing
from graphsim.loader.neo4j import belongings, sync
from graphsim.loader.neo4j.comparing import STORE, Comparison, Server, can_finish
from graphsim.loader.neo4j.extras import Extras
from graphsim.loader.neo4j.graph import Derived
from graphsim.loader.neo4j.publishing import is_settled
from graphsim.measures.routes import corpus_part
from graphsim.store.assemble import validate
from graphsim.store.changes import described, listed
from graphsim.store.facts import HEADING, difference, patched, source_of, title_of
from graphsim.store.layers import Layers

LOAD, PULL = "graphsim db load", "graphsim db pull"


@dataclass
class Status:
    """`str()` gives the report. The other fields say the same about the graph, for programs."""

    report: list[str] = field(default_factory=list)
    same: bool = False  # the store and the server hold the same graph
    in_store: list[str] = field(default_factory=list)  # changes since the state that they last shared
    in_neo4j: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    command: str | None = None  # settles the difference with no loss; None if it takes a choice or a mend

    def __str__(self) -> str:
        return "\n".join(self.report)

    def advise(self, command: str, purpose: str) -> None:
        self.command = command
        self.report.append(f"Run `{command}` to {purpose}.")

    def add_server_changes(self, lines: list[str]) -> None:
        self.in_neo4j = lines
        if lines:
            self.report.append(f"The graph in Neo4j has changed, so its scores may be stale:{listed(lines)}")


def _problems(server: Server) -> list[str]:
    if server.graph.problems or HEADING not in server.graph.facts or server.is_cut_short:
        return server.graph.problems
    try:
        validate(source_of(server.graph.facts))
    except InputError as error:
        return [str(error)]
    return []


def _report_alone(status: Status, client: Client, server: Server, home: Path) -> None:
    if copy := copies.get(client, server.marker):
        given = patched(*copy)
        status.add_server_changes(described(given, difference(given, server.graph.facts)))
    elif parts.edited(server.marker, server.counts):
        status.add_server_changes(["the numbers of its synsets, senses or links differ"])
    status.advise(PULL, f"make a store from it in {home}")


def _report_differences(status: Status, client: Client, comparison: Comparison) -> None:
    layers, server = comparison.layers, comparison.server
    held = server.graph.facts
    if held != layers.facts:
        status.add_server_changes(described(comparison.shared, comparison.in_neo4j))
        status.in_store = described(comparison.shared, comparison.in_store)
    if status.in_store:
        status.report.append(f"The store has changed:{listed(status.in_store)}")
    merged = comparison.merged(STORE)
    status.conflicts = merged.conflicts
    if merged.conflicts:
        status.report += [f"These changes conflict:{listed(merged.conflicts)}", sync.SETTLE_CONFLICTS]
    elif blocking := belongings.in_the_way(client, held, difference(held, merged.facts, comparison.changed)):
        status.report.append(
            f"Move or remove these of yours in Neo4j, and then run `{LOAD}`:{listed(blocking)}"
        )
    elif server.is_cut_short:
        status.advise(LOAD, "finish it")
    elif status.in_neo4j:
        status.advise(PULL, "merge them" if status.in_store else "bring that into the store")
    elif status.in_store:
        status.advise(LOAD, "bring that into Neo4j")
    else:
        status.same = True
        status.report.append("It is the same as the store.")
        if not is_settled(client, server, layers.graph) or Derived(client, server.graph, layers.graph, ()):
            status.advise(LOAD, "bring what is derived from it up to date")


def _report_parts(status: Status, server: Server) -> None:
    due = parts.outdated(server.parts)
    status.report.append(f"Loaded: {', '.join(sorted(server.parts.keys() - set(due)))}.")
    if due:
        status.report.append(f"Unfinished or out of date, for `{LOAD}`: {', '.join(due)}.")


def _report_corpora(status: Status, client: Client, server: Server, layers: Layers) -> None:
    extras = Extras(client, Embedded(layers.graph))
    own = [name for name in extras.corpora if name != GLOSSES]
    foreign, differing = extras.foreign_corpora(layers.shared_corpora, own), extras.foreign_corpora((), own)
    for name in own:
        if name in foreign:
            status.report.append(
                f"Neo4j has another corpus named {name}. "
                f"`graphsim corpus remove {name} --neo4j` makes room for yours."
            )
        elif name in differing:
            status.report.append(f"The corpus {name} was replaced in the store. `{LOAD}` brings it.")
        elif corpus_part(name) not in server.parts:
            status.report.append(f"The corpus {name} is only in the store. `{LOAD}` brings it.")


def _report_graph(status: Status, client: Client, server: Server, layers: Layers | None, home: Path) -> None:
    if server.is_cut_short:
        if not can_finish(layers, server):
            status.report.append(
                f"A load by another store is under way or was cut short. {sync.SETTLE_FOREIGN_RUN}"
            )
            return
        status.report.append("A load from this store is under way or was cut short.")
    if problems := _problems(server):
        status.report.append(
            f"The graph in Neo4j has changed, and needs mending before `{PULL}`:{listed(problems)}"
        )
    elif layers is None:
        _report_alone(status, client, server, home)
    elif comparison := Comparison.of(layers, server):
        _report_differences(status, client, comparison)
    else:
        status.report.append(
            f"It is unrelated to the store's {title_of(layers.facts)}. {sync.SETTLE_UNRELATED}"
        )


def status(client: Client, home: Path) -> Status:
    """It writes nothing."""
    found = Status([f"Neo4j is running at {client.address.uri}."])
    server = Server.read(client)
    if not server.marker:
        found.report.append("It holds no graphsim graph.")
        found.advise(LOAD, "load one")
        return found
    if not server.is_cut_short:
        synsets, senses, *links = server.counts
        found.report.append(
            f"It holds {server.marker['title']}: {synsets:,} synsets, "
            f"{senses:,} senses and {sum(links):,} links."
        )
        _report_parts(found, server)
    layers = storing.current(home)
    _report_graph(found, client, server, layers, home)
    if layers:
        _report_corpora(found, client, server, layers)
    return found
