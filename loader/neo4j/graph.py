"""Make Neo4j's words, synsets and links those of the store.

Ours carry an `origin`; the user's have none, and are never deleted. Only what differs is written,
so the same steps serve a first load, a load that was cut short, and a load after a rebuild.
"""

import json
from typing import Any

import numpy as np

from graphsim.engines import parts
from graphsim.engines.client import Client
from graphsim.engines.embedded import Embedded
from graphsim.errors import ServerError, some
from graphsim.loader.neo4j.batches import erase, loading, send
from graphsim.measures import information
from graphsim.progress import track
from graphsim.ragged import owners
from graphsim.schema import LINK_NAMES, LINKS, ORIGINS, USER, Source
from graphsim.store.graph import Store
from graphsim.text.spelling import loose

SCHEMA = (
    "CONSTRAINT graphsim_part IF NOT EXISTS FOR (n:Graphsim) REQUIRE n.part IS UNIQUE",
    "CONSTRAINT graphsim_synset_id IF NOT EXISTS FOR (n:Synset) REQUIRE n.id IS UNIQUE",
    "CONSTRAINT graphsim_synset_name IF NOT EXISTS FOR (n:Synset) REQUIRE n.name IS UNIQUE",
    "CONSTRAINT graphsim_word_text IF NOT EXISTS FOR (n:Word) REQUIRE n.text IS UNIQUE",
    "CONSTRAINT graphsim_index_key IF NOT EXISTS FOR (n:GraphsimIndex) REQUIRE n.key IS UNIQUE",
    "INDEX graphsim_word_loose IF NOT EXISTS FOR (n:Word) ON (n.loose)",
)
GLOSS_INDEX = (
    "FULLTEXT INDEX graphsim_glosses IF NOT EXISTS FOR (n:Synset) ON EACH [n.gloss] "
    "OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}"
)
SYNSET_KEYS = (
    "id",
    "name",
    "pos",
    "gloss",
    "lemmas",
    "origin",
    "number",
    "depth",
    "min_depth",
    "topic",
    "meaning",
)
_DERIVED = (
    "name: row[1], number: row[2], depth: row[3], min_depth: row[4], ic_seco: row[5], ic_sanchez: row[6], "
    "lemmas: row[7], pos: row[8]"
)
_STATED = "gloss: row[9], origin: row[10]"
BETWEEN = "MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1]"
Nodes = dict[str, str]  # element ids, by text or id
Relationships = dict[str, dict[tuple[str, str], dict[str, Any]]]  # by type, then (start, end)


def _origin(origin: str) -> str | None:
    return None if origin == USER else origin


def refuse_strangers(client: Client) -> None:
    """In a database that we have never loaded, nodes with our labels are someone else's."""
    for label in ("Word", "Synset", "Graphsim", "GraphsimIndex"):
        if count := client.read(f"MATCH (n:{label}) RETURN count(n)")[0][0]:
            raise ServerError(
                f"The database at {client.address.uri} has {count:,} nodes labelled "
                f"{label} that graphsim did not load. "
                "Nothing was written. Give them another label, or load into another database."
            )


def _replaced(client: Client, source: Source) -> tuple[list[str], list[str], bool]:
    """Our synsets that the store lacks, those whose name changes, and whether it lacks any of the user's."""
    wanted = {synset.id: synset for synset in source.synsets}
    present = client.read_rows("MATCH (s:Synset) RETURN [s.id, s.name, s.lemmas, s.origin] AS row")
    ours = [row for row in present if row[3]]
    gone = [key for key, *_ in ours if key not in wanted]
    other_meaning = [
        key
        for key, _, lemmas, _ in ours
        if key in wanted and lemmas and not set(lemmas) & set(wanted[key].lemmas)
    ]
    held = client.read(
        """MATCH (s:Synset) WHERE s.id IN $ids
           AND (EXISTS { (s)-[r]-() WHERE r.origin IS NULL } OR size(labels(s)) > 1
           OR any(key IN keys(s) WHERE NOT key IN $keys AND NOT key STARTS WITH 'ic_')) RETURN s.name""",
        ids=gone + other_meaning,
        keys=SYNSET_KEYS,
    )
    if held:
        raise ServerError(
            f"Your own links or properties are on {some(name for (name,) in held)}, "
            f"which {source.title} lacks. "
            "Nothing was written. Move them, or load into another database."
        )
    names = {synset.name: synset.id for synset in source.synsets}
    if clashes := [name for key, name, _, origin in present if not origin and names.get(name, key) != key]:
        raise ServerError(
            f"Your own synsets {some(clashes)} have names that {source.title} uses. Nothing was written. "
            "Rename them."
        )
    renamed = [key for key, name, *_ in present if key in wanted and wanted[key].name != name]
    return gone, renamed, any(key not in wanted for key, _, _, origin in present if not origin)


