"""`graphsim db`: the local Neo4j server, and the graph in any server."""

import click

import graphsim
from graphsim import api
from graphsim.cli import common
from graphsim.io.errors import InputError
from graphsim.io.progress import say
from graphsim.io.tables.writing import printable

_PORT = click.IntRange(0, 65535)


@click.group()
def db() -> None:
    """Run Neo4j, and move the graph to and from it. NEO4J_URI names a server other than the local one."""


@db.command()
@click.option("--bolt-port", type=_PORT, help=f"[default: the first free one from {api.BOLT_PORT}]")
@click.option("--http-port", type=_PORT, help=f"[default: the first free one from {api.HTTP_PORT}]")
@common.home_option
def start(bolt_port: int | None, http_port: int | None, home: str | None) -> None:
    """Start the local server, on loopback only."""
    running = api.Database(home).start(bolt_port, http_port)
    click.echo(f"Neo4j is at {running.uri}, and Browser at {running.browser}")
    say("The user is neo4j, and `graphsim db password` prints the password.")


@db.command()
@common.home_option
def stop(home: str | None) -> None:
    """Stop the local server."""
    was_running = api.Database(home).stop()
    say("Neo4j has stopped." if was_running else "Neo4j was not running.")


@db.command()
@common.home_option
def password(home: str | None) -> None:
    """Print the local server's password."""
    click.echo(api.Database(home).password())


@db.command()
@common.home_option
def status(home: str | None) -> None:
    """Say what the server holds, how that differs from the store, and which command settles it."""
    click.echo(printable(str(api.Database(home).status())))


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
    wrote = api.Database(home).load(only, discard)
    say("Loaded." if wrote else "Neo4j has it all already.")


@db.command()
@common.discard_option("Let the store's changes go: those that conflict with Neo4j's, or all.")
@common.home_option
def pull(discard: str | None, home: str | None) -> None:
    """Bring your edits from Neo4j into the store, merging the changes of both; or make a store from it."""
    graph = api.Database(home).pull(discard)
    say(f"The store and Neo4j both hold {graph}.")


@db.command()
@click.argument("words", nargs=-1, metavar="[A B]")
@common.one_measure
@click.option("--open/--no-open", "launch", default=True, help="Open the link as well as printing it.")
@common.home_option
@common.measure_options
def browse(
    words: tuple[str, ...], measure: str | None, launch: bool, home: str | None, given: common.Options
) -> None:
    """Open Neo4j Browser; for two words, with the query that draws their explanation."""
    import webbrowser

    if len(words) not in (0, 2):
        raise InputError("browse takes two words, or none. Quote a phrase.")
    options = common.options_of(measure, given)
    with graphsim.connect(home=home) as graph:
        explanation = None
        if words:
            a, b = words
            explanation = graph.explain(a, b, measure, **options)
            if explanation.score is None:
                raise InputError(f"There is nothing to draw. {explanation.reason}")
            say(str(explanation))
        link = graph.browser_link(explanation)
    click.echo(link)
    if launch:
        webbrowser.open(link)
