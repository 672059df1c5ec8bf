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
from graphsim.tables.writing import printable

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
    """Say what the server holds, how that differs from the store, and which command settles it."""
    from graphsim.loader.neo4j.status import status

    with _client(home) as client:
        click.echo(printable(str(status(client, settings.home(home)))))


@db.command()
@click.option(
    "--only",
    multiple=True,
    metavar="PART",
    help="Besides the graph, only this: graph, sr, vector, xsim, fitted or a corpus.",
)
@common.discard_option("Let Neo4j's changes go: those that conflict with the store's, or all.")
@common.home_option
def load(only: tuple[str, ...], discard: str | None, home: str | None) -> None:
    """Put the store's graph into Neo4j, or merge the changes of both. Then load the indexes and corpora."""
    from graphsim.loader.neo4j import sync

    with _client(home) as client:
        graphsim.open(home)
        synced = sync.load(client, settings.home(home), only, discard)
    say("Loaded." if synced.wrote else "Neo4j has it all already.")


@db.command()
@common.discard_option("Let the store's changes go: those that conflict with Neo4j's, or all.")
@common.home_option
def pull(discard: str | None, home: str | None) -> None:
    """Bring your edits from Neo4j into the store, merging the changes of both; or make a store from it."""
    from graphsim.loader.neo4j import sync

    with _client(home) as client:
        store = sync.pull(client, settings.home(home), discard).store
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
