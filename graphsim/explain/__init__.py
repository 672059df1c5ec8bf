"""Why two texts score as they do. Written once, on what any engine offers."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from graphsim.explain import corpora, fitted, glosses, paths, sentences
from graphsim.explain.explanation import Case, Explanation
from graphsim.measures import registry
from graphsim.measures.alignment import AlignmentScorer, Match
from graphsim.measures.base import Options, Scorer
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.scorer import FittedScorer
from graphsim.measures.registry import Measure
from graphsim.schema import POS_NAMES, Reading, pos_class

_ON_SENSES = {
    "hso": paths.hirst_st_onge,
    "sr": paths.semantic_relatedness,
    "lesk": glosses.overlaps,
    "vector": glosses.heaviest_words,
    "xsim": glosses.shared_sets,
}


def explain(
    engine: Engine,
    measure: Measure,
    scorer: Scorer,
    options: Options,
    typed: tuple[str, str],
    texts: tuple[str, str],
) -> Explanation:
    """`typed` is what the user gave, and `texts` the same after translation."""
    score = scorer.one(*texts)
    case = Case(
        engine, scorer, options, texts, Explanation(measure.name, *typed, score if score == score else None)
    )
    if measure.on_senses:
        _senses(case, measure)
    elif isinstance(scorer, FittedScorer):
        _fitted(case, scorer)
    elif isinstance(scorer, AlignmentScorer):
        _sentences(case, measure.name, scorer)
    elif case.out.score is None:
        case.out.reason = corpora.why_no_score(case)
    else:
        corpora.usage(case, measure.name)
    return case.out


def _sentences(case: Case, name: str, scorer: AlignmentScorer) -> None:
    measure, given = registry.find(scorer.word_measure[0]), scorer.word_measure[1]

    def trace(match: Match) -> str:
        pair = match.a.lookup, match.b.lookup
        found = explain(
            case.engine, measure, case.engine.scorer(measure.name, **given), measure.settle(given), pair, pair
        )
        if name == "sts":
            return f"spelling, and socpmi {found.score or 0:.2f}"
        return f"{measure.name}: {found.reason}"

    rest = "word order" if name == "stasis" else "roles that only one sentence fills"
    sentences.alignment(case, scorer.matches(*case.texts), trace, rest)


def _fitted(case: Case, scorer: FittedScorer) -> None:
    out, words = case.out, all(map(scorer.is_word, case.texts))
    out.measure = scorer.words.name if words else scorer.sentences.word_measure[0]
    if out.score is not None:
        return fitted.words(case, scorer.words) if words else fitted.texts(case, scorer)
    typed = zip((out.a, out.b), case.texts, strict=True)
    missing = [
        unknown(case.engine, word, text, case.options["pos"])
        for word, text in typed
        if words and np.isnan(scorer.one(text, text))
    ]
    out.reason = " ".join(dict.fromkeys(missing)) or "They have no words that can be compared."
    if not all(text.strip() for text in case.texts):
        out.reason = unknown(case.engine, out.b if case.texts[0].strip() else out.a, "")


def unknown(engine: Engine, typed: str, text: str, pos: str | None = None) -> str:
    if not typed.strip():
        return "One of the texts is empty."
    if pos and engine.lexicon.readings([text])[text]:
        return f"{typed!r} has no {POS_NAMES[pos]} sense."
    close = engine.lexicon.suggestions(text)
    return f"{typed!r} is unknown." + (f" Did you mean {' or '.join(map(repr, close))}?" if close else "")


def _incomparable(case: Case, first: Sequence[Reading], second: Sequence[Reading]) -> str:
    kinds = [list(dict.fromkeys(pos_class(reading.pos) for reading in side)) for side in (first, second)]
    if not set(kinds[0]) & set(kinds[1]) & set("nv"):
        a, b = (" or ".join(POS_NAMES[pos] for pos in side) for side in kinds)
        return (
            f"The is-a hierarchy compares nouns with nouns and verbs with verbs, and these are {a} and {b}. "
            "hso, sr, lesk, vector and related compare any parts of speech."
        )
    is_a = {name: case.options[name] for name in ("pos", "virtual_root")}
    if np.isnan(case.engine.scorer("path", **is_a).one(*case.texts)):
        return "Their senses have no common ancestor."
    return f"{case.options['ic']} has no count for these senses. Use a smoothed (-add1) file, or ic=seco."


def _senses(case: Case, measure: Measure) -> None:
    out, readings = case.out, case.engine.lexicon.readings(case.texts, case.options["pos"])
    first, second = (readings[text] for text in case.texts)
    if out.score is None:
        typed = zip((out.a, out.b), case.texts, strict=True)
        missing = [
            unknown(case.engine, word, text, case.options["pos"])
            for word, text in typed
            if not readings[text]
        ]
        out.reason = " ".join(dict.fromkeys(missing)) or _incomparable(case, first, second)
        return
    scores = case.scorer.table([reading.synset for reading in first], [reading.synset for reading in second])
    winners = np.argwhere(scores >= np.nanmax(scores) - 1e-6 * abs(np.nanmax(scores))).tolist()
    # On ties the senses that come first, whichever word is given first.
    i, j = min(winners, key=lambda at: (sum(at), sorted((first[at[0]].synset, second[at[1]].synset))))
    a, b = first[i].synset, second[j].synset
    _ON_SENSES.get(measure.name, partial(paths.is_a, measure=measure.name))(case, a, b)
    case.show_senses(a, b)
