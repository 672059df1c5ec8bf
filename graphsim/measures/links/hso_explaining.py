"""The strong relation or the path behind an `hso` score."""

from collections import defaultdict
from itertools import product

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, Trail, nodes_along
from graphsim.measures.links import hso_shapes as shapes
from graphsim.measures.links.hso import HsoScorer
from graphsim.measures.links.hso_shapes import DOWN, HALVES, LONGEST, MOVES, SIDEWAYS
from graphsim.store.schema import Link
from graphsim.text.spelling import normal

_DIRECTIONS = {"U": "up", "D": "down", "H": "sideways"}


def _moves(link: Link, here: str) -> list[str]:
    """The moves that crossing a link from `here` can be."""
    return [
        move
        for move, (forward, backward) in MOVES.items()
        if (here == link.source and link.type in forward) or (here == link.target and link.type in backward)
    ]


def _half_paths(engine: Engine, start: str) -> dict[str, dict[str, Trail]]:
    """For each synset reached, a shortest trail with each of the shapes in HALVES."""
    trails: dict[str, dict[str, Trail]] = defaultdict(dict, {start: {"": ()}})
    level = {start: [""]}  # the synsets that were reached last, and with what shapes
    for _ in range(LONGEST):
        if not level:
            break
        reached = defaultdict(list)
        for link in engine.by_name.links(level, DOWN + SIDEWAYS, SIDEWAYS):
            for here, there in ((link.source, link.target), (link.target, link.source)):
                if here not in level:
                    continue
                for shape, move in product(level[here], _moves(link, here)):
                    longer = shapes.extended(shape, move)
                    if longer in HALVES and longer not in trails[there]:
                        trails[there][longer] = (*trails[here][shape], link)
                        reached[there].append(longer)
        level = reached
    return trails


def _strong_link(engine: Engine, a: str, b: str) -> tuple[Link, str] | None:
    """The link that makes two synsets strongly related, and why it does."""
    links = engine.by_name.links([a, b], SIDEWAYS + DOWN)
    direct = [link for link in links if {link.source, link.target} == {a, b}]
    for link in direct:
        if link.type in SIDEWAYS:
            return link, "a sideways link joins them"
    synsets = engine.by_name.synsets([a, b])
    couples = product(map(normal, synsets[a].lemmas), map(normal, synsets[b].lemmas))
    if direct and any(shapes.is_compound_of(x, y) for x, y in couples):
        return direct[0], "they are linked, and a word of one is part of a compound of the other"
    return None


def _best_path(case: Case[HsoScorer], a: str, b: str) -> tuple[Trail, str]:
    """The best trail from `a` to `b`, and its shape. Ties go to the first in alphabetical order."""
    from_a, from_b = _half_paths(case.engine, a), _half_paths(case.engine, b)
    candidates = []
    for meeting in from_a.keys() & from_b.keys():
        for (half_a, first), (half_b, second) in product(from_a[meeting].items(), from_b[meeting].items()):
            trail = (*first, *reversed(second))
            shape = shapes.joined(half_a, half_b)
            if shape and len(trail) <= LONGEST:
                score = shapes.path_score(shape, len(trail), case.options["c"], case.options["k"])
                candidates.append((-score, trail, shape))
    _, trail, shape = min(candidates)
    return trail, shape


def _show_best_path(case: Case[HsoScorer], a: str, b: str) -> None:
    trail, shape = _best_path(case, a, b)
    nodes = nodes_along(a, trail)
    if shape.islower():  # the path is allowed from b to a
        nodes, trail = nodes[::-1], trail[::-1]
        shape = shapes.backwards(shape)
    directions = []
    for link, here in zip(trail, nodes, strict=False):
        move = next(move for move in _moves(link, here) if move in shape)
        directions.append(_DIRECTIONS[move])
    c, k = case.options["c"], case.options["k"]
    case.out.reason = (
        f"The best allowed path from {nodes[0]} to {nodes[-1]} scores {c:g} - {len(trail)} "
        f"links - {k:g} x {len(shape) - 1} turns."
    )
    case.show_path(nodes, trail, directions)


def explain(case: Case[HsoScorer], a: str, b: str) -> None:
    if a == b:
        case.out.reason = f"Both can mean {a}."
    elif case.out.score == 0:
        case.out.reason = f"No allowed path of up to {LONGEST} links joins their senses."
    elif strong := _strong_link(case.engine, a, b):
        link, why = strong
        case.out.reason = f"{a} and {b} are strongly related: {why}."
        case.show_path([a, b], [link], [""])
    else:
        _show_best_path(case, a, b)
