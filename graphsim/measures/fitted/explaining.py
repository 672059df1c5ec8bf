"""Why two words have their fitted score, or none. Other texts go to `sentence_explaining`."""

import numpy as np

from graphsim.measures.evidence import Case, nodes_along
from graphsim.measures.fitted import lookalikes
from graphsim.measures.fitted.reasons import LIMITS, closest_senses, short_route, show_shares
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.sentence_explaining import texts
from graphsim.measures.fitted.word_reading import ReadWords
from graphsim.measures.fitted.words import WordModel, Words
from graphsim.measures.scorer import Batch
from graphsim.measures.sense_explaining import unknown
from graphsim.text.spelling import normal

MODERN_LIMITS = f"{LIMITS}; a modern word is not quite its nearest sense, nor like all of its kind"

Readings = tuple[Batch[Words], Batch[Words]]


def _show_guesses(case: Case[FittedScorer], read: ReadWords) -> None:
    case.out.guesses = {case.texts[row]: reading for row, reading in sorted(read.guesses.items())}
    for text, reading in case.out.guesses.items():
        case.out.reason += f" {text!r} is unknown, and is read as {reading}."
    for text in dict.fromkeys(case.texts[row] for row in read.unsure if row not in read.typos):
        case.out.reason += f" {text!r} is unknown to the graph."


def _show_modern_senses(case: Case[FittedScorer], read: ReadWords) -> None:
    lines = [
        f"{case.texts[row]} in its modern sense ({share:.0%} of its use): {sense.gloss}"
        for row, shares in read.modern.items()
        for sense, share in shares
    ]
    case.out.details[:0] = dict.fromkeys(lines)


def _show_score(case: Case[FittedScorer], model: WordModel, read: ReadWords, readings: Readings) -> None:
    """Spelling may give the score in the model's stead."""
    out, (a, b) = case.out, case.texts
    if read.unsure and read.keys[0] != read.keys[1] and out.score == lookalikes.likeness(a, b):
        out.reason = "They are spelled alike."
        out.shares = {"spelling": out.score}
        out.details.append(f"{out.score:+.4f}  spelling: the share of letters that need no edit")
        return
    features = model.features(*readings)
    if any(np.isnan(values).any() for values in features.values()):
        out.shares = {"spelling": 1.0}
    else:
        limits = MODERN_LIMITS if read.modern else LIMITS
        show_shares(case, model.model, features, limits)
    if read.keys[0] == read.keys[1] and (normal(a) != normal(b) or read.unsure):
        out.reason = "They are the same word." if read.unsure else "They are two spellings of one word."


def words(case: Case[FittedScorer], model: WordModel) -> None:
    read = model.read(case.texts)
    readings = model.best_readings(*(model.prepare([text]) for text in case.texts))
    is_modern = [reading.data.borrowing.shares[reading.rows].any() for reading in readings]
    read = read._replace(modern={row: shares for row, shares in read.modern.items() if is_modern[row]})
    _show_score(case, model, read, readings)
    _show_guesses(case, read)
    if senses := closest_senses(model, case.texts):
        route = short_route(case, *senses)
        if route is None:
            case.out.details.append("no short path of links joins these senses; their glosses do")
        else:
            case.show_path(nodes_along(senses[0], route), route, [""] * len(route))
        case.show_senses(*senses)
    else:
        case.node(case.out.a, "word", 0, 0)
        case.node(case.out.b, "word", 2, 0)
    _show_modern_senses(case, read)


def explain(case: Case[FittedScorer]) -> None:
    scorer = case.scorer
    out, are_words = case.out, all(map(scorer.is_word, case.texts))
    out.measure = scorer.words.aim.name if are_words else scorer.for_sentences.name
    if out.score is not None:
        return words(case, scorer.words) if are_words else texts(case, scorer)
    typed = zip((out.a, out.b), case.texts, strict=True)
    missing = [
        unknown(case.engine, word, text, case.options["pos"])
        for word, text in typed
        if are_words and not len(scorer.words.weighted([text]).columns)
    ]
    out.reason = " ".join(dict.fromkeys(missing)) or "They have no words that can be compared."
    if are_words:
        _show_guesses(case, scorer.words.read(case.texts)._replace(unsure=[]))
    if not all(text.strip() for text in case.texts):
        out.reason = unknown(case.engine, out.b if case.texts[0].strip() else out.a, "")