def _write_nodes(client: Client, store: Store, source: Source, empty: bool) -> tuple[Nodes, Nodes]:
    """Gives the nodes of the words and of the synsets."""
    derived = zip(
        *(store.arrays[name].tolist() for name in ("depth", "min_depth", *information.INTRINSIC)), strict=True
    )
    rows = [
        [s.id, s.name, number, *figures, list(s.lemmas), s.pos, s.gloss, _origin(s.origin)]
        for number, (s, figures) in enumerate(zip(source.synsets, derived, strict=True))
    ]
    ours, theirs = ([row for row in rows if bool(row[-1]) == flag] for flag in (True, False))
    origins = {sense.word: _origin(sense.origin) for sense in reversed(source.senses)}
    words = [[word, key if (key := loose(word)) != word else None, origins[word]] for word in store.words]
    new_synset, old_synset = (
        f"CREATE (n:Synset {{id: row[0], {_DERIVED}, {_STATED}}})",
        "MERGE (n:Synset {id: row[0]})",
    )
    new_word = "CREATE (n:Word {text: row[0], loose: row[1], origin: row[2]})"
    old_word = "MERGE (n:Word {text: row[0]}) ON CREATE SET n.origin = row[2] SET n.loose = row[1]"

    def written(label: str, query: str, rows: list[list[Any]]) -> Nodes:
        return dict(
            zip(
                (row[0] for row in rows),
                send(client, label, f"{query} RETURN collect(elementId(n))", rows),
                strict=True,
            )
        )

    synsets = written(
        "Synsets", new_synset if empty else f"{old_synset} SET n += {{{_DERIVED}, {_STATED}}}", ours
    )
    synsets |= written(
        "Your synsets", f"{old_synset} ON CREATE SET n += {{{_STATED}}} SET n += {{{_DERIVED}}}", theirs
    )
    return written("Words", new_word if empty else old_word, words), synsets


def _relationships(store: Store, source: Source) -> Relationships:
    wanted: Relationships = {name: {} for name in ("HAS_SENSE", "INFLECTS", *LINK_NAMES)}
    for word, synset, rank, uses, origin in source.senses:
        wanted["HAS_SENSE"][word, synset] = {"rank": rank, "uses": uses, "origin": _origin(origin)}
    bags = {field: store.arrays[f"bags.{field}"] for field in ("ptr", "items", "ranks", "uses", "inflected")}
    at = np.flatnonzero(bags["inflected"])
    for word, synset, rank, uses in zip(
        *(
            column[at].tolist()
            for column in (owners(bags["ptr"]), bags["items"], bags["ranks"], bags["uses"])
        ),
        strict=True,
    ):
        wanted["INFLECTS"][store.words[word], source.synsets[synset].id] = {
            "rank": rank,
            "uses": uses,
            "origin": "derived",
        }
    for link in source.links:
        optional = {"words": list(link.words), "instance": link.instance}
        wanted[link.type][link[1:3]] = {
            "pointers": link.pointers,
            "origin": _origin(link.origin),
            **{k: v for k, v in optional.items() if v},
        }
    return wanted


