"""The commands that work through a file: score, matrix, duplicates and evaluate."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from graphsim import api
from graphsim.cli import common
from graphsim.cli.common import MOST_REPORTED, GraphSource, Options, OptionsByMeasure, Output
from graphsim.io import guesses
from graphsim.io.errors import InputError, TextError
from graphsim.io.progress import say, track
from graphsim.io.tables.reading import FIRST, SECOND, Chunk, Layout, Table
from graphsim.io.tables.writing import Columns, printable

MOST_MATRIX_TEXTS = 100_000
CELLS_A_BLOCK = 1 << 22


class ScoreColumn(NamedTuple):
    """One measure's scores for a chunk."""

    measure: str | None
    scores: NDArray[np.float64]


def _score_chunk(
    graph: api.Graph, xs: list[str], ys: list[str], measures: OptionsByMeasure
) -> list[ScoreColumn]:
    return [ScoreColumn(name, graph.pairs(xs, ys, name, **options)) for name, options in measures.items()]


def _score_chunk_remotely(
    graph: api.Graph, xs: list[str], ys: list[str], measures: OptionsByMeasure
) -> tuple[list[ScoreColumn], list[str]]:
    """Also gives the guesses that were made, since the user does not see a worker's log."""
    with guesses.collected() as made:
        return _score_chunk(graph, xs, ys, measures), made


def _with_guesses_shown(results: list[ScoreColumn], made: list[str]) -> list[ScoreColumn]:
    guesses.repeat(made)
    return results


class Tally:
    """Counts the rows without a score, and says why for the first few."""

    def __init__(self, graph: api.Graph, path: str, measures: OptionsByMeasure) -> None:
        self.graph = graph
        self.path = path
        self.measures = measures
        self.rows = 0
        self.unscored = 0

    def add(self, chunk: Chunk, results: Sequence[ScoreColumn]) -> None:
        missing = np.isnan([result.scores for result in results])
        unscored_rows = np.flatnonzero(missing.any(axis=0)).tolist()
        still_to_report = max(0, MOST_REPORTED - self.unscored)
        for row in unscored_rows[:still_to_report]:
            failed = next(result for result in results if np.isnan(result.scores[row]))
            say(printable(f"{self.path}, line {chunk.lines[row]}: {self._reason(chunk, row, failed)}"))
        self.rows += len(chunk.lines)
        self.unscored += len(unscored_rows)

    def _reason(self, chunk: Chunk, row: int, failed: ScoreColumn) -> str:
        if row in chunk.problems:
            return chunk.problems[row]
        a, b = (column[row] for column in chunk.texts)
        try:
            return self.graph.explain(a, b, failed.measure, **self.measures[failed.measure]).reason
        except TextError as error:
            return str(error)


def _scored_chunks(
    graph: api.Graph, table: Table, measures: OptionsByMeasure, scheduler: str | None
) -> Iterator[tuple[Chunk, list[ScoreColumn]]]:
    waiting: deque[Chunk] = deque()  # a cluster takes a few chunks ahead of the results

    def jobs() -> Iterator[tuple[api.Graph, list[str], list[str], OptionsByMeasure]]:
        for chunk in table.chunks():
            waiting.append(chunk)
            xs, ys = chunk.texts
            yield graph, xs, ys, measures

    with api.workers(scheduler) as pool:
        if scheduler:
            scored = starmap(_with_guesses_shown, pool.map(_score_chunk_remotely, jobs()))
        else:  # the chunks go one at a time, since scoring uses all cores itself
            scored = starmap(_score_chunk, jobs())
        for results in track(scored, "Scoring"):
            yield waiting.popleft(), results


