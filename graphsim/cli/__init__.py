"""The command line: parse, call the public API, print."""

import errno
import gc
import sys
import warnings

import click

from graphsim.cli import building, comparing, database, files
from graphsim.io import guesses, progress
from graphsim.io.errors import GraphsimError
from graphsim.io.tables.writing import printable

# Rows and graphs are millions of small tuples with no cycles among them, which Python's collector would
# scan again and again for nothing. These are how many more containers may be alive before it runs.
COLLECT_AFTER = 1_000_000
COLLECT_AFTER_IN_BULK = 20_000_000  # more than a graph takes, and still a bound on the garbage of a long run
BULK_COMMANDS = ("build", "db", "score")


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    progress.say(f"Warning: {message}")


class Commands(click.Group):
    """Runs a command with its messages on standard error, and turns expected errors into one line."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            with progress.on_standard_error(), guesses.shown(), warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except GraphsimError as error:
            raise click.ClickException(printable(progress.bounded(str(error)))) from error
        except MemoryError as error:
            raise click.ClickException(
                "This machine ran out of memory. Split the input into smaller parts."
            ) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly
            subject = error.filename or "Input or output failed"
            raise click.ClickException(f"{subject}: {error.strerror or error}") from error


@click.group(
    cls=Commands,
    commands=[
        comparing.compare,
        comparing.nearest,
        comparing.measures,
        comparing.cypher,
        files.score,
        files.matrix,
        files.duplicates,
        files.evaluate,
        building.build,
        building.restore,
        building.corpus,
        building.fit,
        database.db,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="graphsim")
def cli() -> None:
    """How related two words or sentences are, and why."""


def main() -> None:
    """The program. The process is its own, so it may tune the collector, as the library may not."""
    command = sys.argv[1] if len(sys.argv) > 1 else None
    gc.set_threshold(COLLECT_AFTER_IN_BULK if command in BULK_COMMANDS else COLLECT_AFTER)
    cli(prog_name="graphsim")
