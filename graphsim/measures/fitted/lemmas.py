"""The dictionary forms of many words at once, and how much they are used."""

from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, offsets, owners, pair_keys
from graphsim.measures.engine import Engine
from graphsim.text.readings import POS

_ABSENT = -1
_ANY_POS = len(POS)
_POS_NUMBERS = {pos: number for number, pos in enumerate(POS)}


class Lemmas(NamedTuple):
    """An entry for each word."""

    usual: list[str]  # its most used dictionary form, or the word again
    furthest: list[str]  # the last base form that it may have, or the word again
    uses: list[int]
    verb_shares: list[float]
    first_senses: list[str]  # the words of its own first sense, as the graph writes them; or empty
    are_known: list[bool]


class Lemmatiser:
    def __init__(self, engine: Engine) -> None:
        store = self.store = engine.store
        self.lexicon = engine.lexicon
        cells = owners(store.senses.ptr).astype(np.int64) * len(POS) + store.pos[store.senses.items]
        size = (store.word_count + 1) * len(POS)  # the last row is for what is no word
        uses = np.bincount(cells, store.arrays["sense_uses"], size).astype(np.int64)
        self._uses = np.where(np.bincount(cells, minlength=size), uses, _ABSENT).reshape(-1, len(POS))

    def _candidates(self, words: list[str]) -> tuple[Array, list[str], Array]:
        """Each word and then its possible base forms: whose they are, their texts, their part of speech."""
        texts, parts_of_speech, sizes = [], [], []
        for word in words:
            bases = dict.fromkeys(self.lexicon.inflection.bases(word))
            texts.append(word)
            parts_of_speech.append(_ANY_POS)
            sizes.append(1 + len(bases))
            for base, pos in bases:
                texts.append(base)
                parts_of_speech.append(_POS_NUMBERS[pos])
        return owners(offsets(sizes)), texts, np.array(parts_of_speech, np.int64)

    def of(self, words: list[str]) -> Lemmas:
        store, count = self.store, len(words)
        word, texts, pos = self._candidates(words)
        numbers = store.terms.find(texts)
        numbers = np.where((numbers >= 0) & (numbers < store.word_count), numbers, store.word_count)
        fits = (pos[:, None] == np.arange(len(POS))) | (pos[:, None] == _ANY_POS)
        is_present = fits & (self._uses[numbers] != _ABSENT)
        uses = np.where(is_present, self._uses[numbers], 0)
        smoothed = uses + is_present
        as_verb = np.bincount(word, smoothed[:, _POS_NUMBERS["v"]], count)
        in_all = np.bincount(word, smoothed.sum(axis=1), count)

        # A base form is a candidate once for each part of speech. Its first place stands for them all.
        real = np.flatnonzero(is_present.any(axis=1))
        _, firsts, form = np.unique(
            pair_keys(word[real], numbers[real]), return_index=True, return_inverse=True
        )
        places, form_uses = real[firsts], np.bincount(form, uses[real].sum(axis=1), len(firsts))
        own_places = np.flatnonzero(pos == _ANY_POS)
        furthest = own_places.copy()
        np.maximum.at(furthest, word[places], places)
        best_first = places[np.lexsort((places, -form_uses))]
        known, best = np.unique(word[best_first], return_index=True)
        usual = own_places.copy()
        usual[known] = best_first[best]

        first_senses = np.full(count, "", object)
        entries = np.flatnonzero(numbers[own_places] < store.word_count)
        senses = store.senses.items[store.senses.ptr[numbers[own_places[entries]]]]
        first_senses[entries] = store.lemmas.some(senses)
        return Lemmas(
            [texts[at] for at in usual.tolist()],
            [texts[at] for at in furthest.tolist()],
            np.bincount(word, uses.sum(axis=1), count).astype(int).tolist(),
            (as_verb / np.maximum(in_all, 1)).tolist(),
            first_senses.tolist(),
            (in_all > 0).tolist(),
        )
