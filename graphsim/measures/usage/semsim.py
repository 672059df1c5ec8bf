"""SemSim (Bollegala, Matsuo and Ishizuka), a reconstruction: a linear SVM on hit counts and phrase patterns.

It learns from WordNet's noun synonyms. Word pairs fall into five folds by their spelling, and each is
scored by the model that was trained on the other four, so no pair is ever scored by a model that saw it.
"""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from graphsim.arrays.bundles import Bundle
from graphsim.arrays.jit import spread
from graphsim.arrays.rows import Array, encode, row
from graphsim.corpus import scanning
from graphsim.corpus.folder import GLOSS_INDEX
from graphsim.corpus.usage import GAP, GLOSSES, Search
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.usage.hits import from_hits
from graphsim.measures.usage.snippets import Retrieving, places
from graphsim.text.tokens import term

FOLDS, PATTERNS, TRAINING_PAIRS, FEWEST_TRAINING_PAIRS, DOCUMENTS = 5, 200, 5000, 20, 100
COUNT_FEATURES = ("jaccard", "dice", "overlap", "pmi")
Pair = tuple[str, str]
Model = dict[str, Any]
_NAMES = {scanning.X: "X", scanning.Y: "Y"}
_SWAPPED = str.maketrans("XY", "YX")  # tokens are lower case


def fold(pair: Pair) -> int:
    return zlib.crc32("\t".join(sorted(pair)).encode()) % FOLDS


def evidence(search: Search, pairs: Sequence[Pair], few: int) -> tuple[Array, list[Counter[str]]]:
    """For each pair its four count features (NaN for an unknown term), and its patterns."""
    x, y, both = search.hits(*encode([x for x, _ in pairs]), *encode([y for _, y in pairs]))
    counts = np.stack(
        [from_hits(name, x, y, both, search.size()) * (both > few) for name in COUNT_FEATURES], axis=1
    )

    def found(at: int) -> Counter[str]:
        if not both[at]:
            return Counter()
        documents = search.top(pairs[at], DOCUMENTS)
        rows = scanning.patterns(documents.tokens, places(documents, 0), *documents.phrases).tolist()
        return Counter(
            " ".join(_NAMES.get(t) or documents.spell(t) for t in tokens if t != GAP) for tokens in rows
        )

    parts = spread(
        lambda part: [found(at) for at in range(part.start, part.stop)], len(pairs), 64, "Finding patterns"
    )
    return counts, [patterns for part in parts for patterns in part]


def features(
    counts: Array, patterns: Sequence[Counter[str]], chosen: Sequence[str], swapped: bool = False
) -> Array:
    column = {pattern.translate(_SWAPPED) if swapped else pattern: at for at, pattern in enumerate(chosen)}
    shares = np.zeros((len(patterns), len(chosen)))
    for at, found in enumerate(patterns):
        for pattern in found.keys() & column.keys():
            shares[at, column[pattern]] = found[pattern]
    return np.hstack([shares / np.maximum(shares.sum(axis=1, keepdims=True), 1), counts])


def _telling(patterns: Sequence[Counter[str]], synonyms: Array) -> list[str]:
    """The patterns that best tell synonyms from other pairs, by chi-squared."""
    with_, without = Counter[str](), Counter[str]()
    for found, synonym in zip(patterns, synonyms, strict=True):
        (with_ if synonym else without).update(found)
    big_p, big_q = with_.total(), without.total()

    def chi_squared(pattern: str) -> float:
        p, q = with_[pattern], without[pattern]
        spread_ = big_p * big_q * (p + q) * (big_p + big_q - p - q)
        return (big_p + big_q) * (p * (big_q - q) - q * (big_p - p)) ** 2 / spread_ if spread_ else p + q

    return sorted(with_ | without, key=lambda pattern: (-chi_squared(pattern), pattern))[:PATTERNS]


