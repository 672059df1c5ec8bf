"""Extended gloss overlap (Banerjee and Pedersen): squared lengths of the phrases that two synsets share.

In the kernels, `s` and `t` are the entries of two synsets, and `i` and `j` are places in them.
"""

from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, row
from graphsim.measures.engine import Engine
from graphsim.measures.links import lesk_texts
from graphsim.measures.links.lesk_texts import FIELDS, GAP, OWN_FIELDS, ExtendedGlosses, field_of, token_of
from graphsim.measures.links.neighbourhood import RELATIONS
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer

NOWHERE = -1
MOST_PLACES = 1 << 32  # more than any synset has entries
Phrase = tuple[int, int, int]  # its place in s, its place in t, and its length


def _compared_fields() -> Array:
    """For each field, a bit for each field of the other synset that it is compared with: 88 couples."""
    partners = {
        "definition": FIELDS,
        "examples": OWN_FIELDS,
        "lemmas": ("definition", "examples"),
        **dict.fromkeys(RELATIONS, ("definition", *RELATIONS)),
    }
    bits = [sum(1 << FIELDS.index(other) for other in partners[field]) for field in FIELDS]
    return np.array(bits, np.int32)


COMPARED = _compared_fields()


class Holders(NamedTuple):
    """The synsets that are the columns of a block."""

    synsets: Array
    by_token: Ragged  # the columns that have each token


@helper
def phrase_score(length: int) -> int:
    """Banerjee and Pedersen (2003): a shared phrase of n words scores n squared.

    >>> phrase_score(2) + phrase_score(1)
    5
    """
    return length * length


@helper
def _are_compared(entry_s: int, entry_t: int) -> bool:
    return COMPARED[field_of(entry_s)] & (1 << field_of(entry_t)) != 0


@helper
def _chain(t: Array, first: Array, following: Array) -> None:
    """Link the places of each token of `t`: `first[token]`, then `following[place]`, until NOWHERE."""
    for j in range(len(t) - 1, -1, -1):
        token = token_of(t[j])
        if token != GAP:
            following[j] = first[token]
            first[token] = j


@helper
def _unchain(t: Array, first: Array) -> None:
    for entry in t:
        first[token_of(entry)] = NOWHERE


@helper
def _claim(s: Array, t: Array, i: int, j: int, length: int, used_s: Array, used_t: Array) -> bool:
    """Use up a phrase for this couple of fields, unless a part of it is used up already.

    Each place has a bit for each field of the other synset that it was matched with.
    """
    bit_s = 1 << field_of(t[j])
    bit_t = 1 << field_of(s[i])
    for step in range(length):
        if used_s[i + step] & bit_s or used_t[j + step] & bit_t:
            return False
    for step in range(length):
        used_s[i + step] |= bit_s
        used_t[j + step] |= bit_t
    return True


@helper
def _overlap(s: Array, t: Array, first: Array, following: Array, used: Array, taken: list[Phrase]) -> int:
    """Take the longest shared phrase, again and again. `t` must be chained, and `taken` gets the phrases.

    Ties go to the leftmost in one text and then in the other; the better of the two ways round counts.
    """
    # `taken` first collects every phrase of two words or more, so that most couples need no new list.
    taken.clear()
    longest = 0
    for i in range(len(s)):
        j = first[token_of(s[i])]
        while j != NOWHERE:
            if _are_compared(s[i], t[j]):
                length = 1
                while token_of(s[i + length]) != GAP and token_of(s[i + length]) == token_of(t[j + length]):
                    length += 1
                longest = max(longest, length)
                if length > 1:
                    taken.append((i, j, length))
            j = following[j]
    if longest == 0:
        return 0

    # This part stays inline: passing all its arrays to a helper would cost time for each couple.
    used_s, used_t = used[0], used[1]
    candidates = taken.copy()
    ways_round = 2 if len(candidates) > 1 else 1
    best = 0
    for way in range(ways_round):
        if way == 1:
            candidates.sort(key=lambda phrase: phrase[1] * MOST_PLACES + phrase[0])  # by j, and then by i
        earlier = len(taken)
        used_s[: len(s)] = 0
        used_t[: len(t)] = 0
        total = 0
        for length in range(longest, 1, -1):
            for i, j, whole_length in candidates:
                if whole_length >= length and _claim(s, t, i, j, length, used_s, used_t):
                    taken.append((i, j, length))
                    total += phrase_score(length)
        # The single words that are left.
        for i in range(len(s)):
            j = first[token_of(s[i])]
            while j != NOWHERE:
                if _are_compared(s[i], t[j]) and _claim(s, t, i, j, 1, used_s, used_t):
                    taken.append((i, j, 1))
                    total += phrase_score(1)
                j = following[j]
        if total > best:
            best = total
            del taken[:earlier]
        else:
            del taken[earlier:]
    return best


