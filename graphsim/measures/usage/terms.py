"""What the corpus measures share: their texts are corpus terms, and their words the corpus's."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from graphsim.arrays.rows import Array, encode
from graphsim.corpus.usage import Search
from graphsim.io import settings
from graphsim.io.errors import InputError
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Ranking, WordScorer
from graphsim.measures.senses import top
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.lexicon import LONGEST_TERM, is_sense_name
from graphsim.text.readings import POS
from graphsim.text.tokens import term

_TAGS = tuple(f"#{pos}" for pos in POS)


def search_engine(engine: Engine, options: Options) -> Search:
    if not options.get("search"):
        return engine.usage(options["corpus"]).search()
    from graphsim.corpus import mediawiki

    client = mediawiki.api(options["search"], settings.home(engine.home) / "search-cache.sqlite")
    return mediawiki.MediaWiki(client, lambda: engine.usage(options["corpus"]))


def as_term(text: str) -> str:
    """A corpus knows words, not senses: a sense name is no term."""
    if len(text) > LONGEST_TERM or (text[-1:].isdigit() and is_sense_name(text)):
        return ""
    return term(text[:-2] if text.endswith(_TAGS) else text)


def compact(batch: Batch) -> tuple[list[str], Array]:
    """Only the terms that a batch's rows name."""
    used, rows = np.unique(batch.rows, return_inverse=True)
    return [batch.data[at] for at in used.tolist()], rows


class TermScorer(WordScorer):
    candidates = 50_000  # the commonest words of the corpus, among which `nearest` looks

    def __init__(self, engine: Engine, name: str, options: Options) -> None:
        self.engine, self.name, self.options = engine, name, options

    def prepare(self, texts: Sequence[str]) -> Batch:
        distinct, rows = encode(texts)
        return Batch([as_term(text) for text in distinct], rows)

    @cached_property
    def _candidates(self) -> tuple[list[str], Batch]:
        commonest = self.engine.usage(self.options["corpus"]).vocabulary(self.candidates)
        words = [word for word in commonest if word not in FUNCTION_WORDS]
        return words, self.prepare(words)

    def ranked(self, text: str, count: int, senses: bool) -> Ranking:
        if self.options.get("search"):
            raise InputError("With search=, nearest needs among=: a wiki cannot be asked about every word.")
        words, prepared = self._candidates
        scores = self.matrix(self.prepare([text]), prepared)[0]
        return [(words[at], scores[at].item()) for at in top(np.nan_to_num(scores, nan=-np.inf), count)]
