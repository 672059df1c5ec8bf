"""Why two words have their fitted score, or none. Other texts go to `sentence_explaining`."""

import numpy as np

from graphsim.measures.evidence import Case, nodes_along
from graphsim.measures.fitted.bags import parts_of
from graphsim.measures.fitted.reasons import closest_senses, short_route, show_shares
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.sentence_explaining import texts
from graphsim.measures.fitted.words import WordModel
from graphsim.measures.sense_explaining import unknown


def words(case: Case[FittedScorer], model: WordModel) -> None:
    show_shares(case, model.model, model.features(*(model.prepare([text]) for text in case.texts)))
    known = case.engine.lexicon.readings(case.texts)
    for text in (text for text in known if not known[text]):
        ((_, parts),) = parts_of(model.lookup, [text])
        case.out.reason += f" {text!r} is unknown" + (
            f", and is read as {' + '.join(parts)}." if parts else " to the graph."
        )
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
        if are_words and np.isnan(scorer.one(text, text))
    ]
    out.reason = " ".join(dict.fromkeys(missing)) or "They have no words that can be compared."
    if not all(text.strip() for text in case.texts):
        out.reason = unknown(case.engine, out.b if case.texts[0].strip() else out.a, "")
