"""Rewrite the parts of the docs that come from the code: the commands, the measures and their options."""

import sys
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.pages import fill, table
from graphsim import MEASURES
from graphsim.api import Option
from graphsim.cli import cli

MOST_CHOICES_LISTED = 5


def describe(command: click.Command, name: str) -> str:
    """A command's section. The measures' options are described once, on their own page."""
    context = click.Context(command, info_name=name)
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    summary = command.help
    flags = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    if any(flag.name in ("measure", "measures") for flag in flags):
        summary += " It also takes the [measures' options](measures.md#options)."
        flags = [flag for flag in flags if not any(measure.takes(flag.name) for measure in MEASURES.values())]

    paragraphs = [f"### `{usage}`", summary]
    records = filter(None, (flag.get_help_record(context) for flag in flags))
    if rows := [(f"`{spelling}`", meaning) for spelling, meaning in records]:
        paragraphs.append(table(["Option", "Meaning"], rows))
    return "\n\n".join(paragraphs)


def commands(command: click.Command, name: str) -> list[str]:
    if not isinstance(command, click.Group):
        return [describe(command, name)]
    described = []
    for word, subcommand in command.commands.items():
        described += commands(subcommand, f"{name} {word}")
    return described


def options() -> str:
    measures_by_option: dict[Option, list[str]] = {}
    for measure in MEASURES.values():
        for option in measure.options:
            measures_by_option.setdefault(option, []).append(measure.name)
    rows = []
    for option in sorted(measures_by_option, key=lambda option: option.name):
        meaning = option.help
        if 0 < len(option.choices) <= MOST_CHOICES_LISTED:
            meaning += f" One of {', '.join(map(str, option.choices))}."
        names = ", ".join(measures_by_option[option])
        rows.append([f"`{option.name}`", f"`{option.default}`", meaning, names])
    return table(["Option", "Default", "Meaning", "Measures"], rows)


def measures() -> str:
    rows = [
        [f"`{measure.name}`", measure.compares, str(measure.scale), measure.summary, measure.citation]
        for measure in MEASURES.values()
    ]
    return table(["Measure", "Compares", "Range", "What it is", "Source"], rows)


def sections() -> dict[str, dict[str, str]]:
    return {
        "cli.md": {"commands": "\n\n".join(commands(cli, "graphsim"))},
        "measures.md": {"measures": measures(), "options": options()},
    }


if __name__ == "__main__":
    for page, parts in sections().items():
        fill(page, parts)
