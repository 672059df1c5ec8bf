"""A word as a weighted bag of senses. An unknown word backs off to its parts."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from graphsim.arrays.rows import SparseRows, offsets, owners
from graphsim.store.terms import Bags
from graphsim.text.english import FUNCTION_WORDS, PREFIXES
from graphsim.text.spelling import normal

POWER, INFLECTED = 0.6, 0.3
RARE_SENSE_POWER = 0.25  # of a sense's weight, in a feature that takes the best couple of senses
PARTS_WEIGHT = 0.5
SHORTEST_PART, LONGEST_WORD = 4, 40
_NEGATED = re.compile(r"(?:un|non|dis|anti)-?(.{4,})|(.{4,})less")
Lookup = Callable[[Sequence[str]], Bags]  # gives one bag a text


def weigh(bags: Bags, power: float = POWER, inflected: float = INFLECTED) -> SparseRows:
    """A sense weighs by how often it is used, and less where it is only a base form's. A bag sums to 1."""
    weights, bag = (
        (bags.uses + 1 / bags.ranks) ** power * np.where(bags.inflected, inflected, 1),
        owners(bags.ptr),
    )
    return SparseRows(bags.ptr, bags.items, weights / np.bincount(bag, weights)[bag])


def _guesses(word: str) -> list[tuple[int, list[str]]]:
    """Ways to read an unknown word, the likeliest first, as (sign, parts); the sign is -1 for a negation."""
    pieces = [piece for piece in re.findall(r"[^\W\d_]{3,}", word) if piece not in FUNCTION_WORDS]
    negated = [(-1, [match[1] or match[2]])] if (match := _NEGATED.fullmatch(word)) else []
    if len(word) > LONGEST_WORD or pieces != [word]:
        return [
            *negated,
            *([(1, pieces)] if 0 < len(pieces) <= 5 else []),
            *((1, [piece]) for piece in pieces[:5]),
        ]
    cuts = sorted(
        range(SHORTEST_PART - 1, len(word) - SHORTEST_PART + 1), key=lambda cut: abs(2 * cut - len(word))
    )
    sizes = range(len(word) - 1, max(SHORTEST_PART, (len(word) + 1) // 2) - 1, -1)
    stems = [
        (1, [stem])
        for size in sizes
        for stem in (word[:size], word[:size] + "e", *[word[-size:]] * (word[:-size] in PREFIXES))
    ]
    return [*negated, *((1, [word[:cut], word[cut:]]) for cut in cuts), *stems]


def parts_of(lookup: Lookup, texts: Sequence[str]) -> list[tuple[int, list[str]]]:
    """For each unknown word, the first guess whose parts all exist; no parts if there is none."""
    guesses = [_guesses(normal(text)) if len(text) <= 4 * LONGEST_WORD else [] for text in texts]
    pieces = list({part for found in guesses for _, parts in found for part in parts})
    known = {piece for piece, size in zip(pieces, np.diff(lookup(pieces).ptr).tolist(), strict=True) if size}
    return [next((guess for guess in found if known.issuperset(guess[1])), (1, [])) for found in guesses]


def weighted(lookup: Lookup, texts: Sequence[str], signed: bool) -> SparseRows:
    """A bag for each text. Where `signed`, the weights of a negated stem (`unfollow`) are negative."""
    rows = weigh(lookup(texts))
    unknown = np.flatnonzero(np.diff(rows.ptr) == 0)
    if not len(unknown):
        return rows
    found = parts_of(lookup, [texts[at] for at in unknown.tolist()])
    shares = np.array(
        [(sign if signed else 1) * PARTS_WEIGHT / len(parts) for sign, parts in found for _ in parts]
    )
    pieces = weigh(lookup([part for _, parts in found for part in parts]))
    text = np.repeat(unknown, [len(parts) for _, parts in found])[owners(pieces.ptr)]
    sizes = np.diff(rows.ptr) + np.bincount(text, minlength=len(texts))
    weights = np.insert(rows.values, rows.ptr[text], pieces.values * shares[owners(pieces.ptr)])
    return SparseRows(offsets(sizes), np.insert(rows.columns, rows.ptr[text], pieces.columns), weights)
