"""`related` and `similar`: models fitted to human ratings, for words and for sentences."""

from functools import partial

from graphsim.measures import options
from graphsim.measures.fitted import embedding, explaining
from graphsim.measures.fitted.route import WordsRoute
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.space import RELATED, SIMILAR, Aim
from graphsim.measures.measure import Measure, Need, Scale
from graphsim.measures.nearest import nearest_words

_VECTORS = Need(embedding.INDEX, lambda engine: engine.store.has_index(embedding.index_name(engine.store)))


def _declared(name: str, summary: str, for_words: Aim, for_sentences: Aim) -> Measure[FittedScorer]:
    return Measure(
        name=name,
        family="Fitted",
        summary=summary,
        citation="graphsim",
        compares="words and sentences",
        scale=Scale(),
        options=(options.POS, options.LANG, options.CORPUS.defaulting(None), options.ENCODER, options.GUESS),
        needs=(_VECTORS,),
        scorer=partial(FittedScorer, for_words=for_words, for_sentences=for_sentences),
        explain=explaining.explain,
        nearest=nearest_words,
        route=WordsRoute(for_words.name),
    )


MEASURES = (
    _declared("related", "any kind of relatedness: coffee and cup score high", RELATED, RELATED),
    _declared("similar", "likeness of meaning: antonyms and negations score low", SIMILAR, SIMILAR),
)
DEFAULT = _declared("default", "related for words, and similar for sentences", RELATED, SIMILAR)
