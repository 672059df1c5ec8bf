"""Pictures and graph files: of an explanation, and of scores against ratings."""

import textwrap
from collections.abc import Sequence
from typing import Any

from graphsim.arrays.rows import Array
from graphsim.io.errors import InputError
from graphsim.io.files import suffix
from graphsim.io.outputs import output_file
from graphsim.io.settings import PathLike, require
from graphsim.io.tables.writing import printable
from graphsim.measures.evidence import Evidence
from graphsim.text.english import definition

PICTURES = (".svg", ".png", ".pdf")
GRAPH_FILES = (*PICTURES, ".graphml")
COLOURS = {"word": "#ffe3b3", "synset": "#d3e6f8", "root": "#e4e4e4", "feature": "#ddf0d8"}
MOST_NODES = 80


def _figure(path: PathLike, width: float, height: float) -> Any:
    if suffix(path) not in PICTURES:
        raise InputError(f"A picture's name must end in {', '.join(PICTURES)}, unlike {path}.")
    return require("matplotlib.figure", "plot").Figure(figsize=(width, height), layout="constrained")


def _save(figure: Any, path: PathLike) -> None:
    with output_file(path) as file, require("matplotlib", "plot").rc_context({"svg.fonttype": "none"}):
        figure.savefig(file, format=suffix(path)[1:], dpi=110)


def _wrapped(text: str, width: int, lines: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=lines, placeholder=" …")


def save_explanation(explanation: Evidence, heading: str, path: PathLike) -> None:
    if suffix(path) == ".graphml":
        import networkx as nx

        graph = nx.relabel_nodes(explanation.graph, printable)
        for data in (*graph.nodes.values(), *graph.edges.values()):
            data.update({key: printable(value) for key, value in data.items() if isinstance(value, str)})
        with output_file(path) as file:
            return nx.write_graphml_xml(graph, file)
    graph = explanation.graph.subgraph(list(explanation.graph)[:MOST_NODES])
    places = {node: (data["column"], data["row"]) for node, data in graph.nodes(data=True)}
    rows = [row for _, row in places.values()] or [0]
    figure = _figure(
        path,
        11,
        1.9
        + (1.15 if any("gloss" in data for data in graph.nodes.values()) else 0.6) * (max(rows) - min(rows)),
    )
    axes = figure.subplots()
    axes.set(xlim=(-0.45, 2.45), ylim=(min(rows) - 0.45, max(rows) + 0.45))
    axes.axis("off")
    axes.set_title(
        f"{_wrapped(heading, 120, 2)}\n{_wrapped(explanation.reason, 120, 2)}",
        fontsize=10,
        parse_math=False,
    )
    boxes = {}
    for node, data in graph.nodes(data=True):
        label = "\n".join(
            filter(None, (_wrapped(data["label"], 34, 2), _wrapped(definition(data.get("gloss", "")), 38, 2)))
        )
        box = {"boxstyle": "round,pad=0.4", "facecolor": COLOURS[data["kind"]], "edgecolor": "#777777"}
        boxes[node] = axes.text(
            *places[node], label, ha="center", va="center", fontsize=8.5, bbox=box, parse_math=False, zorder=3
        )
    for a, b, data in graph.edges(data=True):
        ends = {"patchA": boxes[a].get_bbox_patch(), "patchB": boxes[b].get_bbox_patch()}
        axes.annotate(
            "", places[b], places[a], arrowprops={"arrowstyle": "-|>", "color": "#555555", **ends}, zorder=4
        )
        if data["type"] != "SHARES" and (data["type"] != "CO_OCCURS" or "note" in data):
            middle = [(start + end) / 2 for start, end in zip(places[a], places[b], strict=True)]
            label = f"{data['type']} {data.get('note', '')}".strip()
            axes.text(
                *middle,
                label,
                ha="center",
                va="center",
                fontsize=7,
                bbox={"color": "white", "pad": 1},
                parse_math=False,
                zorder=5,
            )
    _save(figure, path)


def save_scatter(panels: Sequence[tuple[str, Array, Array]], path: PathLike) -> None:
    """One panel for each (title, ratings, scores)."""
    across = min(len(panels), 4)
    down = -(-len(panels) // across)
    figure = _figure(path, 3.6 * across, 3.3 * down)
    for at, (title, ratings, scores) in enumerate(panels, 1):
        axes = figure.add_subplot(down, across, at)
        axes.scatter(ratings, scores, s=12, alpha=min(0.8, 0.2 + 60 / max(len(ratings), 1)), linewidths=0)
        axes.set_title(printable(title), fontsize=9, parse_math=False)
        axes.set(xlabel="rating", ylabel="score")
    _save(figure, path)
