"""How well scores agree with human ratings."""

from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.io.errors import InputError
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.io.tables.reading import FIRST, RATING, SECOND, Table, number

RESAMPLES = 1000
RESAMPLED_VALUES = 20_000_000  # with very many pairs there are fewer resamples, but at least 100


class Rated(NamedTuple):
    a: list[str]
    b: list[str]
    ratings: Array  # NaN where a row has none


class Agreement(NamedTuple):
    """Correlations over the scored pairs, with 95% bootstrap intervals."""

    pairs: int
    scored: int
    coverage: float
    pearson: float
    pearson_low: float
    pearson_high: float
    spearman: float
    spearman_low: float
    spearman_high: float
    spearman_all: float  # over all rated pairs, with the unscored ones tied for last


def read_rated(path: PathLike, **layout: Any) -> Rated:
    a: list[str] = []
    b: list[str] = []
    ratings = []
    for chunk in Table(path, [FIRST, SECOND, RATING], **layout).chunks():
        a += chunk.texts[0]
        b += chunk.texts[1]
        for at, cell in enumerate(chunk.texts[2]):
            ratings.append(number(cell))
            if ratings[-1] is None:
                say(
                    f"{path}, line {chunk.lines[at]}: "
                    f"{chunk.problems.get(at, f'the rating {cell!r} is not a number')}; "
                    "it counts as unscored."
                )
            elif not (chunk.texts[0][at] and chunk.texts[1][at]):
                say(f"{path}, line {chunk.lines[at]}: a text is missing; it counts as a pair all the same.")
    if all(rating is None for rating in ratings):
        raise InputError(f"{path} has no ratings: it needs two columns of text and one of numbers.")
    return Rated(a, b, np.array(ratings, float))


def pearson(x: Array, y: Array) -> Array:
    """Along the last axis; NaN where one side is constant."""
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (x * y).sum(axis=-1) / np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))


def spearman(x: Array, y: Array) -> Array:
    from scipy.stats import rankdata

    return pearson(rankdata(x, axis=-1), rankdata(y, axis=-1))


def agreement(ratings: Array, scores: Array) -> Agreement:
    rated = ~np.isnan(ratings)
    scored = rated & ~np.isnan(scores)
    x, y = ratings[scored], scores[scored]
    figures = [np.nan] * 7
    if len(x) >= 3:
        random, rounds = np.random.default_rng(0), min(RESAMPLES, max(100, RESAMPLED_VALUES // len(x)))
        draws = (random.integers(len(x), size=(10, len(x))) for _ in range(rounds // 10))
        resampled = np.concatenate([[pearson(x[at], y[at]), spearman(x[at], y[at])] for at in draws], axis=1)
        figures = []
        for correlation, values in zip((pearson, spearman), resampled, strict=True):
            values = values[~np.isnan(values)]
            figures += [
                float(correlation(x, y)),
                *(np.percentile(values, [2.5, 97.5]).tolist() if len(values) else [np.nan] * 2),
            ]
        figures.append(float(spearman(ratings[rated], np.nan_to_num(scores[rated], nan=-np.inf))))
    return Agreement(len(ratings), len(x), len(x) / len(ratings), *figures)
