"""Where the graph is read from: the embedded store, or a Neo4j server."""
