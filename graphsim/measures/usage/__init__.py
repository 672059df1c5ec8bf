"""The measures on how words are used in a corpus, or on a wiki."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from graphsim.corpus.folder import GLOSS_INDEX
from graphsim.measures import options
from graphsim.measures.measure import Measure, Need, Scale, SomeMeasure, stored_index
from graphsim.measures.nearest import nearest_words
from graphsim.measures.options import Option
from graphsim.measures.routes import Route
from graphsim.measures.usage import explaining, hits, neighbours, semsim, snippets
from graphsim.measures.usage.route import CorpusRoute

FAMILY = "Corpus"
GLOSS_CORPUS = stored_index(GLOSS_INDEX)
_COUNTS = (options.CORPUS, options.SEARCH)
_IP = "Iosif and Potamianos 2007"


def _declared(
    name: str,
    summary: str,
    citation: str,
    scale: Scale,
    scorer: Callable[..., Any],
    own: tuple[Option, ...],
    route: Route | None,
    needs: tuple[Need, ...] = (),
) -> SomeMeasure:
    return Measure(
        name=name,
        family=FAMILY,
        summary=summary,
        citation=citation,
        compares="words",
        scale=scale,
        options=own,
        needs=(GLOSS_CORPUS, *needs),
        scorer=lambda engine, given: scorer(engine, name, given),
        explain=partial(explaining.usage, measure=name),
        nearest=nearest_words,
        route=route,
    )


MEASURES = (
    _declared(
        "jaccard",
        "documents with both words over those with either",
        _IP,
        Scale(),
        hits.HitScorer,
        _COUNTS,
        CorpusRoute("jaccard"),
    ),
    _declared(
        "dice",
        "documents with both words over the mean of each",
        _IP,
        Scale(),
        hits.HitScorer,
        _COUNTS,
        CorpusRoute("dice"),
    ),
    _declared(
        "pmi",
        "pointwise mutual information in documents, in bits",
        _IP,
        Scale(-math.inf, math.inf, None),
        hits.HitScorer,
        _COUNTS,
        CorpusRoute("pmi"),
    ),
    _declared(
        "context-wide",
        "cosine of the words around each, in top documents",
        _IP,
        Scale(),
        snippets.wide_scorer,
        (
            *_COUNTS,
            options.DOCUMENTS,
            Option("window", int, 2, "Tokens on each side that count.", low=1, high=1000),
            Option("weighting", str, "binary", "How words are weighted.", ("binary", "frequency")),
            Option("query_type", int, 1, "1 reads documents with both words, 2 each word's own.", (1, 2)),
        ),
        CorpusRoute("context-wide"),
    ),
    _declared(
        "context-narrow",
        "cosines of the words directly before and after",
        _IP,
        Scale(),
        neighbours.CompanyScorer,
        (options.CORPUS,),
        CorpusRoute("context-narrow"),
    ),
    _declared(
        "socpmi",
        "second-order co-occurrence PMI",
        "Islam and Inkpen 2006",
        Scale(),
        neighbours.CompanyScorer,
        (options.CORPUS, *options.SOCPMI),
        CorpusRoute("socpmi"),
    ),
    _declared(
        "sahami",
        "cosine of queries expanded with their snippets",
        "Sahami and Heilman 2006",
        Scale(),
        snippets.ExpansionScorer,
        (
            *_COUNTS,
            replace(options.DOCUMENTS, default=200, low=1),
            Option("terms", int, 50, "Terms kept from each snippet.", low=1, high=1000),
            Option("snippet", int, 160, "Tokens in a snippet.", low=2, high=10_000),
        ),
        None,
    ),
    _declared(
        "semsim",
        "an SVM on hit counts and patterns (a reconstruction)",
        "Bollegala, Matsuo and Ishizuka 2007",
        Scale(),
        semsim.SemSimScorer,
        (*_COUNTS, Option("few", int, 0, "Count features are 0 up to this many joint hits.")),
        None,
        (Need("semsim", semsim.is_trained, is_built_ahead=False),),
    ),
)
