"""Links that open Neo4j Browser with an explanation's query filled in."""

from urllib.parse import quote, urlsplit

from graphsim.engines.neo4j.client import Address
from graphsim.measures.evidence import Evidence
from graphsim.queries import literal
from graphsim.store.schema import LINKS


def query(explanation: Evidence) -> str:
    """Cypher that returns the explanation's nodes, and the links between them that it names."""
    nodes = explanation.graph.nodes
    keys = {
        name: data.get("word") if data["kind"] == "word" else name
        for name, data in nodes.items()
        if data["kind"] != "root"
    }
    words, synsets = (
        [literal(key) for name, key in keys.items() if key and nodes[name]["kind"] == kind]
        for kind in ("word", "synset")
    )
    steps = [
        f"[{literal(keys[a])}, '{kind}', {literal(keys[b])}]"
        for a, b, kind in explanation.graph.edges(data="type")
        if keys.get(a) and keys.get(b) and kind in (*LINKS, "HAS_SENSE", "CO_OCCURS")
    ]
    links = "" if not steps else ",\n  ".join(steps)
    return (
        f"WITH COLLECT {{ MATCH (w:Word) WHERE w.text IN [{', '.join(words)}] RETURN w AS n\n"
        f"  UNION MATCH (s:Synset) WHERE s.name IN [{', '.join(synsets)}] "
        f"RETURN s AS n }} AS nodes, [\n  {links}] AS steps\n"
        "RETURN nodes, COLLECT { UNWIND nodes AS a UNWIND nodes AS b MATCH (a)-[link]-(b)\n"
        "  WHERE [coalesce(a.name, a.text), type(link), coalesce(b.name, b.text)] IN steps "
        "RETURN link } AS links"
    )


def link(address: Address, cypher: str | None = None) -> str:
    """It fills in the login form, all but the password, and the editor."""
    server = urlsplit(address.uri)
    fields = {
        "dbms": f"{server.scheme}://{address.auth[0] if address.auth else 'neo4j'}@{server.netloc}",
        "db": address.database,
    }
    fields |= {"cmd": "edit", "arg": cypher} if cypher else {}
    return f"{address.browser}?" + "&".join(
        f"{name}={quote(value, safe='')}" for name, value in fields.items() if value
    )
