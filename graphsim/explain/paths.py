"""The paths behind the is-a measures, `hso` and `sr`, found again through any engine."""

import math
from collections import defaultdict

import numpy as np

from graphsim.explain.explanation import Case
from graphsim.measures import hso, sr
from graphsim.measures.engine import Engine
from graphsim.schema import LINK_NAMES, Link
from graphsim.text.english import definition
from graphsim.text.spelling import normal

Route = tuple[Link, ...]
VIRTUAL_ROOT = "(virtual root)"
_DIRECTIONS = {"U": "up", "D": "down", "H": "sideways"}


def nodes_along(start: str, route: Route) -> list[str]:
    nodes = [start]
    for link in route:
        nodes.append(link.target if link.source == nodes[-1] else link.source)
    return nodes


def climbs(engine: Engine, start: str) -> dict[str, Route]:
    """A shortest way up to each ancestor; the first in alphabetical order on ties."""
    routes: dict[str, Route] = {start: ()}
    level = [start]
    while level:
        links, level = engine.links(level, ["IS_A"]), []
        for link in links:
            if link.target not in routes:
                routes[link.target] = (*routes[link.source], link)
                level.append(link.target)
    return routes


def is_a(case: Case, a: str, b: str, measure: str) -> None:
    engine, options = case.engine, case.options
    up_a, up_b = climbs(engine, a), climbs(engine, b)
    depth, shared = engine.depths(up_a.keys() | up_b.keys()), sorted(up_a.keys() & up_b.keys())
    ic = {VIRTUAL_ROOT: 0.0}
    if "ic" in options:
        names = [a, b, *shared]
        ic |= zip(names, engine.scorer("res", ic=options["ic"]).score(names, names).tolist(), strict=True)
    if options["virtual_root"] and engine.synsets([a])[a].pos == "v":
        for routes in (up_a, up_b):
            root = next(name for name in routes if depth[name] == 0)
            routes[VIRTUAL_ROOT] = (*routes[root], Link("IS_A", root, VIRTUAL_ROOT))
        shared.append(VIRTUAL_ROOT)
        depth[VIRTUAL_ROOT] = -1

    def preference(name: str) -> tuple[float, ...]:
        length = len(up_a[name]) + len(up_b[name])
        if "ic" in options:
            return -ic[name], name == VIRTUAL_ROOT, length
        return (-depth[name], length) if measure == "wup" else (length, -depth[name])

    meeting = min(shared, key=preference)
    route = (*up_a[meeting], *reversed(up_b[meeting]))
    nodes = nodes_along(a, route)
    if meeting == VIRTUAL_ROOT:
        case.node(VIRTUAL_ROOT, "root", 1, 0)
        case.out.reason = (
            f"{a} and {b} meet only at the virtual root above all verbs, {len(route)} links apart."
        )
    else:
        gloss = engine.synsets([meeting])[meeting].gloss
        case.out.details.append(f"shared ancestor {meeting}: {definition(gloss)}".rstrip(": "))
        where = f"{a} and {b} meet at {meeting}, {len(route)} link{'s' * (len(route) != 1)} apart"
        case.out.reason = f"{where if a != b else f'Both can mean {a}'}, at depth {depth[meeting]}."
    if "ic" in options:
        case.out.details.append(
            f"IC ({options['ic']}): "
            + ", ".join(f"{name} {ic[name]:.4f}" for name in dict.fromkeys((a, b, meeting)))
        )
    case.show_path(nodes, route, [""] * len(route), len(up_a[meeting]))


def _moves(link: Link, here: str) -> list[str]:
    """The HSO moves that crossing a link from `here` can be."""
    sides = [side for side, end in enumerate((link.source, link.target)) if end == here]
    return [move for move, types in hso.MOVES.items() if any(link.type in types[side] for side in sides)]


def _near_walks(engine: Engine, start: str) -> dict[str, dict[str, Route]]:
    """For each synset reached, a shortest route of each near shape."""
    found: dict[str, dict[str, Route]] = defaultdict(dict, {start: {"": ()}})
    level = {start: [""]}
    for _ in range(hso.LONGEST):
        reached = defaultdict(list)
        for link in engine.links(level, hso.DOWN + hso.SIDEWAYS, hso.SIDEWAYS) if level else ():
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
        for link in case.engine.links([a, b], hso.SIDEWAYS + hso.DOWN)
        if {link.source, link.target} == {a, b}
    ]
    words = [[normal(lemma) for lemma in synset.lemmas] for synset in case.engine.synsets([a, b]).values()]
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
    oracle, deepest = engine.scorer("sr", synonyms_score_one=True), max(engine.facts.deepest.values())
    steps: list[tuple[Link, float, float]] = []
    while a != b:
        links = [link for link in engine.links([a], LINK_NAMES, LINK_NAMES) if link.source != link.target]
        others = [link.target if link.source == a else link.source for link in links]
        depth = engine.depths({a, *others})
        weights = np.array([engine.facts.link_weights[link.type] for link in links])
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
