"""The measures on senses, answered by Neo4j."""

import heapq
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from graphsim.engines.served import Served
from graphsim.jit import slices
from graphsim.measures import hso, information, lesk
from graphsim.measures.base import Batch, Options, Ranking, Scorer
from graphsim.measures.registry import LINKS, Measure
from graphsim.measures.senses import NONE
from graphsim.progress import track
from graphsim.ragged import Array, Ragged, encode
from graphsim.schema import LINK_NAMES, POS, pos_class
from graphsim.text.lexicon import LONGEST_TERM

_EVERY_SYNSET = "MATCH (s:Synset) WHERE s.name IS NOT NULL RETURN s.name AS row"
_ANCESTORS = (
    "MATCH (s:Synset)-[:IS_A*0..]->(above:Synset) WHERE s.name IN $names "
    "RETURN DISTINCT [above.name, above.id] AS row"
)
_VERB_ROOTS = "MATCH (s:Synset {depth: 0, pos: 'v'}) RETURN s.name AS row"
_WORDS = """MATCH (w:Word)-[r:HAS_SENSE]->(s:Synset) WHERE s.name IN $names
    RETURN [s.name, s.pos, w.text, coalesce(r.uses, 0), coalesce(r.rank, 1000)] AS row"""
# Along these links (forward, backward) a measure's scores never rise, so a search can stop at a bound.
_IS_A_DOWN: tuple[Collection[str], Collection[str]] = ((), ("IS_A",))
_DESCENTS = {"hso": (hso.DOWN + hso.SIDEWAYS,) * 2, "sr": (LINK_NAMES,) * 2}


class RemoteSenseScorer(Scorer):
    """Texts become lists of synset names; `between` scores those."""

    def __init__(self, engine: Served, measure: Measure, options: Options) -> None:
        self.engine, self.measure, self.options = engine, measure, options

    def between(self, pairs: Sequence[Sequence[Any]]) -> Array:
        raise NotImplementedError

    def prepare(self, texts: Sequence[str]) -> Batch:
        different, rows = encode(texts)
        readings = self.engine.lexicon.readings(different, self.options["pos"])
        return Batch([[reading.synset for reading in readings[text]] for text in different], rows)

    def pairs(self, a: Batch, b: Batch) -> Array:
        pairs = [(a.data[i], b.data[j]) for i, j in zip(a.rows.tolist(), b.rows.tolist(), strict=True)]
        asked, out = [at for at, pair in enumerate(pairs) if all(pair)], np.full(a.size, np.nan)
        out[asked] = self.between([pairs[at] for at in asked])
        return out

    def _scores(self, query: list[str], names: Collection[str]) -> dict[str, float]:
        return dict(
            zip(
                names,
                np.nan_to_num(self.between([(query, [name]) for name in names]), nan=NONE).tolist(),
                strict=True,
            )
        )

    def _descend(self, query: list[str], count: int) -> dict[str, float]:
        """Scores that include the `count` best: widen from the best until no other can be among them."""
        client, seeds = self.engine.client, set(query)
        if self.measure.family != LINKS:
            seeds |= {name for name, _ in client.read_rows(_ANCESTORS, names=query) if name}
        scores, expanded, width = self._scores(query, seeds), set[str](), count // 4
        rooted = self.options.get("virtual_root") and any(
            s.pos == "v" for s in self.engine.synsets(query).values()
        )
        if rooted:
            scores |= self._scores(query, set(client.read_rows(_VERB_ROOTS)) - seeds)
        frontier = query
        while frontier:
            expanded.update(frontier)
            links = self.engine.links(frontier, *_DESCENTS.get(self.measure.name, _IS_A_DOWN))
            scores |= self._scores(query, {end for link in links for end in link[1:3]} - scores.keys())
            floor = heapq.nlargest(count, scores.values())[-1] if len(scores) >= count else 0
            rising = (
                name
                for name, score in scores.items()
                if name not in expanded and score > 0 and score >= floor - 1e-12
            )
            frontier = heapq.nlargest(width := 2 * width + 1, rising, key=scores.__getitem__)
        return scores

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        (query,) = self.prepare([text]).data
        if not query:
            return []
        bounded = self.measure.family != LINKS or self.measure.name in _DESCENTS
        if (
            bounded
            and not (self.options["pos"] and self.measure.family == LINKS)
            and not self.options.get("shared_lemma")
        ):
            scores = self._descend(query, count)
        else:
            scores = self._scores(query, self.engine.client.read_rows(_EVERY_SYNSET))
        wanted = count if not self.options["pos"] else len(scores)
        floor = max(heapq.nlargest(wanted, scores.values())[-1] - 1e-12, 1e-300)
        rows = self.engine.client.read_rows(
            _WORDS, names=[name for name, score in scores.items() if score >= floor]
        )
        rows = [row for row in rows if self.options["pos"] in (None, pos_class(row[1]))]
        if senses:
            uses: Counter[str] = Counter()
            for name, _, _, used, _ in rows:
                uses[name] += used
            return [
                (name, scores[name])
                for name in sorted(uses, key=lambda name: (-scores[name], -uses[name], name))[:count]
            ]
        rows.sort(key=lambda row: (-scores[row[0]], -row[3], row[4], row[2]))
        return [(word, scores[name]) for name, _, word, _, _ in rows[:count]]


