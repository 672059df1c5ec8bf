"""Read a batch of single words for the word models. Only the few that need care take the slow path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, SparseRows, owners
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.interpreting import Interpreter, with_rows
from graphsim.measures.fitted.modern_bags import Shares
from graphsim.measures.fitted.space import Aim
from graphsim.text.modern import uses_by_form
from graphsim.text.parts import Parts
from graphsim.text.spelling import loose, normal

MOST_LETTERS_APART = 2  # in the lengths of two spellings of a word
PARTS_WEIGHT = 0.5  # of a word's bag, when it is read by its parts


def identity(form: str) -> str:
    """What two dictionary forms have in common if they are the same word."""
    return loose(form) or form


class ReadWords(NamedTuple):
    """The dictionaries are by row, and hold only the rows that they say something about."""

    keys: Array  # equal for the same word
    bags: SparseRows
    modern: dict[int, Shares]
    twofold: Array  # the rows of words that have senses in the graph and modern ones too
    older_bags: SparseRows  # for each of those, its senses in the graph alone
    respelled: dict[int, str]  # the usual spelling of a variant
    typos: dict[int, str]
    parts: dict[int, Parts]
    unsure: list[int]  # the rows of typos and of words without any meaning, for which spelling counts

    @property
    def guesses(self) -> dict[int, str]:
        return self.typos | {row: str(parts) for row, parts in self.parts.items()}


class WordReader:
    def __init__(self, engine: Engine) -> None:
        self.store, self.terms = engine.store, engine.store.terms
        self.interpreter = engine.shared(Interpreter)
        # The key of each term that was found to need no care, else 0. The last place is for all other texts.
        self._plain_keys = np.zeros(len(self.terms.ptr), np.int64)

    def read(self, texts: Sequence[str], aim: Aim, pos: str | None, guess: bool) -> ReadWords:
        terms = self.terms.find(texts)
        keys = self._plain_keys[terms]
        forms = {row: normal(texts[row]) for row in np.flatnonzero(keys == 0).tolist()}
        unlisted = [row for row, form in forms.items() if form and terms[row] < 0]
        in_graph = self.interpreter.in_graph([texts[row] for row in unlisted])
        beyond_graph = {row for row, is_in_graph in zip(unlisted, in_graph, strict=True) if not is_in_graph}
        meaningless = self.interpreter.meaningless({forms[row] for row in beyond_graph})
        unknown = {row: texts[row].strip() for row in sorted(beyond_graph) if forms[row] in meaningless}
        typos, parts = self._guesses(unknown) if guess and unknown else ({}, {})

        looked_up, respelled = list(texts), {}
        forms |= typos
        rows = np.array(list(forms), np.int64)
        doubtful = rows[self._may_be_variants(terms[rows])]
        variants = self.interpreter.variants({forms[row] for row in doubtful.tolist()})
        for row, form in forms.items():
            variant = variants.get(form)
            keys[row] = hash(identity(variant.usual if variant else form))
            if variant and variant.is_interchangeable:
                looked_up[row] = respelled[row] = variant.usual
            elif row in beyond_graph or form in uses_by_form():
                looked_up[row] = form
            elif terms[row] >= 0:
                self._plain_keys[terms[row]] = keys[row]

        bags, modern, without_modern = self.interpreter.senses_in_full(looked_up, aim, pos)
        modern_rows = np.array(list(modern), np.int64)
        twofold = modern_rows[np.diff(without_modern.ptr)[modern_rows] > 0]
        if parts:
            bags = with_rows(bags, list(parts), self._bags_of_parts(list(parts.values()), aim, pos))
        unsure = [row for row in unknown if row not in parts]
        return ReadWords(
            keys, bags, modern, twofold, without_modern.take(twofold), respelled, typos, parts, unsure
        )

    def _may_be_variants(self, terms: Array) -> Array:
        """A word of the graph can only be one if it has a synonym of about its length."""
        is_word = (terms >= 0) & (terms < self.store.word_count)
        words = terms[is_word]
        synonyms = self.store.senses.take(words).through(self.store.synset_words)
        word_of_synonym = words[owners(synonyms.ptr)]
        ptr = self.terms.ptr
        lengths, own_lengths = (ptr[each + 1] - ptr[each] for each in (synonyms.items, word_of_synonym))
        is_close = (synonyms.items != word_of_synonym) & (abs(lengths - own_lengths) <= MOST_LETTERS_APART)
        found = ~is_word
        found[is_word] = np.diff(synonyms.keep(is_close).ptr) > 0
        return found

    def _guesses(self, unknown: dict[int, str]) -> tuple[dict[int, str], dict[int, Parts]]:
        """Typos come before parts: `pasword` is not `pas` and `word`."""
        typos = self.interpreter.typos(list(unknown.values()))
        parts = self.interpreter.parts(typed for typed in unknown.values() if typed not in typos)
        return (
            {row: typos[typed] for row, typed in unknown.items() if typed in typos},
            {row: parts[typed] for row, typed in unknown.items() if typed in parts},
        )

    def _bags_of_parts(self, words: list[Parts], aim: Aim, pos: str | None) -> SparseRows:
        """For likeness, the weights of a negated stem (`unfollow`) are negative."""
        pieces = self.interpreter.senses_in_full([part for parts in words for part in parts.words], aim, pos)
        sizes = np.array([len(parts.words) for parts in words])
        signs = np.array([-1 if parts.is_negated and aim.is_likeness else 1 for parts in words])
        word = np.repeat(np.arange(len(words)), sizes)[owners(pieces.bags.ptr)]
        weights = pieces.bags.values * (PARTS_WEIGHT * signs / sizes)[word]
        return SparseRows.summed(word, pieces.bags.columns, weights, len(words))
