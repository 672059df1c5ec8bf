"""Pictures and graph files: of an explanation, and of scores against ratings."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from graphsim.arrays.rows import Array
from graphsim.io.errors import InputError
from graphsim.io.files import suffix
from graphsim.io.outputs import output_file
from graphsim.io.settings import PathLike, require
from graphsim.io.tables.writing import printable
from graphsim.measures.evidence import Evidence
from graphsim.text.english import definition

if TYPE_CHECKING:
    import networkx
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

Point = tuple[float, float]

PICTURES = (".svg", ".png", ".pdf")
GRAPH_FILES = (*PICTURES, ".graphml")
COLOURS = {"word": "#ffe3b3", "synset": "#d3e6f8", "root": "#e4e4e4", "feature": "#ddf0d8"}
MOST_NODES = 80
DOTS_AN_INCH = 110

# An explanation's nodes stand in columns 0 to 2 and in any number of rows. Sizes are in inches.
LAST_COLUMN = 2
MARGIN = 0.45  # in columns and rows
WIDTH = 11
HEIGHT_OF_ONE_ROW = 1.9  # with the title
ROW_HEIGHT = 0.6
ROW_HEIGHT_WITH_GLOSSES = 1.15

PANELS_ACROSS = 4
PANEL_WIDTH, PANEL_HEIGHT = 3.6, 3.3


def _figure(path: PathLike, width: float, height: float) -> "Figure":
    if suffix(path) not in PICTURES:
        raise InputError(f"A picture's name must end in {', '.join(PICTURES)}, unlike {path}.")
    return require("matplotlib.figure", "plot").Figure(figsize=(width, height), layout="constrained")


def _save(figure: "Figure", path: PathLike) -> None:
    text_as_text = require("matplotlib", "plot").rc_context({"svg.fonttype": "none"})
    with output_file(path) as file, text_as_text:
        figure.savefig(file, format=suffix(path)[1:], dpi=DOTS_AN_INCH)


def _two_lines(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=2, placeholder=" …")


def save_explanation(explanation: Evidence, heading: str, path: PathLike) -> None:
    if suffix(path) == ".graphml":
        _write_graphml(explanation.graph, path)
    else:
        title = f"{_two_lines(heading, 120)}\n{_two_lines(explanation.reason, 120)}"
        first_nodes = list(explanation.graph)[:MOST_NODES]
        _draw_graph(explanation.graph.subgraph(first_nodes), title, path)


def _write_graphml(graph: "networkx.DiGraph", path: PathLike) -> None:
    import networkx

    copy = networkx.relabel_nodes(graph, printable)
    for data in (*copy.nodes.values(), *copy.edges.values()):
        data.update({key: printable(value) for key, value in data.items() if isinstance(value, str)})
    with output_file(path) as file:
        networkx.write_graphml_xml(copy, file)


def _draw_graph(graph: "networkx.DiGraph", title: str, path: PathLike) -> None:
    places = {node: (data["column"], data["row"]) for node, data in graph.nodes(data=True)}
    rows = [row for _, row in places.values()] or [0]
    bottom, top = min(rows), max(rows)
    has_glosses = any("gloss" in data for data in graph.nodes.values())
    row_height = ROW_HEIGHT_WITH_GLOSSES if has_glosses else ROW_HEIGHT

    figure = _figure(path, WIDTH, HEIGHT_OF_ONE_ROW + row_height * (top - bottom))
    axes = figure.subplots()
    axes.set(xlim=(-MARGIN, LAST_COLUMN + MARGIN), ylim=(bottom - MARGIN, top + MARGIN))
    axes.axis("off")
    axes.set_title(title, fontsize=10, parse_math=False)
    boxes = {node: _draw_node(axes, places[node], data) for node, data in graph.nodes(data=True)}
    for source, target, data in graph.edges(data=True):
        _draw_edge(axes, boxes[source], boxes[target], data)
    _save(figure, path)


def _draw_node(axes: "Axes", place: Point, data: Mapping[str, str]) -> "Text":
    name = _two_lines(data["label"], 34)
    meaning = _two_lines(definition(data.get("gloss", "")), 38)
    label = "\n".join(part for part in (name, meaning) if part)
    box = {"boxstyle": "round,pad=0.4", "facecolor": COLOURS[data["kind"]], "edgecolor": "#777777"}
    return axes.text(
        *place, label, ha="center", va="center", fontsize=8.5, bbox=box, parse_math=False, zorder=3
    )


def _draw_edge(axes: "Axes", source: "Text", target: "Text", data: Mapping[str, str]) -> None:
    start, end = source.get_position(), target.get_position()
    arrow = {
        "arrowstyle": "-|>",
        "color": "#555555",
        "patchA": source.get_bbox_patch(),  # it starts and ends at the edges of the boxes
        "patchB": target.get_bbox_patch(),
    }
    axes.annotate("", end, start, arrowprops=arrow, zorder=4)

    # These come in bundles, where the same label on each would only be clutter.
    if data["type"] == "SHARES" or (data["type"] == "CO_OCCURS" and "note" not in data):
        return
    x, y = ((first + second) / 2 for first, second in zip(start, end, strict=True))
    label = f"{data['type']} {data.get('note', '')}".strip()
    box = {"color": "white", "pad": 1}
    axes.text(x, y, label, ha="center", va="center", fontsize=7, bbox=box, parse_math=False, zorder=5)


def save_scatter(panels: Sequence[tuple[str, Array, Array]], path: PathLike) -> None:
    """One panel for each (title, ratings, scores)."""
    across = min(len(panels), PANELS_ACROSS)
    down = math.ceil(len(panels) / across)
    figure = _figure(path, PANEL_WIDTH * across, PANEL_HEIGHT * down)
    for at, (title, ratings, scores) in enumerate(panels, 1):
        opacity = min(0.8, 0.2 + 60 / max(len(ratings), 1))  # the more points, the fainter each
        axes = figure.add_subplot(down, across, at)
        axes.scatter(ratings, scores, s=12, alpha=opacity, linewidths=0)
        axes.set_title(printable(title), fontsize=9, parse_math=False)
        axes.set(xlabel="rating", ylabel="score")
    _save(figure, path)
