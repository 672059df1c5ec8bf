"""A cache of bytes in an SQLite file. Each row has a checksum, and a damaged row or file is a miss."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import xxhash

# A damaged file can make SQLite's own messages undecodable, or a row's length enormous.
_FAILURES = (OSError, sqlite3.Error, UnicodeError, MemoryError)
_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_IOERR")


def _encoded(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


def _shows_damage(error: BaseException) -> bool:
    """Whether the fault is in the file, rather than in a full disk or another writer."""
    if isinstance(error, OSError):
        return False
    return not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE)


class Cache:
    def __init__(self, path: Path, version: str = "") -> None:
        """`version` names whatever else the values depend on. Rows of another version are misses."""
        self.path = path
        self.version = version

    def _checksum(self, key: str, value: bytes) -> bytes:
        return xxhash.xxh3_128_digest(_encoded(f"{self.version} {len(key)} {key}") + value)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
            connection.text_factory = bytes
            yield connection

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The values of those keys that are there and whole."""
        found: dict[str, bytes] = {}
        query = "SELECT value, checksum FROM checked WHERE key = ?"
        with suppress(*_FAILURES), self._connection() as connection:
            for key in keys:
                for value, checksum in connection.execute(query, [_encoded(key)]):
                    if isinstance(value, bytes) and checksum == self._checksum(key, value):
                        found[key] = value
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        """Keep values, if the file can be written. A file that SQLite finds damaged is begun again."""
        try:
            self._write(values)
        except _FAILURES as error:
            if _shows_damage(error):
                with suppress(*_FAILURES):
                    self.path.unlink()
                    self._write(values)

    def _write(self, values: Mapping[str, bytes]) -> None:
        rows = [(_encoded(key), value, self._checksum(key, value)) for key, value in values.items()]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as connection:
            connection.execute(
                "CREATE TABLE IF NOT EXISTS checked (key BLOB PRIMARY KEY, value BLOB, checksum BLOB)"
            )
            connection.executemany("REPLACE INTO checked (key, value, checksum) VALUES (?, ?, ?)", rows)
