"""Read a user's taxonomy, from a table, SKOS, OBO or NetworkX, as concepts and the links between them."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphsim.io.errors import InputError
from graphsim.io.files import ENCODING, lines, suffix
from graphsim.io.settings import PathLike, require
from graphsim.io.tables.reading import Role, Table
from graphsim.store.schema import LINKS
from graphsim.text.lexicon import is_sense_name
from graphsim.text.readings import POS
from graphsim.text.spelling import normal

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
        return {end for link in self.links for end in link[1:]} - self.concepts.keys()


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
            concept.labels[:0] = [label] if label and table.has_header else []
            concept.labels += re.split(r"[|;]" if "|" in synonyms or ";" in synonyms else ",", synonyms)
            concept.definition = concept.definition or definition
    return taxonomy


def _skos(path: PathLike, encoding: str) -> Taxonomy:
    rdflib = require("rdflib", "ontology")
    skos, text = rdflib.SKOS, "".join(lines(path, encoding))
    try:
        graph = rdflib.Graph().parse(
            data=text.lstrip(), format=_RDF_FORMATS[suffix(path)], publicID="urn:graphsim:"
        )
    except Exception as error:  # each of rdflib's parsers raises its own kinds
        raise InputError(f"Cannot read {path} as RDF: {error}") from error

    def literals(node: Any, predicate: Any) -> list[str]:
        """English or untagged ones first."""
        found = graph.objects(node, predicate)
        return [
            str(x)
            for x in sorted(
                found, key=lambda x: (not (getattr(x, "language", "") or "en").startswith("en"), str(x))
            )
        ]

    edges = {*graph.subject_objects(skos.broader), *((b, a) for a, b in graph.subject_objects(skos.narrower))}
    outward = {
        (a, str(b).rsplit("/", 1)[-1].rsplit("#", 1)[-1]) for a, b in graph.subject_objects(skos.broadMatch)
    }
    taxonomy = Taxonomy(Path(path).name)
    for node in {*graph.subjects(rdflib.RDF.type, skos.Concept), *(end for edge in edges for end in edge)}:
        labels = [
            text
            for kind in (skos.prefLabel, skos.altLabel, skos.hiddenLabel)
            for text in literals(node, kind)
        ]
        definition = next(iter(literals(node, skos.definition)), "")
        taxonomy.concepts[str(node)] = Concept(labels or [re.split(r"[/#:]", node)[-1]], definition)
    taxonomy.links = [("IS_A", str(a), str(b)) for a, b in edges]
    taxonomy.links += [
        ("IS_A", str(a), b) for a, b in outward if is_sense_name(b) and str(a) in taxonomy.concepts
    ]
    taxonomy.links += [
        ("ALSO_SEE", str(a), str(b))
        for a, b in graph.subject_objects(skos.related)
        if {str(a), str(b)} <= taxonomy.concepts.keys()
    ]
    return taxonomy


def _obo(path: PathLike, encoding: str) -> Taxonomy:
    def quoted(value: str) -> str:
        match = re.match(r'"((?:[^"\\]|\\.)*)"', value)
        return re.sub(r"\\(.)", r"\1", match[1]) if match else value

    text = "\n".join(line.strip() for line in lines(path, encoding))
    try:
        graph = require("obonet", "ontology").read_obo(
            io.StringIO(re.sub(r"\n+(\[?)", lambda m: "\n\n[" if m[1] else "\n", text))
        )
    except (ValueError, KeyError) as error:
        raise InputError(f"Cannot read {path} as OBO: {error}") from error
    taxonomy = Taxonomy(Path(path).name)
    for key, term in graph.nodes(data=True):
        if term or not is_sense_name(key):
            synonyms = [
                quoted(synonym)
                for synonym in term.get("synonym", ())
                if not re.search(r'" (BROAD|NARROW|RELATED)', synonym)
            ]
            taxonomy.concepts[key] = Concept([term.get("name", key), *synonyms], quoted(term.get("def", "")))
    for a, b, kind in graph.edges(keys=True):
        if kind in ("is_a", "part_of", "has_part"):
            taxonomy.links.append(
                ("IS_A", a, b) if kind == "is_a" else ("HAS_PART", *((b, a) if kind == "part_of" else (a, b)))
            )
    return taxonomy


def read(
    path: PathLike, encoding: str = ENCODING, columns: tuple[str, ...] = (), header: bool | None = None
) -> Taxonomy:
    if suffix(path) == ".obo":
        return _obo(path, encoding)
    return _skos(path, encoding) if suffix(path) in _RDF_FORMATS else _table(path, encoding, columns, header)


def from_networkx(graph: Any) -> Taxonomy:
    """Edges run from child to parent, unless their `type` names another kind of link."""
    if not (hasattr(graph, "is_directed") and graph.is_directed()):
        raise InputError(
            "from_networkx takes a directed NetworkX graph, with edges from each child to its parent."
        )

    def listed(value: str | Iterable[object]) -> list[str]:
        return [value] if isinstance(value, str) else [str(item) for item in value]

    taxonomy, ids = Taxonomy(graph.graph.get("name") or "a NetworkX graph"), {}
    for node, data in graph.nodes(data=True):
        named = is_sense_name(str(node))
        ids[node] = str(node) if named and not data else str(data.get("id") or _concept_id(node))
        if ids[node] in taxonomy.concepts:
            raise InputError(f"Two nodes are both {ids[node]!r}. Give each an `id` attribute of its own.")
        if data.get("pos", "n") not in tuple(POS + "s"):
            raise InputError(f"The node {node!r} has the part of speech {data['pos']!r}; use n, v, a or r.")
        if data or not named:
            labels = listed(data.get("lemmas") or data.get("label") or str(node)) + listed(
                data.get("synonyms") or ()
            )
            definition = str(data.get("gloss") or data.get("definition") or "")
            taxonomy.concepts[ids[node]] = Concept(
                labels, definition, data.get("pos", ""), node if named else ""
            )
    for a, b, kind in graph.edges(data="type", default="IS_A"):
        if kind not in LINKS:
            raise InputError(
                f"The edge {a!r} -> {b!r} has the type {kind!r}. The types are: {', '.join(LINKS)}."
            )
        taxonomy.links.append((kind, ids[a], ids[b]))
    return taxonomy
