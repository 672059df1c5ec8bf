"""What the commands share: their options, and getting a graph."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import click

import graphsim
from graphsim import api
from graphsim.io.errors import InputError
from graphsim.io.files import ENCODING
from graphsim.io.outputs import refuse_store_file
from graphsim.io.settings import PathLike
from graphsim.io.tables import writing

F = TypeVar("F", bound=Callable[..., Any])
Given = dict[str, Any]


def stacked(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _flag(option: api.Option) -> Callable[[F], F]:
    takers = [measure.name for measure in api.MEASURES.values() if measure.takes(option.name)]
    name = option.name.replace("_", "-")
    help_text = f"{option.help} [{', '.join(takers) if len(takers) <= 4 else f'{len(takers)} measures'}]"
    if option.type is bool:
        return click.option(f"--{name}/--no-{name}", default=None, help=help_text)
    # -k is how many results nearest gives, so HSO's constants go by longer names here.
    return click.option(
        f"--hso-{name}" if len(name) == 1 else f"--{name}", option.name, type=option.type, help=help_text
    )


home_option = click.option(
    "--home", metavar="FOLDER", help="The store's folder. [default: GRAPHSIM_HOME, or your data folder]"
)
encoding_option = click.option(
    "--encoding",
    default=ENCODING,
    metavar="NAME",
    help="The input's encoding, such as utf-16. [default: utf-8]",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
graph_options = stacked(
    home_option, click.option("--neo4j", is_flag=True, help="Answer from Neo4j, not from the store.")
)
measure_options = stacked(
    *map(
        _flag,
        {option.name: option for measure in api.MEASURES.values() for option in measure.options}.values(),
    )
)
one_measure = click.option(
    "-m", "--measure", help="See `graphsim measures`. [default: related for words, similar for sentences]"
)
many_measures = click.option(
    "-m", "--measure", "measures", multiple=True, help="See `graphsim measures`. May be repeated."
)
output_options = stacked(
    click.option(
        "--format", type=click.Choice(writing.FORMATS), help="[default: by the output's ending, else a table]"
    ),
    click.option("-o", "--output", metavar="FILE", help="Write to this file, whole or not at all."),
)
table_options = stacked(
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME|NUMBER",
        help="Which column to read; repeat it for each, in order.",
    ),
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether the first row names the columns. [default: found out]",
    ),
    encoding_option,
)


def discard_option(meaning: str) -> Callable[[F], F]:
    return click.option(
        "--discard", type=click.Choice(["conflicts", "all"]), help=f"{meaning} A backup is kept."
    )


def was_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != click.core.ParameterSource.DEFAULT


def take(given: Given, *names: str) -> Given:
    return {name: given.pop(name) for name in names}


def layout(given: Given) -> Given:
    return take(given, "columns", "header", "encoding")


def graph(given: Given) -> graphsim.Graph:
    home, neo4j = given.pop("home"), given.pop("neo4j")
    return click.get_current_context().with_resource(
        graphsim.connect(home=home) if neo4j else graphsim.open(home)
    )


def options_for(names: Sequence[str | None], given: Given) -> dict[str | None, Given]:
    """Each measure with the options that it takes, checked. An option that none of them takes is an error."""
    measures, chosen = (
        {name: api.find_measure(name) for name in names},
        {k: v for k, v in given.items() if v is not None},
    )
    for option in (
        option for option in chosen if not any(measure.takes(option) for measure in measures.values())
    ):
        takers = ", ".join(measure.name for measure in api.MEASURES.values() if measure.takes(option))
        raise InputError(
            f"--{option.replace('_', '-')} is not an option of the measure chosen. It belongs to: {takers}."
        )
    split = {
        name: {k: v for k, v in chosen.items() if measure.takes(k)} for name, measure in measures.items()
    }
    for name, options in split.items():
        measures[name].settle(options)
    return split


class Output:
    def __init__(self, given: Given, *inputs: PathLike | None) -> None:
        self.format, self.path = given.pop("format"), given.pop("output")
        writing.refuse_overwriting(self.path, filter(None, inputs))
        if self.path and self.path != "-":
            refuse_store_file(self.path)

    def chunks(
        self, names: Sequence[str], chunks: Iterable[writing.Columns], piped: str | None = None
    ) -> None:
        """`piped` is the format for standard output when that is not a terminal."""
        to_program = not self.path and not sys.stdout.isatty()
        writing.write(names, chunks, self.format or (piped if to_program else None), self.path)

    def rows(self, names: Sequence[str], rows: Sequence[Sequence[Any]], piped: str | None = None) -> None:
        self.chunks(names, [[list(column) for column in zip(*rows, strict=True)]] if rows else [], piped)
