"""What the models are fitted on.

That is six rated sets, less any pair that is also in another set of the same folder; and pairs drawn from
WordNet or made from the rated sentences, with model-chosen labels, which hold the ends of the scale in place.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.io.errors import InputError
from graphsim.io.progress import say
from graphsim.measures.evaluation import read_rated
from graphsim.measures.fitted.fitting.drawing import DRAWN, Pair
from graphsim.text.english import NEGATIONS

FOLDS = 5
SCALES = {"men-dev": (0, 50), "mturk287": (1, 5), "simverb-dev": (0, 10), "stsb-train": (0, 5)}
# Sets that only say no or yes, and the scores that those stand for. Their pairs share a topic either way.
YES_OR_NO = {"quora-dev": (0.45, 1.0), "paws-dev": (0.7, 0.95)}
SWAPS, SWAPS_WEIGHT = 2000, 0.1  # PAWS pairs that are fitted on
LIKENESS = {
    "synonym": 0.95, "similar to": 0.75, "satellites": 0.6, "hypernym": 0.6, "sister": 0.35, "part": 0.25,
    "mentioned": 0.15, "antonym": 0.05, "indirect antonym": 0.05, "random": 0.0,
}  # fmt: skip
# stsb-train's captions, forums and news, as (first row, weight). The weights even the genres out.
GENRES = ((0, 1.2), (2000, 2.0), (2450, 0.7))
UNRELATED_QUESTIONS = 500
SHORT_SENTENCE = 60  # characters


class Examples(NamedTuple):
    pairs: Sequence[Pair]
    targets: Array
    weights: Array
    name: str = ""  # of a rated set, which is then cross-validated
    folds: Array | None = None  # for each pair, the folds that it may not train; the first tests it

    def training_weights(self, held_out: int | None) -> Array:
        if self.folds is None or held_out is None:
            return self.weights
        return self.weights * (self.folds != held_out).all(axis=1)


Rated = dict[str, Examples]
Drawn = dict[str, list[Pair]]


def labelled(pairs: Sequence[Pair], target: float, weight: float = 1) -> Examples:
    return Examples(pairs, np.full(len(pairs), float(target)), np.full(len(pairs), float(weight)))


def _folds_by_block(pairs: Sequence[Pair]) -> Array:
    """Neighbouring rows share sentences, so a fold is made of blocks of rows."""
    return np.arange(len(pairs))[:, None] // 100 % FOLDS


def _folds_by_word(pairs: Sequence[Pair]) -> Array:
    """A fold is a fifth of the words."""
    words = sorted({word for pair in pairs for word in pair})
    fold = dict(zip(words, np.random.default_rng(0).integers(FOLDS, size=len(words)), strict=True))
    return np.array([[fold[a], fold[b]] for a, b in pairs])


def _unordered(pair: Pair) -> frozenset[str]:
    return frozenset(text.lower() for text in pair)


def rated_sets(folder: Path) -> Rated:
    paths = sorted(
        [*folder.rglob("*.tsv"), *(path for name in YES_OR_NO for path in folder.rglob(f"{name}.tsv.gz"))]
    )
    sets = {path.name.partition(".")[0]: read_rated(path) for path in paths}
    if missing := [name for name in SCALES if name not in sets]:
        raise InputError(f"{folder} lacks {', '.join(f'{name}.tsv' for name in missing)}.")
    pairs = {name: list(zip(rated.a, rated.b, strict=True)) for name, rated in sets.items()}
    reported = {_unordered(pair) for name in sets.keys() - {*SCALES, *YES_OR_NO} for pair in pairs[name]}
    found = {}
    for name, (low, high) in SCALES.items():
        targets = (sets[name].ratings - low) / (high - low)
        weights = np.array([_unordered(pair) not in reported for pair in pairs[name]], float)
        folds = _folds_by_block(pairs[name]) if name == "stsb-train" else _folds_by_word(pairs[name])
        found[name] = Examples(pairs[name], targets, weights, name, folds)
    for name, (no, yes) in YES_OR_NO.items():
        if name in sets:
            weights = np.array([_unordered(pair) not in reported for pair in pairs[name]], float)
            targets = no + (yes - no) * sets[name].ratings
            found[name] = Examples(pairs[name], targets, weights, name, _folds_by_block(pairs[name]))
        else:
            say(f"{folder} lacks {name}.tsv, so the models are fitted without it.")
    return found


def _raised(examples: Examples, power: float) -> Examples:
    """Raters put unrelated words well above 0. A power brings them down."""
    return examples._replace(targets=examples.targets**power)


def related_words(rated: Rated, drawn: Drawn) -> list[Examples]:
    ends = labelled(drawn["synonym"], 1), labelled(drawn["random"], 0)
    return [_raised(rated["men-dev"], 2), _raised(rated["mturk287"], 2), *ends]


def similar_words(rated: Rated, drawn: Drawn) -> list[Examples]:
    men = rated["men-dev"]
    unrelated = Examples(men.pairs, np.zeros(len(men.pairs)), 0.02 * men.weights * (men.targets < 0.4))
    kinds = [labelled(drawn[kind], likeness**1.5, 0.05) for kind, likeness in LIKENESS.items()]
    return [_raised(rated["simverb-dev"], 1.5), unrelated, *kinds]


def _short_sentences(sts: Examples) -> list[str]:
    firsts = {first for (first, _), weight in zip(sts.pairs, sts.weights, strict=True) if weight}
    return sorted(text for text in firsts if len(text) < SHORT_SENTENCE)


def _plain_statements(sts: Examples) -> list[str]:
    plain = [
        text
        for text in _short_sentences(sts)
        if " is " in text and NEGATIONS.isdisjoint(text.lower().split())
    ]
    return plain[::5][:DRAWN]


def _with_antonyms(sts: Examples, drawn: Drawn) -> list[Pair]:
    """For each word that has an antonym, one sentence with it and the same with the antonym."""
    couples = drawn["antonym"] + drawn["opposite adjectives"]
    opposite = {word: other for a, b in couples for word, other in ((a, b), (b, a))}
    by_word = {}
    for text in _short_sentences(sts):
        for word in text.split():
            if word in opposite and f" {word} " in text:
                by_word[word] = text, text.replace(f" {word} ", f" {opposite[word]} ", 1)
    return list(by_word.values())


def _swaps(rated: Rated) -> list[Examples]:
    """PAWS's pairs differ little but in the order of their words, and are there to weigh that alone."""
    if (paws := rated.get("paws-dev")) is None or paws.folds is None:
        return []
    weights = SWAPS_WEIGHT * paws.weights[:SWAPS]
    return [Examples(paws.pairs[:SWAPS], paws.targets[:SWAPS], weights, paws.name, paws.folds[:SWAPS])]


