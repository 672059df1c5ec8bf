"""The word matches behind a fitted score of two sentences."""

from functools import partial

from graphsim.measures.evidence import Case, nodes_along
from graphsim.measures.fitted.reasons import closest_senses, short_route, show_shares
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.words import WordModel
from graphsim.measures.sentences.alignment import Match
from graphsim.measures.sentences.explaining import show_matches
from graphsim.text.english import FUNCTION_WORDS


def _link(case: Case[FittedScorer], model: WordModel, match: Match) -> str:
    if match.score < 0:
        return "antonyms"
    senses = (
        None
        if {match.a.text, match.b.text} & FUNCTION_WORDS
        else closest_senses(model, (match.a.lookup, match.b.lookup))
    )
    if senses is None:
        return "by spelling"
    route = short_route(case, *senses)
    return " - ".join(senses if route is None else nodes_along(senses[0], route)) + (
        " (by their glosses)" if route is None else ""
    )


def texts(case: Case[FittedScorer], scorer: FittedScorer) -> None:
    model = scorer.sentences
    show_shares(case, model.model, model.features(*(model.prepare([text]) for text in case.texts)))
    case.out.details.append("word matches, with each one's share of the coverage:")
    show_matches(case, model.matches(*case.texts), partial(_link, case, scorer.words.without_encoder))
