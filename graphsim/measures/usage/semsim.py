"""SemSim (Bollegala, Matsuo and Ishizuka), a reconstruction: a linear SVM on hit counts and patterns."""

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.usage.semsim_features import Observations, observe, swapped
from graphsim.measures.usage.semsim_training import Classifier, classifiers, folds_of
from graphsim.measures.usage.terms import (
    CANDIDATES_WITH_DOCUMENTS,
    Terms,
    TermScorer,
    ordered_pairs,
    search_engine,
)


def _probability(classifier: Classifier, features: Array) -> Array:
    # A matrix product could round a row differently from one batch to the next.
    log_odds = (features * classifier.weights).sum(axis=1) + classifier.bias
    return 1 / (1 + np.exp(-log_odds))


def _synonymy(classifier: Classifier, observed: Observations) -> Array:
    """The probability that each pair are synonyms, as the mean over the two orders of its words."""
    as_given = observed.features(classifier.patterns)
    other_way = observed.features([swapped(pattern) for pattern in classifier.patterns])
    return (_probability(classifier, as_given) + _probability(classifier, other_way)) / 2


class SemSimScorer(TermScorer[Terms]):
    candidates = CANDIDATES_WITH_DOCUMENTS

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        self.search = search_engine(engine, options)
        self.classifiers = classifiers(engine.store, engine.usage(options["corpus"]), options["few"])

    def prepare_terms(self, terms: Terms) -> Terms:
        return terms

    def pairs(self, a: Batch[Terms], b: Batch[Terms]) -> Array:
        pairs = ordered_pairs(a, b)
        observed = observe(self.search, pairs, self.options["few"])
        folds = folds_of(pairs)
        out = np.empty(len(pairs))
        for fold, classifier in enumerate(self.classifiers):
            rows = np.flatnonzero(folds == fold)
            out[rows] = _synonymy(classifier, observed.take(rows))
        is_same = np.array([x == y for x, y in pairs], bool)
        out[is_same & ~np.isnan(out)] = 1
        return out
