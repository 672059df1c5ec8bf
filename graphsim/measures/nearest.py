"""Find the best of a measure's own words for a text."""

from typing import Any

from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Ranking, WordScorer
from graphsim.text.lexicon import Lexicon, is_sense_name
from graphsim.text.spelling import normal, twin


def spellings(lexicon: Lexicon, text: str) -> set[str]:
    """What a query word's twins and base forms have in common with it."""
    form = normal(text)
    return {twin(form), *(twin(reading.word) for reading in lexicon.spelled({form: form})[form])}


def _nearest(engine: Engine, scorer: WordScorer[Any], text: str, k: int, drops_inflections: bool) -> Ranking:
    """The best words, each once; or the best senses, for a sense."""
    senses = is_sense_name(text)
    excluded = (
        {engine.lexicon.readings([text])[text][0].synset} if senses else spellings(engine.lexicon, text)
    )
    count = 2 * k + 20
    while True:
        ranked = scorer.ranked(text, count, senses)
        seen, found = set(excluded), []
        for word, score in ranked:
            key = word if senses else twin(word)
            if score > 0 and key not in seen:
                seen.add(key)
                found.append((word, score))
        if drops_inflections and not senses:
            found = _without_inflections(engine, scorer, text, found)
        if len(found) >= k or len(ranked) < count or ranked[-1][1] <= 0:
            return found[:k]
        count *= 4


def _without_inflections(engine: Engine, scorer: WordScorer[Any], text: str, found: Ranking) -> Ranking:
    """A word such as `glasses` may score more through its base form, which is then listed in its stead."""
    inflected = [word for word, _ in found if engine.lexicon.inflection.bases(word)]
    in_full = dict(zip(inflected, scorer.score([text] * len(inflected), inflected).tolist(), strict=True))
    return [(word, score) for word, score in found if in_full.get(word, score) <= score + 1e-5 * abs(score)]


def nearest_words(engine: Engine, scorer: WordScorer[Any], text: str, k: int) -> Ranking:
    """For a scorer that ranks whole words."""
    return _nearest(engine, scorer, text, k, drops_inflections=False)


def nearest_by_senses(engine: Engine, scorer: WordScorer[Any], text: str, k: int) -> Ranking:
    """For a scorer that ranks each word by its own senses. Every score is what `similarity` gives."""
    return _nearest(engine, scorer, text, k, drops_inflections=True)
