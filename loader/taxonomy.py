"""Read a user's taxonomy, from a table, SKOS, OBO or NetworkX, as concepts and the links between them."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from graphsim.io.errors import InputError
from graphsim.io.files import ENCODING, lines, suffix
from graphsim.io.settings import PathLike, require
from graphsim.io.tables.reading import Role, Table
from graphsim.store.schema import LINKS
from graphsim.text.lexicon import is_sense_name
from graphsim.text.readings import POS
from graphsim.text.spelling import normal

if TYPE_CHECKING:
    import networkx as nx
    from rdflib import Graph
    from rdflib.term import Node

_CHILD = Role(
    "child",
    (
        "child",
        "child(?:id|name|term)|narrower|hyponym|subcategory",
        "id|conceptid",
        "concept|term|category|node|name",
    ),
)
_PARENT = Role("parent", ("parent", "parent(?:s|id|name|term|category)|broader|hypernym|isa"))
_SYNONYMS = Role("synonyms", ("synonyms", "synonym|aliases|alias|altlabels?"), optional=True)
_DEFINITION = Role("definition", ("definition", "definitions|gloss|description"), optional=True)
_LABEL = Role("label", ("label", "preflabel|name|title"), optional=True)
_INEXACT_SYNONYM = re.compile(r'" (BROAD|NARROW|RELATED)')
_RDF_FORMATS = {
    ".ttl": "turtle",
    ".rdf": "xml",
    ".xml": "xml",
    ".skos": "xml",
    ".owl": "xml",
    ".nt": "nt",
    ".n3": "turtle",
}


@dataclass
class Concept:
    labels: list[str] = field(default_factory=list)
    definition: str = ""
    pos: str = ""  # empty: that of the WordNet sense above it, or noun
    name: str = ""


@dataclass
class Taxonomy:
    """A link's end that is not among the concepts is the name of a WordNet sense."""

    title: str
    concepts: dict[str, Concept] = field(default_factory=dict)  # by id
    links: list[tuple[str, str, str]] = field(default_factory=list)  # type, source, target

    def anchors(self) -> set[str]:
        return {end for _, source, target in self.links for end in (source, target)} - self.concepts.keys()


def _concept_id(label: object) -> str:
    return f"concept:{normal(str(label))}"


def _table(path: PathLike, encoding: str, columns: tuple[str, ...], header: bool | None) -> Taxonomy:
    table = Table(path, [_CHILD, _PARENT, _SYNONYMS, _DEFINITION, _LABEL], columns, header, encoding)
    taxonomy = Taxonomy(Path(path).name)

    def node(label: str) -> str:
        if label[-1].isdigit() and is_sense_name(label):
            return label
        if (key := _concept_id(label)) not in taxonomy.concepts:
            taxonomy.concepts[key] = Concept([label])
        return key

    for line, (child, parent, synonyms, definition, label) in table.rows():
        if not child:
            raise InputError(f"{path}, line {line}: there is a parent but no child.")
        key = node(child)
        if parent:
            taxonomy.links.append(("IS_A", key, node(parent)))
        if concept := taxonomy.concepts.get(key):
            if label and table.has_header:
                concept.labels.insert(0, label)
            separator = r"[|;]" if "|" in synonyms or ";" in synonyms else ","
            concept.labels += re.split(separator, synonyms)
            concept.definition = concept.definition or definition
    return taxonomy


def _literals(graph: "Graph", node: "Node", predicate: "Node") -> list[str]:
    """English or untagged ones first."""

    def order(literal: "Node") -> tuple[bool, str]:
        language = getattr(literal, "language", None) or "en"
        return not language.startswith("en"), str(literal)

    return [str(literal) for literal in sorted(graph.objects(node, predicate), key=order)]


def _skos(path: PathLike, encoding: str) -> Taxonomy:
    rdflib = require("rdflib", "ontology")
    skos = rdflib.SKOS
    text = "".join(lines(path, encoding)).lstrip()
    try:
        graph = rdflib.Graph().parse(data=text, format=_RDF_FORMATS[suffix(path)], publicID="urn:graphsim:")
    except Exception as error:  # each of rdflib's parsers raises its own kinds
        raise InputError(f"Cannot read {path} as RDF: {error}") from error

    is_a = set(graph.subject_objects(skos.broader))
    is_a.update((child, parent) for parent, child in graph.subject_objects(skos.narrower))
    nodes = set(graph.subjects(rdflib.RDF.type, skos.Concept)).union(*is_a)
    taxonomy = Taxonomy(Path(path).name)
    for node in nodes:
        kinds = (skos.prefLabel, skos.altLabel, skos.hiddenLabel)
        labels = [label for kind in kinds for label in _literals(graph, node, kind)]
        if not labels:
            labels = [re.split(r"[/#:]", node)[-1]]
        definitions = _literals(graph, node, skos.definition)
        taxonomy.concepts[str(node)] = Concept(labels, definitions[0] if definitions else "")

    taxonomy.links = [("IS_A", str(child), str(parent)) for child, parent in is_a]
    for child, address in graph.subject_objects(skos.broadMatch):
        sense = re.split(r"[/#]", str(address))[-1]
        if is_sense_name(sense) and str(child) in taxonomy.concepts:
            taxonomy.links.append(("IS_A", str(child), sense))
    for source, target in graph.subject_objects(skos.related):
        if str(source) in taxonomy.concepts and str(target) in taxonomy.concepts:
            taxonomy.links.append(("ALSO_SEE", str(source), str(target)))
    return taxonomy


