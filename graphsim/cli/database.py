"""`graphsim db`: the local Neo4j server, and the graph in any server."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

import graphsim
from graphsim import settings
from graphsim.cli import common
from graphsim.errors import InputError, ServerError
from graphsim.measures import registry
from graphsim.progress import say
from graphsim.server.process import BOLT_PORT, HTTP_PORT, LocalServer
from graphsim.store.graph import GRAPH_FILE

if TYPE_CHECKING:
    from graphsim.engines.client import Client

_PORT = click.IntRange(0, 65535)


def _client(home: str | None) -> "closing[Client]":
    from graphsim.engines.client import Client, find_address

    return closing(Client(find_address(None, None, None, settings.home(home))))


@click.group()
def db() -> None:
    """Run Neo4j, and move the graph to and from it. NEO4J_URI names a server other than the local one."""


@db.command()
@click.option("--bolt-port", type=_PORT, help=f"[default: the first free one from {BOLT_PORT}]")
@click.option("--http-port", type=_PORT, help=f"[default: the first free one from {HTTP_PORT}]")
@common.home_option
def start(bolt_port: int | None, http_port: int | None, home: str | None) -> None:
    """Start the local server, on loopback only."""
    running = LocalServer(settings.home(home)).start(bolt_port, http_port)
    click.echo(f"Neo4j is at {running.uri}, and Browser at {running.browser}")
    say("The user is neo4j, and `graphsim db password` prints the password.")


@db.command()
@common.home_option
def stop(home: str | None) -> None:
    """Stop the local server."""
    say("Neo4j has stopped." if LocalServer(settings.home(home)).stop() else "Neo4j was not running.")


@db.command()
@common.home_option
def password(home: str | None) -> None:
    """Print the local server's password."""
    click.echo(LocalServer(settings.home(home)).password())


@db.command()
@common.home_option
def status(home: str | None) -> None:
    """Say whether the server runs, what it holds, and whether its graph has changed."""
    from graphsim.engines import parts
    from graphsim.loader.neo4j import sync

    with _client(home) as client:
        click.echo(f"Neo4j is running at {client.address.uri}.")
        found, counts = parts.state(client)
        try:
            graph = parts.whole_graph(client, found)
        except ServerError as error:
            return click.echo(error)
        click.echo(
            f"It holds {graph['title']}: {counts[0]:,} synsets, "
            f"{counts[1]:,} senses and {sum(counts[2:]):,} links."
        )
        for whole, title in ((True, "Loaded"), (False, "Unfinished, for `graphsim db load`")):
            if names := sorted(name for name in found if parts.usable(found, name) == whole):
                click.echo(f"{title}: {', '.join(names)}.")
        if sync.is_edited(client):
            click.echo(
                "The graph has changed since it was loaded or pulled, so scores may be stale. "
                "Run `graphsim db pull`."
            )
        elif (settings.home(home) / GRAPH_FILE).exists():
            same = graphsim.open(home).engine.store.fingerprint == graph["fingerprint"]
            click.echo(
                "It is the same as the store."
                if same
                else "It differs from the store: see `graphsim db load` and `pull`."
            )


@db.command()
@click.option(
    "--only",
    multiple=True,
    metavar="PART",
    help="Besides the graph, only this: graph, sr, vector, xsim, fitted or a corpus.",
)
@common.home_option
def load(only: tuple[str, ...], home: str | None) -> None:
    """Put the store into Neo4j: the graph, then the indexes and corpora. It keeps what you added there."""
    from graphsim.loader.neo4j import sync

    with _client(home) as client:
        say("Loaded." if sync.load(client, graphsim.open(home).engine, only) else "Neo4j has it all already.")


@db.command()
@common.home_option
def pull(home: str | None) -> None:
    """Check the graph in Neo4j, make the store from it, and recompute what is derived in both."""
    from graphsim.loader.neo4j import sync

    with _client(home) as client:
        store = sync.pull(client, settings.home(home))
    say(f"The store and Neo4j both have {store.size:,} synsets and {store.word_count:,} words.")


@db.command()
@click.argument("words", nargs=-1, metavar="[A B]")
@common.one_measure
@click.option("--open/--no-open", "launch", default=True, help="Open the link as well as printing it.")
@common.home_option
@common.measure_options
def browse(words: tuple[str, ...], measure: str | None, launch: bool, home: str | None, **given: Any) -> None:
    """Open Neo4j Browser; for two words, with the query that draws their explanation."""
    import webbrowser

    from graphsim import browser

    if len(words) not in (0, 2):
        raise InputError("browse takes two words, or none. Quote a phrase.")
    options, cypher = common.options_for([measure], given)[measure], None
    with graphsim.connect(home=home) as graph:
        if words:
            try:
                explanation = graph.explain(words[0], words[1], measure, **options)
            except ServerError:
                if registry.find(measure).family != registry.CORPUS:
                    raise
                explanation = graphsim.open(home).explain(
                    words[0], words[1], measure, **options
                )  # it has the documents
            if explanation.score is None:
                raise InputError(f"There is nothing to draw. {explanation.reason}")
            say(str(explanation))
            cypher = browser.query(explanation)
        click.echo(link := browser.link(graph.engine.client.address, cypher))
    if launch:
        webbrowser.open(link)
