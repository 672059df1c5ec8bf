"""The measures on the is-a hierarchy: by its paths and depths, or by information content."""

import math
from functools import partial

from graphsim.measures import options
from graphsim.measures.measure import Measure, Scale
from graphsim.measures.nearest import nearest_by_senses
from graphsim.measures.options import Option
from graphsim.measures.routes import SenseRoute
from graphsim.measures.sense_explaining import explain_senses
from graphsim.measures.taxonomy import explaining, formulas, searches
from graphsim.measures.taxonomy.route import InformationRoute
from graphsim.measures.taxonomy.scorer import TaxonomyScorer
from graphsim.measures.taxonomy.shared_lemma import li_scorer

PATH_FAMILY = "Taxonomy"
IC_FAMILY = "Information content"
PAIRS_A_QUERY = 1000

_IS_A = (options.POS, options.LANG, options.VIRTUAL_ROOT)
_SHARED_LEMMA = Option("shared_lemma", bool, False, "Synsets with a lemma in common are one link apart.")
_explain_shortest_path = partial(explain_senses, explaining.shortest_path, why_none=explaining.why_no_path)
_explain_deepest = partial(explain_senses, explaining.deepest_ancestor, why_none=explaining.why_no_path)
_explain_most_informative = partial(
    explain_senses, explaining.most_informative_ancestor, why_none=explaining.why_no_ic
)

MEASURES = (
    Measure(
        name="path",
        family=PATH_FAMILY,
        summary="1 over the nodes on the shortest is-a path",
        citation="Rada et al. 1989",
        compares="words",
        scale=Scale(),
        options=_IS_A,
        needs=(),
        scorer=partial(TaxonomyScorer, searches.path),
        explain=_explain_shortest_path,
        nearest=nearest_by_senses,
        route=SenseRoute("path", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="lch",
        family=PATH_FAMILY,
        summary="log of path length against the hierarchy's depth",
        citation="Leacock and Chodorow 1998",
        compares="words",
        scale=Scale(-1, 8, unit=None),
        options=_IS_A,
        needs=(),
        scorer=partial(TaxonomyScorer, searches.leacock_chodorow),
        explain=_explain_shortest_path,
        nearest=nearest_by_senses,
        route=SenseRoute("lch", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="wup",
        family=PATH_FAMILY,
        summary="depth of the deepest shared ancestor against the path",
        citation="Wu and Palmer 1994",
        compares="words",
        scale=Scale(),
        options=_IS_A,
        needs=(),
        scorer=partial(TaxonomyScorer, searches.wu_palmer),
        explain=_explain_deepest,
        nearest=nearest_by_senses,
        route=SenseRoute("wup", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="li",
        family=PATH_FAMILY,
        summary="falls with path length, rises with depth",
        citation="Li, Bandar and McLean 2003",
        compares="words",
        scale=Scale(),
        options=(*_IS_A, options.ALPHA, options.BETA, _SHARED_LEMMA),
        needs=(),
        scorer=li_scorer,
        explain=_explain_shortest_path,
        nearest=nearest_by_senses,
        route=SenseRoute("li", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="res",
        family=IC_FAMILY,
        summary="IC of the most informative shared ancestor",
        citation="Resnik 1995",
        compares="words",
        scale=Scale(0, math.inf),
        options=(*_IS_A, options.IC),
        needs=(),
        scorer=partial(TaxonomyScorer, searches.resnik),
        explain=_explain_most_informative,
        nearest=nearest_by_senses,
        route=InformationRoute("res", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="lin",
        family=IC_FAMILY,
        summary="shared IC over the senses' own",
        citation="Lin 1998",
        compares="words",
        scale=Scale(),
        options=(*_IS_A, options.IC),
        needs=(),
        scorer=partial(TaxonomyScorer, searches.lin),
        explain=_explain_most_informative,
        nearest=nearest_by_senses,
        route=InformationRoute("lin", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="jcn",
        family=IC_FAMILY,
        summary="1 over the IC distance",
        citation="Jiang and Conrath 1997",
        compares="words",
        scale=Scale(0, formulas.JCN_TOP),
        options=(*_IS_A, options.IC),
        needs=(),
        scorer=partial(TaxonomyScorer, searches.jiang_conrath),
        explain=_explain_most_informative,
        nearest=nearest_by_senses,
        route=InformationRoute("jcn", pairs_a_query=PAIRS_A_QUERY),
    ),
    Measure(
        name="jcn-linear",
        family=IC_FAMILY,
        summary="1 minus the scaled IC distance",
        citation="Jiang and Conrath 1997",
        compares="words",
        scale=Scale(),
        options=(*_IS_A, options.IC),
        needs=(),
        scorer=partial(TaxonomyScorer, searches.jiang_conrath_linear),
        explain=_explain_most_informative,
        nearest=nearest_by_senses,
        route=InformationRoute("jcn-linear", pairs_a_query=PAIRS_A_QUERY),
    ),
)
