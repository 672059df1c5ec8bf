"""What explanations of words and of sentences share: each feature's share, and the senses behind it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.measures.evidence import Case
from graphsim.measures.fitted.bags import RARE_SENSE_POWER
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.fitted.words import WordModel
from graphsim.store.schema import LINK_NAMES, Link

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
    "heaviest": "the weightiest word that is not matched",
    "lightest": "each text has a weighty word that the other lacks",
    "replaced": "words that stand in the place of others",
    "own_names": "names that only one text has",
    "ending": "a last word that is not matched",
    "amounts": "different amounts",
    "names": "different names in the same place",
    "places": "words that have changed places",
    "negation": "only one is negated, in a word that both have",
    "encoder": "the encoder on the texts",
}
LIMITS = "kept within 0 to 1; the same text scores 1"
LONGEST_PATH, WIDEST_SEARCH = 3, 3000  # links from each end; synsets


class Share(NamedTuple):
    """A part of a score that is no term of the model."""

    name: str
    size: float
    note: str


def show_shares(
    case: Case[FittedScorer],
    model: AdditiveModel,
    features: Features,
    limits: str = LIMITS,
    others: Sequence[Share] = (),
) -> None:
    """`limits` says why the score is not the sum of the model's terms, should that be so."""
    shares = {name: model.total({name: features[name]}, 0.0).item() for name in model.terms}
    shares = dict(sorted(shares.items(), key=lambda share: -abs(share[1]))) | {"bias": model.bias}
    shares |= {share.name: share.size for share in others}
    shares["limits"] = (case.out.score or 0) - sum(shares.values())
    case.out.shares = {name: share for name, share in shares.items() if abs(share) > 1e-6}
    notes = {"bias": "bias", "limits": limits} | {share.name: share.note for share in others}
    for name, share in case.out.shares.items():
        case.out.details.append(
            f"{share:+.4f}  " + (notes.get(name) or f"{name} {features[name].item():.2f}: {MEANINGS[name]}")
        )
    strongest = next((name for name in case.out.shares if name in MEANINGS), None)
    case.out.reason = (
        f"What counts most is {MEANINGS[strongest]}." if strongest else "Nothing speaks for a likeness."
    )


def short_route(case: Case[FittedScorer], a: str, b: str) -> tuple[Link, ...] | None:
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


def closest_senses(model: WordModel, texts: tuple[str, str]) -> tuple[str, str] | None:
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
