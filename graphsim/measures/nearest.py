"""Find the best of a measure's own words for a text."""

from collections.abc import Callable
from functools import partial

from graphsim.measures.engine import Engine
from graphsim.measures.safe_lists import safe_ranking
from graphsim.measures.scorer import Prepared, Ranking, WordScorer
from graphsim.text.lexicon import Lexicon
from graphsim.text.spelling import normal, twin

ROUNDING = 1e-5  # the share by which a score in a ranking may differ from the same score for one pair


def spellings(lexicon: Lexicon, text: str) -> set[str]:
    """What a query word's twins and base forms have in common with it."""
    form = normal(text)
    base_forms = [reading.word for reading in lexicon.spelled({form: form})[form]]
    return {twin(word) for word in (form, *base_forms)}


def _best_kept(
    engine: Engine,
    scorer: WordScorer[Prepared],
    text: str,
    k: int,
    keep: Callable[[Ranking], Ranking],
    senses: bool = False,
) -> Ranking:
    """Ask for ever longer rankings, until `k` safe entries pass `keep` or no more have a score above 0."""
    count = 2 * k + 20
    while True:
        positive = [(word, score) for word, score in scorer.ranked(text, count, senses) if score > 0]
        kept = keep(safe_ranking(engine, positive, text, scorer))
        if len(kept) >= k or len(positive) < count:
            return kept[:k]
        count *= 4


def _each_once(ranking: Ranking, excluded: set[str], key_of: Callable[[str], str]) -> Ranking:
    seen = set(excluded)
    kept = []
    for word, score in ranking:
        key = key_of(word)
        if key not in seen:
            seen.add(key)
            kept.append((word, score))
    return kept


def _nearest_senses(engine: Engine, scorer: WordScorer[Prepared], sense: str, k: int) -> Ranking:
    own_name = engine.lexicon.readings([sense])[sense][0].synset
    keep = partial(_each_once, excluded={own_name}, key_of=str)
    return _best_kept(engine, scorer, sense, k, keep, senses=True)


def _without_inflections(engine: Engine, scorer: WordScorer[Prepared], text: str, found: Ranking) -> Ranking:
    """A word such as `glasses` may score more through its base form, which is then listed in its stead."""
    inflected = [word for word, _ in found if engine.lexicon.inflection.bases(word)]
    scores = scorer.score([text] * len(inflected), inflected).tolist()
    with_base_forms = dict(zip(inflected, scores, strict=True))
    return [
        (word, score)
        for word, score in found
        if with_base_forms.get(word, score) <= score + ROUNDING * abs(score)
    ]


def nearest_words(engine: Engine, scorer: WordScorer[Prepared], text: str, k: int) -> Ranking:
    """The best words, each once; or the best senses, for a sense. For a scorer that ranks whole words."""
    if engine.lexicon.names_sense(text):
        return _nearest_senses(engine, scorer, text, k)
    keep = partial(_each_once, excluded=spellings(engine.lexicon, text), key_of=twin)
    return _best_kept(engine, scorer, text, k, keep)


def nearest_by_senses(engine: Engine, scorer: WordScorer[Prepared], text: str, k: int) -> Ranking:
    """The same for a scorer that ranks each word by its own senses. Scores are what `similarity` gives."""
    if engine.lexicon.names_sense(text):
        return _nearest_senses(engine, scorer, text, k)
    excluded = spellings(engine.lexicon, text)

    def keep(ranking: Ranking) -> Ranking:
        return _without_inflections(engine, scorer, text, _each_once(ranking, excluded, twin))

    return _best_kept(engine, scorer, text, k, keep)
