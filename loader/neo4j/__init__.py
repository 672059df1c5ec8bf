"""The store to and from Neo4j."""
