"""The command line: parse, call the public API, print."""

import errno
import gc
import warnings
from typing import Any

import click

from graphsim.cli import building, comparing, database, files
from graphsim.io.errors import GraphsimError
from graphsim.io.progress import say
from graphsim.io.tables.writing import printable


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
                return super().invoke(ctx)
        except GraphsimError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException(
                "This machine ran out of memory. Split the input into smaller parts."
            ) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly
            raise click.ClickException(
                f"{error.filename or 'Input or output failed'}: {error.strerror or error}"
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="graphsim")
def cli() -> None:
    """How related two words or sentences are, and why."""


for command in (
    comparing.compare, comparing.nearest, comparing.measures, comparing.cypher,
    files.score, files.matrix, files.duplicates, files.evaluate,
    building.build, building.restore, building.corpus, building.fit, database.db,
):  # fmt: skip
    cli.add_command(command)


def main() -> None:
    gc.set_threshold(1_000_000)  # rows of a file are many small lists, with no cycles among them
    cli(prog_name="graphsim")
