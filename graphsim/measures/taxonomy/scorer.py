"""`path`, `lch`, `wup`, `li`, `res`, `lin`, `jcn` and `jcn-linear` in the store."""

import numpy as np

from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array, Ragged, distinct, owners, places, row, select
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.measures.taxonomy import information, kernels
from graphsim.measures.taxonomy.kernels import Columns, K, Model
from graphsim.text.readings import POS

NAMES = ("path", "lch", "wup", "li", "res", "lin", "jcn", "jcn-linear")  # in the order of the kernels' kinds


def _model(engine: Engine, name: str, options: Options) -> Model:
    store = engine.store
    rooted = np.array([pos == "v" and options["virtual_root"] for pos in POS])
    base = ic = np.zeros(store.size)
    step, scale, by_length, by_depth = 1.0, np.ones(len(POS)), np.zeros(1), np.zeros(1)
    lengths = np.arange(K)
    if name == "lch":
        deepest = np.array(list(store.deepest.values())) + rooted
        scale, by_length = np.log(2 * np.maximum(deepest, 1)), np.log(lengths + 1)
    elif name == "wup":
        base = -K * (store.depth + 1)
    elif name == "li":
        step, base = K, -1.0 * (store.depth + rooted[store.pos])
        by_length, by_depth = np.exp(-options["alpha"] * lengths), np.tanh(options["beta"] * lengths)
    elif name != "path":
        ic = information.values(engine, options["ic"])
        step, base = 0.0, np.where(np.isnan(ic), np.inf, -ic)
        scale = 2 * np.array(list(information.greatest(ic, store.pos).values()))
    to_root = np.where(rooted[store.pos], step * (store.arrays["min_depth"] + 1), np.inf)
    climbs = (*store.ancestors, store.arrays["ancestor_steps"])
    return Model(NAMES.index(name), step, *climbs, base, to_root, ic, store.pos, scale, by_length, by_depth)


class TaxonomyScorer(SenseScorer):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, options)
        self.model = _model(engine, name, options)

    def one(self, a: str, b: str) -> float:
        if self.pos:
            return super().one(a, b)
        xs, ys = self.lexicon.synsets_of(a), self.lexicon.synsets_of(b)
        score = kernels.best.sized(len(xs) * len(ys))(xs, ys, self.model)
        return np.nan if score == NONE else float(score)

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        kernels.fill_pairs.sized(20 * len(out))(a, rows_a, b, rows_b, self.model, out)

    def columns(self, synsets: Array) -> Columns:
        store, bounds = self.store, np.arange(len(POS) + 1)
        nodes = distinct(store.ancestors.take(synsets).items)
        place_of = places(nodes, store.size)
        above = store.parents.take(nodes)
        children = owners(above.ptr).astype(np.uint32)
        node_starts = np.searchsorted(store.pos[nodes], bounds)
        return Columns(
            synsets,
            place_of[synsets].astype(np.uint32),
            self.model.ic[synsets],
            self.model.to_root[synsets],
            np.searchsorted(store.pos[synsets], bounds),
            place_of,
            children,
            place_of[above.items].astype(np.uint32),
            np.searchsorted(children, node_starts),
            node_starts,
        )

    def fill_block(self, a: Ragged, columns: Columns, out: Array) -> None:
        kernels.fill_block(a, columns, self.model, out)


class SharedLemmaScorer(TaxonomyScorer):
    """`li` with STASIS's rule: different synsets that share a lemma are one link apart."""

    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        store = self.store
        sharing = store.synset_words.through(store.senses)
        a, b = owners(sharing.ptr), sharing.items
        comparable = (a != b) & (store.pos[a] == store.pos[b]) & (store.pos[a] < 2)
        self.sharing = Ragged.grouped(a[comparable], b[comparable], store.size)
        self.scores = np.empty(len(self.sharing.items))
        kernels.fill_one_link_apart(owners(self.sharing.ptr), self.sharing.items, self.model, self.scores)

    def one(self, a: str, b: str) -> float:
        return self.score([a], [b]).item()

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        super().fill_pairs(a, rows_a, b, rows_b, out)
        _raise_pairs(a, rows_a, b, rows_b, self.sharing, self.scores, self.store.size, out)

    def fill_block(self, a: Ragged, columns: Columns, out: Array) -> None:
        super().fill_block(a, columns, out)
        sizes, source = select(self.sharing.ptr, a.items)
        rows, others = owners(a.ptr)[owners(sizes)], self.sharing.items[source]
        at = np.searchsorted(columns.synsets, others).clip(max=len(columns.synsets) - 1)
        found = columns.synsets[at] == others
        np.maximum.at(out, (rows[found], at[found]), self.scores[source[found]])


@kernel
def _raise_pairs(
    a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, sharing: Ragged, scores: Array, size: int, out: Array
) -> None:
    marks = np.full(size, -1, np.int32)
    for at in range(len(out)):
        for y in row(b, rows_b[at]):
            marks[y] = at
        for x in row(a, rows_a[at]):
            for other in range(sharing.ptr[x], sharing.ptr[x + 1]):
                if marks[sharing.items[other]] == at:
                    out[at] = max(out[at], scores[other])


def scorer(engine: Engine, name: str, options: Options) -> TaxonomyScorer:
    return (SharedLemmaScorer if options.get("shared_lemma") else TaxonomyScorer)(engine, name, options)
