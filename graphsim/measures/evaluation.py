"""How well scores agree with human ratings."""

from typing import NamedTuple, Unpack

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.io.errors import InputError
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.io.tables.reading import FIRST, RATING, SECOND, Layout, Table, number

MOST_BAD_ROWS_NAMED = 5
FEWEST_PAIRS = 3  # fewer have no meaningful correlation
MOST_RESAMPLES = 1000
FEWEST_RESAMPLES = 100
RESAMPLED_VALUES = 20_000_000  # very many pairs get fewer resamples, to stay near this
RESAMPLES_AT_ONCE = 10
INTERVAL_PERCENTILES = (2.5, 97.5)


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


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def read_rated(path: PathLike, **layout: Unpack[Layout]) -> Rated:
    a: list[str] = []
    b: list[str] = []
    ratings = []
    bad_rows = 0
    for chunk in Table(path, [FIRST, SECOND, RATING], **layout).chunks():
        firsts, seconds, rating_cells = chunk.texts
        a += firsts
        b += seconds
        for row, cell in enumerate(rating_cells):
            rating = number(cell)
            ratings.append(rating)
            if rating is None:
                problem = chunk.problems.get(row, f"the rating {cell!r} is not a number")
                problem += "; it counts as unscored"
            elif not (firsts[row] and seconds[row]):
                problem = "a text is missing; it counts as a pair all the same"
            else:
                continue
            bad_rows += 1
            if bad_rows <= MOST_BAD_ROWS_NAMED:
                say(f"{path}, line {chunk.lines[row]}: {problem}.")
    if bad_rows > MOST_BAD_ROWS_NAMED:
        say(f"{path}: {bad_rows:,} rows in all lack a rating or a text.")
    if all(rating is None for rating in ratings):
        raise InputError(f"{path} has no ratings: it needs two columns of text and one of numbers.")
    return Rated(a, b, np.array(ratings, float))


def area_under_curve(scores: Array, labels: Array) -> float:
    """The chance that a pair with the higher of two labels outscores one with the lower; a tie counts half.

    >>> area_under_curve(np.array([0.1, 0.5, 0.5, 0.9]), np.array([0, 0, 1, 1]))
    0.875
    """
    from scipy.stats import mannwhitneyu

    yes, no = scores[labels == labels.max()], scores[labels < labels.max()]
    return float(mannwhitneyu(yes, no).statistic / (len(yes) * len(no)))


def pearson(x: Array, y: Array) -> Array:
    """The linear correlation along the last axis; NaN where one side is constant.

    >>> float(pearson(np.array([1, 2, 3]), np.array([1, 3, 2])))
    0.5
    """
    x = x - x.mean(axis=-1, keepdims=True)
    y = y - y.mean(axis=-1, keepdims=True)
    together = (x * y).sum(axis=-1)
    apart = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    with np.errstate(invalid="ignore", divide="ignore"):
        return together / apart


def spearman(x: Array, y: Array) -> Array:
    """The correlation of the ranks. Tied values share their mean rank.

    >>> float(spearman(np.array([1, 2, 3]), np.array([1, 10, 1000])))
    1.0
    """
    from scipy.stats import rankdata

    return pearson(rankdata(x, axis=-1), rankdata(y, axis=-1))


def _estimate(value: Array, resampled: list[Array]) -> Estimate:
    values = np.concatenate(resampled)
    values = values[~np.isnan(values)]
    low, high = np.percentile(values, INTERVAL_PERCENTILES) if len(values) else (np.nan, np.nan)
    return Estimate(float(value), float(low), float(high))


def _bootstrap(x: Array, y: Array) -> tuple[Estimate, Estimate]:
    """Pearson's and Spearman's correlation, with intervals from the same resamples on every run."""
    random = np.random.default_rng(0)
    resamples = min(MOST_RESAMPLES, max(FEWEST_RESAMPLES, RESAMPLED_VALUES // len(x)))
    pearsons = []
    spearmans = []
    for _ in range(resamples // RESAMPLES_AT_ONCE):
        drawn = random.integers(len(x), size=(RESAMPLES_AT_ONCE, len(x)))
        pearsons.append(pearson(x[drawn], y[drawn]))
        spearmans.append(spearman(x[drawn], y[drawn]))
    return _estimate(pearson(x, y), pearsons), _estimate(spearman(x, y), spearmans)


def agreement(ratings: Array, scores: Array) -> Agreement:
    """NaN in either array means that the pair has no rating, or no score."""
    is_rated = ~np.isnan(ratings)
    is_scored = is_rated & ~np.isnan(scores)
    scored = int(is_scored.sum())
    if scored < FEWEST_PAIRS:
        linear = by_rank = Estimate(np.nan, np.nan, np.nan)
        spearman_all = np.nan
    else:
        linear, by_rank = _bootstrap(ratings[is_scored], scores[is_scored])
        unscored_last = np.nan_to_num(scores[is_rated], nan=-np.inf)
        spearman_all = float(spearman(ratings[is_rated], unscored_last))
    coverage = scored / len(ratings)
    return Agreement(len(ratings), scored, coverage, *linear, *by_rank, spearman_all)
