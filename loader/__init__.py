"""Sources into the store, and the store to and from Neo4j."""