@click.command()
@click.argument("pairs_file")
@common.many_measures
@common.table_options
@common.output_options
@common.scheduler_option
@common.graph_options
@common.measure_options
def score(
    pairs_file: str,
    measures: tuple[str, ...],
    layout: Layout,
    output: Output,
    scheduler: str | None,
    source: GraphSource,
    given: Options,
) -> None:
    """Add a column of scores for each measure to a file of pairs."""
    output.refuse_overwriting(pairs_file)
    table = Table(pairs_file, [FIRST, SECOND], **layout)
    graph = source.open()
    chosen = common.options_by_measure(measures or [None], given)
    # Any index is built, and any error raised, before the first row is written.
    for name, options in chosen.items():
        graph.pairs([], [], name, **options)
    tally = Tally(graph, pairs_file, chosen)

    def with_scores() -> Iterator[Columns]:
        for chunk, results in _scored_chunks(graph, table, chosen, scheduler):
            tally.add(chunk, results)
            yield [*chunk.columns, *(result.scores for result in results)]

    score_names = [name or "similarity" for name in chosen]
    output.chunks(table.names + score_names, with_scores(), piped="tsv")
    if tally.unscored:
        say(f"{tally.unscored:,} of {tally.rows:,} rows lack a score.")


@click.command()
@click.argument("file")
@common.one_measure
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def matrix(
    file: str, measure: str | None, layout: Layout, output: Output, source: GraphSource, given: Options
) -> None:
    """Score each text of a file with each other."""
    output.refuse_overwriting(file)
    graph = source.open()
    options = common.options_of(measure, given)
    _, texts = common.read_texts(file, layout)
    if len(texts) > MOST_MATRIX_TEXTS:
        raise InputError(
            f"{file} has {len(texts):,} texts; matrix takes {MOST_MATRIX_TEXTS:,}. "
            "See duplicates and nearest."
        )
    rows_a_block = CELLS_A_BLOCK // max(len(texts), 1)
    starts = range(0, len(texts), rows_a_block)

    def blocks() -> Iterator[Columns]:
        for start in track(starts, "Scoring", len(starts)):
            rows = slice(start, start + rows_a_block)
            scores = graph.matrix(texts[rows], texts, measure, **options)
            yield [texts[rows], *scores.T]

    output.chunks(["", *texts], blocks(), piped="tsv")


@click.command()
@click.argument("file")
@click.option("--threshold", type=float, default=0.8, show_default=True, help="The least score that counts.")
@click.option("-m", "--measure", default="similar", show_default=True, help="See `graphsim measures`.")
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def duplicates(
    file: str,
    threshold: float,
    measure: str,
    layout: Layout,
    output: Output,
    source: GraphSource,
    given: Options,
) -> None:
    """Find the near-duplicates among the texts of a file. Rows are given by their line in it."""
    output.refuse_overwriting(file)
    graph = source.open()
    options = common.options_of(measure, given)
    lines, texts = common.read_texts(file, layout)
    found = graph.duplicates(texts, threshold, measure, **options)
    rows = [(lines[a], lines[b], similarity, texts[a], texts[b]) for a, b, similarity in found]
    output.rows(["line_a", "line_b", "score", "a", "b"], rows, piped="tsv")


@click.command()
@click.argument("ratings_files", nargs=-1, required=True)
@common.many_measures
@click.option("--plot", metavar="FILE", help="Draw scores against ratings, as .svg, .png or .pdf.")
@common.table_options
@common.output_options
@common.graph_options
@common.measure_options
def evaluate(
    ratings_files: tuple[str, ...],
    measures: tuple[str, ...],
    plot: str | None,
    layout: Layout,
    output: Output,
    source: GraphSource,
    given: Options,
) -> None:
    """Correlate measures with the human ratings in files of pairs, with 95% bootstrap intervals."""
    output.refuse_overwriting(*ratings_files)
    rated_files = [(Path(path).name, api.read_rated(path, **layout)) for path in ratings_files]
    graph = source.open()
    chosen = common.options_by_measure(measures or ["related", "similar"], given)
    rows = []
    panels = []
    for file, rated in rated_files:
        for name, options in chosen.items():
            scores = graph.pairs(rated.a, rated.b, name, **options)
            found = api.agreement(rated.ratings, scores)
            rows.append([file, name, *found])
            title = f"{file}, {name}\nSpearman {found.spearman:.3f}, {found.scored} of {found.pairs} pairs"
            panels.append((title, rated.ratings, scores))
    output.rows(["file", "measure", *api.Agreement._fields], rows)
    if plot:
        api.save_scatter(panels, plot)