def _write_relationships(
    client: Client,
    kind: str,
    wanted: dict[tuple[str, str], dict[str, Any]],
    starts: Nodes,
    ends: Nodes,
    empty: bool,
) -> bool:
    """Gives whether the user has any that the store lacks."""
    pattern = f"(a:{'Synset' if kind in LINKS else 'Word'})-[r:{kind}]->(b:Synset)"
    columns = f"elementId(r), a.{'id' if kind in LINKS else 'text'}, b.id, properties(r)"
    present = [] if empty else client.read_rows(f"MATCH {pattern} RETURN [{columns}] AS row")
    missing, stale, changed, news = dict(wanted), [], [], False
    for element, a, b, properties in present:
        if kind in LINKS and LINKS[kind].symmetric and (a, b) not in wanted:
            a, b = b, a
        if "origin" in properties and properties["origin"] in (*ORIGINS, "derived"):
            if (should := missing.get((a, b))) is None or not should["origin"]:
                stale.append(element)
            elif not (should := missing.pop((a, b))).items() <= properties.items():
                changed.append([element, should])
        elif (a, b) not in wanted:
            news = True
        elif not wanted[a, b]["origin"] and (should := missing.pop((a, b), None)) and kind == "HAS_SENSE":
            changed.append([element, should])  # the rank that it was given
    send(client, kind, "MATCH ()-[r]->() WHERE elementId(r) = row DELETE r", stale, together=False)
    send(
        client, kind, "MATCH ()-[r]->() WHERE elementId(r) = row[0] SET r += row[1]", changed, together=False
    )
    rows = [[starts[a], ends[b], properties] for (a, b), properties in missing.items()]
    send(client, kind, f"{BETWEEN} CREATE (a)-[r:{kind}]->(b) SET r = row[2]", rows, together=False)
    expected = len(present) - len(stale) + len(rows)
    if client.read(f"MATCH {pattern} RETURN count(r)")[0][0] != expected:
        raise ServerError(
            "The graph changed while it was being loaded, perhaps by a second load. "
            "Run `graphsim db load` again."
        )
    return news


def _create_schema(client: Client) -> None:
    for statement in SCHEMA:
        client.write(f"CREATE {statement}")
    client.write("CALL db.awaitIndex('graphsim_word_loose', 3600)")


def load(client: Client, engine: Embedded, empty: bool) -> None:
    store = engine.store
    source = store.source()
    gone, renamed, unpulled = ([], [], False) if empty else _replaced(client, source)
    client.write(f"CREATE {SCHEMA[0]}")
    if empty:  # of two first loads, the constraint stops one here
        client.write("CREATE (:Graphsim {part: $part, complete: false})", part=parts.GRAPH)
    with loading(client, parts.GRAPH) as recorded:
        if not empty:
            _create_schema(client)
        send(client, "Old synsets", "MATCH (s:Synset {id: row}) DETACH DELETE s", gone, together=False)
        send(client, "Renaming", "MATCH (s:Synset {id: row}) REMOVE s.name", renamed)
        words, synsets = _write_nodes(client, store, source, empty)
        for kind, wanted in track(_relationships(store, source).items(), "Links", len(LINKS) + 2):
            unpulled |= _write_relationships(
                client, kind, wanted, synsets if kind in LINKS else words, synsets, empty
            )
        if empty:  # nothing was looked up, and indexes are far quicker to build whole than node by node
            _create_schema(client)
        else:
            remove_unused_words(client)
        client.write(f"CREATE {GLOSS_INDEX}")
        recorded |= {
            "title": source.title,
            "fingerprint": store.fingerprint,
            "irregular": json.dumps(source.irregular),
            "link_weights": json.dumps(engine.facts.link_weights),
            **{f"deepest_{pos}": depth for pos, depth in engine.facts.deepest.items()},
            "deepest": max(engine.facts.deepest.values()),
            **ic_tops(engine, *information.INTRINSIC),
            "history": sorted({store.fingerprint, *parts.state(client)[0][parts.GRAPH].get("history", ())}),
            "unpulled": unpulled,
            "counts": parts.state(client)[1],
            "checksum": parts.checksum(client),
        }


def ic_tops(engine: Embedded, *kinds: str) -> dict[str, float]:
    """The greatest IC of each kind and part of speech, under names such as `top_ic_seco_n`."""
    found = {kind: information.greatest(information.values(engine, kind), engine.store.pos) for kind in kinds}
    return {f"top_ic_{kind}_{pos}": tops[pos] for kind, tops in found.items() for pos in "nv"}


def remove_unused_words(client: Client) -> None:
    """Ours, that is, with no link left and nothing of the user's on them."""
    erase(
        client,
        """MATCH (doomed:Word)
           WHERE doomed.origin IS NOT NULL AND NOT EXISTS { (doomed)--() } AND size(labels(doomed)) = 1
           AND all(key IN keys(doomed) WHERE key IN ['text', 'loose', 'origin'])""",
    )
