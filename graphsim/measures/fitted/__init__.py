"""`related` and `similar`: models fitted to human ratings, for words and for sentences."""

from graphsim.measures import options
from graphsim.measures.fitted import embedding, explaining
from graphsim.measures.fitted.route import WordsRoute
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.measure import Measure, Need, Scale
from graphsim.measures.nearest import nearest_words

_VECTORS = Need(embedding.INDEX, lambda engine: engine.store.has_index(embedding.index_name(engine.store)))


def _declared(name: str, summary: str, for_words: str) -> Measure[FittedScorer]:
    return Measure(
        name=name,
        family="Fitted",
        summary=summary,
        citation="graphsim",
        compares="words and sentences",
        scale=Scale(),
        options=(options.POS, options.LANG, options.CORPUS.defaulting(None), options.ENCODER),
        needs=(_VECTORS,),
        scorer=lambda engine, given: FittedScorer(engine, name, given),
        explain=explaining.explain,
        nearest=nearest_words,
        route=WordsRoute(for_words),
    )


MEASURES = (
    _declared("related", "any kind of relatedness: coffee and cup score high", "related"),
    _declared("similar", "likeness of meaning: antonyms and negations score low", "similar"),
)
DEFAULT = _declared("default", "related for words, and similar for sentences", "related")
