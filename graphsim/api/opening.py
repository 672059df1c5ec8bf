"""The functions that give a graph. Each imports its part only when it is called, to keep start-up short."""

from typing import TYPE_CHECKING, Any

from graphsim.api.stored import EmbeddedGraph
from graphsim.io import settings
from graphsim.io.settings import PathLike
from graphsim.store.graph import GRAPH_FILE, Store

if TYPE_CHECKING:
    import networkx

    from graphsim.api.served import ServerGraph
    from graphsim.loader.storing import Backup


def open(home: PathLike | None = None) -> EmbeddedGraph:
    """The store in `home`, else in GRAPHSIM_HOME, else in the user's data folder; built on first use."""
    folder = settings.home(home)
    if (folder / GRAPH_FILE).exists():
        return EmbeddedGraph(Store.open(folder))
    from graphsim.loader.build import build_if_missing

    return EmbeddedGraph(build_if_missing(folder))


def build(
    home: PathLike | None = None,
    *,
    wordnet: PathLike | None = None,
    taxonomy: PathLike | None = None,
    fresh: bool = False,
    discard: str | None = None,
    **table: Any,
) -> EmbeddedGraph:
    """Build the store again from its sources, or from those named, and lay the user's edits over them.

    `discard` lets edits go: "conflicts" for those that no longer fit, or "all". `fresh` leaves out all edits
    and the taxonomy. `table` may give the taxonomy's encoding, columns and header.
    """
    from graphsim.loader import build

    request = build.Request(wordnet, taxonomy, table, fresh, discard)
    return EmbeddedGraph(build.build(settings.home(home), request))


def from_networkx(
    graph: "networkx.DiGraph",
    home: PathLike | None = None,
    *,
    wordnet: PathLike | None = None,
    replace: bool = False,
    discard: str | None = None,
) -> EmbeddedGraph:
    """A graph from a taxonomy whose edges run from child to parent; in memory unless `home` is given.

    Nodes may have `synonyms` and a `definition`. A bare `software.n.01` attaches it under WordNet.
    A store that has something which this graph lacks is only replaced with `replace`.
    """
    from graphsim.loader import build, taxonomy

    concepts = taxonomy.from_networkx(graph)
    if home is None:
        return EmbeddedGraph(build.in_memory(concepts, wordnet))
    request = build.Request(wordnet, concepts, discard=discard, replace=replace)
    return EmbeddedGraph(build.build(settings.home(home), request))


def backups(home: PathLike | None = None) -> "list[Backup]":
    """The copies that were kept when something was discarded, each with its `name` and `why`."""
    from graphsim.loader import storing

    return storing.backups(settings.home(home))


def restore(name: str, home: PathLike | None = None) -> EmbeddedGraph:
    """Make a backup the store's graph. The graph that it replaces is backed up in turn."""
    from graphsim.loader import storing

    return EmbeddedGraph(storing.restore(settings.home(home), name))


def connect(
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    *,
    home: PathLike | None = None,
) -> "ServerGraph":
    """The graph in Neo4j: at `uri`, else at NEO4J_URI, else in the local server of `home`."""
    from graphsim.api.served import ServerGraph
    from graphsim.engines.neo4j.client import find_address

    return ServerGraph(find_address(uri, auth, database, settings.home(home)), settings.home(home))
