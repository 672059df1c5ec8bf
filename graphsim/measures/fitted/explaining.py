"""Each feature's share of a fitted score, and the path or the word matches behind it."""

from functools import partial

import numpy as np

from graphsim.measures.evidence import Case, nodes_along
from graphsim.measures.fitted.bags import RARE_SENSE_POWER, parts_of
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.words import WordModel
from graphsim.measures.sense_explaining import unknown
from graphsim.measures.sentences.alignment import Match
from graphsim.measures.sentences.explaining import show_matches
from graphsim.store.schema import LINK_NAMES, Link
from graphsim.text.english import FUNCTION_WORDS

MEANINGS = {
    "topic": "their senses' neighbourhoods in the graph",
    "linked": "a shared sense, or a link between two",
    "meaning": "their senses' vectors of meaning",
    "meaning_mean": "the same, sense by sense",
    "near": "a shared sense, parent or similar adjective",
    "same": "a shared sense",
    "lin": "a shared ancestor (lin)",
    "antonym": "opposite meaning",
    "part": "one is a part of the other",
    "word": "the encoder on the words",
    "gloss": "the encoder on their glosses",
    "gloss_best": "the encoder on their closest glosses",
    "described": "the encoder on one word and the other's glosses",
    "corpus": "their company in the corpus",
    "coverage": "the share of all words that is matched",
    "contained": "the same, for the better-matched text",
    "matched": "the weight of the matched words",
    "unmatched": "the weight of the other words",
    "dense": "the texts' summed word vectors",
    "trigrams": "shared runs of three letters",
    "numbers": "different numbers",
    "negation": "only one is negated, in a word that both have",
    "encoder": "the encoder on the texts",
}
LONGEST_PATH, WIDEST_SEARCH = 3, 3000  # links from each end; synsets


def _shares(case: Case[FittedScorer], model: AdditiveModel, features: Features) -> None:
    shares = {name: model.total({name: features[name]}, 0.0).item() for name in model.terms}
    shares = dict(sorted(shares.items(), key=lambda share: -abs(share[1]))) | {"bias": model.bias}
    shares["limits"] = (case.out.score or 0) - sum(shares.values())
    case.out.shares = {name: share for name, share in shares.items() if abs(share) > 1e-6}
    notes = {"bias": "bias", "limits": "kept within 0 to 1; the same text scores 1"}
    for name, share in case.out.shares.items():
        case.out.details.append(
            f"{share:+.4f}  " + (notes.get(name) or f"{name} {features[name].item():.2f}: {MEANINGS[name]}")
        )
    strongest = next((name for name in case.out.shares if name in MEANINGS), None)
    case.out.reason = (
        f"What counts most is {MEANINGS[strongest]}." if strongest else "Nothing speaks for a likeness."
    )


def _short_route(case: Case[FittedScorer], a: str, b: str) -> tuple[Link, ...] | None:
    """A path of fewest links, if a small search from both ends finds one."""
    routes: list[dict[str, tuple[Link, ...]]] = [{a: ()}, {b: ()}]
    levels = [[a], [b]]
    for _ in range(2 * LONGEST_PATH):
        side = int(len(levels[1]) < len(levels[0]))
        if routes[0].keys() & routes[1].keys() or not 0 < len(levels[side]) < WIDEST_SEARCH:
            break
        here, levels[side] = set(levels[side]), []
        for link in case.engine.by_name.links(here, LINK_NAMES, LINK_NAMES):
            for near, far in ((link.source, link.target), (link.target, link.source)):
                if near in here and far not in routes[side]:
                    routes[side][far] = (*routes[side][near], link)
                    levels[side].append(far)
    found = [
        (*routes[0][name], *reversed(routes[1][name])) for name in sorted(routes[0].keys() & routes[1].keys())
    ]
    return min(found, key=len, default=None)


def _closest_senses(model: WordModel, texts: tuple[str, str]) -> tuple[str, str] | None:
    bags = [model.weighted([text]) for text in texts]
    first, second = (model.space.store.names.some(bag.columns) for bag in bags)
    if not (first and second):
        return None
    scores = (
        model.without_encoder.table(first, second)
        * np.abs(np.outer(bags[0].values, bags[1].values)) ** RARE_SENSE_POWER
    )
    i, j = np.unravel_index(np.argmax(np.nan_to_num(scores).round(5)), scores.shape)
    return first[i], second[j]


def words(case: Case[FittedScorer], model: WordModel) -> None:
    _shares(case, model.model, model.features(*(model.prepare([text]) for text in case.texts)))
    known = case.engine.lexicon.readings(case.texts)
    for text in (text for text in known if not known[text]):
        ((_, parts),) = parts_of(model.lookup, [text])
        case.out.reason += f" {text!r} is unknown" + (
            f", and is read as {' + '.join(parts)}." if parts else " to the graph."
        )
    if senses := _closest_senses(model, case.texts):
        route = _short_route(case, *senses)
        if route is None:
            case.out.details.append("no short path of links joins these senses; their glosses do")
        else:
            case.show_path(nodes_along(senses[0], route), route, [""] * len(route))
        case.show_senses(*senses)
    else:
        case.node(case.out.a, "word", 0, 0)
        case.node(case.out.b, "word", 2, 0)


def _link(case: Case[FittedScorer], model: WordModel, match: Match) -> str:
    if match.score < 0:
        return "antonyms"
    senses = (
        None
        if {match.a.text, match.b.text} & FUNCTION_WORDS
        else _closest_senses(model, (match.a.lookup, match.b.lookup))
    )
    if senses is None:
        return "by spelling"
    route = _short_route(case, *senses)
    return " - ".join(senses if route is None else nodes_along(senses[0], route)) + (
        " (by their glosses)" if route is None else ""
    )


def texts(case: Case[FittedScorer], scorer: FittedScorer) -> None:
    model = scorer.sentences
    _shares(case, model.model, model.features(*(model.prepare([text]) for text in case.texts)))
    case.out.details.append("word matches, with each one's share of the coverage:")
    show_matches(case, model.matches(*case.texts), partial(_link, case, scorer.words.without_encoder))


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