def related_sentences(rated: Rated, drawn: Drawn) -> list[Examples]:
    sts = rated["stsb-train"]
    genre_weights = np.empty(len(sts.pairs))
    for first_row, weight in GENRES:
        genre_weights[first_row:] = weight
    identical = labelled([(text, text) for text in _plain_statements(sts)], 1)
    return [sts._replace(weights=sts.weights * genre_weights), identical, *_swaps(rated)]


def _contraries(rated: Rated, drawn: Drawn) -> list[Examples]:
    sts = rated["stsb-train"]
    negated = [(text, text.replace(" is ", " is not ", 1)) for text in _plain_statements(sts)]
    opposite = [(f"The man is {a}.", f"The man is {b}.") for a, b in drawn["opposite adjectives"]]
    return [
        labelled(negated, 0.25),
        labelled(opposite, 0.2),
        labelled(_with_antonyms(sts, drawn), 0.25, weight=2),
    ]


def similar_sentences(rated: Rated, drawn: Drawn) -> list[Examples]:
    return [*related_sentences(rated, drawn), *_contraries(rated, drawn)]


def related_questions(rated: Rated, drawn: Drawn) -> list[Examples]:
    """Quora's pairs were chosen to look alike, so questions from different rows hold the low end."""
    if (quora := rated.get("quora-dev")) is None:
        return related_sentences(rated, drawn)
    firsts = [first for first, _ in quora.pairs[:UNRELATED_QUESTIONS]]
    unrelated = labelled(list(pairwise(firsts)), 0.05)
    identical = labelled([(text, text) for text in firsts[:DRAWN]], 1)
    return [quora, unrelated, identical, *_swaps(rated)]


def similar_questions(rated: Rated, drawn: Drawn) -> list[Examples]:
    return [*related_questions(rated, drawn), *_contraries(rated, drawn)]
