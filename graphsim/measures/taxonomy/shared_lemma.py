"""`li` with STASIS's rule (Li et al. 2006): different synsets that share a lemma are one link apart."""

import numpy as np

from graphsim.arrays.jit import kernel
from graphsim.arrays.rows import Array, Ragged, owners, row, select
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import find_sorted
from graphsim.measures.taxonomy import kernels, searches
from graphsim.measures.taxonomy.kernels import VERB, Subhierarchy
from graphsim.measures.taxonomy.scorer import TaxonomyScorer
from graphsim.store.graph import Store


def _namesakes(store: Store) -> Ragged:
    """For each noun or verb synset, the others of its part of speech that have one of its lemmas."""
    sharing = store.synset_words.through(store.senses)
    a, b = owners(sharing.ptr), sharing.items
    comparable = (a != b) & (store.pos[a] == store.pos[b]) & (store.pos[a] <= VERB)
    return Ragged.grouped(a[comparable], b[comparable], store.size)


@kernel
def _raise_pairs(
    a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, namesakes: Ragged, scores: Array, out: Array
) -> None:
    last_pair_with = np.full(len(namesakes.ptr) - 1, -1, np.int32)  # by synset, on b's side
    for pair in range(len(out)):
        for y in row(b, rows_b[pair]):
            last_pair_with[y] = pair
        for x in row(a, rows_a[pair]):
            for at in range(namesakes.ptr[x], namesakes.ptr[x + 1]):
                if last_pair_with[namesakes.items[at]] == pair:
                    out[pair] = max(out[pair], scores[at])


class SharedLemmaScorer(TaxonomyScorer):
    """It scores as `li` does, and then raises the scores of the couples that share a lemma."""

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(searches.li, engine, options)
        self.namesakes = _namesakes(self.store)
        self.namesake_scores = np.empty(len(self.namesakes.items))
        synsets = owners(self.namesakes.ptr)
        kernels.fill_one_link_apart(synsets, self.namesakes.items, self.search, self.namesake_scores)

    def one(self, a: str, b: str) -> float:
        return self.score([a], [b]).item()

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        super().fill_pairs(a, rows_a, b, rows_b, out)
        _raise_pairs(a, rows_a, b, rows_b, self.namesakes, self.namesake_scores, out)

    def fill_block(self, a: Ragged, columns: Subhierarchy, out: Array) -> None:
        super().fill_block(a, columns, out)
        ptr, entries = select(self.namesakes.ptr, a.items)
        bags = owners(a.ptr)[owners(ptr)]
        column, is_column = find_sorted(columns.synsets, self.namesakes.items[entries])
        cells = bags[is_column], column[is_column]
        np.maximum.at(out, cells, self.namesake_scores[entries[is_column]])


def li_scorer(engine: Engine, options: Options) -> TaxonomyScorer:
    if options["shared_lemma"]:
        return SharedLemmaScorer(engine, options)
    return TaxonomyScorer(searches.li, engine, options)
