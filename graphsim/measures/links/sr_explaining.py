"""The path behind an `sr` score."""

import math
from typing import NamedTuple

import numpy as np

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, nodes_along
from graphsim.measures.links import sr
from graphsim.store.schema import LINK_NAMES, Link

TIE = 1e-9  # values that differ by less than this share of the best count as equal


class Step(NamedTuple):
    link: Link
    weight: float
    depth_factor: float


def best_path(engine: Engine, start: str, end: str) -> list[Step]:
    """The index holds scores and no paths, so each step takes the link that keeps the best score."""
    scorer = engine.scorer("sr", synonyms_score_one=True)
    deepest = int(engine.store.depth.max())
    weight_of = dict(zip(LINK_NAMES, sr.link_weights(engine.store), strict=True))
    steps = []
    here = start
    while here != end:
        touching = engine.by_name.links([here], LINK_NAMES, LINK_NAMES)
        links = [link for link in touching if link.source != link.target]
        others = [link.target if link.source == here else link.source for link in links]
        depth = engine.by_name.depths({here, *others})
        weights = np.array([weight_of[link.type] for link in links])
        other_depths = np.array([depth[other] for other in others])
        factors = sr.depth_factor(np.array(depth[here]), other_depths, deepest)
        rest_of_way = scorer.table([end], others)[0]
        values = weights * factors * rest_of_way
        best = int(np.argmax(values >= values.max() * (1 - TIE)))
        steps.append(Step(links[best], weights[best].item(), factors[best].item()))
        here = others[best]
    return steps


def explain(case: Case[sr.SrScorer], a: str, b: str) -> None:
    if a == b:
        case.out.reason = f"Both can mean {a}, which scores by its depth."
        return
    if case.out.score == 0:
        case.out.reason = "No path joins their senses."
        return
    steps = best_path(case.engine, a, b)
    compactness = math.prod(step.weight for step in steps)
    elaboration = math.prod(step.depth_factor for step in steps)
    case.out.reason = (
        f"The best path from {a} to {b} has {len(steps)} links: "
        f"SCM {compactness:.4g} x SPE {elaboration:.4g}."
    )
    trail = tuple(step.link for step in steps)
    notes = [f"weight {step.weight:.3g}, depth factor {step.depth_factor:.3g}" for step in steps]
    case.show_path(nodes_along(a, trail), trail, notes)
