"""Fit the models of `related` and `similar` again, and cross-validate them.

The data is four rated sets, less any pair that is also in another set of the same folder, and pairs
drawn from WordNet with model-chosen labels, which hold the ends of the scale in place.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, Ragged, owners, row
from graphsim.io.errors import InputError
from graphsim.io.progress import say
from graphsim.measures.engine import Engine
from graphsim.measures.evaluation import read_rated, spearman
from graphsim.measures.fitted import bags, model
from graphsim.measures.fitted.local import Space
from graphsim.measures.fitted.model import Features, Model
from graphsim.measures.fitted.sentences import SentenceModel
from graphsim.measures.fitted.words import WordModel
from graphsim.store.schema import PART_LINKS
from graphsim.text.english import FUNCTION_WORDS, NEGATIONS, definition
from graphsim.text.readings import POS

FOLDS, DRAWN = 5, 150
SCALES = {"men-dev": (0, 50), "mturk287": (1, 5), "simverb-dev": (0, 10), "stsb-train": (0, 5)}
Pair = tuple[str, str]
Shape = dict[str, tuple[int, list[float]]]  # each feature's sign and knots

UP, DOWN, THIRDS = (1, [0.0, 1]), (-1, [0.0, 1]), (1, [0, 0.4, 0.7, 1])
_CONTRARY = -1, [0, 0.5, 0.75, 0.9, 1]
_WORD, _CORPUS = (1, [-0.2, 0.2, 0.4, 0.6, 1]), (1, [-0.1, 0.2, 0.5, 1])
_SENTENCE: Shape = {
    "coverage": THIRDS,
    "contained": THIRDS,
    "matched": (1, [0, 1, 2, 4]),
    "unmatched": (-1, [0, 0.5, 1.5, 4]),
    "dense": THIRDS,
    "trigrams": THIRDS,
    "numbers": DOWN,
    "encoder": (1, [0, 0.4, 0.6, 0.8, 1]),
}
SHAPES: dict[tuple[str, str], Shape] = {
    ("words", "related"): {
        "topic": (1, [-0.2, 0.1, 0.3, 0.6, 1]),
        "linked": UP,
        "word": _WORD,
        "gloss": (1, [0, 0.3, 0.6, 1]),
        "described": _WORD,
        "corpus": _CORPUS,
    },
    ("words", "similar"): {
        "meaning": (1, [-0.4, 0, 0.35, 0.7, 1]),
        "meaning_mean": UP,
        "near": UP,
        "same": UP,
        "lin": UP,
        "antonym": DOWN,
        "part": DOWN,
        "word": _WORD,
        "gloss_best": UP,
        "described": _WORD,
        "corpus": _CORPUS,
    },
    ("sentences", "related"): _SENTENCE,
    ("sentences", "similar"): _SENTENCE | {"negation": _CONTRARY, "antonym": _CONTRARY},
}
# Penalties on the slopes' size, and on the change between neighbouring slopes.
PENALTIES = {("words", "related"): (1e-3, 3e-3), ("words", "similar"): (4e-3, 3e-3)}
SENTENCE_PENALTIES = 3e-5, 1e-4
LIKENESS = {
    "synonym": 0.95, "similar to": 0.75, "satellites": 0.6, "hypernym": 0.6, "sister": 0.35, "part": 0.25,
    "mentioned": 0.15, "antonym": 0.05, "indirect antonym": 0.05, "random": 0.0,
}  # fmt: skip


class Examples(NamedTuple):
    pairs: Sequence[Pair]
    targets: Any
    weights: Any
    name: str = ""  # of a rated set, which is then cross-validated
    folds: Any = None  # for each pair, the folds that it may not train; the first is the one that tests it


def drawn_pairs(engine: Engine) -> dict[str, list[Pair]]:
    """Pairs of common words, by how their main senses are linked."""
    store, random = engine.store, np.random.default_rng(0)
    weighted = bags.weigh(engine.lexicon.table.take(np.arange(store.word_count)))
    uses = np.bincount(owners(store.senses.ptr), store.arrays["sense_uses"])
    main: dict[int, list[str]] = defaultdict(list)
    for word, synset, weight in zip(
        owners(weighted.ptr).tolist(), weighted.columns.tolist(), weighted.values.tolist(), strict=True
    ):
        if weight > 0.5 and uses[word] >= 2 and store.words[word].isalpha() and len(store.words[word]) > 2:
            main[synset].append(store.words[word])
    sense_of = {word: synset for synset, words in main.items() for word in words}

    def sample(pairs: set[Pair]) -> list[Pair]:
        ordered = sorted(pair for pair in pairs if pair[0][:4] != pair[1][:4])
        return [ordered[at] for at in random.permutation(len(ordered))[:DRAWN]]

    def draw(linked: Ragged, parts: str, itself: bool = False) -> list[Pair]:
        couples = (
            (a, b)
            for a in main
            if POS[store.pos[a]] in parts
            for b in row(linked, a).tolist()
            if b in main and (a == b) == itself
        )
        return sample({pair for a, b in couples for pair in product(main[a], main[b])})

    similar, opposite = (store.neighbours([name], [name]) for name in ("SIMILAR_TO", "ANTONYM_OF"))
    mentioned = {
        (words[0], word)
        for synset, words in main.items()
        for word in definition(store.glosses.at(synset)).split()
        if word not in FUNCTION_WORDS
        and word in sense_of
        and store.pos[synset] == store.pos[sense_of[word]] == 0
        and len(set(row(store.ancestors, synset)) & set(row(store.ancestors, sense_of[word]))) <= 4
    }
    pools = (sorted(sense_of), [word for word in store.words if word.isalpha()])
    return {
        "synonym": draw(store.ancestors, "nar", itself=True),
        "similar to": draw(similar, "a"),
        "satellites": draw(similar.through(similar), "a"),
        "hypernym": draw(store.parents, "n"),
        "sister": draw(store.parents.through(store.parents.inverted(store.size)), "n"),
        "part": draw(store.neighbours(PART_LINKS), "n"),
        "mentioned": sample(mentioned),
        "antonym": draw(opposite, "nar"),
        "opposite adjectives": draw(opposite, "a"),
        "indirect antonym": draw(similar.through(opposite).through(similar), "a"),
        "random": [
            (pool[i], pool[j]) for pool in pools for i, j in random.integers(len(pool), size=(DRAWN, 2))
        ],
    }


def _rated(folder: Path) -> dict[str, Examples]:
    sets = {path.stem: read_rated(path) for path in sorted(folder.rglob("*.tsv"))}
    if missing := [name for name in SCALES if name not in sets]:
        raise InputError(f"{folder} lacks {', '.join(f'{name}.tsv' for name in missing)}.")
    reported = {
        frozenset((a.lower(), b.lower()))
        for name, s in sets.items()
        if name not in SCALES
        for a, b in zip(s.a, s.b, strict=True)
    }
    found = {}
    for name, (low, high) in SCALES.items():
        pairs = list(zip(sets[name].a, sets[name].b, strict=True))
        if name == "stsb-train":  # neighbouring rows share sentences, so folds are blocks of rows
            folds = np.arange(len(pairs))[:, None] // 100 % FOLDS
        else:  # a fold is a fifth of the words
            words = sorted({word for pair in pairs for word in pair})
            fold = dict(zip(words, np.random.default_rng(0).integers(FOLDS, size=len(words)), strict=True))
            folds = np.array([[fold[a], fold[b]] for a, b in pairs])
        weights = np.array([frozenset((a.lower(), b.lower())) not in reported for a, b in pairs], float)
        found[name] = Examples(pairs, (sets[name].ratings - low) / (high - low), weights, name, folds)
    return found


def _examples(
    unit: str, measure: str, rated: dict[str, Examples], drawn: dict[str, list[Pair]]
) -> list[Examples]:
    men, turk, verbs, sts = (rated[name] for name in SCALES)
    if (unit, measure) == ("words", "related"):
        anchors = [Examples(drawn["synonym"], 1, 1), Examples(drawn["random"], 0, 1)]
        return [men._replace(targets=men.targets**2), turk._replace(targets=turk.targets**2), *anchors]
    if unit == "words":
        unrelated = Examples(men.pairs, 0, 0.02 * men.weights * (men.targets < 0.4))
        return [
            verbs._replace(targets=verbs.targets**1.5),
            unrelated,
            *(Examples(drawn[k], y**1.5, 0.05) for k, y in LIKENESS.items()),
        ]
    genres = np.array([1.2, 2, 0.7])[
        np.digitize(np.arange(len(sts.pairs)), [2000, 2450])
    ]  # captions, forums, news
    firsts = sorted({a for (a, _), weight in zip(sts.pairs, sts.weights, strict=True) if weight})
    plain = [
        text
        for text in firsts
        if " is " in text and len(text) < 60 and NEGATIONS.isdisjoint(text.lower().split())
    ][::5][:DRAWN]
    found = [sts._replace(weights=sts.weights * genres), Examples([(text, text) for text in plain], 1, 1)]
    if measure == "similar":
        found.append(Examples([(text, text.replace(" is ", " is not ", 1)) for text in plain], 0.25, 1))
        found.append(
            Examples(
                [(f"The man is {a}.", f"The man is {b}.") for a, b in drawn["opposite adjectives"]], 0.2, 1
            )
        )
        opposite = {
            a: b for pair in drawn["antonym"] + drawn["opposite adjectives"] for a, b in (pair, pair[::-1])
        }
        swaps = (
            (text, word) for text in firsts if len(text) < 60 for word in text.split() if word in opposite
        )
        by_word = {
            word: (text, text.replace(f" {word} ", f" {opposite[word]} ", 1))
            for text, word in swaps
            if f" {word} " in text
        }
        found.append(Examples(list(by_word.values()), 0.25, 2))
    return found


def _solve(
    shape: Shape, penalties: tuple[float, float], features: Features, targets: Array, weights: Array
) -> dict[str, Any]:
    """Weighted least squares in which no term may run against its sign."""
    from scipy.optimize import nnls

    pieces = [
        (name, sign, low, high) for name, (sign, knots) in shape.items() for low, high in pairwise(knots)
    ]
    table = np.stack(
        [sign * (features[name].clip(low, high) - low) for name, sign, low, high in pieces], axis=1
    )
    known = ~np.isnan(table).any(axis=1)
    table, targets, weights = table[known], targets[known], weights[known] / weights[known].sum()
    steps = np.diff(np.eye(len(pieces)), axis=0)[[a[0] == b[0] for a, b in pairwise(pieces)]]
    left = np.vstack(
        [
            (table - weights @ table) * weights[:, None] ** 0.5,
            penalties[0] ** 0.5 * np.eye(len(pieces)),
            penalties[1] ** 0.5 * steps,
        ]
    )
    slopes = nnls(left, np.pad((targets - weights @ targets) * weights**0.5, (0, len(left) - len(table))))[
        0
    ].round(3)
    signed = [
        (name, sign * slope + 0.0) for (name, sign, _, _), slope in zip(pieces, slopes.tolist(), strict=True)
    ]
    terms = {
        name: {"knots": knots, "slopes": [slope for owner, slope in signed if owner == name]}
        for name, (_, knots) in shape.items()
    }
    return {"bias": round(float(weights @ (targets - table @ slopes)), 3), "terms": terms}


def _fit(
    scorer: WordModel | SentenceModel, shape: Shape, penalties: tuple[float, float], sets: list[Examples]
) -> dict[str, Any]:
    found = [
        scorer.features(*(scorer.prepare(side) for side in map(list, zip(*s.pairs, strict=True))))
        for s in sets
    ]
    features = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    shape = {name: form for name, form in shape.items() if name in features}
    targets = np.concatenate([np.broadcast_to(s.targets, len(s.pairs)) for s in sets])

    def without(fold: int) -> dict[str, Any]:
        weights = [
            np.broadcast_to(s.weights * ((s.folds != fold).all(axis=1) if s.name else 1), len(s.pairs))
            for s in sets
        ]
        return _solve(shape, penalties, features, targets, np.concatenate(weights))

    models, checked = [Model.of(without(fold)) for fold in range(FOLDS)], {}
    for examples, own in zip(sets, found, strict=True):
        if examples.name:
            held_out = np.choose(examples.folds[:, 0], [fitted.score(own) for fitted in models])
            checked[examples.name] = round(
                float(spearman(np.nan_to_num(held_out, nan=-1), examples.targets)), 3
            )
    return without(-1) | {"cross-validated Spearman": checked}


def fit(engine: Engine, folder: Path, corpus: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each variant's name and weights. `corpus` is the one for the variants that take a corpus."""
    rated, drawn, space = _rated(folder), drawn_pairs(engine), engine.shared(Space)
    for (unit, measure), shape in SHAPES.items():
        for encoder, used in product((None, "default"), (None, corpus) if unit == "words" else (None,)):
            name, options = (
                model.variant(unit, measure, encoder, used),
                {"pos": None, "encoder": encoder, "corpus": used},
            )
            say(f"Fitting {name}.")
            scorer = (WordModel if unit == "words" else SentenceModel)(engine, space, measure, options)
            yield (
                name,
                _fit(
                    scorer,
                    shape,
                    PENALTIES.get((unit, measure), SENTENCE_PENALTIES),
                    _examples(unit, measure, rated, drawn),
                ),
            )
