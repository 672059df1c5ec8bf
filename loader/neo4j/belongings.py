"""Find what is the user's own on nodes and links that a write would delete. We never delete any of it."""

from collections import defaultdict

from graphsim.engines.neo4j.client import Client, Writer
from graphsim.engines.neo4j.reading import DERIVED
from graphsim.io.errors import ServerError
from graphsim.store.changes import Namer
from graphsim.store.facts import Facts, Key, Patch
from graphsim.store.merging import deletions, removed_synsets
from graphsim.store.schema import LINK_NAMES, LINKS

SYNSET_KEYS = ("id", "name", "pos", "gloss", "lemmas", "origin", "topic", "meaning", *DERIVED)
LINK_KEYS = ("origin", "rank", "uses", "pointers", "words", "instance")
_ON_SYNSETS = """MATCH (s:Synset) WHERE s.id IN $ids
    WITH s, [key IN keys(s) WHERE NOT key IN $keys AND NOT key STARTS WITH 'ic_' | 'the property ' + key]
      + [label IN labels(s) WHERE label <> 'Synset' | 'the label ' + label]
      + COLLECT {
        MATCH (s)-[r]-(other)
        WHERE NOT (other:Synset AND type(r) IN $types)
          AND NOT (other:Word AND endNode(r) = s AND type(r) IN ['HAS_SENSE', 'INFLECTS'])
        RETURN DISTINCT 'a link of the type ' + type(r)
      } AS things
    WHERE things <> [] RETURN s.id, things"""


def link_pattern(kind: str) -> str:
    """Cypher for the link `r` from `a` to `b`. Symmetric ones may be stored in either direction."""
    return f"(a)-[r:{kind}]-(b)" if kind in LINKS and LINKS[kind].symmetric else f"(a)-[r:{kind}]->(b)"


def link_ends(kind: str) -> str:
    """Cypher that finds `a` and `b` by the first two items of `row`."""
    start = "(a:Synset {id: row[0]})" if kind in LINKS else "(a:Word {text: row[0]})"
    return f"MATCH {start} MATCH (b:Synset {{id: row[1]}})"


def by_link_type(keys: list[Key]) -> dict[str, list[Key]]:
    """The keys of senses and links by their type in Neo4j. A key's last two items are the link's ends."""
    grouped = defaultdict(list)
    for key in keys:
        if len(key) > 1:
            grouped["HAS_SENSE" if len(key) == 2 else key[0]].append(key)
    return grouped


def in_the_way(writer: Writer, held: Facts, patch: Patch) -> list[str]:
    """A line for each synset or link that `patch` deletes and that carries something of the user's."""
    found: list[tuple[Key, list[str]]] = []
    if removed := sorted(removed_synsets(held, patch)):
        rows = writer.write(_ON_SYNSETS, ids=removed, keys=SYNSET_KEYS, types=LINK_NAMES)
        found += [((synset_id,), things) for synset_id, things in rows]
    for kind, keys in by_link_type(deletions(patch)).items():
        query = f"""UNWIND range(0, size($rows) - 1) AS at WITH at, $rows[at] AS row
            {link_ends(kind)} MATCH {link_pattern(kind)}
            WITH at, [key IN keys(r) WHERE NOT key IN $keys | 'the property ' + key] AS things
            WHERE things <> [] RETURN at, things"""
        rows = writer.write(query, rows=[key[-2:] for key in keys], keys=LINK_KEYS)
        found += [(keys[at], things) for at, things in rows]
    namer = Namer(held)
    return [f"{namer.record(key)} has {', '.join(things)}" for key, things in sorted(found)]


def refuse_strangers(client: Client) -> None:
    """In a database that we have never loaded, nodes with our labels are someone else's."""
    for label in ("Word", "Synset", "Graphsim", "GraphsimIndex"):
        if count := client.read(f"MATCH (n:{label}) RETURN count(n)")[0][0]:
            raise ServerError(
                f"The database at {client.address.uri} has {count:,} nodes labelled "
                f"{label} that graphsim did not load. "
                "Nothing was written. Give them another label, or load into another database."
            )
