"""The engine that asks Neo4j."""
