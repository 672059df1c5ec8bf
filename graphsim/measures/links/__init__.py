"""The measures on all kinds of links, and on glosses."""

import math
from functools import partial

from graphsim.measures import options
from graphsim.measures.links import (
    hso,
    hso_explaining,
    lesk,
    lesk_explaining,
    sr,
    sr_explaining,
    vector,
    vector_explaining,
    xsim,
    xsim_explaining,
)
from graphsim.measures.links.hso_shapes import STRONG
from graphsim.measures.measure import Measure, Scale, stored_index
from graphsim.measures.nearest import nearest_by_senses
from graphsim.measures.options import Option
from graphsim.measures.routes import SenseRoute, ServerIndex
from graphsim.measures.sense_explaining import explain_senses

FAMILY = "Links and glosses"
_SENSES = (options.POS, options.LANG)

MEASURES = (
    Measure(
        name="hso",
        family=FAMILY,
        summary="best short path with few turns, over most links",
        citation="Hirst and St-Onge 1998",
        compares="words",
        scale=Scale(0, STRONG, unit=STRONG),
        options=(
            *_SENSES,
            Option("c", float, 8.0, "HSO: a path's score before its length and turns.", high=STRONG),
            Option("k", float, 1.0, "HSO: the cost of a turn.", high=STRONG),
        ),
        needs=(stored_index("hso"),),
        scorer=hso.HsoScorer,
        explain=partial(explain_senses, hso_explaining.explain),
        nearest=nearest_by_senses,
        route=SenseRoute("hso"),
    ),
    Measure(
        name="sr",
        family=FAMILY,
        summary="best weighted path over all links (Omiotis's SCM·SPE)",
        citation="Tsatsaronis, Varlamis and Vazirgiannis 2010",
        compares="words",
        scale=Scale(),
        options=(*_SENSES, options.SYNONYMS),
        needs=(stored_index("sr"),),
        scorer=sr.SrScorer,
        explain=partial(explain_senses, sr_explaining.explain),
        nearest=nearest_by_senses,
        route=SenseRoute("sr", ServerIndex("sr", lists=sr.labels_for_server)),
    ),
    Measure(
        name="lesk",
        family=FAMILY,
        summary="phrases shared by the glosses of the senses and their neighbours",
        citation="Banerjee and Pedersen 2003",
        compares="words",
        scale=Scale(0, math.inf, unit=None),
        options=(*_SENSES, Option("stopwords", bool, True, "Leave function words out.")),
        needs=(stored_index("lesk"),),
        scorer=lesk.LeskScorer,
        explain=partial(explain_senses, lesk_explaining.explain),
        nearest=nearest_by_senses,
        route=None,
    ),
    Measure(
        name="vector",
        family=FAMILY,
        summary="cosine of gloss vectors",
        citation="Patwardhan and Pedersen 2006",
        compares="words",
        scale=Scale(),
        options=_SENSES,
        needs=(stored_index("vector"),),
        scorer=vector.scorer,
        explain=partial(explain_senses, vector_explaining.explain),
        nearest=nearest_by_senses,
        route=SenseRoute("vector", ServerIndex("vector", vectors=vector.synset_vectors)),
    ),
    Measure(
        name="xsim",
        family=FAMILY,
        summary="overlap of definitions and neighbourhoods (a reconstruction)",
        citation="Petrakis et al. 2006",
        compares="words",
        scale=Scale(),
        options=_SENSES,
        needs=(stored_index("xsim"),),
        scorer=xsim.XsimScorer,
        explain=partial(explain_senses, xsim_explaining.explain),
        nearest=nearest_by_senses,
        route=SenseRoute("xsim", ServerIndex("xsim", lists=xsim.stems_for_server)),
    ),
)