def _fit(counts: Array, patterns: Sequence[Counter[str]], synonyms: Array) -> Model:
    """A squared-hinge SVM on scaled features, then Platt's sigmoid, folded into one weight a feature."""
    from scipy.optimize import minimize
    from scipy.special import expit

    chosen, sign = _telling(patterns, synonyms), np.where(synonyms, 1.0, -1.0)
    table = np.column_stack([features(counts, patterns, chosen), np.ones(len(sign))])
    scale = np.maximum(np.abs(table).max(axis=0), 1e-12)
    table /= scale

    def hinge(weights: Array) -> tuple[float, Array]:
        short = np.maximum(0, 1 - sign * (table @ weights))
        return weights @ weights / 2 + short @ short, weights - 2 * (short * sign) @ table

    weights = minimize(hinge, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x
    margins, target = (
        table @ weights,
        np.where(synonyms, 1 - 1 / (synonyms.sum() + 2), 1 / ((~synonyms).sum() + 2)),
    )

    def platt(line: Array) -> tuple[float, Array]:
        logit = line[0] * margins + line[1]
        error = expit(logit) - target
        return (np.logaddexp(0, logit) - target * logit).sum(), np.array([error @ margins, error.sum()])

    slope, shift = minimize(platt, [1.0, 0.0], jac=True, method="L-BFGS-B").x
    weights = slope * weights / scale
    return {"patterns": chosen, "weights": weights[:-1].tolist(), "bias": weights[-1] + shift}


def _training_pairs(engine: Engine, corpus: str) -> tuple[list[Pair], list[Pair]]:
    store, shuffler = engine.store, random.Random(0)
    terms = [term(word) for word in store.words]
    seen = engine.usage(corpus).frequencies(terms)[1] >= 5
    synonyms = {
        (terms[a], terms[b])
        for synset in np.flatnonzero((store.pos == 0) & (np.diff(store.synset_words.ptr) > 1)).tolist()
        for a, b in combinations([word for word in row(store.synset_words, synset).tolist() if seen[word]], 2)
        if terms[a] != terms[b]
    }
    if len(synonyms) < FEWEST_TRAINING_PAIRS:
        raise InputError(
            "semsim learns from noun synonyms that are each in 5 documents or more; "
            f"the corpus {corpus!r} has "
            f"{len(synonyms)} such pairs, and needs {FEWEST_TRAINING_PAIRS}."
        )
    chosen = shuffler.sample(sorted(synonyms), min(len(synonyms), TRAINING_PAIRS))
    others = zip((a for a, _ in chosen), shuffler.sample([b for _, b in chosen], len(chosen)), strict=True)
    return chosen, [(a, b) for a, b in others if a != b and not {(a, b), (b, a)} & synonyms]


def index_name(corpus_fingerprint: str, few: int = 0) -> str:
    return f"semsim-{corpus_fingerprint}-{few}"


def is_trained(engine: Engine) -> bool:
    """Whether the model for the default corpus is in the store."""
    has_corpus = engine.store.has_index(GLOSS_INDEX)
    return has_corpus and engine.store.has_index(index_name(engine.usage(GLOSSES).about.fingerprint))


class SemSimScorer(Retrieving):
    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        super().__init__(engine, name, options)
        usage = engine.usage(options["corpus"])

        def train(_: object) -> Bundle:
            synonyms, others = _training_pairs(engine, options["corpus"])
            counts, patterns = evidence(usage.search(), synonyms + others, options["few"])
            label, folds = (
                np.arange(len(patterns)) < len(synonyms),
                np.array([fold(pair) for pair in synonyms + others]),
            )
            parts = (np.flatnonzero(folds != held_out) for held_out in range(FOLDS))
            return Bundle(
                {"models": [_fit(counts[at], [patterns[i] for i in at], label[at]) for at in parts]}, {}
            )

        self.models: list[Model] = engine.store.index(
            index_name(usage.about.fingerprint, options["few"]), train
        ).meta["models"]

    def pairs(self, a: Batch, b: Batch) -> Array:
        pairs = [
            (min(x, y), max(x, y))
            for i, j in zip(a.rows, b.rows, strict=True)
            for x, y in [(a.data[i], b.data[j])]
        ]
        counts, patterns = evidence(self.search, pairs, self.options["few"])
        out, folds = np.zeros(len(pairs)), np.array([fold(pair) for pair in pairs])
        for held_out, model in enumerate(self.models):
            at = np.flatnonzero(folds == held_out)
            for swapped in (False, True):
                table = features(counts[at], [patterns[i] for i in at], model["patterns"], swapped)
                out[at] += 0.5 / (1 + np.exp(-((table * model["weights"]).sum(axis=1) + model["bias"])))
        return np.where(np.array([x == y for x, y in pairs], bool) & ~np.isnan(out), 1, out)
