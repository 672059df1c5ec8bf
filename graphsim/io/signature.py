"""How a file that holds a graph, a corpus or an index begins."""

import os
from pathlib import Path

MAGIC = b"GRAPHSIM"
LENGTH_BYTES = 8  # the header's length follows the magic bytes, little-endian


def is_graphsim_file(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        start = file.read(len(MAGIC) + LENGTH_BYTES)
    # The length ends in a zero byte, which a text that begins with the same word does not have.
    return start.startswith(MAGIC) and start.endswith(b"\0")
