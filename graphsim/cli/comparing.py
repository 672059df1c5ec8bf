"""The commands about single texts: compare, nearest, measures and cypher."""

from collections.abc import Sequence

import click

from graphsim import api
from graphsim.cli import common
from graphsim.cli.common import GraphSource, Options, Output
from graphsim.io.errors import InputError, ServerError, TextError
from graphsim.io.files import suffix
from graphsim.io.progress import say
from graphsim.io.tables.reading import Layout
from graphsim.io.tables.writing import printable


def _counts_words(measure: str | None) -> bool:
    """Whether a measure scores words by their counts in a corpus."""
    declared = api.find_measure(measure)
    return declared.compares == "words" and declared.takes("corpus")


def _applicable(graph: api.Graph, a: str, b: str, given: Options) -> list[str]:
    """The measures for such texts that can answer now, and for sentences the default. Others are named."""
    suited = graph.measures_for(a, b, given.get("lang"))
    names = [measure.name for measure in suited]
    chosen = [name for name in names if graph.is_ready(name) or (given.get("corpus") and _counts_words(name))]
    are_sentences = all("sentences" in measure.compares for measure in suited)
    if are_sentences and api.SENTENCE_MEASURE not in chosen:
        chosen.append(api.SENTENCE_MEASURE)
    if left_out := [name for name in names if name not in chosen]:
        say(
            f"Left out until their data is ready: {', '.join(left_out)}. "
            "Ask for one with -m, or see `graphsim build --indexes`."
        )
    return chosen


def _scores(
    graph: api.Graph, a: str, b: str, measures: common.OptionsByMeasure, asked_by_name: bool
) -> dict[str | None, float | None]:
    """A measure that was not asked for by name is left out if its corpus cannot answer."""
    scores = {}
    for name, options in measures.items():
        try:
            scores[name] = graph.similarity(a, b, name, **options)
        except (ServerError, TextError) as error:
            if asked_by_name or not _counts_words(name):
                raise
            say(f"Left out {name}: {error}")
    return scores


def _say_why_unscored(
    graph: api.Graph, a: str, b: str, measures: common.OptionsByMeasure, offensive: bool
) -> None:
    names_by_reason: dict[str, list[str]] = {}
    for name, options in measures.items():
        reason = graph.explain(a, b, name, offensive=offensive, **options).reason
        names_by_reason.setdefault(reason, []).append(str(name))
    for reason, names in names_by_reason.items():
        say(printable(f"No score from {', '.join(names)}: {reason}"))


@click.command()
@click.argument("a")
@click.argument("b")
@common.many_measures
@click.option(
    "--explain", is_flag=True, help="Say why. With -o FILE.svg, .png or .graphml, also save the graph."
)
@common.offensive_option
@common.output_options
@common.graph_options
@common.measure_options
def compare(
    a: str,
    b: str,
    measures: tuple[str, ...],
    explain: bool,
    offensive: bool,
    output: Output,
    source: GraphSource,
    given: Options,
) -> None:
    """Score two words, senses or sentences. Without -m, by every measure that applies."""
    graph_file = output.path if output.path and suffix(output.path) in api.GRAPH_FILES else None
    if graph_file and len(measures) > 1:
        raise InputError("A picture or graph file shows one measure: give -m once.")
    for asked in measures:
        api.find_measure(asked)  # a misspelt name should fail before a store is built
    graph = source.open()
    names: Sequence[str | None] = measures
    if not measures:
        names = [None] if graph_file else _applicable(graph, a, b, given)
    chosen = common.options_by_measure(names, given)
    scores = _scores(graph, a, b, chosen, asked_by_name=bool(measures))

    if not explain and not graph_file:
        output.rows(["measure", "score"], list(scores.items()))
        unscored = {name: chosen[name] for name, score in scores.items() if score is None}
        _say_why_unscored(graph, a, b, unscored, offensive)
        return

    explanations = [graph.explain(a, b, name, offensive=offensive, **chosen[name]) for name in scores]
    if graph_file:
        explanations[0].save(graph_file)
    is_for_reading = not output.path and output.format in (None, "table")
    if graph_file or is_for_reading:
        click.echo("\n\n".join(map(str, explanations)))
    else:
        rows = [(why.measure, why.score, why.reason, "; ".join(why.details)) for why in explanations]
        output.rows(["measure", "score", "reason", "details"], rows)


@click.command()
@click.argument("text")
@click.option("-k", "count", type=click.IntRange(0), default=10, show_default=True, help="How many to list.")
@click.option("--among", metavar="FILE", help="Look only among the texts of this file.")
@common.one_measure
@common.offensive_option
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def nearest(
    text: str,
    count: int,
    among: str | None,
    measure: str | None,
    offensive: bool,
    layout: Layout,
    output: Output,
    source: GraphSource,
    given: Options,
) -> None:
    """List the words nearest to a word, or the best matches for a text in a file."""
    candidates = None
    if among:
        output.refuse_overwriting(among)
        _, candidates = common.read_texts(among, layout)
    graph = source.open()
    options = common.options_of(measure, given)
    found = graph.nearest(text, count, measure, candidates, offensive=offensive, **options)
    output.rows(["text", "score"], found)
    if count and not found:
        with_itself = graph.explain(text, text, measure, offensive=offensive, **options)
        reason = with_itself.reason if with_itself.score is None else ""
        say(printable(f"Nothing found. {reason}"))


@click.command()
@common.output_options
def measures(output: Output) -> None:
    """List the measures."""
    rows = []
    for measure in api.MEASURES.values():
        options = " ".join(option.name for option in measure.options)
        rows.append((measure.name, measure.compares, str(measure.scale), measure.summary, options))
    output.rows(["measure", "compares", "range", "summary", "options"], rows)


@click.command()
@click.argument("name")
def cypher(name: str) -> None:
    """Print a measure's query, which takes $a and $b, or one for exploring, ready to paste."""
    click.echo(api.cypher(name), nl=False)
