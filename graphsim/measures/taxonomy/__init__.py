"""The measures on the is-a hierarchy: by its paths and depths, or by information content."""

import math
from functools import partial

from graphsim.measures import options
from graphsim.measures.measure import Measure, Scale
from graphsim.measures.nearest import nearest_by_senses
from graphsim.measures.options import Option
from graphsim.measures.sense_explaining import explain_senses
from graphsim.measures.taxonomy import explaining, scorer
from graphsim.measures.taxonomy.route import HierarchyRoute
from graphsim.measures.taxonomy.scorer import TaxonomyScorer

_IS_A = (options.POS, options.LANG, options.VIRTUAL_ROOT)
_IC = (*_IS_A, options.IC)
_SHARED_LEMMA = Option("shared_lemma", bool, False, "Synsets with a lemma in common are one link apart.")


def _declared(
    name: str, summary: str, citation: str, scale: Scale, own: tuple[Option, ...]
) -> Measure[TaxonomyScorer]:
    return Measure(
        name=name,
        family="Information content" if options.IC in own else "Taxonomy",
        summary=summary,
        citation=citation,
        compares="words",
        scale=scale,
        options=own,
        needs=(),
        scorer=lambda engine, given: scorer.scorer(engine, name, given),
        explain=partial(
            explain_senses, partial(explaining.is_a, measure=name), why_none=explaining.why_incomparable
        ),
        nearest=nearest_by_senses,
        route=HierarchyRoute(name, pairs_a_query=1000),
    )


MEASURES = (
    _declared("path", "1 over the nodes on the shortest is-a path", "Rada et al. 1989", Scale(), _IS_A),
    _declared(
        "lch",
        "log of path length against the hierarchy's depth",
        "Leacock and Chodorow 1998",
        Scale(-1, 8, None),
        _IS_A,
    ),
    _declared(
        "wup", "depth of the deepest shared ancestor against the path", "Wu and Palmer 1994", Scale(), _IS_A
    ),
    _declared(
        "li",
        "falls with path length, rises with depth",
        "Li, Bandar and McLean 2003",
        Scale(),
        (*_IS_A, options.ALPHA, options.BETA, _SHARED_LEMMA),
    ),
    _declared("res", "IC of the most informative shared ancestor", "Resnik 1995", Scale(0, math.inf), _IC),
    _declared("lin", "shared IC over the senses' own", "Lin 1998", Scale(), _IC),
    _declared("jcn", "1 over the IC distance", "Jiang and Conrath 1997", Scale(0, 1e7), _IC),
    _declared("jcn-linear", "1 minus the scaled IC distance", "Jiang and Conrath 1997", Scale(), _IC),
)
