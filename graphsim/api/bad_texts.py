"""One bad text never costs the others: it is left out of a call on many texts, and a message names it."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.io.errors import TextError
from graphsim.io.progress import say

Result = TypeVar("Result")
BadTexts = Collection[str]


def sparing_the_rest(attempt: Callable[[BadTexts], Result]) -> Result:
    """Run `attempt`, which leaves out the texts that it is given, until no other text is an error.

    The first attempt is given none, so a call without bad texts does no more work than it must.
    """
    problems: dict[str, str] = {}
    while True:
        try:
            result = attempt(problems)
        except TextError as error:
            if error.problems.keys() <= problems.keys():  # it is one that cannot be left out
                raise
            problems |= error.problems
            continue
        if problems:
            say(f"Not scored: {TextError(dict(sorted(problems.items())))}.")
        return result


def good_places(texts: Sequence[str], bad: BadTexts) -> list[int]:
    return [at for at, text in enumerate(texts) if text not in bad]


def score_pairs(score: Callable[[list[str], list[str]], Array], xs: list[str], ys: list[str]) -> Array:
    """What `score` gives for aligned texts, with NaN where one is bad."""

    def attempt(bad: BadTexts) -> Array:
        if not bad:
            return score(xs, ys)
        kept = [at for at in good_places(xs, bad) if ys[at] not in bad]
        out = np.full(len(xs), np.nan)
        out[kept] = score([xs[at] for at in kept], [ys[at] for at in kept])
        return out

    return sparing_the_rest(attempt)


def score_matrix(score: Callable[[list[str], list[str]], Array], xs: list[str], ys: list[str]) -> Array:
    """What `score` gives for all against all, with NaN in the rows and columns of bad texts."""

    def attempt(bad: BadTexts) -> Array:
        if not bad:
            return score(xs, ys)
        rows, columns = good_places(xs, bad), good_places(ys, bad)
        out = np.full((len(xs), len(ys)), np.nan)
        out[np.ix_(rows, columns)] = score([xs[at] for at in rows], [ys[at] for at in columns])
        return out

    return sparing_the_rest(attempt)
