"""Read the whole graph out of Neo4j, with whatever users have added, and name what is broken in it."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from graphsim.engines import parts
from graphsim.engines.client import Client
from graphsim.jit import spread
from graphsim.schema import LINK_NAMES, ORIGINS, POS, USER, Link, Sense, Source, Synset
from graphsim.text.lexicon import is_sense_name
from graphsim.text.spelling import normal

_SYNSETS = "MATCH (s:Synset) RETURN [elementId(s), s.id, s.name, s.pos, s.gloss, s.lemmas, s.origin] AS row"
_SENSES = (
    "MATCH (w:Word)-[r:HAS_SENSE]->(s:Synset) RETURN [w.text, elementId(s), r.rank, r.uses, r.origin] AS row"
)
_LINKS = f"""MATCH (a:Synset)-[r:{"|".join(LINK_NAMES)}]->(b:Synset)
    RETURN [type(r), elementId(a), elementId(b), r.words, r.pointers, r.instance, r.origin] AS row"""
_STRAYS = "MATCH (a:Synset)-[:IS_A]->(b) WHERE NOT b:Synset RETURN [elementId(a), labels(b)] AS row"


class Pulled(NamedTuple):
    source: Source
    problems: list[str]
    unnamed: dict[str, str]  # the id given to each node that lacked an id or a name, by its element id


def _origin(value: Any) -> str:
    return value if value in ORIGINS else USER


def _count(value: Any) -> int:
    return value if type(value) is int and 0 < value < 1 << 31 else 0


def _strings(value: Any) -> tuple[str, ...]:
    return tuple(item for item in value if isinstance(item, str)) if isinstance(value, list) else ()


def read_graph(client: Client) -> Pulled:
    graph = parts.whole_graph(client, parts.state(client)[0])
    asked = (_SYNSETS, _SENSES, _LINKS, _STRAYS)
    synsets, senses, links, strays = spread(
        lambda at: client.read_rows(asked[at.start]), len(asked), 1, "Reading", threads=2
    )
    pulled = Pulled(Source(graph["title"], irregular=json.loads(graph["irregular"])), [], {})
    words, ids, shown = defaultdict(list), {}, {}
    for text, node, *_ in senses:
        words[node].append(text)
    for node, key, name, pos, gloss, lemmas, origin in synsets:
        shown[node] = (
            name or key or (f"of the word {words[node][0]!r}" if words[node] else f"with elementId {node}")
        )
        if pos is None and isinstance(name, str) and is_sense_name(name):
            pos = name.replace("#", ".").rsplit(".", 2)[1]
        if not all(isinstance(value, str | None) for value in (key, name, gloss)):
            pulled.problems.append(f"the id, name and gloss of the synset {shown[node]} must be strings")
        elif pos not in (*POS, "s"):
            pulled.problems.append(f"the synset {shown[node]} needs a pos of n, v, a or r")
        elif name and not (is_sense_name(name) or key):
            pulled.problems.append(
                f"the synset {name!r} needs a name such as {normal(name).replace(' ', '_')}.{pos}.01, or none"
            )
        elif not (key or name or words[node]):
            pulled.problems.append(f"the synset {shown[node]} needs a name, or a word with HAS_SENSE to it")
        else:
            ids[node] = key or f"user:{name or node}"
            if not (key and name):
                pulled.unnamed[node] = ids[node]
            pulled.source.synsets.append(
                Synset(ids[node], name or "", pos, gloss or "", _strings(lemmas), _origin(origin))
            )
    for text, node, rank, uses, origin in senses:
        if not (isinstance(text, str) and normal(text)):
            pulled.problems.append(f"a Word of the synset {shown[node]} needs a text")
        elif normal(text) != text:
            pulled.problems.append(
                f"the text of the Word {text!r} must be its dictionary form, {normal(text)!r}"
            )
        elif node in ids:
            pulled.source.senses.append(Sense(text, ids[node], _count(rank), _count(uses), _origin(origin)))
    for kind, a, b, between, pointers, instance, origin in links:
        if a in ids and b in ids:
            pulled.source.links.append(
                Link(
                    kind,
                    ids[a],
                    ids[b],
                    _strings(between),
                    _count(pointers),
                    instance is True,
                    _origin(origin),
                )
            )
    pulled.problems.extend(
        f"the synset {shown[node]} has an IS_A link to a {labels} node, which is no Synset"
        for node, labels in strays
    )
    for records in (
        pulled.source.senses,
        pulled.source.links,
    ):  # where the user repeats one of ours, ours stands
        records.sort(key=lambda record: record.origin == USER)
    return pulled
