"""What a measure's explainer writes: the reason for a score, its details, and a graph to draw."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from graphsim.measures.scorer import Options, SomeScorer
from graphsim.store.schema import Link
from graphsim.text.english import definition

if TYPE_CHECKING:
    import networkx

    from graphsim.measures.engine import Engine

OwnScorer = TypeVar("OwnScorer", bound=SomeScorer, covariant=True)


Trail = tuple[Link, ...]  # links that follow one another, each in either direction


def nodes_along(start: str, route: Trail) -> list[str]:
    nodes = [start]
    for link in route:
        nodes.append(link.target if link.source == nodes[-1] else link.source)
    return nodes


def _empty_graph() -> "networkx.DiGraph":
    import networkx  # it takes longer to import than a comparison does

    return networkx.DiGraph()


@dataclass
class Evidence:
    """`graph` has a node for each word and synset involved, with `kind`, `label` and, for synsets, `gloss`.

    Its edges have a `type`. `column` and `row` say where a picture puts a node.
    """

    measure: str
    a: str
    b: str
    score: float | None
    reason: str = ""
    senses: tuple[str, ...] = ()  # the two that won, for a measure on senses
    shares: dict[str, float] = field(default_factory=dict)  # of a fitted score, by feature; they sum to it
    details: list[str] = field(default_factory=list)
    graph: "networkx.DiGraph" = field(default_factory=_empty_graph)
    guesses: dict[str, str] = field(default_factory=dict)  # what each unknown word was read as


@dataclass(frozen=True)
class Case(Generic[OwnScorer]):
    """An explanation being written. `texts` are what the scorer was given."""

    engine: "Engine"
    scorer: OwnScorer
    options: Options
    texts: tuple[str, str]
    out: Evidence

    def node(self, key: str, kind: str, column: int, row: float, **attributes: Any) -> None:
        if key not in self.out.graph:
            self.out.graph.add_node(
                key, **{"kind": kind, "label": key, "column": column, "row": float(row), **attributes}
            )

    def synsets(self, places: dict[str, tuple[int, float]]) -> None:
        for name, synset in self.engine.by_name.synsets(places).items():
            self.node(name, "synset", *places[name], gloss=synset.gloss, id=synset.id)

    def show_senses(self, a: str, b: str) -> None:
        """Name the senses that won, and hang the words from them."""
        self.out.senses = a, b
        synsets = self.engine.by_name.synsets({a, b})
        for column, typed, text, name in zip(
            (0, 2), (self.out.a, self.out.b), self.texts, (a, b), strict=True
        ):
            self.out.details.insert(
                column // 2, f"{typed} as {name}: {definition(synsets[name].gloss)}".rstrip(": ")
            )
            self.synsets({name: (column if a != b else 1, 0)})
            word = next((r.word for r in self.engine.lexicon.readings([text])[text] if r.synset == name), "")
            if typed != name:
                self.node(typed, "word", column, self.out.graph.nodes[name]["row"] - 1, word=word)
                self.out.graph.add_edge(typed, name, type="HAS_SENSE")

    def show_path(
        self, nodes: Sequence[str], links: Sequence[Link], notes: Iterable[str], apex: int | None = None
    ) -> None:
        """Draw a path as an arch, and list it link by link."""
        apex = len(nodes) // 2 if apex is None else apex
        places = {
            name: (1 + (at > apex) - (at < apex), -float(abs(at - apex))) for at, name in enumerate(nodes)
        }
        self.synsets(places)
        for (here, there), link, note in zip(pairwise(nodes), links, notes, strict=False):
            self.out.graph.add_edge(link.source, link.target, type=link.type, note=note)
            arrow = f"-{link.type}->" if link.source == here else f"<-{link.type}-"
            self.out.details.append(f"{here} {arrow} {there}  {note}".rstrip())

    def show_between(self, a: str, b: str, parts: Sequence[tuple[str, float]], kind: str) -> None:
        """Hang what two nodes share between them, with weights."""
        middle = self.out.graph.nodes[a]["row"] + (len(parts) - 1) / 2 + len(parts) * (a == b)
        for at, (label, weight) in enumerate(parts):
            key = label if label not in self.out.graph else f"{label} (shared)"
            self.node(key, "word", 1, middle - at, label=f"{label} ({weight:.3g})", word=label, weight=weight)
            self.out.graph.add_edges_from([(a, key), (b, key)], type=kind)