class CypherSenseScorer(RemoteSenseScorer):
    def __init__(self, engine: Served, measure: Measure, options: Options) -> None:
        super().__init__(engine, measure, options)
        needs, ic = [part for part in measure.needs if part != "hso"], options.get("ic")
        self.from_file = information.from_file(engine, ic) if ic and information.is_file(ic) else None
        if ic and ic not in information.INTRINSIC and self.from_file is None:
            needs.append(f"ic {ic}")
        self.pinned = engine.pinned(*needs)
        self.sent = options | {"ic": f"ic_{ic}"}

    @cached_property
    def _file_tops(self) -> dict[str, float]:
        table = self.from_file or {}
        return information.greatest(
            np.array(list(table.values())), np.array([POS.index(key[-1]) for key in table])
        )

    def between(self, pairs: Sequence[Sequence[Any]]) -> Array:
        options = self.sent
        if self.from_file is not None:
            ancestors = self.engine.client.read_rows(
                _ANCESTORS, names=list({name for pair in pairs for side in pair for name in side})
            )
            options = options | {
                "table": {key: self.from_file[key] for _, key in ancestors if key in self.from_file}
                | self._file_tops
            }
        step = 1000 if self.measure.family != LINKS else 250
        return np.array(self.engine.answers(self.measure.name, pairs, options, self.pinned, step=step), float)

    def score(self, xs: Sequence[str], ys: Sequence[str]) -> Array:
        """The query finds dictionary forms and sense names itself; only what it misses is looked up."""
        if self.options["pos"] or self.from_file is not None:
            return super().score(xs, ys)
        plain = [
            [text if len(text) <= LONGEST_TERM and text.isprintable() else "" for text in side]
            for side in (xs, ys)
        ]
        out = self.between(list(zip(*plain, strict=True)))
        if again := np.flatnonzero(np.isnan(out)).tolist():
            out[again] = super().score([xs[at] for at in again], [ys[at] for at in again])
        return out


class FetchedLeskScorer(RemoteSenseScorer):
    """Cypher is no place to count overlaps: fetch the glosses of a batch, and use the store's kernel."""

    def between(self, pairs: Sequence[Sequence[Any]]) -> Array:
        out, parts = np.empty(len(pairs)), slices(len(pairs), 20_000)
        for part in track(parts, "Fetching glosses", len(parts)):
            texts, _, rows = lesk.excerpt(
                self.engine,
                {name for pair in pairs[part] for side in pair for name in side},
                self.options["stopwords"],
            )
            a, b = (Ragged.of([rows[name] for name in pair[side]] for pair in pairs[part]) for side in (0, 1))
            each = np.arange(part.stop - part.start, dtype=np.int32)
            lesk.fill_pairs(a, each, b, each, texts, out[part])
        return out
