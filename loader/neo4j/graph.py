"""Write words, synsets and links: all of them into an empty database, or else only those that differ.

Ours carry an `origin`, and the user's have none. Properties that we do not know are never touched.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from graphsim.arrays.rows import owners
from graphsim.arrays.strings import Strings
from graphsim.engines.neo4j.client import Client, Writer
from graphsim.engines.neo4j.reading import DERIVED, ServerGraph
from graphsim.io.progress import track
from graphsim.loader.neo4j.batches import erase, send
from graphsim.loader.neo4j.belongings import by_link_type, link_ends, link_pattern
from graphsim.measures.taxonomy import information
from graphsim.store.facts import Facts, Patch, Record, synset_at, synsets_in
from graphsim.store.graph import Store
from graphsim.store.layers import Layers
from graphsim.store.merging import deletions
from graphsim.store.schema import LINKS, USER, Link, Sense, Synset

PART_CONSTRAINT = "CONSTRAINT graphsim_part IF NOT EXISTS FOR (n:Graphsim) REQUIRE n.part IS UNIQUE"
SCHEMA = (
    "CONSTRAINT graphsim_synset_id IF NOT EXISTS FOR (n:Synset) REQUIRE n.id IS UNIQUE",
    "CONSTRAINT graphsim_synset_name IF NOT EXISTS FOR (n:Synset) REQUIRE n.name IS UNIQUE",
    "CONSTRAINT graphsim_word_text IF NOT EXISTS FOR (n:Word) REQUIRE n.text IS UNIQUE",
    "CONSTRAINT graphsim_index_key IF NOT EXISTS FOR (n:GraphsimIndex) REQUIRE n.key IS UNIQUE",
    "INDEX graphsim_word_loose IF NOT EXISTS FOR (n:Word) ON (n.loose)",
    "FULLTEXT INDEX graphsim_glosses IF NOT EXISTS FOR (n:Synset) ON EACH [n.gloss] "
    "OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}",
)
BETWEEN = "MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1]"
Properties = dict[str, Any]


def _from_row(names: Collection[str], first: int = 0) -> str:
    """The entries of a Cypher map that takes these properties from the list `row`."""
    return ", ".join(f"{name}: row[{at}]" for at, name in enumerate(names, first))


def _origin(origin: str) -> str | None:
    return None if origin == USER else origin


def _synset_row(synset: Synset) -> list[Any]:
    """Its properties in the order of Synset's fields."""
    return [synset.id, synset.name, synset.pos, synset.gloss, list(synset.lemmas), _origin(synset.origin)]


def _link_properties(record: Record | None) -> Properties:
    if isinstance(record, Sense):
        return {"rank": record.rank, "uses": record.uses, "origin": _origin(record.origin)}
    assert isinstance(record, Link)
    return {
        "pointers": record.pointers,
        "origin": _origin(record.origin),
        "words": list(record.words) or None,
        "instance": record.instance or None,
    }


def _derived(store: Store) -> dict[str, list[Any]]:
    """Each synset's DERIVED properties."""
    columns = (store.arrays[name].tolist() for name in ("depth", "min_depth", *information.INTRINSIC))
    return dict(zip(store.ids.first(), map(list, zip(range(store.size), *columns, strict=True)), strict=True))


def _loose_spellings(store: Store) -> dict[str, str]:
    words = store.terms.some(store.arrays["loose_words"])
    return dict(zip(words, Strings.within(store.bundle, "loose_keys").first(), strict=True))


def _inflections(store: Store) -> dict[tuple[str, str], Properties]:
    """The INFLECTS links, by word and synset."""
    at = np.flatnonzero(store.arrays["bags.inflected"])
    words = store.terms.some(owners(store.arrays["bags.ptr"])[at])
    synsets = store.ids.some(store.arrays["bags.items"][at])
    ranks, uses = (store.arrays[f"bags.{field}"][at].tolist() for field in ("ranks", "uses"))
    return {
        (word, synset): {"rank": rank, "uses": used, "origin": "derived"}
        for word, synset, rank, used in zip(words, synsets, ranks, uses, strict=True)
    }


def create_schema(client: Client) -> None:
    for statement in SCHEMA:
        client.write(f"CREATE {statement}")
    client.write("CALL db.awaitIndex('graphsim_word_loose', 3600)")


def _create_nodes(
    client: Client, label: str, names: Collection[str], rows: list[list[Any]]
) -> dict[str, str]:
    """Gives their element ids, by the first property."""
    query = f"CREATE (n:{label} {{{_from_row(names)}}}) RETURN collect(elementId(n))"
    return dict(zip((row[0] for row in rows), send(client, f"{label}s", query, rows), strict=True))


