"""Values that change when a file does, for the keys of caches."""

import os
import stat
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import xxhash

from graphsim.io.settings import PathLike

# File times are coarse: a file changed more recently than this could change again and keep its times.
SETTLING_NS = 2_000_000_000
BLOCK_BYTES = 1 << 20
REMEMBERED_FILES = 4096


class Stamp(NamedTuple):
    device: int
    inode: int
    size: int
    modified_ns: int
    changed_ns: int
    regular: bool  # not a folder, a pipe or a device


def stamp(path: PathLike) -> Stamp | None:
    """What the file system says of a file, without reading it. None if it is not there."""
    try:
        found = os.stat(path)  # noqa: PTH116 (making a Path costs more than the call)
    except (OSError, ValueError):
        return None
    regular = stat.S_ISREG(found.st_mode)
    return Stamp(found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns, regular)


def _read_digest(path: PathLike) -> str:
    digest = xxhash.xxh3_128()
    with Path(path).open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()


@lru_cache(REMEMBERED_FILES)
def _settled_digest(path: str, _: Stamp) -> str:
    """The stamp is only a part of the cache's key."""
    return _read_digest(path)


def file_digest(path: PathLike) -> str | None:
    """A digest of a file's contents, which are read again only if its stamp may have changed."""
    found = stamp(path)
    if found is None:
        return None
    if not found.regular:  # reading a pipe would empty it
        return f"{found.device}:{found.inode}"
    try:
        if abs(time.time_ns() - found.changed_ns) < SETTLING_NS:
            return _read_digest(path)
        return _settled_digest(os.fspath(path), found)
    except OSError:
        return None


def folder_digest(folder: PathLike) -> str:
    """A digest of the names and contents of the files in a folder, at any depth and through links.

    Hidden folders and graphsim's own stores are left out, since they change by themselves.
    """
    digest = xxhash.xxh3_128()
    visited = set()
    top = os.fspath(folder)
    for place, folders, files in os.walk(top, followlinks=True):
        identity = stamp(place)
        if identity in visited or (place != top and "graph.gsim" in files):
            folders.clear()
            continue
        visited.add(identity)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            path = os.path.join(place, name)  # noqa: PTH118
            relative = path.removeprefix(top).lstrip(os.sep)
            digest.update(ascii((relative, file_digest(path))).encode())
    return digest.hexdigest()
