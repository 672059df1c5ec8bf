"""The words and phrases behind `lesk`, `vector` and `xsim`."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from graphsim.arrays.rows import row
from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case
from graphsim.measures.links import lesk, vector, xsim
from graphsim.text.spelling import normal

SHOWN = 8


def _show(case: Case, a: str, b: str, parts: list[tuple[str, float]]) -> None:
    case.synsets({a: (0, 0), b: (2, 0)} if a != b else {a: (1, 0)})
    case.show_between(a, b, parts[:SHOWN], "SHARES")


def overlaps(case: Case, a: str, b: str) -> None:
    texts, words, rows = lesk.excerpt(case.engine, {a, b}, case.options["stopwords"])
    first, second = row(texts.runs, rows[a]).tolist(), row(texts.runs, rows[b]).tolist()
    points = Counter[str]()
    places: dict[str, str] = {}
    for i, j, length in lesk.shared_runs(rows[a], rows[b], texts):
        phrase = " ".join(words[token >> 4] for token in first[i : i + length])
        points[phrase] += length**2
        places.setdefault(phrase, f"{lesk.FIELDS[first[i] & 15]} with {lesk.FIELDS[second[j] & 15]}")
    case.out.reason = (
        f"The glosses around {a} and {b} share {len(points)} phrases; each scores its length squared, "
        "each time."
    )
    case.out.details += [
        f'{score:>4}  "{phrase}" ({places[phrase]})' for phrase, score in points.most_common(20)
    ]
    _show(case, a, b, list(points.most_common()))


def _text_words(engine: Engine, name: str) -> set[str]:
    synsets = engine.by_name.synsets(
        {name, *(end for link in engine.by_name.links([name], *lesk.LINK_TYPES) for end in link[1:3])}
    )
    glosses = vector.gloss_words(engine.reader, [synset.gloss for synset in synsets.values()])
    return {*map(normal, synsets[name].lemmas), *(word for gloss in glosses for word in gloss)}


def heaviest_words(case: Case, a: str, b: str) -> None:
    """Each word's part of the cosine: half of what it gives on its side, so that all sum to the score."""
    sides = [vector.word_vectors(case.engine, sorted(_text_words(case.engine, name))) for name in (a, b)]
    shares: dict[str, float] = {}
    if all(sides):
        sums = [np.sum(list(side.values()), axis=0) for side in sides]
        scale = (case.out.score or 0) / 2 / max(float(sums[0] @ sums[1]), 1e-9)
        for side, other in zip(sides, sums[::-1], strict=True):
            shares |= {word: shares.get(word, 0) + scale * float(own @ other) for word, own in side.items()}
    parts = sorted(shares.items(), key=lambda part: (-round(part[1], 5), part[0]))[:SHOWN]
    case.out.reason = (
        f"The words in the glosses around {a} and {b} keep "
        f"{'much the same' if (case.out.score or 0) > 0.5 else 'partly the same'} company."
    )
    holder = {(True, True): "both", (True, False): a, (False, True): b}
    case.out.details += [
        f"{share:.3f}  {word} (around {holder[word in sides[0], word in sides[1]]})" for word, share in parts
    ]
    _show(case, a, b, parts)


def _lemmas_above(engine: Engine, name: str, forward: Collection[str], backward: Collection[str]) -> set[str]:
    reached = level = {name}
    while (
        level := {end for link in engine.by_name.links(level, forward, backward) for end in link[1:3]}
        - reached
    ):
        reached = reached | level
    return {normal(lemma) for synset in engine.by_name.synsets(reached).values() for lemma in synset.lemmas}


def shared_sets(case: Case, a: str, b: str) -> None:
    engine, synsets = case.engine, case.engine.by_name.synsets({a, b})
    first, second = (
        (
            set(map(normal, synsets[name].lemmas)),
            set(xsim.stems(synsets[name].gloss)),
            _lemmas_above(engine, name, ["IS_A"], ()),
            _lemmas_above(engine, name, (), ["HAS_PART"]),
        )
        for name in (a, b)
    )
    shared = {kind: (sorted(x & y), len(x | y)) for kind, x, y in zip(xsim.SETS, first, second, strict=True)}
    scores = {kind: len(words) / max(total, 1) for kind, (words, total) in shared.items()} | {
        "lemmas": bool(shared["lemmas"][0])
    }
    best = max(scores, key=scores.__getitem__)
    case.out.reason = (
        f"{a} and {b} overlap most in their {best} words."
        if best != "lemmas"
        else f"{a} and {b} share a lemma."
    )
    if not scores[best]:
        case.out.reason = f"{a} and {b} share no words."
    case.out.details += [
        f"{kind}: {len(words)} of {total} words: {', '.join(words[:20])}"
        for kind, (words, total) in shared.items()
        if words
    ]
    _show(case, a, b, [(word, scores[best] / len(shared[best][0])) for word in shared[best][0]])
