"""Keep slurs and obscenities out of the lists of words that users get.

A word is judged by the sense through which it is listed. `cracker` stays beside `biscuit`, and goes where
its offensive sense is the one nearest to the query. The user's own concepts are never hidden.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from graphsim.arrays.strings import Strings
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Ranking, SomeScorer
from graphsim.store.graph import Store, split
from graphsim.store.schema import LINK_NAMES, WORDNET
from graphsim.text.offensive import is_offensive_word, labelled
from graphsim.text.readings import Reading
from graphsim.text.spelling import normal

# A measure that knows no senses leaves it to this one to say which sense of a word is meant.
JUDGING_MEASURE = "path"
NEAR = 1 / 4  # its score for senses three links apart

_OFFENSIVE_USAGES = ("ethnic slur", "obscenity", "disparagement")
_GLOSS_MARK = re.compile(
    r"\b(?:offensive|obscene|vulgar|disparaging|derogatory|pejorative|insulting) (?:term|name|slang|word)s? "
    r"(?:for|of)\b|\(ethnic slur\)|considered offensive"
)
_WHOLE_SENSE = "*"  # stands for every word of a sense
_is_allowed = ContextVar("offensive", default=False)


@contextmanager
def allowing_offensive(is_allowed: bool) -> Iterator[None]:
    """Say whether the lists that this thread makes meanwhile may have offensive words."""
    before = _is_allowed.set(is_allowed)
    try:
        yield
    finally:
        _is_allowed.reset(before)


class _Senses(NamedTuple):
    """The names of a word's senses."""

    offensive: list[str]
    innocent: list[str]


def _marked_by_links(store: Store) -> dict[str, set[str]]:
    """The offensive words of each sense that has a usage link to slurs or obscenities."""
    marked: dict[str, set[str]] = {}
    link_words = Strings.within(store.bundle, "link_words")
    for link in np.flatnonzero(store.arrays["link_type"] == LINK_NAMES.index("IN_USAGE")).tolist():
        usage = _head_word(store.names.at(store.arrays["link_target"][link]))
        if usage in _OFFENSIVE_USAGES:
            sense = store.names.at(store.arrays["link_source"][link])
            source_words = split(link_words.at(link))[::2]
            marked.setdefault(sense, set()).update(map(normal, source_words or [_WHOLE_SENSE]))
    return marked


def _head_word(sense: str) -> str:
    return normal(sense.rsplit(".", 2)[0])


class _Marks:
    """Which senses of which words are offensive: by WordNet's links and glosses, and by our own labels."""

    def __init__(self, engine: Engine) -> None:
        self.store = engine.store
        self.harmless = set(labelled()["harmless"])
        by_links = _marked_by_links(self.store)
        self.words_by_sense = {name: words for name, words in by_links.items() if name not in self.harmless}
        for entry in labelled()["senses"]:
            sense, _, words = entry.partition(":")
            self.words_by_sense.setdefault(sense, set()).update((words or _WHOLE_SENSE).split("|"))

    def _is_offensive(self, reading: Reading, gloss: str) -> bool:
        word = reading.word or _head_word(reading.synset)  # a listed sense shows the word in its name
        marked_words = self.words_by_sense.get(reading.synset, ())
        if _WHOLE_SENSE in marked_words or word in marked_words:
            return True
        definition = gloss.partition('"')[0]
        if reading.synset not in self.harmless and _GLOSS_MARK.search(definition):
            return True
        return not reading.word and is_offensive_word(word)

    def senses(self, text: str, readings: Sequence[Reading]) -> _Senses:
        """Sort the senses of a word, or of a sense's name. The text itself stands in if it has none."""
        names = [reading.synset for reading in readings]
        synsets = [self.store.synset(at) for at in self.store.names.find(names).tolist()]
        if any(synset.origin != WORDNET for synset in synsets):
            return _Senses(offensive=[], innocent=names)
        is_name = bool(readings) and not readings[0].word
        if not is_name and is_offensive_word(text):
            return _Senses(offensive=names or [text], innocent=[])
        senses = _Senses([], [])
        for reading, synset in zip(readings, synsets, strict=True):
            kind = senses.offensive if self._is_offensive(reading, synset.gloss) else senses.innocent
            kind.append(reading.synset)
        return senses


def _best_score(scorer: SomeScorer, query: str, senses: list[str]) -> float:
    scores = scorer.score([query] * len(senses), senses)
    return float(np.nan_to_num(scores, nan=-np.inf).max())


def _is_meant_offensively(engine: Engine, senses: _Senses, query: str, scorer: SomeScorer | None) -> bool:
    """Whether an offensive sense is nearer to the query than any innocent one."""
    if scorer is not None:
        offensive, innocent = (_best_score(scorer, query, names) for names in senses)
        if max(offensive, innocent) > -np.inf:
            return offensive > innocent
    judge = engine.scorer(JUDGING_MEASURE)
    offensive, innocent = (_best_score(judge, query, names) for names in senses)
    return offensive >= NEAR and offensive > innocent


def hidden(
    engine: Engine, words: Sequence[str], query: str | None = None, scorer: SomeScorer | None = None
) -> set[str]:
    """Those of some words or sense names that must not be listed, for a query that `scorer` ranked them by.

    Without a query, they are the ones that have no innocent sense.
    """
    if _is_allowed.get():
        return set()
    marks = engine.shared(_Marks)
    found = set()
    for word, readings in engine.lexicon.readings(words).items():
        senses = marks.senses(word, readings)
        if not senses.offensive:
            continue
        if not senses.innocent or (query and _is_meant_offensively(engine, senses, query, scorer)):
            found.add(word)
    return found


def safe_phrases(engine: Engine, phrases: Sequence[str]) -> list[str]:
    """Those words or phrases of glosses that may be listed."""
    left_out = hidden(engine, phrases)
    return [phrase for phrase in phrases if phrase not in left_out]


def safe_ranking(engine: Engine, ranking: Ranking, query: str, scorer: SomeScorer | None = None) -> Ranking:
    left_out = hidden(engine, [word for word, _ in ranking], query, scorer)
    return [(word, score) for word, score in ranking if word not in left_out]
