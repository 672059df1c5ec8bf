"""Hirst and St-Onge's measure: the best path of an allowed shape, in either direction.

A shape is a path's runs of Up, Down and Horizontal links. A lower-case letter is the same kind of
link walked backwards, so one search from `a` also finds the paths that end at `a`.
"""

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, owners, places, row
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.store.graph import Store
from graphsim.store.schema import PART_LINKS

STRONG, LONGEST = 16.0, 5
SHAPES = ("U", "D", "H", "UD", "UH", "DH", "HD", "UHD")
UP = ("IS_A", *PART_LINKS)
DOWN = (*UP, "ENTAILED_BY", "CAUSED_BY")
BOTH_WAYS = ("ANTONYM_OF", "SIMILAR_TO", "ATTRIBUTE")
SIDEWAYS = (*BOTH_WAYS, "ALSO_SEE", "PERTAINS_TO")
# For each move, the link types that it follows and those that it goes against.
MOVES = {
    "U": (UP, ()),
    "D": ((), DOWN),
    "H": (SIDEWAYS, BOTH_WAYS),
    "u": ((), UP),
    "d": (DOWN, ()),
    "h": (BOTH_WAYS, SIDEWAYS),
}
# Walks from both ends with these shapes meet on every allowed path, and never fan out through hyponyms.
NEAR = ("", "U", "UH", "H", "d", "h", "hd")


def backwards(shape: str) -> str:
    return shape[::-1].swapcase()


def extended(shape: str, rest: str) -> str:
    """A shape followed by another, with the runs where they meet merged."""
    return shape + rest.removeprefix(shape[-1:])


ALLOWED = ("", *SHAPES, *map(backwards, SHAPES))


def is_part(short: str, long: str) -> bool:
    """Whether one word is a whole-word part of a longer compound."""
    short, long = (f" {word.replace('-', ' ')} " for word in (short, long))
    return short != long and short in long


def build_index(store: Store) -> Bundle:
    """Each synset's neighbours by each move, and the synsets that it is strongly related to."""
    lists = [store.neighbours(*types) for types in MOVES.values()]
    keys = np.concatenate(
        [owners(found.ptr).astype(np.int64) * len(MOVES) + move for move, found in enumerate(lists)]
    )
    moves = Ragged.grouped(keys, np.concatenate([found.items for found in lists]), store.size * len(MOVES))
    words = [
        [store.words[word] for word in row(store.synset_words, synset).tolist()]
        for synset in range(store.size)
    ]
    a, b = store.edges(DOWN)
    compound = np.array(
        [
            any(
                (x in y or y in x or "-" in x + y) and (is_part(x, y) or is_part(y, x))
                for x in words[i]
                for y in words[j]
            )
            for i, j in zip(a.tolist(), b.tolist(), strict=True)
        ],
        bool,
    )
    everyone, (c, d) = np.arange(store.size), store.edges(SIDEWAYS)
    a, b = np.concatenate([a[compound], c, everyone]), np.concatenate([b[compound], d, everyone])
    return Bundle(
        {},
        flatten(
            moves=moves, strong=Ragged.grouped(np.concatenate([a, b]), np.concatenate([b, a]), store.size)
        ),
    )


def _automaton(shapes: tuple[str, ...]) -> Array:
    """The shape that each move leads to from each shape, or -1."""
    after = [[extended(shape, move) for move in MOVES] for shape in shapes]
    return np.array(
        [[shapes.index(shape) if shape in shapes else -1 for shape in found] for found in after], np.int8
    )


