"""X-Similarity (Petrakis and others), a reconstruction: the best Jaccard overlap of three word sets."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, owners, row
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.store.graph import Store
from graphsim.text.english import content_words, definition

SETS = ("lemmas", "definition", "is-a", "part-of")
SET_COUNT = len(SETS)
LEMMAS = SETS.index("lemmas")  # sharing any of these scores 1; the sets after it score by their overlap
# A member is one integer: a word, then the set that it is in.
SET_BITS = 2
SET_MASK = (1 << SET_BITS) - 1


class Holders(NamedTuple):
    """The synsets that are the columns of a block."""

    by_member: Ragged  # the columns that have each member
    sizes: Array  # by set and column


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return cache(PorterStemmer().stem)


def stems(gloss: str) -> list[str]:
    """The distinct stems of the content words of a gloss's definition."""
    return sorted(set(map(_stemmer(), content_words(definition(gloss)))))


def _wholes(store: Store) -> Ragged:
    """Each synset, and all that it is a part of, however remotely."""
    everyone = np.arange(store.size)
    whole, part = store.edges(["HAS_PART"])
    wholes = Ragged.grouped(np.concatenate([everyone, part]), np.concatenate([everyone, whole]), store.size)
    while True:
        wider = wholes.through(wholes)
        if len(wider.items) == len(wholes.items):
            return wholes
        wholes = wider


def build_index(store: Store) -> Bundle:
    """Each synset's four sets as one sorted list of members, and their sizes."""
    stem_numbers: dict[str, int] = {}
    definitions = Ragged.of(
        [stem_numbers.setdefault(stem, len(stem_numbers)) for stem in stems(gloss)]
        for gloss in store.glosses.first()
    )
    sets = (
        store.synset_words,
        definitions,
        store.ancestors.through(store.synset_words),
        _wholes(store).through(store.synset_words),
    )
    members = Ragged.grouped(
        np.concatenate([owners(words.ptr) for words in sets]),
        np.concatenate([words.items << SET_BITS | kind for kind, words in enumerate(sets)]),
        store.size,
    )
    sizes = np.stack([np.diff(words.ptr) for words in sets], axis=1).astype(np.float64)
    possible_members = max(len(stem_numbers), store.word_count) << SET_BITS
    return Bundle({"members": possible_members}, flatten(members=members, sizes=sizes))


@helper
def jaccard(shared: float, size_a: float, size_b: float) -> float:
    """The overlap of two sets in Petrakis et al. (2006): intersection over union, or 0 if both are empty.

    >>> jaccard(3, 5, 4), jaccard(0, 0, 0)
    (0.5, 0.0)
    """
    union = size_a + size_b - shared
    return shared / max(union, 1.0)


@kernel
def _fill_pairs(
    a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, members: Ragged, sizes: Array, out: Array
) -> None:
    shared = np.zeros(SET_COUNT)
    for at in range(len(out)):
        best = NONE
        for x in row(a, rows_a[at]):
            for y in row(b, rows_b[at]):
                shared[:] = 0
                i, j = members.ptr[x], members.ptr[y]
                while i < members.ptr[x + 1] and j < members.ptr[y + 1]:
                    of_x, of_y = members.items[i], members.items[j]
                    if of_x == of_y:
                        shared[of_x & SET_MASK] += 1
                    # The side that is behind moves on. Adding the comparison spares a branch.
                    i += of_x <= of_y
                    j += of_y <= of_x
                best = max(best, min(shared[LEMMAS], 1.0))
                for kind in range(LEMMAS + 1, SET_COUNT):
                    best = max(best, jaccard(shared[kind], sizes[x, kind], sizes[y, kind]))
        out[at] = best


@kernel
def _fill_block(bags: Ragged, columns: Holders, members: Ragged, sizes: Array, out: Array) -> None:
    by_member, column_sizes = columns
    shared = np.zeros((SET_COUNT, out.shape[1]), np.int32)
    for bag in range(len(out)):
        result = out[bag]
        for x in row(bags, bag):
            shared[:] = 0
            for member in row(members, x):
                counts = shared[member & SET_MASK]
                for column in row(by_member, member):
                    counts[np.uint32(column)] += 1  # unsigned, which spares a test for negative indices
            for column in range(len(result)):
                best = max(result[column], min(shared[LEMMAS, column], 1.0))
                for kind in range(LEMMAS + 1, SET_COUNT):
                    overlap = jaccard(shared[kind, column], sizes[x, kind], column_sizes[kind, column])
                    best = max(best, overlap)
                result[column] = best


class XsimScorer(SenseScorer[Holders]):
    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        index = self.store.index("xsim", build_index)
        self.members = index.ragged("members")
        self.sizes = index.arrays["sizes"]
        self.possible_members: int = index.meta["members"]

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.members, self.sizes, out)

    def columns(self, synsets: Array) -> Holders:
        by_member = self.members.take(synsets).inverted(self.possible_members)
        return Holders(by_member, self.sizes[synsets].T.copy())

    def fill_block(self, a: Ragged, columns: Holders, out: Array) -> None:
        _fill_block(a, columns, self.members, self.sizes, out)


def stems_for_server(engine: Engine, synsets: slice) -> dict[str, list[list[str]]]:
    glosses = engine.store.glosses.some(np.arange(synsets.start, synsets.stop))
    return {"stems": [stems(gloss) for gloss in glosses]}
