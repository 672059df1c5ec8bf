"""Writing a store's graph, all or nothing, with a spare copy against damage and backups against regret."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphsim.arrays import bundles
from graphsim.arrays.bundles import Bundle
from graphsim.io.errors import DamagedError, InputError, StoreError, some
from graphsim.io.files import replacing, sole_writer
from graphsim.io.progress import say
from graphsim.loader import migration
from graphsim.store.changes import listed
from graphsim.store.graph import GRAPH_FILE, Store
from graphsim.store.layers import Layers

SPARE_FILE = "spare.gsim"
BACKUPS, NOTE_FILE = "backups", "why.txt"


class Backup(NamedTuple):
    name: str
    why: str


@contextmanager
def changing(home: Path) -> Iterator[None]:
    """Hold the store's lock from reading its graph until the last `save`."""
    try:
        with sole_writer(home / GRAPH_FILE), sole_writer(home / SPARE_FILE):
            yield
    except OSError as error:
        raise StoreError(
            f"Cannot write the store in {home}: {error.strerror}. GRAPHSIM_HOME chooses another folder."
        ) from error


def _whole(path: Path) -> Bundle | None:
    try:
        return bundles.read(path, "")
    except (FileNotFoundError, DamagedError):
        return None


def current(home: Path) -> Layers | None:
    """The store's graph and layers, from the spare copy if need be. None if there is no store yet."""
    if bundle := _whole(home / GRAPH_FILE):
        store = Store(bundle, home)
        return Layers.of(store) or migration.layers_of_format_1(store, home)
    if bundle := _whole(home / SPARE_FILE):
        say(f"{home / GRAPH_FILE} is damaged or missing, so its spare copy is used.")
        return Layers.of(Store(bundle, home))
    if (home / GRAPH_FILE).exists():
        raise DamagedError(
            f"{home / GRAPH_FILE} is damaged, and has no whole spare copy. `graphsim db pull` brings it back "
            "from Neo4j, and `graphsim restore` from a backup. To start again without its edits, name its "
            "sources to `graphsim build` (--wordnet, --taxonomy), or pass --fresh for WordNet alone."
        )
    return None


def current_if_whole(home: Path) -> Layers | None:
    """Like `current`, for a caller that can do without: a store past repair is copied aside."""
    try:
        return current(home)
    except DamagedError:
        aside = shutil.copy(home / GRAPH_FILE, home / f"{GRAPH_FILE}.damaged-{time.time_ns()}")
        say(f"The store is damaged beyond repair. A copy of it is in {aside}.")
        return None


def _holds(path: Path, bundle: Bundle) -> bool:
    found = _whole(path)
    if found is None or found.meta != bundle.meta:
        return False
    return all(np.array_equal(found.arrays[name], array) for name, array in bundle.arrays.items())


def save(home: Path, layers: Layers) -> Store:
    """Make these the store's graph and layers. The spare goes first, so that it never lacks an edit."""
    bundle = layers.bundle()
    for path in (home / SPARE_FILE, home / GRAPH_FILE):
        if not _holds(path, bundle):
            bundles.write(path, *bundle)
    store = Store.open(home)
    store.drop_indexes(keep=(store.fingerprint, layers.sources_fingerprint))
    return store


def back_up(home: Path, layers: Layers, why: str, going: list[str]) -> None:
    """Keep a graph that is about to lose something as a store of its own, and list what will go."""
    now = time.strftime("%Y-%m-%d-%H%M%S")
    folders = (home / BACKUPS / (now if number == 1 else f"{now}-{number}") for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True)
    with replacing(folder / NOTE_FILE) as note:
        note.write("\n".join([why, *going, ""]).encode(errors="replace"))
    bundles.write(folder / GRAPH_FILE, *layers.changed(shared={}).bundle())
    say(f"{why}{listed(going)}")
    say(f"A copy, with the whole list, is in {folder}. `graphsim restore {folder.name}` brings it back.")


def backups(home: Path) -> list[Backup]:
    """The oldest first."""
    folders = sorted(path.parent for path in (home / BACKUPS).glob(f"*/{GRAPH_FILE}"))
    return [Backup(folder.name, _first_line(folder / NOTE_FILE)) for folder in folders]


def _first_line(path: Path) -> str:
    return path.read_text("utf-8", "replace").partition("\n")[0] if path.is_file() else ""


def restore(home: Path, name: str) -> Store:
    """Make a backup the store's graph. The graph that it replaces is backed up in turn."""
    names = [backup.name for backup in backups(home)]
    if name not in names:
        raise InputError(f"There is no backup {name!r} in {home}. There are: {some(names) or 'none'}.")
    with changing(home):
        saved = Store(bundles.read(home / BACKUPS / name / GRAPH_FILE, "Restore another backup."))
        layers = Layers.of(saved) or migration.layers_of_format_1(saved, home)
        if old := current_if_whole(home):
            back_up(home, old, f"Restoring {name} replaces the store of {old.graph.meta['title']}.", [])
            layers = layers.changed(shared_corpora=old.shared_corpora)
        return save(home, layers)
