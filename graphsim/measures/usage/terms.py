"""What the corpus measures share: their texts are corpus terms, and their words the corpus's."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.rows import encode
from graphsim.corpus.usage import Search
from graphsim.io import settings
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Prepared, Ranking, WordScorer
from graphsim.measures.senses import NONE, top
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.lexicon import LONGEST_TERM, Lexicon, is_sense_name
from graphsim.text.readings import POS
from graphsim.text.tokens import term

# `nearest` looks among this many of the corpus's commonest words; fewer if it reads documents for each.
CANDIDATES = 50_000
CANDIDATES_WITH_DOCUMENTS = 5000
_TAGS = tuple(f"#{pos}" for pos in POS)

Terms = list[str]


def as_term(text: str, lexicon: Lexicon | None = None) -> str:
    """A text as a corpus spells it. A corpus knows words, not senses: a sense's name gives the empty term.

    Without a lexicon, any text in the shape of such a name is taken for one.

    >>> as_term("Ice-Cream"), as_term("run#v"), as_term("dog.n.01")
    ('ice cream', 'run', '')
    """
    names_sense = lexicon.names_sense if lexicon else is_sense_name
    if len(text) > LONGEST_TERM or (text[-1:].isdigit() and names_sense(text)):
        return ""
    if text.endswith(_TAGS):
        text = text.rpartition("#")[0]
    return term(text)


def search_engine(engine: Engine, options: Options) -> Search:
    """The wiki that the options name, or else their corpus."""
    if not options.get("search"):
        return engine.usage(options["corpus"]).search()
    from graphsim.corpus import mediawiki

    client = mediawiki.api(options["search"], settings.home(engine.home) / "search-cache.sqlite")
    return mediawiki.MediaWiki(client, lambda: engine.usage(options["corpus"]))


def ordered_pairs(a: Batch[Terms], b: Batch[Terms]) -> list[tuple[str, str]]:
    """Each pair's terms in alphabetical order, so that no score depends on which was given first."""
    pairs = ((a.data[i], b.data[j]) for i, j in zip(a.rows.tolist(), b.rows.tolist(), strict=True))
    return [(x, y) if x <= y else (y, x) for x, y in pairs]


class TermScorer(WordScorer[Prepared]):
    candidates = CANDIDATES

    def __init__(self, engine: Engine, options: Options) -> None:
        self.engine = engine
        self.options = options

    @property
    def source(self) -> str:
        """Where the counts come from, as an explanation names it."""
        return self.options.get("search") or f"the corpus {self.options['corpus']!r}"

    @abstractmethod
    def prepare_terms(self, terms: Terms) -> Prepared:
        """What the scorer needs of these terms, with a row for each."""

    def prepare(self, texts: Sequence[str]) -> Batch[Prepared]:
        distinct, rows = encode(texts)
        return Batch(self.prepare_terms([as_term(text, self.engine.lexicon) for text in distinct]), rows)

    def why_no_score(self, documents_with_both: int) -> str:
        """Why two terms that both occur have no score."""
        return f"One of the two has no neighbours in {self.source}, or too few to survive pruning."

    @cached_property
    def _candidates(self) -> tuple[list[str], Batch[Prepared]]:
        commonest = self.engine.usage(self.options["corpus"]).vocabulary(self.candidates)
        words = [word for word in commonest if word not in FUNCTION_WORDS]
        return words, self.prepare(words)

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        if self.options.get("search"):
            raise InputError("With search=, nearest needs among=: a wiki cannot be asked about every word.")
        words, prepared = self._candidates
        scores = self.matrix(self.prepare([text]), prepared)[0]
        return [(words[at], scores[at].item()) for at in top(np.nan_to_num(scores, nan=NONE), count)]


class SharedWords(NamedTuple):
    heaviest: list[tuple[str, float]]  # the words that add most to a score, and how much
    notes: tuple[str, ...] = ()


class ContextScorer(TermScorer[Prepared]):
    """A scorer that compares the words found near each of two terms."""

    @abstractmethod
    def shared_words(self, x: str, y: str) -> SharedWords: ...


# One that the options chose. Its batches can only be handed back to it.
SomeContextScorer = ContextScorer[Any]
