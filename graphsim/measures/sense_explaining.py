"""Explain a measure on senses: find the two that won, and let the measure say why they did."""

from collections.abc import Callable, Sequence

import numpy as np

from graphsim.io.errors import shortened
from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, OwnScorer
from graphsim.measures.safe_lists import hidden
from graphsim.measures.scorer import SomeScorer
from graphsim.text.readings import POS_NAMES, Reading

TIE = 1e-6  # scores that differ by less than this share of the best count as equal
WORDS_DRAWN = 8
MOST_SUGGESTIONS = 4

WhyNone = Callable[[Case[OwnScorer], Sequence[Reading], Sequence[Reading]], str]


def _suggestions(engine: Engine, text: str) -> list[str]:
    close = engine.lexicon.suggestions(text)
    left_out = hidden(engine, close)
    return [word for word in close if word not in left_out][:MOST_SUGGESTIONS]


def unknown(engine: Engine, typed: str, text: str, pos: str | None = None) -> str:
    """Why a text has no senses. `typed` is what the user gave for it."""
    if not typed.strip():
        return "One of the texts is empty."
    typed = shortened(typed)
    if pos and engine.lexicon.readings([text])[text]:
        return f"{typed!r} has no {POS_NAMES[pos]} sense."
    if close := _suggestions(engine, text):
        return f"{typed!r} is unknown. Did you mean {' or '.join(map(repr, close))}?"
    return f"{typed!r} is unknown."


def _winners(scorer: SomeScorer, first: Sequence[Reading], second: Sequence[Reading]) -> tuple[str, str]:
    """The best two senses. Ties go to the senses that come first, whichever word is given first."""
    names_a = [reading.synset for reading in first]
    names_b = [reading.synset for reading in second]
    scores = scorer.table(names_a, names_b)
    best = np.nanmax(scores)
    tied = np.argwhere(scores >= best - TIE * abs(best)).tolist()

    def order(cell: list[int]) -> tuple[int, list[str]]:
        i, j = cell
        return i + j, sorted((names_a[i], names_b[j]))

    i, j = min(tied, key=order)
    return names_a[i], names_b[j]


def explain_senses(
    between: Callable[[Case[OwnScorer], str, str], None],
    case: Case[OwnScorer],
    why_none: WhyNone[OwnScorer] | None = None,
) -> None:
    """`between` explains two synsets. `why_none` is for a measure that cannot compare all known words."""
    out = case.out
    pos = case.options["pos"]
    readings = case.engine.lexicon.readings(case.texts, pos)
    first, second = (readings[text] for text in case.texts)
    if out.score is not None:
        a, b = _winners(case.scorer, first, second)
        between(case, a, b)
        case.show_senses(a, b)
    elif not (first and second):
        sides = zip((out.a, out.b), case.texts, strict=True)
        reasons = [unknown(case.engine, typed, text, pos) for typed, text in sides if not readings[text]]
        out.reason = " ".join(dict.fromkeys(reasons))
    elif why_none:
        out.reason = why_none(case, first, second)


def show_shared_words(case: Case[OwnScorer], a: str, b: str, words: Sequence[tuple[str, float]]) -> None:
    """Draw two synsets, and between them the first few of the weighted words that they share."""
    case.synsets({a: (0, 0), b: (2, 0)} if a != b else {a: (1, 0)})
    case.show_between(a, b, words[:WORDS_DRAWN], "SHARES")
