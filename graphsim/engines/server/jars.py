"""Fetch the pinned jars of Neo4j and its Browser, and check them against their SHA-256."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from graphsim.io.errors import ServerError
from graphsim.io.progress import track
from graphsim.io.settings import announce_download, require

PARALLEL_DOWNLOADS = 4
_NEO4J_FOLDER = "org/neo4j/neo4j/"


def pinned() -> dict[str, str]:
    """Each jar's path in a Maven repository, and its checksum. GRAPHSIM_NEO4J_JARS names another list."""
    other = os.environ.get("GRAPHSIM_NEO4J_JARS")
    listing = Path(other) if other else files(__package__) / "jars.txt"
    return dict(line.split() for line in listing.read_text("utf-8").splitlines())


def version() -> str:
    main_jar = next(path for path in pinned() if path.startswith(_NEO4J_FOLDER))
    return main_jar.removeprefix(_NEO4J_FOLDER).partition("/")[0]


def is_calendar_release() -> bool:
    """After 5.26, Neo4j's versions are named by year and month."""
    return not version().startswith("5.")


def fetch() -> list[Path]:
    """The jars, from the user's cache folder; missing or altered ones are downloaded."""
    pooch = require("pooch", "server")
    checksums = pinned()
    cache = platformdirs.user_cache_path("graphsim") / "jars"
    missing = {
        path: checksum
        for path, checksum in checksums.items()
        if not (cache / path).exists() or pooch.file_hash(cache / path) != checksum
    }
    if missing:
        _download(missing, cache)
    return [cache / path for path in checksums]


def _repository() -> str:
    # jgo is here only for Maven Central's address: this project names no package registry's host itself.
    return os.environ.get("GRAPHSIM_MAVEN_URL") or require("jgo.constants", "server").MAVEN_CENTRAL_URL


def _download(checksums: dict[str, str], cache: Path) -> None:
    pooch = require("pooch", "server")
    repository = _repository()
    host = str(urlsplit(repository).hostname)
    announce_download(f"Neo4j Community {version()} (GPL-3.0; {len(checksums)} jars)", host)
    source = pooch.create(cache, repository.rstrip("/") + "/", registry=checksums, retry_if_failed=2)
    for path in checksums:
        (cache / path).parent.mkdir(parents=True, exist_ok=True)

    def is_worth_showing(record: logging.LogRecord) -> bool:
        """pooch would announce each of our jars. What it says to its other users is left alone."""
        is_ours = str(record.threadName).startswith(__name__)
        return record.levelno >= logging.WARNING or not is_ours

    pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS, thread_name_prefix=__name__)
    pooch.get_logger().addFilter(is_worth_showing)
    try:
        list(track(pool.map(source.fetch, checksums), "Downloading", len(checksums)))
    except (OSError, ValueError) as error:
        message = f"Could not get Neo4j's jars: {error}. GRAPHSIM_MAVEN_URL names a mirror."
        raise ServerError(message) from error
    finally:
        pool.shutdown(cancel_futures=True)
        pooch.get_logger().removeFilter(is_worth_showing)
