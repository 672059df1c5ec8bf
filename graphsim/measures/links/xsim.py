"""X-Similarity (Petrakis and others), a reconstruction: the best Jaccard overlap of three word sets."""

from collections.abc import Callable
from functools import cache

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, owners, row
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.store.graph import Store
from graphsim.text.english import content_words, definition

SETS = ("lemmas", "definition", "is-a", "part-of")  # sharing any of the first scores 1


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return cache(PorterStemmer().stem)


def stems(gloss: str) -> list[str]:
    """The distinct stems of the content words of a gloss's definition."""
    return sorted(set(map(_stemmer(), content_words(definition(gloss)))))


def build_index(store: Store) -> Bundle:
    """Each synset's four sets as one sorted list of `word * 4 + set`, and their sizes."""
    codes: dict[str, int] = {}
    defined = Ragged.of(
        [codes.setdefault(stem, len(codes)) for stem in stems(gloss)] for gloss in store.glosses.first()
    )
    everyone, (whole, part) = np.arange(store.size), store.edges(["HAS_PART"])
    wholes = Ragged.grouped(np.concatenate([everyone, part]), np.concatenate([everyone, whole]), store.size)
    while len((wider := wholes.through(wholes)).items) > len(wholes.items):
        wholes = wider
    sets = (
        store.synset_words,
        defined,
        store.ancestors.through(store.synset_words),
        wholes.through(store.synset_words),
    )
    members = Ragged.grouped(
        np.concatenate([owners(found.ptr) for found in sets]),
        np.concatenate([found.items * 4 + kind for kind, found in enumerate(sets)]),
        store.size,
    )
    sizes = np.stack([np.diff(found.ptr) for found in sets], axis=1).astype(np.float64)
    return Bundle({"members": 4 * max(len(codes), store.word_count)}, flatten(members=members, sizes=sizes))


@helper
def overlap(shared: float, size_a: float, size_b: float) -> float:
    return shared / max(size_a + size_b - shared, 1.0)


@kernel
def _fill_pairs(
    a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, members: Ragged, sizes: Array, out: Array
) -> None:
    shared = np.zeros(4)
    for at in range(len(out)):
        best = NONE
        for x in row(a, rows_a[at]):
            for y in row(b, rows_b[at]):
                shared[:] = 0
                i, j = members.ptr[x], members.ptr[y]
                while i < members.ptr[x + 1] and j < members.ptr[y + 1]:
                    first, second = members.items[i], members.items[j]
                    if first == second:
                        shared[first & 3] += 1
                    i += first <= second
                    j += second <= first
                best = max(best, min(shared[0], 1.0))
                for kind in range(1, 4):
                    best = max(best, overlap(shared[kind], sizes[x, kind], sizes[y, kind]))
        out[at] = best


@kernel
def _fill_block(
    bags: Ragged, holders: Ragged, column_sizes: Array, members: Ragged, sizes: Array, out: Array
) -> None:
    shared = np.zeros((4, out.shape[1]), np.int32)
    for bag in range(len(out)):
        result = out[bag]
        for x in row(bags, bag):
            shared[:] = 0
            for member in row(members, x):
                counts = shared[member & 3]
                for column in row(holders, member):
                    counts[np.uint32(column)] += 1
            for column in range(len(result)):
                best = max(result[column], min(shared[0, column], 1.0))
                for kind in range(1, 4):
                    best = max(
                        best, overlap(shared[kind, column], sizes[x, kind], column_sizes[kind, column])
                    )
                result[column] = best


class XsimScorer(SenseScorer):
    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        self.index = self.store.index("xsim", build_index)
        self.members, self.sizes = self.index.ragged("members"), self.index.arrays["sizes"]

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.members, self.sizes, out)

    def columns(self, synsets: Array) -> tuple[Ragged, Array]:
        return self.members.take(synsets).inverted(self.index.meta["members"]), self.sizes[synsets].T.copy()

    def fill_block(self, a: Ragged, columns: tuple[Ragged, Array], out: Array) -> None:
        _fill_block(a, *columns, self.members, self.sizes, out)


def stems_for_server(engine: Engine, synsets: slice) -> dict[str, list[list[str]]]:
    return {
        "stems": [stems(gloss) for gloss in engine.store.glosses.some(np.arange(synsets.start, synsets.stop))]
    }
