"""Run the local Neo4j server, and move a store's graph to and from any server."""

from collections.abc import Collection
from contextlib import closing
from typing import TYPE_CHECKING

from graphsim import queries
from graphsim.api import opening
from graphsim.api.stored import EmbeddedGraph
from graphsim.engines.server.process import LocalServer, Running
from graphsim.io import settings
from graphsim.io.errors import InputError
from graphsim.io.settings import PathLike
from graphsim.measures import registry

if TYPE_CHECKING:
    from graphsim.engines.neo4j.client import Client
    from graphsim.loader.neo4j.status import Status


class Database:
    """What `graphsim db` does, for the store in `home`. NEO4J_URI names a server other than the local one."""

    def __init__(self, home: PathLike | None = None) -> None:
        self.home = settings.home(home)

    def start(self, bolt_port: int | None = None, http_port: int | None = None) -> Running:
        """Start the local server, on loopback only. Gives its `uri` and its `browser`."""
        return LocalServer(self.home).start(bolt_port, http_port)

    def stop(self) -> bool:
        """Gives whether the local server was running."""
        return LocalServer(self.home).stop()

    def password(self) -> str:
        return LocalServer(self.home).password()

    def _client(self) -> "closing[Client]":
        from graphsim.engines.neo4j.client import Client, find_address

        return closing(Client(find_address(None, None, None, self.home)))

    def status(self) -> "Status":
        """What the server holds, how that differs from the store, and which command settles it."""
        from graphsim.loader.neo4j.status import status

        with self._client() as client:
            return status(client, self.home)

    def load(self, only: Collection[str] = (), discard: str | None = None) -> bool:
        """Merge the two graphs, and load the indexes and corpora. Gives whether anything was written."""
        from graphsim.loader.neo4j import sync

        with self._client() as client:
            opening.open(self.home)
            return sync.load(client, self.home, only, discard).wrote

    def pull(self, discard: str | None = None) -> EmbeddedGraph:
        """Merge the two graphs, or make the store from the server's."""
        from graphsim.loader.neo4j import sync

        with self._client() as client:
            return EmbeddedGraph(sync.pull(client, self.home, discard).store)


def cypher(name: str) -> str:
    """A measure's query, which takes $a and $b, or one for exploring."""
    files = {query: query for query in queries.names()}
    files |= {query: f"explore/{query}" for query in queries.names("explore")}
    if name not in files:
        why = (
            f"{name} is not computed in Cypher alone"
            if name in registry.MEASURES
            else f"There is no query {name!r}"
        )
        raise InputError(f"{why}. There are queries for: {', '.join(files)}.")
    return queries.text(files[name])
