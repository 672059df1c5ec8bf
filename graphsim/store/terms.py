"""Look-up in the store: a table answers for exact dictionary forms, and the lexicon's rules for the rest."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, Ragged, distinct, offsets, owners, select
from graphsim.arrays.strings import Strings
from graphsim.store.graph import Store
from graphsim.text.lexicon import Entries, Lexicon
from graphsim.text.readings import POS, Reading
from graphsim.text.spelling import normal


class Bags(NamedTuple):
    """Bag `i` holds the synsets `items[ptr[i]:ptr[i + 1]]`, with how common each is for its word."""

    ptr: Array
    items: Array
    ranks: Array
    uses: Array
    inflected: Array

    @staticmethod
    def of(readings: Sequence[Sequence[Reading]], synsets: Array) -> "Bags":
        """`synsets` numbers the readings, laid end to end."""
        return Bags(
            offsets([len(found) for found in readings]),
            synsets,
            np.array([reading.rank for found in readings for reading in found], np.int32),
            np.array([reading.uses for found in readings for reading in found], np.int32),
            np.array([reading.inflected for found in readings for reading in found], bool),
        )

    def take(self, rows: Array) -> "Bags":
        ptr, source = select(self.ptr, rows)
        return Bags(ptr, *(column[source] for column in self[1:]))

    def keep(self, wanted: Array) -> "Bags":
        sizes = np.bincount(owners(self.ptr)[wanted], minlength=len(self.ptr) - 1)
        return Bags(offsets(sizes), *(column[wanted] for column in self[1:]))

    def then(self, other: "Bags") -> "Bags":
        columns = (np.concatenate(both) for both in zip(self[1:], other[1:], strict=True))
        return Bags(np.concatenate([self.ptr, other.ptr[1:] + self.ptr[-1]]), *columns)

    def synsets(self) -> Ragged:
        return Ragged(self.ptr, self.items)


class StoreLexicon(Lexicon):
    def __init__(self, store: Store) -> None:
        super().__init__(store.meta["irregular"])
        self.store = store
        self.table = Bags(*(store.arrays[f"bags.{field}"] for field in Bags._fields))  # a bag for each term
        self.synsets_of = lru_cache(1 << 18)(self._synsets_of)

    def _own(self, words: Array) -> list[list[Reading]]:
        store = self.store
        ptr, at = select(store.senses.ptr, words)
        synsets, texts = store.senses.items[at], store.terms.some(words)
        columns = store.arrays["sense_rank"][at].tolist(), store.arrays["sense_uses"][at].tolist()
        letters = store.arrays["pos_letter"][synsets].tobytes().decode()
        found = list(
            map(
                Reading,
                store.names.some(synsets),
                letters,
                (texts[word] for word in owners(ptr).tolist()),
                *columns,
            )
        )
        return [found[start:end] for start, end in pairwise(ptr.tolist())]

    @cached_property
    def _loose_words(self) -> dict[str, list[int]]:
        keys: dict[str, list[int]] = {}
        words = self.store.arrays["loose_words"].tolist()
        for key, word in zip(Strings.within(self.store.bundle, "loose_keys").first(), words, strict=True):
            keys.setdefault(key, []).append(word)
        return keys

    def entries(self, words: Collection[str], loosely: bool = False) -> Entries:
        words = list(words)
        numbers = zip(words, self.store.terms.find(words).tolist(), strict=True)
        matches = [(text, word) for text, word in numbers if 0 <= word < self.store.word_count]
        matches += [(text, word) for text in words if loosely for word in self._loose_words.get(text, ())]
        found: dict[str, list[Reading]] = {}
        for (text, _), readings in zip(
            matches, self._own(np.array([word for _, word in matches], np.int64)), strict=True
        ):
            found.setdefault(text, []).extend(readings)
        return found

    def outlines(self, words: Collection[str], loosely: bool = False) -> Entries:
        if loosely:
            return super().outlines(words, loosely)
        store, words = self.store, list(words)
        numbers = store.terms.find(words)
        known = np.flatnonzero((numbers >= 0) & (numbers < store.word_count))
        ptr, at = select(store.senses.ptr, numbers[known])
        groups, group = np.unique(
            known[owners(ptr)] * len(POS) + store.pos[store.senses.items[at]], return_inverse=True
        )
        found: dict[str, list[Reading]] = {}
        for key, uses in zip(
            groups.tolist(),
            np.bincount(group, store.arrays["sense_uses"][at]).astype(int).tolist(),
            strict=True,
        ):
            word, pos = words[key // len(POS)], POS[key % len(POS)]
            found.setdefault(word, []).append(Reading(word + pos, pos, word, 1, uses))
        return found

    def named(self, names: Collection[str]) -> dict[str, Reading]:
        names, store = list(names), self.store
        synsets = np.maximum(store.names.find(names), store.ids.find(names)).tolist()
        return {
            name: Reading(store.names.at(synset), store.pos_letter(synset))
            for name, synset in zip(names, synsets, strict=True)
            if synset >= 0
        }

    def words(self, start: str = "") -> list[str]:
        return [word for word in self.store.words if word.startswith(start)]

    def _by_rules(self, texts: Sequence[str]) -> Bags:
        found = self.readings(texts)
        readings = [found[text] for text in texts]
        return Bags.of(readings, self.store.names.find([r.synset for found in readings for r in found]))

    def bags(self, texts: Sequence[str], pos: str | None = None) -> tuple[Bags, Array]:
        """The senses of many texts: some bags, and the row of each text among them."""
        bags, rows = self.table, self.store.terms.find(texts)
        missed = np.flatnonzero(rows < 0)
        if len(missed):
            others: dict[str, int] = {}
            codes = np.array([others.setdefault(texts[at], len(others)) for at in missed.tolist()])
            strays = list(others)
            stray_rows = self.store.terms.find([normal(text) for text in strays])
            hard = np.flatnonzero(stray_rows < 0)
            stray_rows[hard] = len(bags.ptr) - 1 + np.arange(len(hard))
            rows[missed] = stray_rows[codes]
            if len(hard):
                bags, rows = self._compact(rows, self._by_rules([strays[at] for at in hard]))
        if pos:
            if bags is self.table:
                bags, rows = self._compact(rows, self._by_rules([]))
            bags = bags.keep(self.store.pos[bags.items] == POS.index(pos))
        return bags, rows

    def _compact(self, rows: Array, extra: Bags) -> tuple[Bags, Array]:
        """Only the table's bags that `rows` names, and then all of `extra`, which its highest rows name."""
        used = distinct(rows)
        return self.table.take(used[: len(used) - len(extra.ptr) + 1]).then(extra), np.searchsorted(
            used, rows
        ).astype(np.int32)

    def _synsets_of(self, text: str) -> Array:
        row = self.store.terms.position(text)
        if row < 0:
            return self._by_rules([text]).items
        return self.table.items[self.table.ptr[row] : self.table.ptr[row + 1]]
