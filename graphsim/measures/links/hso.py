"""Hirst and St-Onge's measure: the best path of an allowed shape, in either direction."""

from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, owners, places, row
from graphsim.measures.engine import Engine
from graphsim.measures.links import hso_shapes as shapes
from graphsim.measures.links.hso_shapes import ALLOWED, HALVES, LONGEST, MOVES, STRONG
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.store.graph import Store

MOVE_COUNT = len(MOVES)
FORBIDDEN = -1

# A walk's state is one integer: its synset, then its length, then the number of its shape.
SHAPE_BITS = 5
LENGTH_BITS = 3
SHAPE_MASK = (1 << SHAPE_BITS) - 1
LENGTH_MASK = (1 << LENGTH_BITS) - 1
# A synset's arrivals are one integer with a slot for each of the HALVES.
# A slot holds 1 more than the length of the walk that came with that shape, or 0 if none did.
SLOT_BITS = 4
SLOT_MASK = (1 << SLOT_BITS) - 1


def _moves(store: Store) -> Ragged:
    """Row `synset * MOVE_COUNT + move` has the synsets that the move leads to."""
    by_move = [store.neighbours(forward, backward) for forward, backward in MOVES.values()]
    rows = [owners(found.ptr).astype(np.int64) * MOVE_COUNT + move for move, found in enumerate(by_move)]
    targets = [found.items for found in by_move]
    return Ragged.grouped(np.concatenate(rows), np.concatenate(targets), store.size * MOVE_COUNT)


def _strongly_related(store: Store) -> Ragged:
    """For each synset: itself, those one sideways link away, and neighbours that make a compound with it."""
    words = [
        [store.words[word] for word in row(store.synset_words, synset).tolist()]
        for synset in range(store.size)
    ]
    lower, upper = store.edges(shapes.DOWN)
    is_compound = np.array(
        [
            any(shapes.is_compound_of(x, y) for x in words[i] for y in words[j])
            for i, j in zip(lower.tolist(), upper.tolist(), strict=True)
        ],
        bool,
    )
    left, right = store.edges(shapes.SIDEWAYS)
    everyone = np.arange(store.size)
    a = np.concatenate([lower[is_compound], left, everyone])
    b = np.concatenate([upper[is_compound], right, everyone])
    return Ragged.grouped(np.concatenate([a, b]), np.concatenate([b, a]), store.size)


def build_index(store: Store) -> Bundle:
    return Bundle({}, flatten(moves=_moves(store), strong=_strongly_related(store)))


class Rules(NamedTuple):
    """Where a walk may go, and what it is worth. Shapes are numbered, and 0 is the empty one."""

    next_shape: Array  # by shape and move; or FORBIDDEN
    worth: Array  # a path's score before its length is taken off: by its shape, or by those of its halves


def _next_shapes(permitted: tuple[str, ...]) -> Array:
    number = {shape: at for at, shape in enumerate(permitted)}
    return np.array(
        [[number.get(shapes.extended(shape, move), FORBIDDEN) for move in MOVES] for shape in permitted]
    )


@helper
def _state(synset: int, length: int, shape: int) -> np.int64:
    return (np.int64(synset) << LENGTH_BITS | length) << SHAPE_BITS | shape


@helper
def _synset_of(state: int) -> int:
    return state >> (LENGTH_BITS + SHAPE_BITS)


@helper
def _length_of(state: int) -> int:
    return (state >> SHAPE_BITS) & LENGTH_MASK


@helper
def _shape_of(state: int) -> int:
    return state & SHAPE_MASK


@helper
def _arrival(state: int) -> int:
    """What a walk adds to the arrivals of the synset where it ends."""
    return (_length_of(state) + 1) << (SLOT_BITS * _shape_of(state))


@helper
def _arrived_length(arrivals: int, shape: int) -> np.int64:
    """The length of the walk that came with this shape, or -1."""
    slot = (np.int64(arrivals) >> (SLOT_BITS * shape)) & SLOT_MASK
    return slot - 1


@helper
def _walk(sources: Array, moves: Ragged, next_shape: Array, seen: Array, queue: Array) -> int:
    """Put in the queue a shortest walk to each synset with each shape, breadth first. Gives their number.

    `seen` has a bit for each shape that a synset was reached with. It is clear before and after.
    """
    end = 0
    for source in sources:
        queue[end] = _state(source, 0, 0)
        end += 1
    at = 0
    while at < end and _length_of(queue[at]) < LONGEST:
        state = queue[at]
        at += 1
        for move in range(MOVE_COUNT):
            shape = next_shape[_shape_of(state), move]
            if shape == FORBIDDEN:
                continue
            shape_bit = 1 << shape
            choices = _synset_of(state) * MOVE_COUNT + move
            for link in range(moves.ptr[choices], moves.ptr[choices + 1]):
                other = moves.items[link]
                if not seen[other] & shape_bit:
                    seen[other] |= shape_bit
                    queue[end] = _state(other, _length_of(state) + 1, shape)
                    end += 1
    for at in range(end):
        seen[_synset_of(queue[at])] = 0
    return end


