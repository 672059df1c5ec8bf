"""A corpus as Neo4j holds it, and the corpus measures that Cypher answers exactly."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from graphsim.corpus.usage import About, Company, Documents, Search, Usage
from graphsim.engines.parts import corpus_part
from graphsim.engines.served import Served
from graphsim.errors import ServerError, TextError
from graphsim.measures.base import Batch, Options
from graphsim.measures.company import window_of
from graphsim.measures.terms import TermScorer
from graphsim.ragged import Array, offsets, places

_IN_CORPUS = "-[r:OCCURS_IN]->(:Graphsim {part: $part})"
_EACH_WORD = f"UNWIND $words AS text MATCH (w:Word {{text: text}}){_IN_CORPUS}"
_COMPANY = """UNWIND $words AS text MATCH (w:Word {text: text})-[e:CO_OCCURS {corpus: $corpus}]-(other)
    RETURN [text, other.text, e.within[$window - 1],
      CASE startNode(e) WHEN w THEN e.after ELSE e.within[0] - e.after END] AS row"""
_EMBEDDED = "use the embedded store: graphsim.open(), or the command without --neo4j"


class RemoteUsage(Usage, Search):
    def __init__(self, engine: Served, name: str) -> None:
        self.client, self.part = engine.client, corpus_part(name)
        self.about = About(*(engine.part(self.part)[field] for field in About._fields))

    def vocabulary(self, most: int | None = None) -> list[str]:
        query = f"MATCH (w:Word){_IN_CORPUS} WHERE r.rank < $most RETURN w.text AS row ORDER BY r.rank"
        return self.client.read_rows(query, part=self.part, most=most or self.about.types)

    def _figures(self, first: str, second: str, words: Sequence[str]) -> tuple[Array, Array]:
        query = f"{_EACH_WORD} RETURN [text, [{first}, {second}]] AS row"
        found = dict(self.client.read_rows(query, part=self.part, words=list(set(words))))
        figures = np.array([found.get(word, (0, 0)) for word in words], np.int64).reshape(-1, 2)
        return figures[:, 0], figures[:, 1]

    def frequencies(self, words: Sequence[str]) -> tuple[Array, Array]:
        return self._figures("r.count", "size(r.documents)", words)

    def company(self, terms: Sequence[str], window: int) -> Company:
        """A word's number is its rank, so that it is the same in every call."""
        rows = self.client.read_rows(_COMPANY, words=list(set(terms)), corpus=self.about.name, window=window)
        words = sorted({other for _, other, _, _ in rows})
        counted, ranks = self._figures("r.count", "r.rank", words)
        frequency, alphabetical = np.zeros(self.about.types, np.int64), places(ranks, self.about.types)
        frequency[ranks] = counted
        numbers, kept = dict(zip(words, ranks.tolist(), strict=True)), defaultdict(list)
        for text, other, *counts in rows:
            kept[text].append((numbers[other], *counts))
        each = [sorted(kept[term]) for term in terms]
        others, count, after = (
            np.array([row for found in each for row in found], np.int32).reshape(-1, 3).T.copy()
        )
        return Company(
            offsets([len(found) for found in each]),
            others,
            count,
            after,
            self._figures("r.count", "r.rank", terms)[0],
            frequency,
            alphabetical,
            lambda number: words[alphabetical[number]],
        )

    def search(self) -> Search:
        return self

    def size(self) -> int:
        return self.about.documents

    def hits(
        self, xs: Sequence[str], rows_x: Array, ys: Sequence[str], rows_y: Array
    ) -> tuple[Array, Array, Array]:
        rows = self.client.read_rows(
            f"{_EACH_WORD} RETURN [text, r.documents] AS row", part=self.part, words=[*xs, *ys]
        )
        held = defaultdict(set, {text: set(documents) for text, documents in rows})
        sets = [(held[xs[i]], held[ys[j]]) for i, j in zip(rows_x, rows_y, strict=True)]
        x, y, both = np.array([(len(a), len(b), len(a & b)) for a, b in sets]).reshape(-1, 3).T
        return x, y, both

    def top(self, terms: Sequence[str], most: int) -> Documents:
        raise ServerError(f"Neo4j holds a corpus's counts, not its documents; {_EMBEDDED}.")


class CypherTermScorer(TermScorer):
    engine: Served

    def __init__(self, engine: Served, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        if name in ("sahami", "semsim") or options.get("documents"):
            whole = ", or documents=0 for the whole corpus" if name == "context-wide" else ""
            raise ServerError(
                f"{name} reads a corpus's documents, which Neo4j does not hold; {_EMBEDDED}{whole}."
            )
        window_of(name, options, engine.usage(options["corpus"]).about)
        self.pinned = engine.pinned(corpus_part(options["corpus"]))

    def prepare(self, texts: Sequence[str]) -> Batch:
        batch = super().prepare(texts)
        why = f"Neo4j holds a corpus's single words only; for phrases, {_EMBEDDED}"
        if phrases := {
            text: f"{text!r}: {why}"
            for text, at in zip(texts, batch.rows, strict=True)
            if " " in batch.data[at]
        }:
            raise TextError(phrases)
        return batch

    def pairs(self, a: Batch, b: Batch) -> Array:
        pairs = [(a.data[i], b.data[j]) for i, j in zip(a.rows.tolist(), b.rows.tolist(), strict=True)]
        return np.array(self.engine.answers(self.name, pairs, self.options, self.pinned, step=100), float)
