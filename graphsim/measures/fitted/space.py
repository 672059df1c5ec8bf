"""The graph as the fitted measures see it: words as weighted senses, and senses as vectors."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from graphsim.arrays.linear import weighted_sums
from graphsim.arrays.rows import Array, Ragged, SparseRows
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import embedding
from graphsim.store.terms import Bags


class Aim(NamedTuple):
    """What a fitted model scores."""

    name: str  # of the measure, and of its weights
    vectors: str  # which of a synset's vectors it reads
    is_likeness: bool  # opposites and negations count against a pair


RELATED = Aim("related", "topic", is_likeness=False)
SIMILAR = Aim("similar", "meaning", is_likeness=True)
AIMS = RELATED, SIMILAR


class Space:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.store = engine, engine.store
        self.index = embedding.index_of(self.store)
        self.relations = SparseRows(
            *(self.index.arrays[f"relations.{field}"] for field in SparseRows._fields)
        )
        self._neighbours = cache(self.store.neighbours)

    def bags(self, texts: Sequence[str], pos: str | None = None) -> Bags:
        """One for each text."""
        bags, rows = self.engine.lexicon.bags(texts, pos)
        return bags.take(rows)

    def sums(self, aim: Aim, bags: SparseRows) -> Array:
        """The weighted sum of each bag's vectors."""
        return weighted_sums(bags, self.index.arrays[aim.vectors])

    def linked(self, synsets: Array, types: tuple[str, ...]) -> Ragged:
        """For each synset, those that a link of these types joins it to, in either direction."""
        return self._neighbours(types, types).take(synsets)

    @cached_property
    def all_words(self) -> list[str]:
        """The commonest first."""
        _, words = self.store.words_by_commonness
        return [self.store.words[word] for word in dict.fromkeys(words.tolist())]

    @cached_property
    def all_senses(self) -> list[str]:
        """Their names, the commonest first."""
        return self.store.names.some(self.store.synsets_by_commonness)
