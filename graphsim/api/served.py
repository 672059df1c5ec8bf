"""The graph in a Neo4j database."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphsim.api.exporting import as_networkx
from graphsim.api.graph import Graph
from graphsim.engines.neo4j import browser, parts
from graphsim.engines.neo4j.client import Address
from graphsim.engines.neo4j.engine import Neo4jEngine
from graphsim.engines.neo4j.reading import read_graph
from graphsim.explain.explanation import Explanation
from graphsim.store.facts import source_of

if TYPE_CHECKING:
    import networkx


class ServerGraph(Graph):
    engine: Neo4jEngine

    def __init__(self, address: Address, home: Path) -> None:
        super().__init__(Neo4jEngine(address, home))

    def __reduce__(self) -> tuple[Any, ...]:
        return ServerGraph, (self.engine.client.address, self.engine.home)

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        rows = self.engine.client.run_any(cypher, parameters)
        self.engine.distrust()
        return rows

    def remove_corpus(self, name: str) -> None:
        from graphsim.loader.neo4j import corpora

        corpora.remove(self.engine.client, name)
        self.engine.distrust()

    def to_networkx(self) -> "networkx.MultiDiGraph":
        marker = self.engine.refresh().parts[parts.GRAPH]
        return as_networkx(source_of(read_graph(self.engine.client, marker).facts))

    def browser_link(self, explanation: Explanation | None = None) -> str:
        """The address of Neo4j Browser, with the query that draws an explanation in its editor."""
        return browser.link(self.engine.client.address, browser.query(explanation) if explanation else None)

    def close(self) -> None:
        self.engine.client.close()
