"""Read the graph out of Neo4j, with whatever users have done to it, and name what is broken in it."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from graphsim.arrays.jit import spread
from graphsim.engines.neo4j.client import Client, Writer
from graphsim.measures.routes import Part
from graphsim.store.facts import HEADING, Facts, Key, heading
from graphsim.store.schema import LINK_NAMES, ORIGINS, USER, Link, Sense, Synset
from graphsim.text.lexicon import is_sense_name
from graphsim.text.readings import POS
from graphsim.text.spelling import normal

DERIVED = ("number", "depth", "min_depth", "ic_seco", "ic_sanchez")
_POS_LETTERS = (*POS, "s")


def _id(node: str) -> str:
    """A synset that a user made may have no id yet. It gets the same one from every reader of a revision."""
    return f"toStringOrNull(coalesce({node}.id, $unnamed + elementId({node})))"


def _queries(where: str) -> list[str]:
    derived = ", ".join(f"s.{name}" for name in DERIVED)
    return [
        f"""MATCH (s:Synset) {where} MATCH (s)-[r:{"|".join(LINK_NAMES)}]->(t:Synset)
            RETURN [type(r), {_id("s")}, {_id("t")}, r.words, r.pointers, r.instance, r.origin] AS row""",
        f"""MATCH (s:Synset) {where} RETURN [coalesce(s.id, $unnamed + elementId(s)), s.id IS NULL,
            s.name, s.pos, s.gloss, s.lemmas, s.origin, [{derived}]] AS row""",
        f"""MATCH (s:Synset) {where} MATCH (w:Word)-[r:HAS_SENSE]->(s)
            RETURN [w.text, {_id("s")}, r.rank, r.uses, r.origin] AS row""",
        f"""MATCH (s:Synset) {where} MATCH (s)-[:IS_A]->(t) WHERE NOT t:Synset
            RETURN [{_id("s")}, labels(t)] AS row""",
    ]


@dataclass
class ServerGraph:
    facts: Facts = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unnamed: dict[str, str] = field(default_factory=dict)  # the id for each node without one, by element id
    untidy: set[Key] = field(default_factory=set)  # records that lack a property which the queries read
    derived: dict[str, list[Any]] = field(default_factory=dict)  # each synset's DERIVED properties


def _origin(value: Any) -> str:
    return value if value in ORIGINS else USER


def _count(value: Any) -> int:
    return value if type(value) is int and 0 < value < 1 << 31 else 0


def _strings(value: Any) -> tuple[str, ...]:
    return tuple([item for item in value if type(item) is str]) if type(value) is list else ()


class _Reader:
    def __init__(self, unnamed_prefix: str, senses: list[Any]) -> None:
        self.graph, self.unnamed_prefix = ServerGraph(), unnamed_prefix
        self.a_word_of = {synset_id: text for text, synset_id, *_ in senses}
        self.names: dict[str, Any] = {}

    def shown(self, synset_id: Any) -> str:
        if name := self.names.get(str(synset_id)):
            return str(name)
        if str(synset_id).startswith(self.unnamed_prefix) and synset_id in self.a_word_of:
            return f"of the word {self.a_word_of[synset_id]!r}"
        return f"with the id {synset_id}".replace(f"the id {self.unnamed_prefix}", "elementId ")

    def _problem(self, synset_id: Any, has_no_id: bool, name: Any, pos: Any, gloss: Any) -> str | None:
        if not (type(synset_id) is str and isinstance(name, str | None) and isinstance(gloss, str | None)):
            return f"the id, name and gloss of the synset {self.shown(synset_id)} must be strings"
        if pos not in _POS_LETTERS:
            return f"the synset {self.shown(synset_id)} needs a pos of n, v, a or r"
        if has_no_id and name and not is_sense_name(name):
            return (
                f"the synset {name!r} needs a name such as {normal(name).replace(' ', '_')}.{pos}.01, or none"
            )
        if has_no_id and not name and synset_id not in self.a_word_of:
            return f"the synset {self.shown(synset_id)} needs a name, or a word with HAS_SENSE to it"
        return None

    def synsets(self, rows: list[Any]) -> None:
        graph = self.graph
        for synset_id, has_no_id, name, pos, gloss, lemmas, origin, derived in rows:
            self.names[str(synset_id)] = name
            is_tidy = not has_no_id and pos is not None and gloss is not None
            if pos is None and isinstance(name, str) and is_sense_name(name):
                pos = name.replace("#", ".").rsplit(".", 2)[1]
            if problem := self._problem(synset_id, has_no_id, name, pos, gloss):
                graph.problems.append(problem)
                continue
            synset = Synset(synset_id, name or "", pos, gloss or "", _strings(lemmas), _origin(origin))
            graph.facts[(synset_id,)], graph.derived[synset_id] = synset, derived
            if not is_tidy:
                graph.untidy.add((synset_id,))
            if has_no_id:
                graph.unnamed[synset_id.removeprefix(self.unnamed_prefix)] = synset_id

    def _add(self, key: Key, record: Sense | Link) -> None:
        """Where the user repeats one of our links, ours stands."""
        if record.origin != USER or key not in self.graph.facts:
            self.graph.facts[key] = record

    def senses(self, rows: list[Any]) -> None:
        graph = self.graph
        for text, synset_id, rank, uses, origin in rows:
            if not (type(text) is str and (form := normal(text))):
                graph.problems.append(f"a Word of the synset {self.shown(synset_id)} needs a text")
            elif form != text:
                graph.problems.append(f"the text of the Word {text!r} must be its dictionary form, {form!r}")
            elif synset_id in graph.derived:
                key = text, synset_id
                if uses is None and key not in graph.facts:
                    graph.untidy.add(key)
                self._add(key, Sense(text, synset_id, _count(rank), _count(uses), _origin(origin)))

    def links(self, rows: list[Any]) -> None:
        known = self.graph.derived
        for kind, source, target, words, pointers, instance, origin in rows:
            if source in known and target in known:
                link = Link(
                    kind, source, target, _strings(words), _count(pointers), instance is True, _origin(origin)
                )
                link = link.canonical()
                self._add(link[:3], link)


def _graph(
    unnamed_prefix: str, links: list[Any], synsets: list[Any], senses: list[Any], strays: list[Any]
) -> ServerGraph:
    reader = _Reader(unnamed_prefix, senses)
    reader.synsets(synsets)
    reader.senses(senses)
    reader.links(links)
    for synset_id, labels in strays:
        reader.graph.problems.append(
            f"the synset {reader.shown(synset_id)} has an IS_A link to a {labels} node, which is no Synset"
        )
    return reader.graph


def read_graph(client: Client, marker: Part) -> ServerGraph:
    """The whole graph. `marker` is the properties of its `:Graphsim` node."""
    prefix, queries = f"user:{marker.get('revision', '')}:", _queries("")

    def read(part: slice) -> list[Any]:
        return client.read_rows(queries[part.start], unnamed=prefix)

    graph = _graph(prefix, *spread(read, len(queries), 1, "Reading", threads=2))
    if "title" in marker:
        graph.facts[HEADING] = heading(marker["title"], json.loads(marker["irregular"]))
    return graph


def read_around(writer: Writer, synset_ids: Collection[str]) -> Facts:
    """These synsets, their words, and the links among them."""
    results = (
        writer.write(f"CALL () {{ {query} }} RETURN collect(row)", ids=list(synset_ids), unnamed="")[0][0]
        for query in _queries("WHERE s.id IN $ids")
    )
    return _graph("", *results).facts
