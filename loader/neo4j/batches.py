"""Writing to Neo4j in batches, and marking what is whole."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from graphsim.arrays.jit import spread
from graphsim.engines.neo4j.client import Client, Writer
from graphsim.engines.neo4j.parts import FORMAT
from graphsim.io.errors import ServerError
from graphsim.measures.routes import Part

ROWS = 10_000


def send(client: Writer, label: str, query: str, rows: Sequence[Any], *, together: bool = True) -> list[Any]:
    """Run `query` with each of the rows as `row`. Gives all that it collects."""
    return send_made(client, label, query, len(rows), lambda part: rows[part], together=together)


def send_made(
    client: Writer, label: str, query: str, total: int, make: Callable[[slice], Iterable[Any]],
    *, step: int = ROWS, together: bool = True, **parameters: Any,
) -> list[Any]:  # fmt: skip
    """The same for rows that are made a batch at a time.

    Batches that share nodes cannot go `together`; then the next is only made while one is written.
    """
    turn = nullcontext() if together else threading.Lock()

    def run(part: slice) -> list[Any]:
        rows = list(make(part))
        with turn:
            return client.write(f"UNWIND $rows AS row {query}", rows=rows, **parameters)

    return [
        item
        for found in spread(run, total, step, label, threads=2)
        for (collected,) in found
        for item in collected
    ]


def erase(client: Client, match: str, **parameters: Any) -> None:
    """Delete each `doomed` that a pattern finds, in transactions of bounded size."""
    client.write(f"{match} CALL (doomed) {{ DELETE doomed }} IN TRANSACTIONS OF {ROWS} ROWS", **parameters)


@contextmanager
def loading(client: Client, name: str, made_from: Part) -> Iterator[None]:
    """A part is incomplete from before its first write until after its last."""
    client.write(
        """MERGE (part:Graphsim {part: $name})
           SET part += $made_from, part.format = $format, part.complete = false""",
        name=name,
        made_from=made_from,
        format=FORMAT,
    )
    yield
    ((finished,),) = client.write(
        """MATCH (part:Graphsim {part: $name}), (graph:Graphsim {part: 'graph'})
           WHERE all(key IN keys($made_from) WHERE part[key] = $made_from[key])
             AND coalesce(part.graph, graph.fingerprint) = graph.fingerprint
           SET part.complete = true RETURN count(part)""",
        name=name,
        made_from=made_from,
    )
    if not finished:
        raise ServerError(
            f"Another load changed the graph while {name} was being loaded. Run the command again."
        )