@helper
def _workspace(glosses: ExtendedGlosses) -> tuple[Array, Array, Array, list[Phrase]]:
    first = np.full(glosses.vocabulary, NOWHERE, np.int64)
    following = np.empty(glosses.longest, np.int64)
    used = np.empty((2, glosses.longest), np.int32)
    taken = [(0, 0, 0)]  # Numba learns the list's type from this item
    return first, following, used, taken


@kernel
def _fill_pairs(
    a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, glosses: ExtendedGlosses, out: Array
) -> None:
    first, following, used, taken = _workspace(glosses)
    for at in range(len(out)):
        best = NONE
        for x in row(a, rows_a[at]):
            t = row(glosses.entries, x)
            _chain(t, first, following)
            for y in row(b, rows_b[at]):
                s = row(glosses.entries, y)
                best = max(best, _overlap(s, t, first, following, used, taken))
            _unchain(t, first)
        out[at] = best


@kernel
def _fill_block(bags: Ragged, columns: Holders, glosses: ExtendedGlosses, out: Array) -> None:
    """Only the columns that hold one of a synset's tokens are compared with it."""
    first, following, used, taken = _workspace(glosses)
    synsets, by_token = columns
    last_compared_with = np.full(len(synsets), NOWHERE, np.int64)
    for bag in range(len(out)):
        if bags.ptr[bag + 1] > bags.ptr[bag]:
            out[bag] = 0.0
        for sense in range(bags.ptr[bag], bags.ptr[bag + 1]):
            t = row(glosses.entries, bags.items[sense])
            _chain(t, first, following)
            for j in range(len(t)):
                token = token_of(t[j])
                if first[token] != j:  # a gap, or a token that came before
                    continue
                for column in row(by_token, token):
                    if last_compared_with[column] != sense:
                        last_compared_with[column] = sense
                        s = row(glosses.entries, int(synsets[column]))
                        score = _overlap(s, t, first, following, used, taken)
                        out[bag, column] = max(out[bag, column], score)
            _unchain(t, first)


@kernel
def shared_phrases(x: int, y: int, glosses: ExtendedGlosses) -> list[Phrase]:
    """The phrases behind two synsets' score."""
    first, following, used, taken = _workspace(glosses)
    s, t = row(glosses.entries, x), row(glosses.entries, y)
    _chain(t, first, following)
    _overlap(s, t, first, following, used, taken)
    return taken


class LeskScorer(SenseScorer[Holders]):
    couples_a_step = 1 << 13

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        self.glosses = lesk_texts.of_whole_graph(self.store, options["stopwords"])

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        _fill_pairs(a, rows_a, b, rows_b, self.glosses, out)

    def columns(self, synsets: Array) -> Holders:
        entries = self.glosses.entries.take(synsets)
        tokens = Ragged(entries.ptr, entries.items >> lesk_texts.FIELD_BITS)
        return Holders(synsets, tokens.inverted(self.glosses.vocabulary))

    def fill_block(self, a: Ragged, columns: Holders, out: Array) -> None:
        _fill_block(a, columns, self.glosses, out)
