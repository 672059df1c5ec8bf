"""The commands that work through a file: score, matrix, duplicates and evaluate."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import product, starmap
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from graphsim import api
from graphsim.cli import common
from graphsim.io.errors import InputError, TextError
from graphsim.io.progress import say, track
from graphsim.io.tables.reading import FIRST, SECOND, TEXT, Chunk, Table
from graphsim.io.tables.writing import printable

MOST_REPORTED = 10
MOST_MATRIX_TEXTS = 100_000
CELLS_A_BLOCK = 1 << 22
Array = NDArray[np.float64]
Options = dict[str | None, common.Given]


def _score_chunk(
    graph: api.Graph, xs: list[str], ys: list[str], options: Options
) -> list[tuple[Array, dict[str, str]]]:
    return [api.score_rows(graph, xs, ys, name, own) for name, own in options.items()]


class Tally:
    """Counts the rows without a score, and says why for the first few."""

    def __init__(self, graph: api.Graph, path: str, options: Options) -> None:
        self.graph, self.path, self.options = graph, path, options
        self.rows = self.unscored = 0

    def add(self, chunk: Chunk, results: Sequence[tuple[Array, dict[str, str]]]) -> None:
        missing = np.isnan([scores for scores, _ in results])
        unscored = np.flatnonzero(missing.any(axis=0)).tolist()
        for at in unscored[: max(0, MOST_REPORTED - self.unscored)]:
            which = int(missing[:, at].argmax())
            (name, options), pair = list(self.options.items())[which], [column[at] for column in chunk.texts]
            why = chunk.problems.get(at) or next(
                (results[which][1][text] for text in pair if text in results[which][1]), None
            )
            say(
                printable(
                    f"{self.path}, line {chunk.lines[at]}: "
                    f"{why or self.graph.explain(pair[0], pair[1], name, **options).reason}"
                )
            )
        self.rows, self.unscored = self.rows + len(chunk.lines), self.unscored + len(unscored)


@click.command()
@click.argument("pairs_file")
@common.many_measures
@common.table_options
@common.output_options
@common.scheduler_option
@common.graph_options
@common.measure_options
def score(pairs_file: str, measures: tuple[str, ...], scheduler: str | None, **given: Any) -> None:
    """Add a column of scores for each measure to a file of pairs."""
    output, table = (
        common.Output(given, pairs_file),
        Table(pairs_file, [FIRST, SECOND], **common.layout(given)),
    )
    graph = common.graph(given)
    options = common.options_for(measures or [None], given)
    # Any index is built, and any error raised, before the first row is written.
    for name, own in options.items():
        graph.pairs([], [], name, **own)
    tally, waiting = Tally(graph, pairs_file, options), deque[Chunk]()

    def jobs() -> Iterator[tuple[Any, ...]]:
        for chunk in table.chunks():
            waiting.append(chunk)
            yield graph, *chunk.texts, options

    def scored() -> Iterator[list[Any]]:
        with api.workers(scheduler) as pool:
            # Without a cluster there is no need for api.workers: scoring uses all cores itself.
            found = (pool.map if scheduler else starmap)(_score_chunk, jobs())
            for results in track(found, "Scoring"):
                tally.add(chunk := waiting.popleft(), results)
                yield [*chunk.columns, *(scores for scores, _ in results)]

    output.chunks([*table.names, *(name or "similarity" for name in options)], scored(), piped="tsv")
    if tally.unscored:
        say(f"{tally.unscored:,} of {tally.rows:,} rows lack a score.")


def _texts(
    graph: api.Graph, path: str, layout: common.Given, measure: str | None, options: common.Given
) -> tuple[list[int], list[str], list[str]]:
    """Each row's line, its text, and the text to score: an empty one where the row is in error."""
    lines: list[int] = []
    texts: list[str] = []
    problems: dict[str, str] = {}
    for chunk in Table(path, [TEXT], **layout).chunks():
        lines += chunk.lines
        texts += chunk.texts[0]
        for at, problem in chunk.problems.items():
            say(f"{path}, line {chunk.lines[at]} is left out: {problem}.")
    suspects = [
        text
        for text in texts
        if text[-1:].isdigit() or len(text) > 5000 or (len(text.split()) == 1 and "." in text)
    ]
    if suspects:
        _, problems = api.score_rows(graph, suspects, [""] * len(suspects), measure, options)
    for problem in problems.values():
        say(printable(f"{path}: left out, since {problem}."))
    return lines, texts, ["" if text in problems else text for text in texts]


@click.command()
@click.argument("file")
@common.one_measure
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def matrix(file: str, measure: str | None, **given: Any) -> None:
    """Score each text of a file with each other."""
    output, layout, graph = common.Output(given, file), common.layout(given), common.graph(given)
    options = common.options_for([measure], given)[measure]
    _, texts, usable = _texts(graph, file, layout, measure, options)
    if len(texts) > MOST_MATRIX_TEXTS:
        raise InputError(
            f"{file} has {len(texts):,} texts; matrix takes {MOST_MATRIX_TEXTS:,}. "
            "See duplicates and nearest."
        )
    step = CELLS_A_BLOCK // max(len(texts), 1)
    parts = [slice(start, start + step) for start in range(0, len(texts), step)]
    blocks = (
        [texts[part], *graph.matrix(usable[part], usable, measure, **options).T]
        for part in track(parts, "Scoring", len(parts))
    )
    output.chunks(["", *texts], blocks, piped="tsv")


@click.command()
@click.argument("file")
@click.option("--threshold", type=float, default=0.8, show_default=True, help="The least score that counts.")
@click.option("-m", "--measure", default="similar", show_default=True, help="See `graphsim measures`.")
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def duplicates(file: str, threshold: float, measure: str, **given: Any) -> None:
    """Find the near-duplicates among the texts of a file. Rows are given by their line in it."""
    output, layout, graph = common.Output(given, file), common.layout(given), common.graph(given)
    options = common.options_for([measure], given)[measure]
    lines, texts, usable = _texts(graph, file, layout, measure, options)
    found = graph.duplicates(usable, threshold, measure, **options)
    output.rows(
        ["line_a", "line_b", "score", "a", "b"],
        [[lines[i], lines[j], s, texts[i], texts[j]] for i, j, s in found],
        piped="tsv",
    )


@click.command()
@click.argument("ratings_files", nargs=-1, required=True)
@common.many_measures
@click.option("--plot", metavar="FILE", help="Draw scores against ratings, as .svg, .png or .pdf.")
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def evaluate(
    ratings_files: tuple[str, ...], measures: tuple[str, ...], plot: str | None, **given: Any
) -> None:
    """Correlate measures with the human ratings in files of pairs, with 95% bootstrap intervals."""
    output, layout = common.Output(given, *ratings_files), common.layout(given)
    sets, graph = (
        [(Path(path).name, api.read_rated(path, **layout)) for path in ratings_files],
        common.graph(given),
    )
    rows, panels = [], []
    for (title, rated), (name, options) in product(
        sets, common.options_for(measures or ["related", "similar"], given).items()
    ):
        scores, problems = api.score_rows(graph, rated.a, rated.b, name, options)
        if problems:
            say(printable(f"{title}: {TextError(problems)}"))
        rows.append([title, name, *(result := api.agreement(rated.ratings, scores))])
        panels.append(
            (
                f"{title}, {name}\nSpearman {result.spearman:.3f}, {result.scored} of {result.pairs} pairs",
                rated.ratings,
                scores,
            )
        )
    output.rows(["file", "measure", *api.Agreement._fields], rows)
    if plot:
        api.save_scatter(panels, plot)