def fill(client: Client, layers: Layers) -> None:
    """Nothing is looked up, and the indexes come last: they are far quicker to build whole."""
    store, facts = layers.graph, layers.facts
    derived, loose = _derived(store), _loose_spellings(store)
    rows = [_synset_row(synset) + derived[synset.id] for synset in synsets_in(facts)]
    synsets = _create_nodes(client, "Synset", (*Synset._fields, *DERIVED), rows)

    origins = {
        sense.word: _origin(sense.origin) for sense in reversed(facts.values()) if type(sense) is Sense
    }
    rows = [[word, loose.get(word), origins[word]] for word in store.words]
    words = _create_nodes(client, "Word", ("text", "loose", "origin"), rows)

    links: dict[str, dict[Any, Properties]] = {
        kind: {key[-2:]: _link_properties(facts[key]) for key in keys}
        for kind, keys in by_link_type(list(facts)).items()
    }
    links["INFLECTS"] = _inflections(store)
    for kind, wanted in track(links.items(), "Links", len(links)):
        starts = synsets if kind in LINKS else words
        rows = [
            [
                starts[start],
                synsets[end],
                {name: value for name, value in properties.items() if value is not None},
            ]
            for (start, end), properties in wanted.items()
        ]
        send(client, kind, f"{BETWEEN} CREATE (a)-[r:{kind}]->(b) SET r = row[2]", rows, together=False)
    create_schema(client)


def _delete_links(writer: Writer, kind: str, couples: list[Any]) -> None:
    send(writer, kind, f"{link_ends(kind)} MATCH {link_pattern(kind)} DELETE r", couples, together=False)


def _set_links(writer: Writer, kind: str, rows: list[list[Any]]) -> None:
    send(writer, kind, f"{link_ends(kind)} MERGE {link_pattern(kind)} SET r += row[2]", rows, together=False)


def give_ids(writer: Writer, unnamed: dict[str, str]) -> None:
    query = "MATCH (s:Synset) WHERE elementId(s) = row[0] AND s.id IS NULL SET s.id = row[1]"
    send(writer, "Naming", query, list(unnamed.items()))


def write_patch(writer: Writer, held: Facts, patch: Patch) -> None:
    """Deletions go first, so that a write that stops halfway leaves no cycle and no name twice."""
    for kind, keys in by_link_type(deletions(patch)).items():
        _delete_links(writer, kind, [key[-2:] for key in keys])
    # A plain DELETE fails if someone has just linked the synset to something.
    query = "MATCH (s:Synset {id: row}) CALL (s) { MATCH (s)<-[r:INFLECTS]-() DELETE r } DELETE s"
    send(writer, "Old synsets", query, [key[0] for key in deletions(patch) if len(key) == 1], together=False)

    synsets = list(synsets_in(patch))
    renamed = [new.id for new in synsets if (old := synset_at(held, new.id)) and old.name != new.name]
    send(writer, "Renaming", "MATCH (s:Synset {id: row}) REMOVE s.name", renamed)
    query = f"MERGE (s:Synset {{id: row[0]}}) SET s += {{{_from_row(Synset._fields)}}}"
    send(writer, "Synsets", query, list(map(_synset_row, synsets)))

    origins = {sense.word: _origin(sense.origin) for sense in patch.values() if type(sense) is Sense}
    send(
        writer,
        "Words",
        "MERGE (w:Word {text: row[0]}) ON CREATE SET w.origin = row[1]",
        list(origins.items()),
    )
    for kind, keys in by_link_type([key for key, record in patch.items() if record]).items():
        _set_links(writer, kind, [[*key[-2:], _link_properties(patch[key])] for key in keys])


class Derived:
    """What must be written for the properties and links that follow from a graph to be those of a store."""

    def __init__(self, client: Client, held: ServerGraph, store: Store, rewritten: Collection[str]) -> None:
        self.client = client
        self.figures = [
            [synset_id, *values]
            for synset_id, values in _derived(store).items()
            if synset_id in rewritten or held.derived.get(synset_id) != values
        ]
        wanted = _loose_spellings(store)
        loose = dict(
            client.read_rows("MATCH (w:Word) WHERE w.loose IS NOT NULL RETURN [w.text, w.loose] AS row")
        )
        self.spellings = [
            [word, wanted.get(word)] for word in wanted | loose if wanted.get(word) != loose.get(word)
        ]

        rows = client.read_rows(
            "MATCH (w:Word)-[r:INFLECTS]->(s:Synset) RETURN [w.text, s.id, r.rank, r.uses] AS row"
        )
        present, inflections = (
            {(word, synset): (rank, uses) for word, synset, rank, uses in rows},
            _inflections(store),
        )
        self.old_inflections = list(present.keys() - inflections.keys())
        self.new_inflections = [
            [*couple, link]
            for couple, link in inflections.items()
            if present.get(couple) != (link["rank"], link["uses"])
        ]

    def __bool__(self) -> bool:
        return any((self.figures, self.spellings, self.old_inflections, self.new_inflections))

    def write(self) -> None:
        client = self.client
        query = f"MATCH (s:Synset {{id: row[0]}}) SET s += {{{_from_row(DERIVED, 1)}}}"
        send(client, "Depths and IC", query, self.figures)
        send(client, "Spellings", "MATCH (w:Word {text: row[0]}) SET w.loose = row[1]", self.spellings)
        _delete_links(client, "INFLECTS", self.old_inflections)
        _set_links(client, "INFLECTS", self.new_inflections)


def remove_unused_words(client: Client) -> None:
    """Ours, that is, with no link left and nothing of the user's on them."""
    erase(
        client,
        """MATCH (doomed:Word)
           WHERE doomed.origin IS NOT NULL AND NOT EXISTS { (doomed)--() } AND size(labels(doomed)) = 1
           AND all(key IN keys(doomed) WHERE key IN ['text', 'loose', 'origin'])""",
    )
