"""The one place that talks to the Neo4j driver."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from graphsim.engines.server.process import LocalServer
from graphsim.io.errors import InputError, ServerError

CONNECT_SECONDS = 4


@dataclass(frozen=True)
class Address:
    uri: str
    auth: tuple[str, str] | None = field(repr=False)
    database: str | None = None
    browser: str | None = None


def find_address(uri: str | None, auth: tuple[str, str] | None, database: str | None, home: Path) -> Address:
    """The local server's password goes to the local server only."""
    uri, database = uri or os.environ.get("NEO4J_URI"), database or os.environ.get("NEO4J_DATABASE")
    if auth is None and "NEO4J_PASSWORD" in os.environ and uri:
        auth = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
    if uri and "@" in uri:
        raise InputError(
            "Give the user and password with auth= or NEO4J_USERNAME and NEO4J_PASSWORD, not in the address."
        )
    server = LocalServer(home)
    local = server.running()
    if local and uri in (None, local.uri):
        return Address(local.uri, auth or ("neo4j", server.password()), database or "neo4j", local.browser)
    if not uri:
        raise ServerError(
            "No Neo4j server is running. "
            "Start one with `graphsim db start`, or set NEO4J_URI and NEO4J_PASSWORD."
        )
    secure = "+s" in urlsplit(uri).scheme
    return Address(
        uri,
        auth,
        database,
        f"{'https' if secure else 'http'}://{urlsplit(uri).hostname}:{7473 if secure else 7474}/browser/",
    )


class Writer(Protocol):
    """A client, whose every write is a transaction, or one open transaction."""

    def write(self, query: str, /, **parameters: Any) -> list[Any]: ...


class Transaction:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def write(self, query: str, /, **parameters: Any) -> list[Any]:
        return list(self._transaction.run(f"CYPHER 5 {query}", parameters))


class Client:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._drivers: dict[int, neo4j.Driver] = {}  # by process: a fork must not share its parent's sockets
        self._sessions = threading.local()
        with self._translated():
            self.driver.verify_connectivity()

    @property
    def driver(self) -> neo4j.Driver:
        if os.getpid() not in self._drivers:
            self._drivers[os.getpid()] = neo4j.GraphDatabase.driver(
                self.address.uri,
                auth=self.address.auth and tuple(self.address.auth),  # type: ignore[arg-type]
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                max_transaction_retry_time=CONNECT_SECONDS,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
        return self._drivers[os.getpid()]

    @contextmanager
    def _translated(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise ServerError(
                f"Neo4j at {uri} refused the user name or password. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise ServerError(
                    f"Neo4j at {uri} has no database {self.address.database!r}. Check NEO4J_DATABASE."
                ) from error
            raise ServerError(f"Neo4j at {uri} refused a query: {error.message}") from error
        except exceptions.ConfigurationError as error:
            raise InputError(
                f"{uri!r} is not a Neo4j address such as bolt://localhost:7687: {error}"
            ) from error
        except (exceptions.DriverError, OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[-1:] or [type(error).__name__]
            raise ServerError(
                f"Cannot reach Neo4j at {uri}: {cause[0]}. Is it running? See `graphsim db status`."
            ) from error

    def _session(self, access: str) -> neo4j.Session:
        return self.driver.session(database=self.address.database, default_access_mode=access, fetch_size=-1)

    def read(self, query: str, /, **parameters: Any) -> list[Any]:
        """The rows of one of our own queries. Each thread keeps its session, so a query is one round trip."""
        sessions = self._sessions.__dict__
        with self._translated():
            session = sessions.pop(str(os.getpid()), None) or self._session(neo4j.READ_ACCESS)
            rows = list(session.run(f"CYPHER 5 {query}", parameters))
            sessions[str(os.getpid())] = session
            return rows

    def read_rows(self, query: str, /, **parameters: Any) -> list[Any]:
        """The `row` column of a long result, in bundles, since records are slow to unpack one by one."""
        bundled = (
            f"CALL () {{ {query} }} WITH collect(row) AS rows UNWIND range(0, size(rows), 5000) AS at "
            "RETURN rows[at..at + 5000]"
        )
        return [row for (bundle,) in self.read(bundled, **parameters) for row in bundle]

    def write(self, query: str, /, **parameters: Any) -> list[Any]:
        """One transaction, retried on a deadlock. After a lost connection its outcome is unknown."""
        with self._translated(), self._session(neo4j.WRITE_ACCESS) as session:
            for _ in range(20):
                try:
                    return list(session.run(f"CYPHER 5 {query}", parameters))
                except exceptions.TransientError as error:
                    if "Deadlock" not in (error.code or ""):
                        raise
            raise ServerError(
                f"Another program keeps locking the graph at {self.address.uri}. Try again when it is done."
            )

    @contextmanager
    def transaction(self) -> Iterator[Writer]:
        """Writes that take effect together, or not at all if the block raises."""
        with (
            self._translated(),
            self._session(neo4j.WRITE_ACCESS) as session,
            session.begin_transaction() as begun,
        ):
            yield Transaction(begun)

    def run_any(self, query: str, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
        """A user's query, which may write."""
        with self._translated(), self._session(neo4j.WRITE_ACCESS) as session:
            return session.run(query, dict(parameters)).data()

    def close(self) -> None:
        self._sessions = threading.local()
        if driver := self._drivers.pop(os.getpid(), None):
            driver.close()
