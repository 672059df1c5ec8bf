"""Look-up in the store: a table answers for exact dictionary forms, and the lexicon's rules for the rest."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import (
    Array,
    Ragged,
    concatenated,
    distinct,
    encode,
    keep_items,
    offsets,
    owners,
    select,
    take_rows,
)
from graphsim.arrays.strings import Strings
from graphsim.store.graph import Store
from graphsim.text.lexicon import Entries, Lexicon, outline
from graphsim.text.readings import POS, Reading
from graphsim.text.spelling import normal

MANY = 8  # texts; fewer are quicker without arrays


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
        flat = [reading for found in readings for reading in found]
        return Bags(
            offsets([len(found) for found in readings]),
            synsets,
            np.array([reading.rank for reading in flat], np.int32),
            np.array([reading.uses for reading in flat], np.int32),
            np.array([reading.inflected for reading in flat], bool),
        )

    def take(self, rows: Array) -> "Bags":
        return take_rows(self, rows)

    def keep(self, wanted: Array) -> "Bags":
        return keep_items(self, wanted)

    def synsets(self) -> Ragged:
        return Ragged(self.ptr, self.items)


class StoreLexicon(Lexicon):
    def __init__(self, store: Store) -> None:
        super().__init__(store.meta["irregular"])
        self.store = store
        self.table = Bags(*(store.arrays[f"bags.{field}"] for field in Bags._fields))  # a bag for each term
        self.synsets_of = lru_cache(1 << 18)(self._synsets_of)

    def _own_readings(self, words: Array) -> list[list[Reading]]:
        """The senses of each of these words, without those of its base forms."""
        store = self.store
        ptr, senses = select(store.senses.ptr, words)
        synsets = store.senses.items[senses]
        texts = store.terms.some(words)
        names = store.names.some(synsets)
        letters = store.arrays["pos_letter"][synsets].tobytes().decode()
        spellings = [texts[word] for word in owners(ptr).tolist()]
        ranks = store.arrays["sense_rank"][senses].tolist()
        uses = store.arrays["sense_uses"][senses].tolist()
        readings = list(map(Reading, names, letters, spellings, ranks, uses))
        return [readings[start:end] for start, end in pairwise(ptr.tolist())]

    @cached_property
    def _words_by_loose_spelling(self) -> dict[str, tuple[int, ...]]:
        spellings = Strings.within(self.store.bundle, "loose_keys").first()
        words = self.store.arrays["loose_words"].tolist()
        found: dict[str, tuple[int, ...]] = {}
        for spelling, word in zip(spellings, words, strict=True):
            found[spelling] = (*found.get(spelling, ()), word)
        return found

    def entries(self, words: Collection[str], loosely: bool = False) -> Entries:
        words = list(words)
        numbered = zip(words, self.store.terms.find(words).tolist(), strict=True)
        matches = [(text, word) for text, word in numbered if 0 <= word < self.store.word_count]
        if loosely:
            matches += [
                (text, word) for text in words for word in self._words_by_loose_spelling.get(text, ())
            ]
        readings = self._own_readings(np.array([word for _, word in matches], np.int64))
        found: dict[str, list[Reading]] = {}
        for (text, _), own in zip(matches, readings, strict=True):
            found.setdefault(text, []).extend(own)
        return found

    def outlines(self, words: Collection[str], loosely: bool = False) -> Entries:
        if loosely:
            return super().outlines(words, loosely)
        store = self.store
        words = list(words)
        numbers = store.terms.find(words)
        known = np.flatnonzero((numbers >= 0) & (numbers < store.word_count))
        ptr, senses = select(store.senses.ptr, numbers[known])
        # Senses are grouped by one number that stands for their word and their part of speech.
        sense_keys = known[owners(ptr)] * len(POS) + store.pos[store.senses.items[senses]]
        keys, group_of_sense = np.unique(sense_keys, return_inverse=True)
        group_uses = np.bincount(group_of_sense, store.arrays["sense_uses"][senses]).astype(int)
        found: dict[str, list[Reading]] = {}
        for key, uses in zip(keys.tolist(), group_uses.tolist(), strict=True):
            word = words[key // len(POS)]
            found.setdefault(word, []).append(outline(word, POS[key % len(POS)], uses))
        return found

    def named(self, names: Collection[str]) -> dict[str, Reading]:
        store = self.store
        names = list(names)
        synsets = np.maximum(store.names.find(names), store.ids.find(names)).tolist()
        return {
            name: Reading(store.names.at(synset), store.pos_letter(synset))
            for name, synset in zip(names, synsets, strict=True)
            if synset >= 0
        }

    def words(self, start: str = "") -> list[str]:
        return [word for word in self.store.words if word.startswith(start)]

    def _by_rules(self, texts: Sequence[str]) -> Bags:
        by_text = self.readings(texts)
        readings = [by_text[text] for text in texts]
        names = [reading.synset for found in readings for reading in found]
        return Bags.of(readings, self.store.names.find(names))

    def _inflections(self, words: Sequence[str]) -> tuple[Bags, Array]:
        """The senses of the base forms of words that are no entries, and whether that settles each word.

        This is what `_by_rules` gives for plain words, without an object for each sense.
        """
        store, loose_spellings = self.store, self._words_by_loose_spelling
        is_plain = [word.isascii() and word.isalpha() and word.islower() for word in words]
        bases = [
            self.inflection.bases(word) if plain else [] for word, plain in zip(words, is_plain, strict=True)
        ]
        word_of_base = owners(offsets([len(found) for found in bases]))
        numbers = store.terms.find([base for found in bases for base, _ in found])
        parts_of_speech = np.array([POS.index(pos) for found in bases for _, pos in found], np.int8)
        real = np.flatnonzero((numbers >= 0) & (numbers < store.word_count))
        ptr, senses = select(store.senses.ptr, numbers[real])
        base = real[owners(ptr)]
        fits = store.pos[store.senses.items[senses]] == parts_of_speech[base]
        senses, sizes = senses[fits], np.bincount(word_of_base[base[fits]], minlength=len(words))
        found = Bags(
            offsets(sizes),
            store.senses.items[senses],
            store.arrays["sense_rank"][senses].astype(np.int32),
            store.arrays["sense_uses"][senses].astype(np.int32),
            np.ones(len(senses), bool),
        )
        is_settled = sizes > 0
        for at in np.flatnonzero(~is_settled & is_plain).tolist():
            forms = [words[at], *(base for base, _ in bases[at])]
            is_settled[at] = loose_spellings.keys().isdisjoint(forms)
        return found.keep(found.synsets().firsts()[0]), is_settled

    def _unlisted(self, texts: Sequence[str]) -> Bags:
        if len(texts) < MANY:
            return self._by_rules(texts)
        found, is_settled = self._inflections(texts)
        others = np.flatnonzero(~is_settled)
        rows = np.arange(len(texts))
        rows[others] = len(texts) + np.arange(len(others))
        return concatenated(found, self._by_rules([texts[at] for at in others.tolist()])).take(rows)

    def _rows(self, texts: Sequence[str]) -> tuple[Array, list[str]]:
        """The row of each text in the table, and the distinct texts that the table does not have.

        Those get rows that count on from the table's end.
        """
        rows = self.store.terms.find(texts)
        missed = np.flatnonzero(rows < 0)
        if not len(missed):
            return rows, []
        others, other_of_missed = encode([texts[at] for at in missed.tolist()])
        other_rows = self.store.terms.find([normal(text) for text in others])
        unlisted = np.flatnonzero(other_rows < 0)
        table_size = len(self.table.ptr) - 1
        other_rows[unlisted] = table_size + np.arange(len(unlisted))
        rows[missed] = other_rows[other_of_missed]
        return rows, [others[at] for at in unlisted.tolist()]

    def bags(self, texts: Sequence[str], pos: str | None = None) -> tuple[Bags, Array]:
        """The senses of many texts: some bags, and the row of each text among them."""
        rows, unlisted = self._rows(texts)
        if not unlisted and not pos:
            return self.table, rows
        # The table cannot be changed, so copy the bags that are needed. The unlisted texts' rows sort last.
        used = distinct(rows)
        bags = self.table.take(used[: len(used) - len(unlisted)])
        if unlisted:
            bags = concatenated(bags, self._unlisted(unlisted))
        if pos:
            bags = bags.keep(self.store.pos[bags.items] == POS.index(pos))
        return bags, np.searchsorted(used, rows).astype(np.int32)

    def _synsets_of(self, text: str) -> Array:
        row = self.store.terms.position(text)
        if row < 0:
            return self._by_rules([text]).items
        return self.table.items[self.table.ptr[row] : self.table.ptr[row + 1]]
