"""A local Neo4j Community server that needs no Docker, Maven or system Java."""
