"""The sets of words behind an `xsim` score."""

from collections.abc import Collection

from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case
from graphsim.measures.links import xsim
from graphsim.measures.links.neighbourhood import ends_of
from graphsim.measures.safe_lists import safe_phrases
from graphsim.measures.sense_explaining import show_shared_words
from graphsim.text.spelling import normal

WORDS_LISTED = 20


def _lemmas_above(engine: Engine, name: str, forward: Collection[str], backward: Collection[str]) -> set[str]:
    """The lemmas of a synset and of all that these links lead to from it, however remotely."""
    reached: set[str] = set()
    level = {name}
    while level:
        reached |= level
        level = ends_of(engine.by_name.links(level, forward, backward)) - reached
    return {normal(lemma) for synset in engine.by_name.synsets(reached).values() for lemma in synset.lemmas}


def _word_sets(engine: Engine, name: str) -> dict[str, set[str]]:
    synset = engine.by_name.synsets([name])[name]
    return {
        "lemmas": set(map(normal, synset.lemmas)),
        "definition": set(xsim.stems(synset.gloss)),
        "is-a": _lemmas_above(engine, name, forward=["IS_A"], backward=[]),
        "part-of": _lemmas_above(engine, name, forward=[], backward=["HAS_PART"]),
    }


def explain(case: Case[xsim.XsimScorer], a: str, b: str) -> None:
    out = case.out
    sets_a, sets_b = _word_sets(case.engine, a), _word_sets(case.engine, b)
    shared = {kind: sorted(sets_a[kind] & sets_b[kind]) for kind in xsim.SETS}
    scores = {kind: xsim.jaccard(len(shared[kind]), len(sets_a[kind]), len(sets_b[kind])) for kind in shared}
    if shared["lemmas"]:
        scores["lemmas"] = 1.0
    best = max(scores, key=scores.__getitem__)
    if shared["lemmas"]:
        out.reason = f"{a} and {b} share a lemma."
    elif shared[best]:
        out.reason = f"{a} and {b} overlap most in their {best} words."
    else:
        out.reason = f"{a} and {b} share no words."
    listed = {kind: safe_phrases(case.engine, words) for kind, words in shared.items()}
    for kind, words in shared.items():
        if words:
            union = len(sets_a[kind] | sets_b[kind])
            examples = ", ".join(listed[kind][:WORDS_LISTED])
            out.details.append(f"{kind}: {len(words)} of {union} words: {examples}".removesuffix(": "))
    show_shared_words(case, a, b, [(word, scores[best] / len(shared[best])) for word in listed[best]])
