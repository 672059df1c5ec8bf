"""Train `semsim` on the graph's noun synonyms.

Word pairs fall into five folds by their spelling. Each fold has a classifier that is trained on the other
four, so no pair is ever scored by a classifier that saw it.
"""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle
from graphsim.arrays.rows import Array, row
from graphsim.corpus.folder import GLOSS_INDEX
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import GLOSSES
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.usage.semsim_features import Observations, Pair, observe
from graphsim.store.graph import Store
from graphsim.text.readings import POS
from graphsim.text.tokens import term

FOLDS = 5
PATTERNS = 200
MOST_SYNONYM_PAIRS = 5000
FEWEST_SYNONYM_PAIRS = 20
FEWEST_DOCUMENTS = 5  # that hold a word, for it to be trained on


class Classifier(NamedTuple):
    """The log-odds that two words are synonyms are `bias` plus their features times `weights`."""

    patterns: list[str]
    weights: list[float]
    bias: float


def folds_of(pairs: Sequence[Pair]) -> Array:
    return np.array([zlib.crc32("\t".join(sorted(pair)).encode()) % FOLDS for pair in pairs])


def chi_squared(p: int, q: int, total_p: int, total_q: int) -> float:
    """Bollegala, Matsuo and Ishizuka (2007): how well a pattern tells synonyms from other pairs.

    It was seen `p` times with synonyms and `q` times with others; the totals are over all patterns.
    Where the formula would divide by zero, the commoner pattern is the better.

    >>> chi_squared(p=30, q=10, total_p=100, total_q=100)
    12.5
    """
    total = total_p + total_q
    divisor = total_p * total_q * (p + q) * (total - p - q)
    if divisor == 0:
        return p + q
    return total * (p * (total_q - q) - q * (total_p - p)) ** 2 / divisor


def _best_patterns(patterns: Sequence[Counter[str]], is_synonym: Array) -> list[str]:
    with_synonyms, with_others = Counter[str](), Counter[str]()
    for found, synonym in zip(patterns, is_synonym, strict=True):
        counts = with_synonyms if synonym else with_others
        counts.update(found)
    totals = with_synonyms.total(), with_others.total()

    def order(pattern: str) -> tuple[float, str]:
        return -chi_squared(with_synonyms[pattern], with_others[pattern], *totals), pattern

    return sorted(with_synonyms | with_others, key=order)[:PATTERNS]


def _svm_weights(table: Array, is_synonym: Array) -> Array:
    """A linear SVM with the squared hinge loss."""
    from scipy.optimize import minimize

    sign = np.where(is_synonym, 1.0, -1.0)

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        shortfall = np.maximum(0, 1 - sign * (table @ weights))
        loss = weights @ weights / 2 + shortfall @ shortfall
        return loss, weights - 2 * (shortfall * sign) @ table

    return minimize(loss_and_gradient, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x


def _platt_line(margins: Array, is_synonym: Array) -> Array:
    """Platt's scaling: the slope and the shift that turn an SVM's margins into log-odds."""
    from scipy.optimize import minimize
    from scipy.special import expit

    # His targets stay a little short of 1 and 0, the more so the fewer examples there are.
    target = np.where(is_synonym, 1 - 1 / (is_synonym.sum() + 2), 1 / ((~is_synonym).sum() + 2))

    def loss_and_gradient(line: Array) -> tuple[float, Array]:
        slope, shift = line
        log_odds = slope * margins + shift
        loss = (np.logaddexp(0, log_odds) - target * log_odds).sum()
        error = expit(log_odds) - target
        return loss, np.array([error @ margins, error.sum()])

    return minimize(loss_and_gradient, [1.0, 0.0], jac=True, method="L-BFGS-B").x


def _fit(examples: Observations, is_synonym: Array) -> Classifier:
    """The scaling of the features, the SVM and Platt's line are folded into one weight a feature."""
    patterns = _best_patterns(examples.patterns, is_synonym)
    constant = np.ones(len(is_synonym))  # its weight is the bias
    table = np.column_stack([examples.features(patterns), constant])
    scale = np.maximum(np.abs(table).max(axis=0), 1e-12)
    table /= scale
    svm_weights = _svm_weights(table, is_synonym)
    slope, shift = _platt_line(table @ svm_weights, is_synonym)
    *weights, bias = (slope * svm_weights / scale).tolist()
    return Classifier(patterns, weights, bias + shift)


def _noun_synonyms(store: Store, usage: LocalCorpus) -> set[Pair]:
    terms = [term(word) for word in store.words]
    _, documents = usage.frequencies(terms)
    has_synonyms = (store.pos == POS.index("n")) & (np.diff(store.synset_words.ptr) > 1)
    synonyms: set[Pair] = set()
    for synset in np.flatnonzero(has_synonyms).tolist():
        words = row(store.synset_words, synset).tolist()
        common = [terms[word] for word in words if documents[word] >= FEWEST_DOCUMENTS]
        synonyms.update((a, b) for a, b in combinations(common, 2) if a != b)
    return synonyms


def _training_pairs(store: Store, usage: LocalCorpus) -> tuple[list[Pair], list[Pair]]:
    """Pairs of synonyms, and other pairs that are made by shuffling them."""
    synonyms = _noun_synonyms(store, usage)
    if len(synonyms) < FEWEST_SYNONYM_PAIRS:
        raise InputError(
            f"semsim learns from noun synonyms that are each in {FEWEST_DOCUMENTS} documents or more; "
            f"the corpus {usage.about.name!r} has {len(synonyms)} such pairs, "
            f"and needs {FEWEST_SYNONYM_PAIRS}."
        )
    shuffler = random.Random(0)
    chosen = shuffler.sample(sorted(synonyms), min(len(synonyms), MOST_SYNONYM_PAIRS))
    firsts = [a for a, _ in chosen]
    seconds = shuffler.sample([b for _, b in chosen], len(chosen))
    others = [
        (a, b)
        for a, b in zip(firsts, seconds, strict=True)
        if a != b and (a, b) not in synonyms and (b, a) not in synonyms
    ]
    return chosen, others


def _index_name(usage: LocalCorpus, few: int) -> str:
    return f"semsim-{usage.about.fingerprint}-{few}"


def classifiers(store: Store, usage: LocalCorpus, few: int) -> list[Classifier]:
    """One for each fold. They are trained once, and kept in the store."""

    def train(store: Store) -> Bundle:
        synonyms, others = _training_pairs(store, usage)
        pairs = synonyms + others
        examples = observe(usage.search(), pairs, few)
        is_synonym = np.arange(len(pairs)) < len(synonyms)
        folds = folds_of(pairs)
        fitted = []
        for held_out in range(FOLDS):
            rows = np.flatnonzero(folds != held_out)
            fitted.append(_fit(examples.take(rows), is_synonym[rows])._asdict())
        return Bundle({"models": fitted}, {})

    index = store.index(_index_name(usage, few), train)
    return [Classifier(**fields) for fields in index.meta["models"]]


def is_trained(engine: Engine) -> bool:
    """Whether the classifiers for the default options are in the store."""
    store = engine.store
    return store.has_index(GLOSS_INDEX) and store.has_index(_index_name(engine.usage(GLOSSES), few=0))
