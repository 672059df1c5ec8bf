"""The common ancestor behind an is-a score, and the paths up to it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, Trail, nodes_along
from graphsim.measures.taxonomy.scorer import TaxonomyScorer
from graphsim.store.schema import Link
from graphsim.text.english import definition
from graphsim.text.readings import POS_NAMES, Reading, pos_class

VIRTUAL_ROOT = "(virtual root)"


class Ancestor(NamedTuple):
    """A common ancestor of two senses, and the way up to it from each."""

    name: str
    depth: int
    from_a: Trail
    from_b: Trail

    @property
    def length(self) -> int:
        return len(self.from_a) + len(self.from_b)


def _climbs(engine: Engine, start: str) -> dict[str, Trail]:
    """A shortest way up to each ancestor, the nearest first; the first in alphabetical order on ties."""
    trails: dict[str, Trail] = {start: ()}
    level = [start]
    while level:
        links = engine.by_name.links(level, ["IS_A"])
        level = []
        for link in links:
            if link.target not in trails:
                trails[link.target] = (*trails[link.source], link)
                level.append(link.target)
    return trails


def _common_ancestors(case: Case[TaxonomyScorer], a: str, b: str) -> list[Ancestor]:
    """In alphabetical order, with the virtual root last."""
    by_name = case.engine.by_name
    up_a, up_b = _climbs(case.engine, a), _climbs(case.engine, b)
    depth = by_name.depths(up_a.keys() | up_b.keys())
    shared = sorted(up_a.keys() & up_b.keys())
    ancestors = [Ancestor(name, depth[name], up_a[name], up_b[name]) for name in shared]

    def to_virtual_root(trails: dict[str, Trail]) -> Trail:
        nearest_root = next(name for name in trails if depth[name] == 0)
        return (*trails[nearest_root], Link("IS_A", nearest_root, VIRTUAL_ROOT))

    if case.options["virtual_root"] and by_name.synsets([a])[a].pos == "v":
        ancestors.append(Ancestor(VIRTUAL_ROOT, -1, to_virtual_root(up_a), to_virtual_root(up_b)))
    return ancestors


def _show(case: Case[TaxonomyScorer], a: str, b: str, ancestor: Ancestor, notes: Sequence[str] = ()) -> None:
    out = case.out
    name, length = ancestor.name, ancestor.length
    if name == VIRTUAL_ROOT:
        case.node(VIRTUAL_ROOT, "root", 1, 0)
        out.reason = f"{a} and {b} meet only at the virtual root above all verbs, {length} links apart."
    else:
        gloss = case.engine.by_name.synsets([name])[name].gloss
        out.details.append(f"shared ancestor {name}: {definition(gloss)}".rstrip(": "))
        links = "1 link" if length == 1 else f"{length} links"
        meeting = f"Both can mean {a}" if a == b else f"{a} and {b} meet at {name}, {links} apart"
        out.reason = f"{meeting}, at depth {ancestor.depth}."
    out.details += notes
    trail = (*ancestor.from_a, *reversed(ancestor.from_b))
    case.show_path(nodes_along(a, trail), trail, [""] * length, apex=len(ancestor.from_a))


def shortest_path(case: Case[TaxonomyScorer], a: str, b: str) -> None:
    ancestors = _common_ancestors(case, a, b)
    _show(case, a, b, min(ancestors, key=lambda ancestor: (ancestor.length, -ancestor.depth)))


def deepest_ancestor(case: Case[TaxonomyScorer], a: str, b: str) -> None:
    ancestors = _common_ancestors(case, a, b)
    _show(case, a, b, min(ancestors, key=lambda ancestor: (-ancestor.depth, ancestor.length)))


def most_informative_ancestor(case: Case[TaxonomyScorer], a: str, b: str) -> None:
    ancestors = _common_ancestors(case, a, b)
    names = [a, b, *(ancestor.name for ancestor in ancestors if ancestor.name != VIRTUAL_ROOT)]
    # A synset's Resnik score with itself is its IC.
    values = case.engine.scorer("res", ic=case.options["ic"]).score(names, names)
    ic = dict(zip(names, values.tolist(), strict=True)) | {VIRTUAL_ROOT: 0.0}

    def preference(ancestor: Ancestor) -> tuple[float, bool, int]:
        return -ic[ancestor.name], ancestor.name == VIRTUAL_ROOT, ancestor.length

    best = min(ancestors, key=preference)
    listed = ", ".join(f"{name} {ic[name]:.4f}" for name in dict.fromkeys((a, b, best.name)))
    _show(case, a, b, best, [f"IC ({case.options['ic']}): {listed}"])


def _parts_of_speech(readings: Sequence[Reading]) -> list[str]:
    return list(dict.fromkeys(pos_class(reading.pos) for reading in readings))


def why_no_path(case: Case[TaxonomyScorer], first: Sequence[Reading], second: Sequence[Reading]) -> str:
    pos_a, pos_b = _parts_of_speech(first), _parts_of_speech(second)
    if any(pos in pos_a and pos in pos_b for pos in "nv"):
        return "Their senses have no common ancestor."
    a, b = (" or ".join(POS_NAMES[pos] for pos in side) for side in (pos_a, pos_b))
    return (
        f"The is-a hierarchy compares nouns with nouns and verbs with verbs, and these are {a} and {b}. "
        "hso, sr, lesk, vector and related compare any parts of speech."
    )


def why_no_ic(case: Case[TaxonomyScorer], first: Sequence[Reading], second: Sequence[Reading]) -> str:
    options = case.options
    path = case.engine.scorer("path", pos=options["pos"], virtual_root=options["virtual_root"])
    if math.isnan(path.one(*case.texts)):
        return why_no_path(case, first, second)
    return f"{options['ic']} has no count for these senses. Use a smoothed (-add1) file, or ic=seco."
