"""What the pieces of the Neo4j engine share: which parts are loaded, and running a query on many pairs."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from graphsim import queries
from graphsim.engines.client import Client
from graphsim.engines.parts import GRAPH, Part, usable
from graphsim.errors import ServerError
from graphsim.jit import spread
from graphsim.measures.engine import Engine

PAIRS_A_QUERY = 1000
QUERIES_AT_ONCE = 4


class Served(Engine):
    client: Client
    parts: dict[str, Part]
    catch_up: Callable[[str], None]

    @abstractmethod
    def refresh(self) -> None: ...

    def has(self, name: str) -> bool:
        return usable(self.parts, name)

    def part(self, name: str) -> Part:
        if not self.has(name):
            self.refresh()
        if name in self.parts and not self.has(name):
            self.catch_up(name)
            self.refresh()
        if not self.has(name):
            raise ServerError(
                f"The database at {self.client.address.uri} does not hold the {name!r} data. "
                "`graphsim db load` brings it."
            )
        return self.parts[name]

    def pinned(self, *names: str) -> list[list[str]]:
        """The graph and these parts as they are now, for `answers`."""
        return [[name, self.part(name)["fingerprint"]] for name in (GRAPH, *names)]

    def answers(
        self, measure: str, pairs: Sequence[Sequence[Any]], options: dict[str, Any], pinned: list[list[str]],
        column: str = "score", step: int = PAIRS_A_QUERY,
    ) -> list[Any]:  # fmt: skip
        def ask(part: slice) -> list[Any]:
            rows = self.client.read(
                queries.batched(measure, column), pairs=pairs[part], options=options, parts=pinned
            )
            if not rows:
                self.refresh()
                raise ServerError("The graph in Neo4j was loaded again during this call. Repeat the call.")
            return rows[0][0]

        step = min(step, max(step // 8, -(-len(pairs) // QUERIES_AT_ONCE)))  # a small job uses all cores too
        return [
            answer
            for found in spread(ask, len(pairs), step, "Asking Neo4j", QUERIES_AT_ONCE)
            for answer in found
        ]