@helper
def _any_strongly_related(xs: Array, ys: Array, strong: Ragged) -> bool:
    found = False
    for x in xs:
        for at in range(strong.ptr[x], strong.ptr[x + 1]):
            for y in ys:
                if y == strong.items[at]:
                    found = True
    return found


@helper
def _best_meeting(walks_a: Array, walks_b: Array, worth: Array, arrivals: Array) -> float:
    """The best score of a walk from each side that end together, or 0. `arrivals` is left clear."""
    for state in walks_a:
        arrivals[_synset_of(state)] |= _arrival(state)
    best = 0.0
    for state in walks_b:
        from_a = arrivals[_synset_of(state)]
        if not from_a:
            continue
        shape_b, length_b = _shape_of(state), _length_of(state)
        for shape_a in range(len(worth)):
            length_a = _arrived_length(from_a, shape_a)
            if length_a >= 0 and length_a + length_b <= LONGEST:
                best = max(best, worth[shape_a, shape_b] - length_a - length_b)
    for state in walks_a:
        arrivals[_synset_of(state)] = 0
    return best


@kernel
def _fill_pairs(
    a: Ragged,
    rows_a: Array,
    b: Ragged,
    rows_b: Array,
    moves: Ragged,
    strong: Ragged,
    rules: Rules,
    out: Array,
) -> None:
    """Walk from both bags, and join the halves where they meet."""
    next_shape, worth = rules
    size = len(strong.ptr) - 1
    seen = np.zeros(size, np.int32)
    arrivals = np.zeros(size, np.uint32)
    queue_a = np.empty(size * len(next_shape), np.int64)
    queue_b = np.empty_like(queue_a)
    for at in range(len(out)):
        xs, ys = row(a, rows_a[at]), row(b, rows_b[at])
        if len(xs) == 0 or len(ys) == 0:
            out[at] = NONE
        elif _any_strongly_related(xs, ys, strong):
            out[at] = STRONG
        else:
            count_a = _walk(xs, moves, next_shape, seen, queue_a)
            count_b = _walk(ys, moves, next_shape, seen, queue_b)
            out[at] = _best_meeting(queue_a[:count_a], queue_b[:count_b], worth, arrivals)


@kernel
def _fill_block(
    bags: Ragged, column_of: Array, moves: Ragged, strong: Ragged, rules: Rules, out: Array
) -> None:
    """Walk all allowed paths from each bag."""
    next_shape, worth = rules
    size = len(column_of)
    seen = np.zeros(size, np.int32)
    queue = np.empty(size * len(next_shape), np.int64)
    for bag in range(len(out)):
        sources = row(bags, bag)
        result = out[bag]
        if len(sources):
            result[:] = 0.0
        count = _walk(sources, moves, next_shape, seen, queue)
        for state in queue[:count]:
            column = column_of[_synset_of(state)]
            if column >= 0:
                result[column] = max(result[column], worth[_shape_of(state)] - _length_of(state))
        for source in sources:
            for other in row(strong, source):
                if column_of[other] >= 0:
                    result[column_of[other]] = STRONG


class HsoScorer(SenseScorer[Array]):
    couples_a_step = 1 << 13
    fewest_rows_a_step = 16

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        index = self.store.index("hso", build_index)
        self.moves = index.ragged("moves")
        self.strong = index.ragged("strong")

        def worth(shape: str) -> float:
            return shapes.path_score(shape, 0, options["c"], options["k"])

        meetings = [[worth(shapes.joined(a, b)) for b in HALVES] for a in HALVES]
        self.half_paths = Rules(_next_shapes(HALVES), np.array(meetings))
        self.whole_paths = Rules(_next_shapes(ALLOWED), np.array([worth(shape) for shape in ALLOWED]))

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.moves, self.strong, self.half_paths, out)

    def columns(self, synsets: Array) -> Array:
        """The column of each synset of the graph, or -1."""
        return places(synsets, self.store.size)

    def fill_block(self, a: Ragged, columns: Array, out: Array) -> None:
        _fill_block(a, columns, self.moves, self.strong, self.whole_paths, out)
