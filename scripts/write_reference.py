"""Rewrite the parts of the docs that come from the code: the commands, the measures and their options."""

import sys
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.pages import fill, table
from graphsim import MEASURES
from graphsim.cli import cli


def commands(command: click.Command, name: str) -> list[str]:
    if isinstance(command, click.Group):
        return [text for key, inner in command.commands.items() for text in commands(inner, f"{name} {key}")]
    context = click.Context(command, info_name=name)
    own = [
        parameter
        for parameter in command.params
        if not any(m.takes(parameter.name or "") for m in MEASURES.values())
        or "measure" not in {p.name.rstrip("s") for p in command.params}
    ]
    rows = [
        (f"`{record[0]}`", record[1])
        for parameter in own
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context))
    ]
    more = " It also takes the [measures' options](measures.md#options)." * (len(own) < len(command.params))
    usage = " ".join(command.collect_usage_pieces(context)[1:])
    return [
        f"### `{f'{name} {usage}'.strip()}`\n\n{command.help}{more}"
        + f"\n\n{table(['Option', 'Meaning'], rows)}" * bool(rows)
    ]


def options() -> str:
    takers: dict[object, list[str]] = {}
    for measure in MEASURES.values():
        for option in measure.options:
            takers.setdefault(option, []).append(measure.name)
    rows = [
        [
            f"`{o.name}`",
            f"`{o.default}`",
            o.help + f" One of {', '.join(map(str, o.choices))}." * (0 < len(o.choices) < 6),
            ", ".join(names),
        ]
        for o, names in sorted(takers.items(), key=lambda item: item[0].name)
    ]
    return table(["Option", "Default", "Meaning", "Measures"], rows)


def sections() -> dict[str, dict[str, str]]:
    measures = table(
        ["Measure", "Compares", "Range", "What it is", "Source"],
        ([f"`{m.name}`", m.compares, str(m.scale), m.summary, m.citation] for m in MEASURES.values()),
    )
    return {
        "cli.md": {"commands": "\n\n".join(commands(cli, "graphsim"))},
        "measures.md": {"measures": measures, "options": options()},
    }


if __name__ == "__main__":
    for page, parts in sections().items():
        fill(page, parts)
