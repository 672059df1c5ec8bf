"""The flags that commands share. A group of flags reaches its command as one argument."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, NamedTuple

import click

import graphsim
from graphsim import api
from graphsim.io.errors import InputError
from graphsim.io.files import ENCODING
from graphsim.io.outputs import refuse_store_file
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.io.tables import writing
from graphsim.io.tables.reading import TEXT, Layout, Table

Command = Callable[..., None]
Decorator = Callable[[Command], Command]
Options = dict[str, Any]  # a measure's keyword arguments
OptionsByMeasure = dict[str | None, Options]  # None stands for the default measure

MOST_MEASURES_IN_HELP = 4
MOST_REPORTED = 10  # of the rows that have a problem


class Output:
    """Where the result goes, and in which format."""

    def __init__(self, format: str | None, output: str | None) -> None:
        self.format = format
        self.path = output
        if output and output != "-":
            refuse_store_file(output)

    def refuse_overwriting(self, *inputs: PathLike) -> None:
        writing.refuse_overwriting(self.path, inputs)

    def chunks(
        self, names: Sequence[str], chunks: Iterable[writing.Columns], piped: str | None = None
    ) -> None:
        """`piped` is the format for standard output when that is not a terminal."""
        is_piped = not self.path and not sys.stdout.isatty()
        default_format = piped if is_piped else None
        writing.write(names, chunks, self.format or default_format, self.path)

    def rows(self, names: Sequence[str], rows: Sequence[Sequence[object]], piped: str | None = None) -> None:
        columns = list(zip(*rows, strict=True))
        self.chunks(names, [columns] if rows else [], piped)


class GraphSource(NamedTuple):
    """Which graph answers: the store's or Neo4j's."""

    home: str | None
    neo4j: bool

    def open(self) -> graphsim.Graph:
        """The graph, which is closed when the command ends."""
        graph = graphsim.connect(home=self.home) if self.neo4j else graphsim.open(self.home)
        return click.get_current_context().with_resource(graph)


def _grouped(argument: str, make: Callable[..., object], flags: Mapping[str, Decorator]) -> Decorator:
    """Add flags to a command, which gets `make(**their values)` as `argument` in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_group(**arguments: object) -> None:
            values = {name: arguments.pop(name) for name in flags}
            arguments[argument] = make(**values)
            command(**arguments)

        decorated: Command = with_group
        for flag in reversed(list(flags.values())):
            decorated = flag(decorated)
        return decorated

    return decorate


def _measures_taking(option: str) -> list[str]:
    return [measure.name for measure in api.MEASURES.values() if measure.takes(option)]


def _measure_flag(option: api.Option) -> Decorator:
    measures = _measures_taking(option.name)
    listed = ", ".join(measures) if len(measures) <= MOST_MEASURES_IN_HELP else f"{len(measures)} measures"
    help_text = f"{option.help} [{listed}]"
    name = option.name.replace("_", "-")
    if option.type is bool:
        return click.option(f"--{name}/--no-{name}", default=None, help=help_text)
    # -k is how many results nearest gives, so HSO's constants go by longer names here.
    flag = f"--hso-{name}" if len(name) == 1 else f"--{name}"
    return click.option(flag, option.name, type=option.type, help=help_text)


def _those_given(**values: object) -> Options:
    return {name: value for name, value in values.items() if value is not None}


home_option: Decorator = click.option(
    "--home", metavar="FOLDER", help="The store's folder. [default: GRAPHSIM_HOME, or your data folder]"
)
encoding_option: Decorator = click.option(
    "--encoding",
    default=ENCODING,
    metavar="NAME",
    help="The input's encoding, such as utf-16. [default: utf-8]",
)
scheduler_option: Decorator = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster."
)
offensive_option: Decorator = click.option(
    "--offensive", is_flag=True, help="Let lists of words have slurs and obscenities."
)
one_measure: Decorator = click.option(
    "-m", "--measure", help="See `graphsim measures`. [default: related for words, similar for sentences]"
)
many_measures: Decorator = click.option(
    "-m", "--measure", "measures", multiple=True, help="See `graphsim measures`. May be repeated."
)

graph_options = _grouped(
    "source",
    GraphSource,
    {
        "home": home_option,
        "neo4j": click.option("--neo4j", is_flag=True, help="Answer from Neo4j, not from the store."),
    },
)
output_options = _grouped(
    "output",
    Output,
    {
        "format": click.option(
            "--format",
            type=click.Choice(writing.FORMATS),
            help="[default: by the output's ending, else a table]",
        ),
        "output": click.option(
            "-o", "--output", metavar="FILE", help="Write to this file, whole or not at all."
        ),
    },
)
table_options = _grouped(
    "layout",
    Layout,
    {
        "columns": click.option(
            "--column",
            "columns",
            multiple=True,
            metavar="NAME|NUMBER",
            help="Which column to read; repeat it for each, in order.",
        ),
        "header": click.option(
            "--header/--no-header",
            default=None,
            help="Whether the first row names the columns. [default: found out]",
        ),
        "encoding": encoding_option,
    },
)
_all_options = {option.name: option for measure in api.MEASURES.values() for option in measure.options}
measure_options = _grouped(
    "given", _those_given, {name: _measure_flag(option) for name, option in _all_options.items()}
)


def discard_option(meaning: str) -> Decorator:
    return click.option(
        "--discard", type=click.Choice(["conflicts", "all"]), help=f"{meaning} A backup is kept."
    )


def options_by_measure(names: Sequence[str | None], given: Options) -> OptionsByMeasure:
    """Each measure with the options that it takes, checked. An option that none of them takes is an error."""
    measures = {name: api.find_measure(name) for name in names}
    for option in given:
        if not any(measure.takes(option) for measure in measures.values()):
            raise InputError(
                f"--{option.replace('_', '-')} is not an option of the measure chosen. "
                f"It belongs to: {', '.join(_measures_taking(option))}."
            )
    shared_out = {}
    for name, measure in measures.items():
        shared_out[name] = {option: value for option, value in given.items() if measure.takes(option)}
        measure.settle(shared_out[name])
    return shared_out


def read_texts(path: str, layout: Layout) -> tuple[list[int], list[str]]:
    """The lines and the texts of a file's column. A row that cannot be read has an empty text."""
    lines: list[int] = []
    texts: list[str] = []
    problems = []
    for chunk in Table(path, [TEXT], **layout).chunks():
        lines += chunk.lines
        texts += chunk.texts[0]
        problems += [(chunk.lines[row], problem) for row, problem in chunk.problems.items()]
    for line, problem in problems[:MOST_REPORTED]:
        say(f"{path}, line {line} is left out: {problem}.")
    if len(problems) > MOST_REPORTED:
        say(f"{path}: {len(problems):,} rows in all are left out.")
    return lines, texts


def options_of(name: str | None, given: Options) -> Options:
    return options_by_measure([name], given)[name]
