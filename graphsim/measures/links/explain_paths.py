"""The paths behind the is-a measures, `hso` and `sr`, found again through any engine."""

import math
from collections import defaultdict

import numpy as np

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, Trail, nodes_along
from graphsim.measures.links import hso, sr
from graphsim.store.schema import LINK_NAMES, Link
from graphsim.text.spelling import normal

_DIRECTIONS = {"U": "up", "D": "down", "H": "sideways"}


def _moves(link: Link, here: str) -> list[str]:
    """The HSO moves that crossing a link from `here` can be."""
    sides = [side for side, end in enumerate((link.source, link.target)) if end == here]
    return [move for move, types in hso.MOVES.items() if any(link.type in types[side] for side in sides)]


def _near_walks(engine: Engine, start: str) -> dict[str, dict[str, Trail]]:
    """For each synset reached, a shortest route of each near shape."""
    found: dict[str, dict[str, Trail]] = defaultdict(dict, {start: {"": ()}})
    level = {start: [""]}
    for _ in range(hso.LONGEST):
        reached = defaultdict(list)
        for link in engine.by_name.links(level, hso.DOWN + hso.SIDEWAYS, hso.SIDEWAYS) if level else ():
            for here, there in ((link.source, link.target), (link.target, link.source)):
                for shape, move in (
                    (shape, move) for shape in level.get(here, ()) for move in _moves(link, here)
                ):
                    if (after := hso.extended(shape, move)) in hso.NEAR and after not in found[there]:
                        found[there][after] = (*found[here][shape], link)
                        reached[there].append(after)
        level = reached
    return found


def hirst_st_onge(case: Case, a: str, b: str) -> None:
    if a == b or case.out.score == 0:
        case.out.reason = (
            f"Both can mean {a}."
            if a == b
            else f"No allowed path of up to {hso.LONGEST} links joins their senses."
        )
        return
    direct = [
        link
        for link in case.engine.by_name.links([a, b], hso.SIDEWAYS + hso.DOWN)
        if {link.source, link.target} == {a, b}
    ]
    words = [
        [normal(lemma) for lemma in synset.lemmas] for synset in case.engine.by_name.synsets([a, b]).values()
    ]
    sideways = [link for link in direct if link.type in hso.SIDEWAYS]
    if sideways or (
        direct and any(hso.is_part(x, y) or hso.is_part(y, x) for x in words[0] for y in words[1])
    ):
        why = (
            "a sideways link joins them"
            if sideways
            else "they are linked, and a word of one is part of a compound of the other"
        )
        case.out.reason = f"{a} and {b} are strongly related: {why}."
        return case.show_path([a, b], (sideways or direct)[:1], [""])
    from_a, from_b = _near_walks(case.engine, a), _near_walks(case.engine, b)
    _, route, shape = min(
        (len(first) + len(second) - hso.worth(shape, case.options), (*first, *reversed(second)), shape)
        for name in from_a.keys() & from_b.keys()
        for start, first in from_a[name].items()
        for end, second in from_b[name].items()
        if len(first) + len(second) <= hso.LONGEST and (shape := hso.extended(start, hso.backwards(end)))
    )
    nodes = nodes_along(a, route)
    if shape.islower():
        nodes, route, shape = nodes[::-1], route[::-1], hso.backwards(shape)
    notes = [
        _DIRECTIONS[next(move for move in _moves(link, here) if move in shape)]
        for link, here in zip(route, nodes, strict=False)
    ]
    c, k = case.options["c"], case.options["k"]
    case.out.reason = (
        f"The best allowed path from {nodes[0]} to {nodes[-1]} scores {c:g} - {len(route)} "
        f"links - {k:g} x {len(shape) - 1} turns."
    )
    case.show_path(nodes, route, notes)


def best_route(engine: Engine, a: str, b: str) -> list[tuple[Link, float, float]]:
    """The links of `sr`'s path with weights and depth factors: at each step, the link that keeps most."""
    oracle, deepest = engine.scorer("sr", synonyms_score_one=True), int(engine.store.depth.max())
    link_weights = sr.link_weights(engine.store)
    steps: list[tuple[Link, float, float]] = []
    while a != b:
        links = [
            link for link in engine.by_name.links([a], LINK_NAMES, LINK_NAMES) if link.source != link.target
        ]
        others = [link.target if link.source == a else link.source for link in links]
        depth = engine.by_name.depths({a, *others})
        weights = np.array([link_weights[LINK_NAMES.index(link.type)] for link in links])
        factors = sr.elaboration(np.array(depth[a]), np.array([depth[other] for other in others]), deepest)
        values = weights * factors * oracle.table([b], others)[0]
        best = int(np.argmax(values >= values.max() * (1 - 1e-9)))
        steps.append((links[best], weights[best].item(), factors[best].item()))
        a = others[best]
    return steps


def semantic_relatedness(case: Case, a: str, b: str) -> None:
    if a == b or case.out.score == 0:
        case.out.reason = (
            f"Both can mean {a}, which scores by its depth." if a == b else "No path joins their senses."
        )
        return
    route, weights, factors = zip(*best_route(case.engine, a, b), strict=True)
    case.out.reason = (
        f"The best path from {a} to {b} has {len(route)} links: "
        f"SCM {math.prod(weights):.4g} x SPE {math.prod(factors):.4g}."
    )
    notes = (
        f"weight {weight:.3g}, depth factor {factor:.3g}"
        for weight, factor in zip(weights, factors, strict=True)
    )
    case.show_path(nodes_along(a, route), route, notes)
