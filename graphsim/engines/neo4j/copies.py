"""A server keeps a packed copy of the sources and edits that it was last given.

With it, a machine that has no store can tell the sources from the edits, and see what changed since.
"""

import zlib

from graphsim.engines.neo4j.client import Client
from graphsim.measures.routes import Part
from graphsim.store import facts
from graphsim.store.facts import Facts, Patch
from graphsim.store.layers import Layers

PIECE_BYTES = 1 << 22
_PIECES = "MATCH (n:GraphsimIndex) WHERE n.key STARTS WITH $name"


def _names(sources: str, revision: str) -> tuple[str, str]:
    return f"copy of sources {sources} ", f"copy of edits {revision} "


def _has(client: Client, name: str) -> bool:
    ((count, expected),) = client.read(f"{_PIECES} RETURN count(n), max(n.pieces)", name=name)
    return bool(count == expected)


def _put(client: Client, name: str, records: Facts | Patch) -> None:
    data = facts.encoded(records)
    pieces = [data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES)]
    client.write(
        """UNWIND range(0, size($pieces) - 1) AS at MERGE (n:GraphsimIndex {key: $name + at})
           SET n.at = at, n.pieces = size($pieces), n.bytes = $pieces[at]""",
        name=name,
        pieces=pieces,
    )


def _get(client: Client, name: str) -> Patch | None:
    rows = client.read(f"{_PIECES} RETURN n.bytes ORDER BY n.at", name=name)
    try:
        return facts.decoded(b"".join(piece for (piece,) in rows))
    except (OSError, EOFError, ValueError, TypeError, zlib.error):  # missing or damaged
        return None


def are_there(client: Client, marker: Part) -> bool:
    return "sources" in marker and all(
        _has(client, name) for name in _names(marker["sources"], marker["revision"])
    )


def put(client: Client, layers: Layers, revision: str) -> None:
    """The sources are sent only when they are new to the server."""
    sources, edits = _names(layers.sources_fingerprint, revision)
    if not _has(client, sources):
        _put(client, sources, layers.sources)
    _put(client, edits, layers.edits)
    client.write(
        f"{_PIECES} AND NOT any(kept IN $kept WHERE n.key STARTS WITH kept) DELETE n",
        name="copy of ",
        kept=[sources, edits],
    )


def get(client: Client, marker: Part) -> tuple[Facts, Patch] | None:
    """The sources and the edits over them; None if the server has no whole copy, as in format 1."""
    if "sources" not in marker:
        return None
    sources, edits = (_get(client, name) for name in _names(marker["sources"], marker["revision"]))
    return None if sources is None or edits is None else (facts.patched({}, sources), edits)
