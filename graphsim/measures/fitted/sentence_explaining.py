"""The word matches, differences and guesses behind a fitted score of two sentences."""

from functools import partial

from graphsim.measures.evidence import Case, nodes_along
from graphsim.measures.fitted import differences, looks
from graphsim.measures.fitted.lexemes import Lexeme
from graphsim.measures.fitted.matching import Vocabulary
from graphsim.measures.fitted.reasons import LIMITS, Share, closest_senses, short_route, show_shares
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.sentences import WRITTEN_APART, SentenceModel
from graphsim.measures.fitted.weighing import Wholes
from graphsim.measures.fitted.words import WordModel
from graphsim.measures.sentences import coverage, initials
from graphsim.measures.sentences.alignment import Match, Trace
from graphsim.measures.sentences.explaining import show_matches
from graphsim.measures.sentences.formulas import A, B
from graphsim.measures.sentences.layout import Word
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.everyday import pieces

_UNLIKE = "{} is not {}"
_WORDINGS = {
    "amounts": _UNLIKE,
    "symbols": _UNLIKE,
    "letters": _UNLIKE,
    "names": _UNLIKE,
    "question_words": _UNLIKE,
    "denied": "only one text denies {}",
    "directions": "{} is the opposite of {}",
    "denials": "one text denies {}, and the other {}",
    "roles": "{} and {} have changed roles",
    "places": "{} and {} have changed places",
}
_SHORT_FORMS = {
    initials.SCORE: "read as initials",
    initials.INITIAL: "read as an initial",
    initials.ABBREVIATION: "read as a short form",
}


def _link(case: Case[FittedScorer], model: WordModel, match: Match) -> str:
    texts = match.a.lookup, match.b.lookup
    if match.score < 0:
        return "antonyms"
    if any(text.lstrip("-")[:1].isdigit() for text in texts):
        return "the same unit" if match.score == looks.SAME_UNIT else "the same number"
    if match.score in _SHORT_FORMS:
        return _SHORT_FORMS[match.score]
    if match.score == looks.SAME_BASE:
        return "forms of one word"
    if match.score == looks.SAME_DIRECTION:
        return "the same direction"
    senses = None if FUNCTION_WORDS.intersection(texts) else closest_senses(model, texts)
    if senses is None:
        return "by spelling"
    route = short_route(case, *senses)
    return " - ".join(senses if route is None else nodes_along(senses[0], route)) + (
        " (by their glosses)" if route is None else ""
    )


def _in_words(name: str, trace: Trace[Vocabulary, Wholes], texts: tuple[str, str]) -> str:
    """A difference, with the two words as they were typed."""
    culprits = trace.scratch.culprits[coverage.VALUES.index(name)]
    sides = [(trace.a, A), (trace.b, B)]
    if trace.is_swapped:
        sides.reverse()
    typed = [
        pieces(text)[sentences.whole.passages.pieces[culprits[side]]]
        for text, (sentences, side) in zip(texts, sides, strict=True)
    ]
    return _WORDINGS[name].format(*typed)


def _show_score(case: Case[FittedScorer], model: SentenceModel) -> None:
    out, trace = case.out, model.traced(*case.texts)
    if trace is None:
        out.reason, out.shares = "They are the same text.", {"spelling": 1.0}
        return
    features = model.features(*(model.prepare([text]) for text in case.texts))
    fitted = model.model.score(features)
    taken = (fitted - differences.lowered(fitted, features, model.aim)).item()
    shares = differences.shares(features, model.aim)
    name = max(shares, key=lambda name: shares[name].item())
    difference = _in_words(name, trace, case.texts) if shares[name].item() else ""
    is_respaced = out.score == WRITTEN_APART
    limits = "they differ only in spaces and punctuation" if is_respaced else LIMITS
    show_shares(case, model.model, features, limits, [Share("difference", -taken, difference)])
    if is_respaced:
        out.reason = "They differ only in spaces and punctuation."
    elif difference and out.score != 1:
        out.reason = f"They differ: {difference}. {out.reason}"


def _show_guesses(case: Case[FittedScorer], model: SentenceModel) -> None:
    lexemes = model.prepare(case.texts).data.whole.passages.lexemes
    guesses = {lexeme.token.typed: lexeme.text for lexeme in lexemes if lexeme.is_typo}
    guesses |= model.short_forms(*case.texts)
    case.out.guesses = guesses
    for text, reading in guesses.items():
        case.out.reason += f" {text!r} is read as {reading}."


def _with_amounts_as_typed(model: SentenceModel, texts: tuple[str, str], matches: list[Match]) -> list[Match]:
    def as_typed(word: Word, lexemes: list[Lexeme]) -> Word:
        amounts = (
            lexeme.token.typed for lexeme in lexemes if lexeme.token.amount and lexeme.text == word.text
        )
        return word._replace(text=next(amounts, word.text))

    in_a, in_b = (model.prepare([text]).data.whole.passages.lexemes for text in texts)
    return [match._replace(a=as_typed(match.a, in_a), b=as_typed(match.b, in_b)) for match in matches]


def texts(case: Case[FittedScorer], scorer: FittedScorer) -> None:
    model = scorer.model_for(*case.texts)
    matches = model.matches(*case.texts)
    _show_score(case, model)
    _show_guesses(case, model)
    case.out.details.append("word matches, with each one's share of the coverage:")
    matches = _with_amounts_as_typed(model, case.texts, matches)
    show_matches(case, matches, partial(_link, case, scorer.words.without_encoder))
