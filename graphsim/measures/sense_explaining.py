"""Explain a measure on senses: find the two that won, and let the measure say why they did."""

from collections.abc import Callable, Sequence

import numpy as np

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case, OwnScorer
from graphsim.text.readings import POS_NAMES, Reading

WhyNone = Callable[[Case[OwnScorer], Sequence[Reading], Sequence[Reading]], str]


def unknown(engine: Engine, typed: str, text: str, pos: str | None = None) -> str:
    if not typed.strip():
        return "One of the texts is empty."
    if pos and engine.lexicon.readings([text])[text]:
        return f"{typed!r} has no {POS_NAMES[pos]} sense."
    close = engine.lexicon.suggestions(text)
    return f"{typed!r} is unknown." + (f" Did you mean {' or '.join(map(repr, close))}?" if close else "")


def explain_senses(
    between: Callable[[Case[OwnScorer], str, str], None],
    case: Case[OwnScorer],
    why_none: WhyNone[OwnScorer] | None = None,
) -> None:
    """`between` explains two synsets. `why_none` is for a measure that cannot compare all known words."""
    out, readings = case.out, case.engine.lexicon.readings(case.texts, case.options["pos"])
    first, second = (readings[text] for text in case.texts)
    if out.score is None:
        typed = zip((out.a, out.b), case.texts, strict=True)
        missing = [
            unknown(case.engine, word, text, case.options["pos"])
            for word, text in typed
            if not readings[text]
        ]
        out.reason = " ".join(dict.fromkeys(missing)) or (why_none(case, first, second) if why_none else "")
        return
    scores = case.scorer.table([reading.synset for reading in first], [reading.synset for reading in second])
    winners = np.argwhere(scores >= np.nanmax(scores) - 1e-6 * abs(np.nanmax(scores))).tolist()
    # On ties the senses that come first, whichever word is given first.
    i, j = min(winners, key=lambda at: (sum(at), sorted((first[at[0]].synset, second[at[1]].synset))))
    a, b = first[i].synset, second[j].synset
    between(case, a, b)
    case.show_senses(a, b)
