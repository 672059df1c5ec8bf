"""Writing a result where the user asks, but never over one of a store's own files."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO

from graphsim.io import settings
from graphsim.io.errors import InputError
from graphsim.io.files import replacing
from graphsim.io.settings import PathLike
from graphsim.io.signature import is_graphsim_file

GRAPH_FILES = ("graph.gsim", "spare.gsim")
OWN_NAMES = (
    *GRAPH_FILES,
    "search-cache.sqlite",
    "corpora",
    "indexes",
    "backups",
    "mirrors",
    "embeddings",
    "neo4j",
)
MOST_LINKS = 40  # as many symbolic links as Linux follows in one path


def _is_store(folder: Path) -> bool:
    holds_a_graph = any(os.path.lexists(folder / name) for name in GRAPH_FILES)
    return holds_a_graph or os.path.realpath(folder) == os.path.realpath(settings.home())


def _spellings(path: Path) -> Iterator[Path]:
    """The path as given, then with one more symbolic link followed each time."""
    for _ in range(MOST_LINKS):
        yield path
        links = (place for place in (*reversed(path.parents), path) if place.is_symlink())
        link = next(links, None)
        if link is None:
            break
        path = link.parent / link.readlink() / path.relative_to(link)
    yield Path(os.path.realpath(path))


def refuse_store_file(output: PathLike) -> None:
    """Raise an InputError if writing here would replace a part of a store, directly or through links."""
    path = Path(output).absolute()
    for spelling in _spellings(path):
        for place in (spelling, *spelling.parents):
            if place.name == "..":  # the path leaves the folders before this
                break
            if place.name.lower() in OWN_NAMES and _is_store(place.parent):
                raise InputError(
                    f"{output} belongs to the store in {place.parent}. Write the result to another file."
                )
    if is_graphsim_file(path):
        raise InputError(f"{output} holds a graph, a corpus or an index. Write the result to another file.")


def output_file(output: PathLike) -> AbstractContextManager[IO[bytes]]:
    """A file for a result, written whole or not at all."""
    refuse_store_file(output)
    return replacing(output)
