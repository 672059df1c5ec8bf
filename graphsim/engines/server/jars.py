"""Fetch the pinned jars of Neo4j and its Browser, and check them against their SHA-256."""

import os
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from graphsim.io.errors import ServerError
from graphsim.io.progress import track
from graphsim.io.settings import announce_download, require


def pinned() -> dict[str, str]:
    """Each jar's path in a Maven repository, and its checksum. GRAPHSIM_NEO4J_JARS names another list."""
    other = os.environ.get("GRAPHSIM_NEO4J_JARS")
    listing = Path(other) if other else files(__package__) / "jars.txt"
    return dict(line.split() for line in listing.read_text("utf-8").splitlines())


def version() -> str:
    return next(path.split("/")[3] for path in pinned() if path.startswith("org/neo4j/neo4j/"))


def fetch() -> list[Path]:
    """The jars, from the user's cache folder; missing or altered ones are downloaded."""
    pooch, jars, cache = (
        require("pooch", "server"),
        pinned(),
        platformdirs.user_cache_path("graphsim") / "jars",
    )
    missing = [
        path
        for path, digest in jars.items()
        if not (cache / path).exists() or pooch.file_hash(cache / path) != digest
    ]
    if missing:
        mirror = os.environ.get("GRAPHSIM_MAVEN_URL") or require("jgo.constants", "server").MAVEN_CENTRAL_URL
        announce_download(
            f"Neo4j Community {version()} (GPL-3.0; {len(missing)} jars)", str(urlsplit(mirror).hostname)
        )
        pooch.get_logger().setLevel("WARNING")
        source = pooch.create(cache, mirror.rstrip("/") + "/", registry=jars, retry_if_failed=2)
        for path in missing:
            (cache / path).parent.mkdir(parents=True, exist_ok=True)
        pool = ThreadPoolExecutor(4)
        try:
            list(track(pool.map(source.fetch, missing), "Downloading", len(missing)))
        except (OSError, ValueError) as error:
            raise ServerError(
                f"Could not get Neo4j's jars: {error}. GRAPHSIM_MAVEN_URL names a mirror."
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)
    return [cache / path for path in jars]
