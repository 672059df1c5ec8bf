"""The `:Graphsim` nodes that say what a database holds: the graph, and each index and corpus."""

from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import ServerError
from graphsim.measures.registry import SERVER_INDEXES
from graphsim.measures.routes import Part
from graphsim.store.schema import LINK_NAMES

FORMAT = 2
GRAPH = "graph"

# Neo4j keeps these counts, so asking for them costs nothing.
_COUNTED = ["(:Synset)", "()-[:HAS_SENSE]->(:Synset)", *(f"(:Synset)-[:{name}]->()" for name in LINK_NAMES)]
_COUNTS = "".join(
    f"CALL () {{ MATCH {pattern} RETURN count(*) AS n{at} }}\n" for at, pattern in enumerate(_COUNTED)
)
_STATE = f"""{_COUNTS}RETURN [{", ".join(f"n{at}" for at in range(len(_COUNTED)))}] AS counts,
    COLLECT {{ MATCH (part:Graphsim) RETURN properties(part) }} AS parts"""


class NotLoadedError(ServerError):
    """The server lacks an index or a corpus that a call needs."""


def not_loaded(client: Client, name: str) -> NotLoadedError:
    return NotLoadedError(
        f"The database at {client.address.uri} does not hold the {name!r} data. `graphsim db load` brings it."
    )


def corpus_info(part: Part) -> CorpusInfo:
    return CorpusInfo(*(part[field] for field in CorpusInfo._fields))


def state(client: Client) -> tuple[dict[str, Part], list[int]]:
    """The parts by name, and the present numbers of synsets, senses and links."""
    ((counts, found),) = client.read(_STATE)
    parts = {part["part"]: part for part in found if "part" in part}
    if (newest := max((part.get("format", 0) for part in parts.values()), default=0)) > FORMAT:
        raise ServerError(
            f"The graph at {client.address.uri} has format {newest}, from a newer graphsim; "
            f"this one reads format {FORMAT}. Upgrade graphsim."
        )
    return parts, counts


def no_graph(client: Client) -> ServerError:
    return ServerError(
        f"The database at {client.address.uri} holds no graphsim graph. Load one with `graphsim db load`."
    )


def whole_graph(client: Client, parts: dict[str, Part]) -> Part:
    if GRAPH not in parts:
        raise no_graph(client)
    if not parts[GRAPH].get("complete"):
        raise ServerError(
            f"A load into {client.address.uri} is under way or was cut short. `graphsim db load` finishes it."
        )
    return parts[GRAPH]


def usable(parts: dict[str, Part], name: str) -> bool:
    """Whether a part is whole and, if it is derived from the graph, made for the present one."""
    part, present = parts.get(name, {}), parts[GRAPH]["fingerprint"]
    return bool(part.get("complete")) and part.get("graph", present) == present


def is_current(parts: dict[str, Part], name: str) -> bool:
    """Whether a part is usable and, if it is an index, made by the code that runs now."""
    index = SERVER_INDEXES.get(name)
    return usable(parts, name) and (index is None or parts[name].get("code") == index.code)


def outdated(parts: dict[str, Part]) -> list[str]:
    return sorted(name for name in parts if not is_current(parts, name))


def edited(graph: Part, counts: list[int]) -> bool:
    """A quick test, which misses an edit that leaves every count as it was. Format 1 also set a flag."""
    return bool(graph.get("unpulled")) or graph["counts"] != counts
