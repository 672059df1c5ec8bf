"""The commands that change the store: build, corpus and fit."""

from pathlib import Path
from typing import Any

import click

import graphsim
from graphsim import api
from graphsim.cli import common
from graphsim.io.progress import say
from graphsim.io.tables.reading import Layout

LISTED_FIELDS = api.CorpusInfo._fields[:-1]  # all but the fingerprint


def _was_given(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source != click.core.ParameterSource.DEFAULT


@click.command()
@click.option(
    "--wordnet",
    metavar="PATH",
    help="A folder, zip or WN-LMF file, or NLTK's wordnet31 or wordnet2021. "
    "[default: the store's, or WordNet 3.0]",
)
@click.option(
    "--taxonomy", metavar="FILE", help="Your own: a child,parent table, SKOS or OBO. [default: the store's]"
)
@common.discard_option("Leave out the edits that no longer fit the sources, or all edits.")
@click.option("--fresh", is_flag=True, help="Leave out all edits and the store's taxonomy. A backup is kept.")
@click.option("--indexes", is_flag=True, help="Build every index now. Alone, it leaves the graph as it is.")
@common.table_options
@common.home_option
def build(home: str | None, indexes: bool, layout: Layout, **flags: Any) -> None:
    """Build the store again from its sources, or from others, and keep your edits."""
    # What is not given stays as the store has it, so the defaults must not be passed on.
    arguments: dict[str, Any] = {**flags, **layout}
    given = {name: value for name, value in arguments.items() if _was_given(name)}
    only_indexes = indexes and not given
    graph = graphsim.open(home) if only_indexes else graphsim.build(home, **given)
    if indexes:
        graph.build_indexes()
    say(f"The store holds {graph}.")


@click.command()
@click.argument("name", required=False)
@common.home_option
def restore(name: str | None, home: str | None) -> None:
    """List the backups that were kept when something was discarded, or make one the store's graph."""
    if name:
        graph = graphsim.restore(name, home)
        say(f"The store holds {graph}.")
    elif found := graphsim.backups(home):
        common.Output("table", None).rows(["name", "why"], found)
    else:
        say("There are no backups.")


@click.group()
def corpus() -> None:
    """Add, list and remove corpora."""


@corpus.command()
@click.argument("name")
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--column", metavar="NAME|NUMBER", help="The column or JSON key that holds the text. [default: text]"
)
@click.option(
    "--split",
    type=click.Choice(["file", "paragraph", "line"]),
    help="What a document is in text files. [default: a file; a line if there is one file]",
)
@click.option(
    "--window",
    type=int,
    default=api.WINDOW,
    show_default=True,
    help="Tokens on each side that co-occur.",
)
@click.option(
    "--min-count",
    type=int,
    help=f"Prune rarer word pairs. [default: the least that leaves {api.MOST_PAIRS:,} pairs]",
)
@click.option("--replace", is_flag=True, help="Replace a corpus of this name.")
@common.encoding_option
@common.scheduler_option
@common.home_option
def add(name: str, paths: tuple[str, ...], home: str | None, **flags: Any) -> None:
    """Count a corpus from files, folders, standard input (-) or NLTK's corpora by name (brown)."""
    added = graphsim.open(home).add_corpus(name, *paths, **flags)
    pruned = f", each seen at least {added.min_count} times" if added.min_count > 1 else ""
    say(
        f"Added {name}: {added.documents:,} documents, {added.tokens:,} tokens, "
        f"{added.pairs:,} word pairs{pruned}."
    )


@corpus.command("list")
@common.output_options
@common.graph_options
def list_corpora(output: common.Output, source: common.GraphSource) -> None:
    """List the corpora, with their sizes and pruning."""
    rows = [[getattr(info, name) for name in LISTED_FIELDS] for info in source.open().corpora()]
    output.rows(LISTED_FIELDS, rows)


@corpus.command()
@click.argument("name")
@common.home_option
@click.option("--neo4j", is_flag=True, help="Remove it from Neo4j, not from the store.")
def remove(name: str, home: str | None, neo4j: bool) -> None:
    """Remove a corpus."""
    with graphsim.connect(home=home) if neo4j else graphsim.open(home) as graph:
        graph.remove_corpus(name)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--corpus", required=True, help="The corpus for the models that take one.")
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to write the weights, as JSON.")
@click.option(
    "--encoder/--no-encoder", default=True, help="Also fit the models that take the default encoder."
)
@common.home_option
def fit(folder: Path, corpus: str, output: str, encoder: bool, home: str | None) -> None:
    """Fit related and similar again, on the rated sets under FOLDER, such as stsb-train.tsv."""
    graphsim.open(home).fit(folder, corpus, output, "default" if encoder else None)
