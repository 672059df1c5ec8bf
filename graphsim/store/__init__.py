"""The embedded store: the graph as flat, memory-mapped arrays."""