@helper
def walk(sources: Array, moves: Ragged, automaton: Array, seen: Array, queue: Array) -> int:
    """Search breadth first over (synset, shape), and give the number of entries put in the queue.

    An entry is `synset << 8 | length << 5 | shape`. `seen` has a bit a shape; it is clear before and after.
    """
    end = 0
    for source in sources:
        queue[end] = np.int64(source) << 8
        end += 1
    at = 0
    while at < end and (queue[at] >> 5 & 7) < LONGEST:
        synset, length, shape = queue[at] >> 8, queue[at] >> 5 & 7, queue[at] & 31
        at += 1
        for move in range(6):
            after = automaton[shape, move]
            if after >= 0:
                for link in range(moves.ptr[synset * 6 + move], moves.ptr[synset * 6 + move + 1]):
                    other = moves.items[link]
                    if not seen[other] >> after & 1:
                        seen[other] |= 1 << after
                        queue[end] = np.int64(other) << 8 | (length + 1) << 5 | after
                        end += 1
    for at in range(end):
        seen[queue[at] >> 8] = 0
    return end


@kernel
def _fill_pairs(
    a: Ragged,
    rows_a: Array,
    b: Ragged,
    rows_b: Array,
    moves: Ragged,
    strong: Ragged,
    near: Array,
    values: Array,
    out: Array,
) -> None:
    size, shapes = len(strong.ptr) - 1, len(near)
    seen, reached = np.zeros(size, np.int32), np.zeros(size, np.uint32)  # 4 bits a shape: length + 1
    from_a, from_b = np.empty(size * shapes, np.int64), np.empty(size * shapes, np.int64)
    for at in range(len(out)):
        xs, ys = row(a, rows_a[at]), row(b, rows_b[at])
        best = 0.0 if len(xs) and len(ys) else NONE
        for x in xs:
            for other in row(strong, x):
                for y in ys:
                    if y == other:
                        best = STRONG
        if best == 0.0:
            found = from_a[: walk(xs, moves, near, seen, from_a)]
            for entry in found:
                reached[entry >> 8] |= ((entry >> 5 & 7) + 1) << 4 * (entry & 31)
            for entry in from_b[: walk(ys, moves, near, seen, from_b)]:
                if reached[entry >> 8]:
                    for shape in range(shapes):
                        length = (reached[entry >> 8] >> 4 * shape & 15) - 1
                        if length >= 0 and length + (entry >> 5 & 7) <= LONGEST:
                            best = max(best, values[shape, entry & 31] - length - (entry >> 5 & 7))
            for entry in found:
                reached[entry >> 8] = 0
        out[at] = best


@kernel
def _fill_block(
    bags: Ragged, column_of: Array, moves: Ragged, strong: Ragged, automaton: Array, values: Array, out: Array
) -> None:
    seen, queue = np.zeros(len(column_of), np.int32), np.empty(len(column_of) * len(automaton), np.int64)
    for bag in range(len(out)):
        sources, result = row(bags, bag), out[bag]
        if len(sources):
            result[:] = 0.0
        for entry in queue[: walk(sources, moves, automaton, seen, queue)]:
            column = column_of[entry >> 8]
            if column >= 0:
                result[column] = max(result[column], values[entry & 31] - (entry >> 5 & 7))
        for source in sources:
            for other in row(strong, source):
                if column_of[other] >= 0:
                    result[column_of[other]] = STRONG


def worth(shape: str, options: Options) -> float:
    """What a path of this shape scores before its length is taken off."""
    return options["c"] - options["k"] * (len(shape) - 1) if shape and shape in ALLOWED else NONE


class HsoScorer(SenseScorer):
    couples_a_step = 1 << 13
    fewest_rows_a_step = 16

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        index = self.store.index("hso", build_index)
        self.graph = index.ragged("moves"), index.ragged("strong")
        meetings = [[worth(extended(a, backwards(b)), options) for b in NEAR] for a in NEAR]
        self.near = _automaton(NEAR), np.array(meetings)
        self.far = _automaton(ALLOWED), np.array([worth(shape, options) for shape in ALLOWED])

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, *self.graph, *self.near, out)

    def columns(self, synsets: Array) -> Array:
        return places(synsets, self.store.size)

    def fill_block(self, a: Ragged, columns: Array, out: Array) -> None:
        _fill_block(a, columns, *self.graph, *self.far, out)
