"""Score with a measure's own query, and with the mirror wherever the query cannot take a text."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from graphsim import queries
from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, encode
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import ServerError
from graphsim.measures.routes import Argument, Part, Route
from graphsim.measures.scorer import Batch, Options, Scorer, SomeScorer
from graphsim.text.lexicon import Lexicon

QUERIES_AT_ONCE = 4


class RoutedTexts:
    """Distinct texts, as the query takes them and, once that is needed, as the mirror does."""

    def __init__(
        self, texts: list[str], arguments: Sequence[Argument | None], mirror: Callable[[], SomeScorer]
    ) -> None:
        self.texts, self.arguments, self._mirror = texts, arguments, mirror
        self.is_for_query = np.array([argument is not None for argument in arguments], bool)

    @cached_property
    def on_mirror(self) -> Batch[Any]:
        return self._mirror().prepare(self.texts)


class CypherScorer(Scorer[RoutedTexts]):
    def __init__(
        self,
        client: Client,
        lexicon: Lexicon,
        route: Route,
        options: Options,
        parts: dict[str, Part],
        mirror: Callable[[], SomeScorer],
    ) -> None:
        """The query answers only for as long as the server's `parts` stay as they are now."""
        self.client, self.lexicon, self.route, self.options, self.mirror = (
            client,
            lexicon,
            route,
            options,
            mirror,
        )
        self.parameters = {
            "options": route.query_options(options, parts),
            "parts": [[name, part["fingerprint"]] for name, part in parts.items()],
        }

    def _ask(self, pairs: Sequence[tuple[Argument | None, Argument | None]]) -> Array:
        def ask(part: slice) -> list[float | None]:
            rows = self.client.read(queries.batched(self.route.query), pairs=pairs[part], **self.parameters)
            if not rows:
                raise ServerError("The graph in Neo4j was loaded again during this call. Repeat the call.")
            return rows[0][0]

        most = self.route.pairs_a_query
        step = min(most, max(most // 8, -(-len(pairs) // QUERIES_AT_ONCE)))  # a small job uses all cores too
        answers = spread(ask, len(pairs), step, "Asking Neo4j", QUERIES_AT_ONCE)
        return np.array([score for scores in answers for score in scores], float)

    def prepare(self, texts: Sequence[str]) -> Batch[RoutedTexts]:
        different, rows = encode(texts)
        arguments = self.route.arguments(self.lexicon, different, self.options)
        return Batch(RoutedTexts(different, arguments, self.mirror), rows)

    def pairs(self, a: Batch[RoutedTexts], b: Batch[RoutedTexts]) -> Array:
        out = np.empty(a.size)
        asked = a.data.is_for_query[a.rows] & b.data.is_for_query[b.rows]
        couples = zip(a.rows[asked].tolist(), b.rows[asked].tolist(), strict=True)
        out[asked] = self._ask([(a.data.arguments[i], b.data.arguments[j]) for i, j in couples])
        if not asked.all():
            out[~asked] = self.mirror().pairs(_on_mirror(a.take(~asked)), _on_mirror(b.take(~asked)))
        return out

    def matrix(self, a: Batch[RoutedTexts], b: Batch[RoutedTexts]) -> Array:
        if _is_for_query(a) and _is_for_query(b):
            return super().matrix(a, b)
        return self.mirror().matrix(_on_mirror(a), _on_mirror(b))

    def matrix_above(self, a: Batch[RoutedTexts], b: Batch[RoutedTexts], floor: float) -> Array:
        if _is_for_query(a) and _is_for_query(b):
            return super().matrix(a, b)
        return self.mirror().matrix_above(_on_mirror(a), _on_mirror(b), floor)

    def score(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        typed_xs, typed_ys = self.route.as_typed(xs, self.options), self.route.as_typed(ys, self.options)
        if typed_xs is None or typed_ys is None:
            return super().score(xs, ys)
        out = self._ask(list(zip(typed_xs, typed_ys, strict=True)))
        if again := np.flatnonzero(np.isnan(out)).tolist():
            out[again] = super().score([xs[at] for at in again], [ys[at] for at in again])
        return out


def _is_for_query(batch: Batch[RoutedTexts]) -> bool:
    return bool(batch.data.is_for_query[batch.rows].all())


def _on_mirror(batch: Batch[RoutedTexts]) -> Batch[Any]:
    return batch.data.on_mirror.take(batch.rows)
