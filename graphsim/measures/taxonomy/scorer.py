"""The scorer of all eight is-a measures."""

from collections.abc import Callable

import numpy as np

from graphsim.arrays.rows import Array, Ragged, distinct, owners, places
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.measures.taxonomy import kernels
from graphsim.measures.taxonomy.kernels import AncestorSearch, Subhierarchy
from graphsim.text.readings import POS

USUAL_COUPLES = 20  # of senses, in a pair of words


class TaxonomyScorer(SenseScorer[Subhierarchy]):
    def __init__(
        self, make_search: Callable[[Engine, Options], AncestorSearch], engine: Engine, options: Options
    ) -> None:
        super().__init__(engine, options)
        self.search = make_search(engine, options)

    def one(self, a: str, b: str) -> float:
        if self.pos:
            return super().one(a, b)
        xs, ys = self.lexicon.synsets_of(a), self.lexicon.synsets_of(b)
        score = kernels.score_one_pair.sized(len(xs) * len(ys))(xs, ys, self.search)
        return np.nan if score == NONE else float(score)

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        kernels.fill_pairs.sized(USUAL_COUPLES * len(out))(a, rows_a, b, rows_b, self.search, out)

    def columns(self, synsets: Array) -> Subhierarchy:
        """Node numbers are unsigned, which spares the kernel a test for negative indices."""
        store = self.store
        with_ancestors = distinct(store.ancestors.take(synsets).items)
        node_of = places(with_ancestors, store.size)
        parents = store.parents.take(with_ancestors)
        children = owners(parents.ptr).astype(np.uint32)
        pos_bounds = np.arange(len(POS) + 1)
        node_starts = np.searchsorted(store.pos[with_ancestors], pos_bounds)
        return Subhierarchy(
            synsets=synsets,
            nodes=node_of[synsets].astype(np.uint32),
            ic=self.search.ic[synsets],
            root_cost=self.search.root_cost[synsets],
            node_of=node_of,
            children=children,
            parents=node_of[parents.items].astype(np.uint32),
            column_starts=np.searchsorted(store.pos[synsets], pos_bounds),
            node_starts=node_starts,
            link_starts=np.searchsorted(children, node_starts),
        )

    def fill_block(self, a: Ragged, columns: Subhierarchy, out: Array) -> None:
        kernels.fill_block(a, columns, self.search, out)
