"""What the fitted measures take a word for: its usual spelling, its modern senses, or a guess."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, SparseRows, concatenated, distinct, owners
from graphsim.io.progress import guessed
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import bags
from graphsim.measures.fitted.modern_bags import ModernBags, Shares, in_pos
from graphsim.measures.fitted.space import Aim
from graphsim.store.schema import ORIGINS, WORDNET
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.modern import listed_twin, uses_by_form
from graphsim.text.parts import Parts, parts_of
from graphsim.text.spelling import normal, twin
from graphsim.text.typos import Speller
from graphsim.text.variants import Variant, variants


class Senses(NamedTuple):
    bags: SparseRows
    modern: dict[int, Shares]  # by row, for the words that have modern senses
    without_modern: SparseRows  # the bags as the graph alone has them


def with_rows(table: SparseRows, rows: Sequence[int] | Array, new: SparseRows) -> SparseRows:
    """The table with these rows replaced by the new ones."""
    size = len(table.ptr) - 1
    order = np.arange(size)
    order[rows] = size + np.arange(len(rows))
    return concatenated(table, new).take(order)


class Interpreter:
    def __init__(self, engine: Engine) -> None:
        self.store, self.lexicon = engine.store, engine.lexicon
        is_own = self.store.arrays["sense_origin"] != ORIGINS.index(WORDNET)
        own = distinct(owners(self.store.senses.ptr)[is_own])
        self.own_words = frozenset(self.store.terms.some(own))  # those that the user has defined
        self.modern = ModernBags(self.store, self.own_words)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.known, self.own_words)

    def in_graph(self, forms: Sequence[str]) -> list[bool]:
        """Whether the graph itself has senses for each."""
        found, rows = self.lexicon.bags(forms)
        return (found.ptr[rows + 1] > found.ptr[rows]).tolist()

    def _with_senses(self, words: Collection[str]) -> set[str]:
        forms = list(words)
        return {
            form
            for form, is_in_graph in zip(forms, self.in_graph(forms), strict=True)
            if is_in_graph or self.modern.shares(form, is_in_graph=False)
        }

    def known(self, words: Collection[str]) -> set[str]:
        """Those of these dictionary forms that are function words or have senses, modern ones included."""
        return self._with_senses(words) | (FUNCTION_WORDS & set(words))

    def variants(self, forms: Collection[str]) -> dict[str, Variant]:
        """The usual spelling of each dictionary form that has another. The user's words keep their senses."""
        found = variants(self.lexicon, forms)
        for form in found.keys() & self.own_words:
            found[form] = found[form]._replace(is_interchangeable=False)
        return found | self._modern_variants(forms)

    def _modern_variants(self, forms: Collection[str]) -> dict[str, Variant]:
        """Spellings that the graph lacks, and that have just the modern senses of a more usual one."""
        usual, listed = {}, [form for form in forms if listed_twin(form)]
        for form in compress(listed, np.logical_not(self.in_graph(listed))):
            senses = [sense for sense, _ in self.modern.shares(form, is_in_graph=False)]
            if senses and form != (first := senses[0].words[0]):
                is_spelling = twin(form) in map(twin, senses[0].words)
                if is_spelling and senses == [use.sense for use in uses_by_form()[first]]:
                    usual[form] = first
        in_graph = self.in_graph(list(usual.values()))
        return {
            form: Variant(first, is_interchangeable=True)
            for (form, first), is_in_graph in zip(usual.items(), in_graph, strict=True)
            if not is_in_graph
        }

    def meaningless(self, forms: Collection[str]) -> set[str]:
        """Those of these dictionary forms that have no senses in any spelling. Function words may be so."""
        unknown = set(forms) - self._with_senses(forms)
        return unknown - variants(self.lexicon, unknown).keys()

    def typos(self, words: Sequence[str]) -> dict[str, str]:
        """For each of these words, as typed, that is a typo: the lower-case word that was meant."""
        forms = {word: normal(word) for word in words if word.isalpha()}
        meaningless = self.meaningless(set(forms.values()) - FUNCTION_WORDS)
        unknown = [word for word, form in forms.items() if form in meaningless]
        return self._speller.corrections(unknown) if unknown else {}

    def parts(self, unknown: Iterable[str]) -> dict[str, Parts]:
        """For each of these unknown words, as typed, whose meaning follows from its parts: those parts."""
        return parts_of(self.known, unknown)

    def respelled(self, words: Sequence[str], guess: bool) -> dict[str, str]:
        """For each of these words, as typed, that needs one: the lower-case word to read in its place."""
        corrections = self.typos(words) if guess else {}
        for typed, meant in corrections.items():
            guessed(typed, meant)
        forms = {word: corrections.get(word) or normal(word) for word in words}
        found = self.variants(set(forms.values()))
        usual = {form: variant.usual for form, variant in found.items() if variant.is_interchangeable}
        return corrections | {word: usual[form] for word, form in forms.items() if form in usual}

    def senses(self, words: Sequence[str], aim: Aim) -> SparseRows:
        """A weighted bag of synsets for each lower-case word; empty for an unknown one."""
        return self.senses_in_full(words, aim).bags

    def senses_in_full(self, words: Sequence[str], aim: Aim, pos: str | None = None) -> Senses:
        found, rows = self.lexicon.bags(words, pos)
        weighted = bags.weigh(found.take(rows))
        modern = self._modern_shares(words, np.diff(weighted.ptr) > 0, pos)
        if not modern:
            return Senses(weighted, modern, weighted)
        changed = np.array(list(modern))
        older = weighted.take(changed)
        left_over = np.array([1 - sum(share for _, share in shares) for shares in modern.values()])
        older = older._replace(values=older.values * left_over[owners(older.ptr)])
        newer = SparseRows.of([self.modern.bag(shares, aim) for shares in modern.values()])
        return Senses(with_rows(weighted, changed, older.plus(newer)), modern, weighted)

    def _modern_shares(self, words: Sequence[str], has_senses: Array, pos: str | None) -> dict[int, Shares]:
        is_listed = np.fromiter(map(uses_by_form().__contains__, words), bool, len(words))
        rows = np.flatnonzero(is_listed | ~has_senses).tolist()
        in_graph = self.in_graph([words[row] for row in rows]) if pos else has_senses[rows].tolist()
        found = {}
        for row, is_in_graph in zip(rows, in_graph, strict=True):
            shares = self.modern.shares(words[row], is_in_graph)
            if shares := in_pos(shares, pos, is_all=not has_senses[row]):
                found[row] = shares
        return found
