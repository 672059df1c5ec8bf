"""The commands about single texts: compare, nearest, measures and cypher."""

from typing import Any

import click

from graphsim import api
from graphsim.cli import common
from graphsim.io.errors import InputError, ServerError, TextError
from graphsim.io.files import suffix
from graphsim.io.progress import say
from graphsim.io.tables.reading import TEXT, Table
from graphsim.io.tables.writing import printable


def _counts_words(measure: str | None) -> bool:
    declared = api.find_measure(measure)
    return declared.compares == "words" and declared.takes("corpus")


def _applicable(graph: api.Graph, a: str, b: str, given: common.Given) -> list[str]:
    """The measures for such texts that can answer now, and for sentences the default. Others are named."""
    suited = graph.measures_for(a, b, given["lang"])
    chosen = [m.name for m in suited if graph.is_ready(m.name) or (given["corpus"] and _counts_words(m.name))]
    if all("sentences" in measure.compares for measure in suited) and api.SENTENCE_MEASURE not in chosen:
        chosen.append(api.SENTENCE_MEASURE)
    if left_out := [m.name for m in suited if m.name not in chosen]:
        say(
            f"Left out until their data is ready: {', '.join(left_out)}. "
            "Ask for one with -m, or see `graphsim build --indexes`."
        )
    return chosen


@click.command()
@click.argument("a")
@click.argument("b")
@common.many_measures
@click.option(
    "--explain", is_flag=True, help="Say why. With -o FILE.svg, .png or .graphml, also save the graph."
)
@common.output_options
@common.graph_options
@common.measure_options
def compare(a: str, b: str, measures: tuple[str, ...], explain: bool, **given: Any) -> None:
    """Score two words, senses or sentences. Without -m, by every measure that applies."""
    output = common.Output(given)
    as_graph = output.path and suffix(output.path) in api.GRAPH_FILES
    if as_graph and len(measures) > 1:
        raise InputError("A picture or graph file shows one measure: give -m once.")
    for asked in measures:
        api.find_measure(asked)
    graph = common.graph(given)
    names: list[str | None] = [*measures] or ([None] if as_graph else [*_applicable(graph, a, b, given)])
    rows, explanations = [], []
    reasons: dict[str, list[str | None]] = {}
    for name, options in common.options_for(names, given).items():
        try:
            score = graph.similarity(a, b, name, **options)
        except (ServerError, TextError) as error:
            if measures or not _counts_words(name):
                raise
            say(f"Left out {name}: {error}")
            continue
        rows.append([name, score])
        if explain or as_graph or score is None:
            explanations.append(graph.explain(a, b, name, **options))
        if score is None:
            reasons.setdefault(explanations[-1].reason, []).append(name)
    if as_graph:
        explanations[0].save(output.path)
    if as_graph or (explain and not output.path and output.format in (None, "table")):
        return click.echo("\n\n".join(map(str, explanations)))
    if explain:
        return output.rows(
            ["measure", "score", "reason", "details"],
            [[e.measure, e.score, e.reason, "; ".join(e.details)] for e in explanations],
        )
    output.rows(["measure", "score"], rows)
    for reason, which in reasons.items():
        say(printable(f"No score from {', '.join(map(str, which))}: {reason}"))


@click.command()
@click.argument("text")
@click.option("-k", "count", type=click.IntRange(0), default=10, show_default=True, help="How many to list.")
@click.option("--among", metavar="FILE", help="Look only among the texts of this file.")
@common.one_measure
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def nearest(text: str, count: int, among: str | None, measure: str | None, **given: Any) -> None:
    """List the words nearest to a word, or the best matches for a text in a file."""
    output, layout = common.Output(given, among), common.layout(given)
    candidates = [found for _, (found,) in Table(among, [TEXT], **layout).rows()] if among else None
    graph = common.graph(given)
    options = common.options_for([measure], given)[measure]
    found = graph.nearest(text, count, measure, candidates, **options)
    output.rows(["text", "score"], found)
    if count and not found:
        itself = graph.explain(text, text, measure, **options)
        say(printable(f"Nothing found. {itself.reason if itself.score is None else ''}"))


@click.command()
@common.output_options
def measures(**given: Any) -> None:
    """List the measures."""
    rows = [
        [m.name, m.compares, str(m.scale), m.summary, " ".join(o.name for o in m.options)]
        for m in api.MEASURES.values()
    ]
    common.Output(given).rows(["measure", "compares", "range", "summary", "options"], rows)


@click.command()
@click.argument("name")
def cypher(name: str) -> None:
    """Print a measure's query, which takes $a and $b, or one for exploring, ready to paste."""
    click.echo(api.cypher(name), nl=False)