def _quoted_text(value: str) -> str:
    """What an OBO value has between its quotes, without escapes."""
    match = re.match(r'"((?:[^"\\]|\\.)*)"', value)
    return re.sub(r"\\(.)", r"\1", match[1]) if match else value


def _obo(path: PathLike, encoding: str) -> Taxonomy:
    text = "\n".join(line.strip() for line in lines(path, encoding))
    # The parser wants a blank line before each stanza, and nowhere else.
    text = re.sub(r"\n+", "\n", text).replace("\n[", "\n\n[")
    try:
        graph = require("obonet", "ontology").read_obo(io.StringIO(text))
    except (ValueError, KeyError) as error:
        raise InputError(f"Cannot read {path} as OBO: {error}") from error
    taxonomy = Taxonomy(Path(path).name)
    for key, term in graph.nodes(data=True):
        if not term and is_sense_name(key):
            continue
        exact = [synonym for synonym in term.get("synonym", ()) if not _INEXACT_SYNONYM.search(synonym)]
        labels = [term.get("name", key), *map(_quoted_text, exact)]
        taxonomy.concepts[key] = Concept(labels, _quoted_text(term.get("def", "")))
    for source, target, kind in graph.edges(keys=True):
        if kind == "is_a":
            taxonomy.links.append(("IS_A", source, target))
        elif kind == "has_part":
            taxonomy.links.append(("HAS_PART", source, target))
        elif kind == "part_of":
            taxonomy.links.append(("HAS_PART", target, source))
    return taxonomy


def read(
    path: PathLike, encoding: str = ENCODING, columns: tuple[str, ...] = (), header: bool | None = None
) -> Taxonomy:
    if suffix(path) == ".obo":
        return _obo(path, encoding)
    if suffix(path) in _RDF_FORMATS:
        return _skos(path, encoding)
    return _table(path, encoding, columns, header)


def from_networkx(graph: "nx.DiGraph") -> Taxonomy:
    """Edges run from child to parent, unless their `type` names another kind of link."""
    if not (hasattr(graph, "is_directed") and graph.is_directed()):
        raise InputError(
            "from_networkx takes a directed NetworkX graph, with edges from each child to its parent."
        )

    def listed(value: str | Iterable[object]) -> list[str]:
        return [value] if isinstance(value, str) else [str(item) for item in value]

    taxonomy = Taxonomy(graph.graph.get("name") or "a NetworkX graph")
    ids = {}
    for node, data in graph.nodes(data=True):
        is_named = is_sense_name(str(node))
        if is_named and not data:  # a WordNet sense, and no concept of this taxonomy
            ids[node] = str(node)
        else:
            ids[node] = str(data.get("id") or _concept_id(node))
        if ids[node] in taxonomy.concepts:
            raise InputError(f"Two nodes are both {ids[node]!r}. Give each an `id` attribute of its own.")
        if data.get("pos", "n") not in tuple(POS + "s"):
            raise InputError(f"The node {node!r} has the part of speech {data['pos']!r}; use n, v, a or r.")
        if data or not is_named:
            labels = listed(data.get("lemmas") or data.get("label") or str(node))
            synonyms = listed(data.get("synonyms") or ())
            taxonomy.concepts[ids[node]] = Concept(
                labels=labels + synonyms,
                definition=str(data.get("gloss") or data.get("definition") or ""),
                pos=data.get("pos", ""),
                name=node if is_named else "",
            )
    for a, b, kind in graph.edges(data="type", default="IS_A"):
        if kind not in LINKS:
            raise InputError(
                f"The edge {a!r} -> {b!r} has the type {kind!r}. The types are: {', '.join(LINKS)}."
            )
        taxonomy.links.append((kind, ids[a], ids[b]))
    return taxonomy
