"""Check a graph's records, and bring them into the one form that the store keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, Ragged
from graphsim.io.errors import InputError, some
from graphsim.io.progress import say
from graphsim.store import hierarchy
from graphsim.store.schema import ORIGINS, WORDNET, Link, Sense, Source, Synset
from graphsim.text.readings import POS, pos_class
from graphsim.text.spelling import normal

MOST_SYNSETS = 5_000_000
SensesByWord = dict[str, list[Sense]]


class TidyGraph(NamedTuple):
    synsets: list[Synset]  # in the order of their ids, each with a name
    senses: SensesByWord  # words in alphabetical order; senses by part of speech and rank
    links: list[Link]
    depth: Array  # of each synset


def tidy(source: Source, mend_cycles: bool) -> TidyGraph:
    """Raises InputError for records that make no graph."""
    _check(source)
    senses = _ranked(source)
    synsets = _named(sorted(source.synsets), senses)
    links, depth = _acyclic(synsets, _canonical(source.links), mend_cycles)
    return TidyGraph(synsets, senses, links, depth)


def _check(source: Source) -> None:
    if not 0 < len(source.synsets) <= MOST_SYNSETS:
        raise InputError(
            f"A graph needs 1 to {MOST_SYNSETS:,} concepts; {source.title} has {len(source.synsets):,}."
        )
    ids = Counter(synset.id for synset in source.synsets)
    if len(ids) < len(source.synsets):
        repeated = (key for key, times in ids.items() if times > 1)
        raise InputError(f"More than one concept has the id {some(repeated)}.")
    mentioned = {end for link in source.links for end in (link.source, link.target)}
    mentioned.update(sense.synset for sense in source.senses)
    if missing := mentioned - ids.keys():
        raise InputError(f"{source.title} refers to concepts that it does not hold: {some(sorted(missing))}.")


def _place(sense: Sense) -> tuple[float, int]:
    """A user's sense wins a tie for a rank. Senses without one come last, the user's after the sources'."""
    origin = ORIGINS.index(sense.origin)
    return (sense.rank, -origin) if sense.rank else (MOST_SYNSETS, origin)


def _ranked(source: Source) -> SensesByWord:
    """Each word's senses, by part of speech and then numbered from 1."""
    pos_of = {synset.id: POS.index(pos_class(synset.pos)) for synset in source.synsets}

    def order(sense: Sense) -> tuple[int, float, int, str]:
        return pos_of[sense.synset], *_place(sense), sense.synset

    by_word: dict[str, dict[str, Sense]] = defaultdict(dict)
    for sense in source.senses:
        by_word[sense.word].setdefault(sense.synset, sense)
    ranked = {}
    for word in sorted(by_word):
        senses = sorted(by_word[word].values(), key=order)
        last_rank = [0] * len(POS)
        for at, sense in enumerate(senses):
            pos = pos_of[sense.synset]
            last_rank[pos] += 1
            if sense.rank != last_rank[pos]:
                senses[at] = sense._replace(rank=last_rank[pos])
        ranked[word] = senses
    return ranked


def _sense_numbers(synsets: Sequence[Synset], ranked: SensesByWord) -> dict[str, dict[str, int]]:
    """For each synset's id, which sense it is of each of its words. Satellites count among themselves."""
    satellites = {synset.id for synset in synsets if synset.pos == "s"}
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for word, senses in ranked.items():
        satellite_numbers = count(1)
        for sense in senses:
            is_satellite = sense.synset in satellites
            numbers[sense.synset][word] = next(satellite_numbers) if is_satellite else int(sense.rank)
    return numbers


def _free_name(word: str, pos: str, number: int, taken: set[str]) -> str:
    """Such as dog.n.01, with the first number from `number` on that is not taken."""
    while (name := f"{word.replace(' ', '_')}.{pos}.{number:02}") in taken:
        number += 1
    return name


def _named(synsets: Sequence[Synset], ranked: SensesByWord) -> list[Synset]:
    """Make each synset's lemmas agree with its senses, and name it after the first of them."""
    numbers = _sense_numbers(synsets, ranked)
    taken = {synset.name for synset in synsets}
    named = []
    for synset in synsets:
        words = numbers[synset.id]
        word_of_lemma = {lemma: word for lemma in synset.lemmas if (word := normal(lemma)) in words}
        unlisted = [word for word in words if word not in word_of_lemma.values()]
        name = synset.name
        if not name:
            first_word = next(iter(word_of_lemma.values()), None) or next(iter(words), normal(synset.id))
            name = _free_name(first_word, synset.pos, words.get(first_word, 1), taken)
            taken.add(name)
        lemmas = (*word_of_lemma, *unlisted)
        named.append(Synset(synset.id, name, synset.pos, synset.gloss, lemmas, synset.origin))
    return named


def _check_parts_of_speech(synsets: Sequence[Synset], is_a: Iterable[tuple[int, int]]) -> None:
    mixed = [
        f"{synsets[child].name} -> {synsets[parent].name}"
        for child, parent in is_a
        if pos_class(synsets[child].pos) != pos_class(synsets[parent].pos)
    ]
    if mixed:
        raise InputError(f"An is-a link must stay within one part of speech: {some(mixed)}.")


def _acyclic(synsets: Sequence[Synset], links: list[Link], mend: bool) -> tuple[list[Link], Array]:
    """The links and the depths. An is-a cycle is an error, unless it is a wordnet's own and `mend` is set.

    Such a cycle loses the link out of its member with the greatest id.
    """
    index = {synset.id: at for at, synset in enumerate(synsets)}
    while True:
        is_a = {(index[link.source], index[link.target]): link for link in links if link.type == "IS_A"}
        _check_parts_of_speech(synsets, is_a)
        couples = np.array(list(is_a), np.int64).reshape(-1, 2)
        parents = Ragged.grouped(couples[:, 0], couples[:, 1], len(synsets))
        depth = hierarchy.depths(parents)
        found = hierarchy.cycles(parents, depth)
        if not found:
            return links, depth
        loops = [[is_a[couple] for couple in pairwise([*cycle, cycle[0]])] for cycle in found]
        if not mend or any(link.origin != WORDNET for loop in loops for link in loop):
            raise InputError(hierarchy.describe([[synsets[at].name for at in cycle] for cycle in found]))
        dropped = {max(loop, key=lambda link: link.source) for loop in loops}
        for link in sorted(dropped):
            child, parent = synsets[index[link.source]].name, synsets[index[link.target]].name
            say(f"Broke an is-a cycle by dropping the link from {child} to {parent}.")
        links = [link for link in links if link not in dropped]


def _canonical(links: Iterable[Link]) -> list[Link]:
    """One link for each type and couple, the first given."""
    unique: dict[tuple[str, str, str], Link] = {}
    for link in map(Link.canonical, links):
        unique.setdefault((link.type, link.source, link.target), link)
    return list(unique.values())
