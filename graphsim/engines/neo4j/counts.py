"""Copy a corpus's counts out of Neo4j, for a client that does not have the corpus. The server has no text."""

from typing import Any, NoReturn

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.rows import Array, Ragged
from graphsim.arrays.strings import Strings
from graphsim.corpus.counting import both_ways
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import ServerError
from graphsim.io.progress import track
from graphsim.measures.routes import corpus_part

TOKENS_A_PAGE = 500_000  # a page has words that together occur about this often
_WORDS = "MATCH (w:Word)-[r:OCCURS_IN]->(:Graphsim {part: $part}) RETURN [r.rank, w.text, r.count] AS row"
_PAGE = """UNWIND $words AS text MATCH (w:Word {text: text})-[r:OCCURS_IN]->(:Graphsim {part: $part})
    WITH r, [(w)-[c:CO_OCCURS {corpus: $name}]->(other) | [other.text, c.after] + c.within] AS links
    RETURN [r.documents, links] AS row ORDER BY r.rank"""


class CountsOnly(LocalCorpus):
    """It answers for single words. Anything that reads the text is refused."""

    def _refuse(self) -> NoReturn:
        raise ServerError(
            f"Neo4j holds the counts of the single words of {self.about.name!r}. For phrases and documents, "
            "add that corpus to the store on this machine too."
        )

    @property
    def tokens(self) -> Array:
        self._refuse()

    @property
    def times(self) -> Array:
        return self.postings.items

    def top(self, *query: Any) -> NoReturn:
        self._refuse()


def fetch(client: Client, about: CorpusInfo) -> Bundle:
    part = corpus_part(about.name)
    ranked = sorted(client.read_rows(_WORDS, part=part))
    if len(ranked) != about.types:
        raise ServerError(f"Words of the corpus {about.name!r} are missing in Neo4j. Load it again.")
    words, frequency = [text for _, text, _ in ranked], np.array([count for *_, count in ranked], np.int64)
    rank_of = {word: rank for rank, word in enumerate(words)}

    postings: list[list[int]] = []
    tables = []
    page_of = np.cumsum(frequency + 20) // TOKENS_A_PAGE
    pages = np.split(np.arange(len(words)), np.flatnonzero(np.diff(page_of)) + 1)
    for page in track(pages, "Fetching", len(pages)):
        rows = client.read_rows(_PAGE, words=[words[rank] for rank in page], part=part, name=about.name)
        postings += [documents for documents, _ in rows]
        pairs = [
            [rank, rank_of[other], *figures]
            for rank, (_, links) in zip(page.tolist(), rows, strict=True)
            for other, *figures in links
        ]
        tables.append(np.array(pairs, np.int32).reshape(-1, 3 + about.window))
    arrays = flatten(
        words=Strings.of(words, searchable=True),
        frequency=frequency,
        alphabetical=np.argsort(sorted(range(len(words)), key=words.__getitem__)).astype(np.int32),
        postings=Ragged.of(postings),
    )
    return Bundle(about._asdict(), arrays | both_ways(np.concatenate(tables), len(words)))
