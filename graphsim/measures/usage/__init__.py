"""The measures on how words are used in a corpus, or on a wiki."""

import math
from dataclasses import replace
from functools import partial

from graphsim.corpus.folder import GLOSS_INDEX
from graphsim.measures import options
from graphsim.measures.measure import Measure, Need, Scale, stored_index
from graphsim.measures.nearest import nearest_words
from graphsim.measures.options import Option
from graphsim.measures.usage import explaining, hits, neighbours, semsim, semsim_training, snippets
from graphsim.measures.usage.explaining import explain_terms
from graphsim.measures.usage.route import CorpusRoute, WideContextRoute

FAMILY = "Corpus"
GLOSS_CORPUS = stored_index(GLOSS_INDEX)
_CORPUS_OR_WIKI = (options.CORPUS, options.SEARCH)
_IOSIF_POTAMIANOS = "Iosif and Potamianos 2007"

MEASURES = (
    Measure(
        name="jaccard",
        family=FAMILY,
        summary="documents with both words over those with either",
        citation=_IOSIF_POTAMIANOS,
        compares="words",
        scale=Scale(),
        options=_CORPUS_OR_WIKI,
        needs=(GLOSS_CORPUS,),
        scorer=partial(hits.HitScorer, hits.jaccard),
        explain=partial(explain_terms, explaining.hit_counts),
        nearest=nearest_words,
        route=CorpusRoute("jaccard"),
    ),
    Measure(
        name="dice",
        family=FAMILY,
        summary="documents with both words over the mean of each",
        citation=_IOSIF_POTAMIANOS,
        compares="words",
        scale=Scale(),
        options=_CORPUS_OR_WIKI,
        needs=(GLOSS_CORPUS,),
        scorer=partial(hits.HitScorer, hits.dice),
        explain=partial(explain_terms, explaining.hit_counts),
        nearest=nearest_words,
        route=CorpusRoute("dice"),
    ),
    Measure(
        name="pmi",
        family=FAMILY,
        summary="pointwise mutual information in documents, in bits",
        citation=_IOSIF_POTAMIANOS,
        compares="words",
        scale=Scale(-math.inf, math.inf, unit=None),
        options=_CORPUS_OR_WIKI,
        needs=(GLOSS_CORPUS,),
        scorer=partial(hits.HitScorer, hits.pmi),
        explain=partial(explain_terms, explaining.hit_counts),
        nearest=nearest_words,
        route=CorpusRoute("pmi"),
    ),
    Measure(
        name="context-wide",
        family=FAMILY,
        summary="cosine of the words around each, in top documents",
        citation=_IOSIF_POTAMIANOS,
        compares="words",
        scale=Scale(),
        options=(
            *_CORPUS_OR_WIKI,
            options.DOCUMENTS,
            Option("window", int, 2, "Tokens on each side that count.", low=1, high=1000),
            Option("weighting", str, "binary", "How words are weighted.", ("binary", "frequency")),
            Option("query_type", int, 1, "1 reads documents with both words, 2 each word's own.", (1, 2)),
        ),
        needs=(GLOSS_CORPUS,),
        scorer=snippets.wide_context_scorer,
        explain=partial(explain_terms, explaining.shared_context),
        nearest=nearest_words,
        route=WideContextRoute("context-wide"),
    ),
    Measure(
        name="context-narrow",
        family=FAMILY,
        summary="cosines of the words directly before and after",
        citation=_IOSIF_POTAMIANOS,
        compares="words",
        scale=Scale(),
        options=(options.CORPUS,),
        needs=(GLOSS_CORPUS,),
        scorer=partial(neighbours.NeighbourScorer, neighbours.narrow_context),
        explain=partial(explain_terms, explaining.shared_context),
        nearest=nearest_words,
        route=CorpusRoute("context-narrow"),
    ),
    Measure(
        name="socpmi",
        family=FAMILY,
        summary="second-order co-occurrence PMI",
        citation="Islam and Inkpen 2006",
        compares="words",
        scale=Scale(),
        options=(options.CORPUS, *options.SOCPMI),
        needs=(GLOSS_CORPUS,),
        scorer=partial(neighbours.NeighbourScorer, neighbours.second_order_pmi),
        explain=partial(explain_terms, explaining.shared_context),
        nearest=nearest_words,
        route=CorpusRoute("socpmi"),
    ),
    Measure(
        name="sahami",
        family=FAMILY,
        summary="cosine of queries expanded with their snippets",
        citation="Sahami and Heilman 2006",
        compares="words",
        scale=Scale(),
        options=(
            *_CORPUS_OR_WIKI,
            replace(options.DOCUMENTS, default=200, low=1),
            Option("terms", int, 50, "Terms kept from each snippet.", low=1, high=1000),
            Option("snippet", int, 160, "Tokens in a snippet.", low=2, high=10_000),
        ),
        needs=(GLOSS_CORPUS,),
        scorer=partial(snippets.OwnDocumentsScorer, snippets.expansion),
        explain=partial(explain_terms, explaining.shared_context),
        nearest=nearest_words,
        route=None,
    ),
    Measure(
        name="semsim",
        family=FAMILY,
        summary="an SVM on hit counts and patterns (a reconstruction)",
        citation="Bollegala, Matsuo and Ishizuka 2007",
        compares="words",
        scale=Scale(),
        options=(*_CORPUS_OR_WIKI, Option("few", int, 0, "Count features are 0 up to this many joint hits.")),
        needs=(GLOSS_CORPUS, Need("semsim", semsim_training.is_trained, is_built_ahead=False)),
        scorer=semsim.SemSimScorer,
        explain=partial(explain_terms, explaining.hit_counts_and_patterns),
        nearest=nearest_words,
        route=None,
    ),
)
