"""Fit the models of `related` and `similar` again, and cross-validate them."""

from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.io.progress import say
from graphsim.measures.engine import Engine
from graphsim.measures.evaluation import area_under_curve, spearman
from graphsim.measures.fitted import differences
from graphsim.measures.fitted.fitting import examples
from graphsim.measures.fitted.fitting.drawing import drawn_pairs
from graphsim.measures.fitted.fitting.examples import FOLDS, Drawn, Examples, Rated
from graphsim.measures.fitted.fitting.solving import Penalties, Shape, solve
from graphsim.measures.fitted.model import AdditiveModel, Features
from graphsim.measures.fitted.sentences import SentenceModel
from graphsim.measures.fitted.space import RELATED, SIMILAR, Aim
from graphsim.measures.fitted.weighing import Weigher
from graphsim.measures.fitted.words import WordModel

_UP, _DOWN = Shape(1, [0.0, 1]), Shape(-1, [0.0, 1])
_THIRDS = Shape(1, [0, 0.4, 0.7, 1])
_CONTRARY = Shape(-1, [0, 0.5, 0.75, 0.9, 1])
_ENCODED_WORD = Shape(1, [-0.2, 0.2, 0.4, 0.6, 1])
_CORPUS = Shape(1, [-0.1, 0.2, 0.5, 1])
_SENTENCE = {
    "coverage": _THIRDS,
    "contained": _THIRDS,
    "matched": Shape(1, [0, 1, 2, 4]),
    "unmatched": Shape(-1, [0, 0.5, 1.5, 4]),
    "dense": _THIRDS,
    "trigrams": _THIRDS,
    "heaviest": Shape(-1, [0, 0.3, 0.7, 1.5]),
    "lightest": Shape(-1, [0, 0.2, 0.6, 1.5]),
    "amounts": _DOWN,
    "names": _DOWN,
    "places": _DOWN,
    "encoder": Shape(1, [0, 0.4, 0.6, 0.8, 1]),
}
_QUESTION = _SENTENCE | {
    "replaced": Shape(-1, [0, 0.5, 1.5, 3]),
    "own_names": Shape(-1, [0, 1, 3]),
    "ending": _DOWN,
}
_CONTRARIES = {"negation": _CONTRARY, "antonym": _CONTRARY}
_SENTENCE_PENALTIES = Penalties(3e-5, 1e-4)


class Plan(NamedTuple):
    """How one model is fitted. A variant without an encoder or a corpus has no terms for their features."""

    unit: str  # words, sentences or questions
    aim: Aim
    examples: Callable[[Rated, Drawn], list[Examples]]
    penalties: Penalties
    shapes: dict[str, Shape]


PLANS = (
    Plan(
        "words",
        RELATED,
        examples.related_words,
        Penalties(1e-3, 3e-3),
        {
            "topic": Shape(1, [-0.2, 0.1, 0.3, 0.6, 1]),
            "linked": _UP,
            "word": _ENCODED_WORD,
            "gloss": Shape(1, [0, 0.3, 0.6, 1]),
            "described": _ENCODED_WORD,
            "corpus": _CORPUS,
        },
    ),
    Plan(
        "words",
        SIMILAR,
        examples.similar_words,
        Penalties(4e-3, 3e-3),
        {
            "meaning": Shape(1, [-0.4, 0, 0.35, 0.7, 1]),
            "meaning_mean": _UP,
            "near": _UP,
            "same": _UP,
            "lin": _UP,
            "antonym": _DOWN,
            "part": _DOWN,
            "word": _ENCODED_WORD,
            "gloss_best": _UP,
            "described": _ENCODED_WORD,
            "corpus": _CORPUS,
        },
    ),
    Plan("sentences", RELATED, examples.related_sentences, _SENTENCE_PENALTIES, _SENTENCE),
    Plan("sentences", SIMILAR, examples.similar_sentences, _SENTENCE_PENALTIES, _SENTENCE | _CONTRARIES),
    Plan("questions", RELATED, examples.related_questions, _SENTENCE_PENALTIES, _QUESTION),
    Plan("questions", SIMILAR, examples.similar_questions, _SENTENCE_PENALTIES, _QUESTION | _CONTRARIES),
)


def _features(scorer: Any, given: Examples) -> Features:
    xs, ys = zip(*given.pairs, strict=True)
    return scorer.features(scorer.prepare(xs), scorer.prepare(ys))


def _scores(plan: Plan, model: AdditiveModel, features: Features) -> Array:
    scores = model.score(features)
    return scores if plan.unit == "words" else differences.lowered(scores, features, plan.aim)


def fit_model(plan: Plan, scorer: WordModel | SentenceModel, sets: list[Examples]) -> dict[str, Any]:
    """The weights from all the examples, and each rated set's figure from the folds that held it out."""
    found = [_features(scorer, given) for given in sets]
    shapes = {name: shape for name, shape in plan.shapes.items() if name in found[0]}
    features = {name: np.concatenate([each[name] for each in found]) for name in shapes}
    targets = np.concatenate([given.targets for given in sets])

    def fitted(held_out: int | None) -> dict[str, Any]:
        weights = np.concatenate([given.training_weights(held_out) for given in sets])
        return solve(shapes, plan.penalties, features, targets, weights)

    by_fold = [AdditiveModel.of(fitted(fold)) for fold in range(FOLDS)]
    checked: dict[str, dict[str, float]] = {}
    for given, own in zip(sets, found, strict=True):
        if given.folds is not None:
            scores = np.choose(given.folds[:, 0], [_scores(plan, model, own) for model in by_fold])
            name, figure = (
                ("AUC", area_under_curve) if given.name in examples.YES_OR_NO else ("Spearman", spearman)
            )
            value = figure(np.nan_to_num(scores, nan=-1), given.targets)
            checked.setdefault(f"cross-validated {name}", {})[given.name] = round(float(value), 3)
    return fitted(None) | checked


def fit(
    engine: Engine, folder: Path, corpus: str, encoder: str | None = "default"
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each variant's name and weights. With no `encoder`, the variants that take one are left out."""
    rated, drawn = examples.rated_sets(folder), drawn_pairs(engine)
    for plan in PLANS:
        encoders = [None, encoder] if encoder else [None]
        corpora = [None, corpus] if "corpus" in plan.shapes else [None]
        for chosen_encoder, chosen_corpus in product(encoders, corpora):
            options = {"pos": None, "encoder": chosen_encoder, "corpus": chosen_corpus, "guess": True}
            scorer = (
                WordModel(engine, plan.aim, options)
                if plan.unit == "words"
                else SentenceModel(Weigher(engine, plan.aim, options), plan.unit)
            )
            say(f"Fitting {scorer.variant}.")
            yield scorer.variant, fit_model(plan, scorer, plan.examples(rated, drawn))
