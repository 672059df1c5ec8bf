"""The common ancestor behind an is-a score, and the paths up to it."""

from collections.abc import Sequence

import numpy as np

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, Trail, nodes_along
from graphsim.store.schema import Link
from graphsim.text.english import definition
from graphsim.text.readings import POS_NAMES, Reading, pos_class

VIRTUAL_ROOT = "(virtual root)"


def climbs(engine: Engine, start: str) -> dict[str, Trail]:
    """A shortest way up to each ancestor; the first in alphabetical order on ties."""
    routes: dict[str, Trail] = {start: ()}
    level = [start]
    while level:
        links, level = engine.by_name.links(level, ["IS_A"]), []
        for link in links:
            if link.target not in routes:
                routes[link.target] = (*routes[link.source], link)
                level.append(link.target)
    return routes


def is_a(case: Case, a: str, b: str, measure: str) -> None:
    engine, options = case.engine, case.options
    up_a, up_b = climbs(engine, a), climbs(engine, b)
    depth, shared = engine.by_name.depths(up_a.keys() | up_b.keys()), sorted(up_a.keys() & up_b.keys())
    ic = {VIRTUAL_ROOT: 0.0}
    if "ic" in options:
        names = [a, b, *shared]
        ic |= zip(names, engine.scorer("res", ic=options["ic"]).score(names, names).tolist(), strict=True)
    if options["virtual_root"] and engine.by_name.synsets([a])[a].pos == "v":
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
        gloss = engine.by_name.synsets([meeting])[meeting].gloss
        case.out.details.append(f"shared ancestor {meeting}: {definition(gloss)}".rstrip(": "))
        where = f"{a} and {b} meet at {meeting}, {len(route)} link{'s' * (len(route) != 1)} apart"
        case.out.reason = f"{where if a != b else f'Both can mean {a}'}, at depth {depth[meeting]}."
    if "ic" in options:
        case.out.details.append(
            f"IC ({options['ic']}): "
            + ", ".join(f"{name} {ic[name]:.4f}" for name in dict.fromkeys((a, b, meeting)))
        )
    case.show_path(nodes, route, [""] * len(route), len(up_a[meeting]))


def why_incomparable(case: Case, first: Sequence[Reading], second: Sequence[Reading]) -> str:
    kinds = [list(dict.fromkeys(pos_class(reading.pos) for reading in side)) for side in (first, second)]
    if not set(kinds[0]) & set(kinds[1]) & set("nv"):
        a, b = (" or ".join(POS_NAMES[pos] for pos in side) for side in kinds)
        return (
            f"The is-a hierarchy compares nouns with nouns and verbs with verbs, and these are {a} and {b}. "
            "hso, sr, lesk, vector and related compare any parts of speech."
        )
    is_a = {name: case.options[name] for name in ("pos", "virtual_root")}
    if np.isnan(case.engine.scorer("path", **is_a).one(*case.texts)):
        return "Their senses have no common ancestor."
    return f"{case.options['ic']} has no count for these senses. Use a smoothed (-add1) file, or ic=seco."
