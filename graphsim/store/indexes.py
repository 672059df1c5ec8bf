"""Indexes: data that is derived from a graph on first use, and kept in the store's `indexes/` folder.

An index's key names all that it was made from. The file is `NAME.GRAPH.DIGEST.gsim` and its header repeats
the key, so a file that is stale, damaged or under the wrong name is built again and never used.
"""

import glob
import hashlib
import json
import os
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from graphsim.arrays import bundles
from graphsim.arrays.bundles import Bundle
from graphsim.io.errors import StoreError
from graphsim.io.files import sole_writer
from graphsim.io.progress import say
from graphsim.io.versions import module_version

FOLDER = "indexes"


class Key(NamedTuple):
    name: str
    graph: str  # the graph's fingerprint
    irregular: str  # a digest of the irregular word forms, which the fingerprint does not cover
    module: str  # where the function that builds it is defined
    code: str  # the version of that module

    @property
    def file_name(self) -> str:
        return f"{self.name}.{self.graph}.{_digest(self)}.gsim"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


class Indexes:
    """The indexes of one store. Without a home they are only in memory."""

    def __init__(self, home: Path | None, irregular: object) -> None:
        self.folder = home / FOLDER if home else None
        self._irregular = irregular
        self._opened: dict[Key, Bundle] = {}

    @cached_property
    def _irregular_digest(self) -> str:
        return _digest(self._irregular)

    def _key(self, name: str, graph: str, module: str) -> Key:
        return Key(name, graph, self._irregular_digest, module, module_version(module))

    def _versions(self, name: str, graph: str) -> list[Path]:
        """The files of this index of this graph, whatever code made them."""
        pattern = glob.escape(f"{name}.{graph}.") + "*gsim"
        return list(self.folder.glob(pattern)) if self.folder else []

    def _open(self, path: Path) -> None:
        """Take a file into use if it is whole, under its own name, and made by the code that runs now."""
        try:
            stored = bundles.read(path, "")
            key = Key(**stored.meta["key"])
        except (OSError, StoreError, KeyError, TypeError):
            return
        if key.file_name == path.name and key == self._key(key.name, key.graph, key.module):
            self._opened[key] = Bundle(stored.meta["index"], stored.arrays)

    def has(self, name: str, graph: str) -> bool:
        def is_open() -> bool:
            return any(key.name == name and key.graph == graph for key in list(self._opened))

        if not is_open():
            for path in self._versions(name, graph):
                self._open(path)
        return is_open()

    def get(self, name: str, graph: str, module: str, build: Callable[[], Bundle]) -> Bundle:
        key = self._key(name, graph, module)
        if key not in self._opened and self.folder:
            self._open(self.folder / key.file_name)
        if key not in self._opened:
            self._build(key, build)
        return self._opened[key]

    def _build(self, key: Key, build: Callable[[], Bundle]) -> None:
        if self.folder is None:
            self._opened[key] = build()
            return
        home, path = self.folder.parent, self.folder / key.file_name
        if not os.access(self.folder if self.folder.exists() else home, os.W_OK):
            say(f"Building the index {key.name} in memory, since {home} is read-only.")
            self._opened[key] = build()
            return
        with sole_writer(path):
            self._open(path)  # another process may have built it while this one waited
            if key in self._opened:
                return
            if path.exists():
                say(f"The index {key.name} is damaged; building it again.")
            else:
                say(f"Building the index {key.name}; this is done once.")
            built = build()
            bundles.write(path, {"key": key._asdict(), "index": built.meta}, built.arrays)
            self._open(path)
            self._opened.setdefault(key, built)  # another process may have deleted the file already
        for older in self._versions(key.name, key.graph):
            if older != path:
                _delete(older)

    def drop(self, keep: Collection[str]) -> None:
        """Delete the indexes of every graph whose fingerprint is not in `keep`."""
        for path in self.folder.glob("*.gsim") if self.folder else ():
            graph = path.name.split(".")[1]
            if graph not in keep:
                _delete(path)
        self._opened = {key: index for key, index in self._opened.items() if key.graph in keep}


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f".{path.name}.lock").unlink(missing_ok=True)
