"""Turn a graph's records into the store's arrays."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.rows import Array, Ragged, offsets, owners
from graphsim.arrays.strings import Strings
from graphsim.io.errors import InputError, some
from graphsim.io.progress import say
from graphsim.store import hierarchy
from graphsim.store.graph import SEPARATOR
from graphsim.store.schema import LINK_NAMES, ORIGINS, WORDNET, Link, Sense, Source, Synset
from graphsim.store.terms import Bags
from graphsim.text.inflection import Inflection
from graphsim.text.lexicon import gather
from graphsim.text.readings import POS, Reading, pos_class
from graphsim.text.spelling import loose, normal

MOST_SYNSETS = 5_000_000


def _column(values: Iterable[object], dtype: type = np.int32) -> Array:
    return np.fromiter(values, dtype)


def _check(source: Source) -> None:
    if not 0 < len(source.synsets) <= MOST_SYNSETS:
        raise InputError(
            f"A graph needs 1 to {MOST_SYNSETS:,} concepts; {source.title} has {len(source.synsets):,}."
        )
    pos = {synset.id: pos_class(synset.pos) for synset in source.synsets}
    if len(pos) < len(source.synsets):
        repeated = (
            key for key, times in Counter(synset.id for synset in source.synsets).items() if times > 1
        )
        raise InputError(f"More than one concept has the id {some(repeated)}.")
    ends = {end for link in source.links for end in link[1:3]} | {sense.synset for sense in source.senses}
    if missing := ends - pos.keys():
        raise InputError(f"{source.title} refers to concepts that it does not hold: {some(sorted(missing))}.")


def _place(sense: Sense) -> tuple[float, int]:
    """A user's sense wins a tie for a rank. Senses without one come last, the user's after the sources'."""
    origin = ORIGINS.index(sense.origin)
    return (sense.rank, -origin) if sense.rank else (MOST_SYNSETS, origin)


def _ranked(source: Source) -> dict[str, list[Sense]]:
    """Each word's senses, by part of speech and then numbered from 1."""
    pos = {synset.id: POS.index(pos_class(synset.pos)) for synset in source.synsets}
    by_word: dict[str, dict[str, Sense]] = defaultdict(dict)
    for sense in source.senses:
        by_word[sense.word].setdefault(sense.synset, sense)
    ranked = {}
    for word in sorted(by_word):
        senses = sorted(
            by_word[word].values(),
            key=lambda s: (pos[s.synset], *_place(s), s.synset),
        )
        ranks = [0] * len(POS)
        for at, sense in enumerate(senses):
            ranks[pos[sense.synset]] += 1
            if sense.rank != ranks[pos[sense.synset]]:
                senses[at] = sense._replace(rank=ranks[pos[sense.synset]])
        ranked[word] = senses
    return ranked


def _named(synsets: Sequence[Synset], ranked: dict[str, list[Sense]]) -> list[Synset]:
    """Make each synset's lemmas agree with its senses, and name it after the first of them."""
    pos = {synset.id: synset.pos for synset in synsets}
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for word, senses in ranked.items():
        satellites = count(1)
        for sense in senses:
            numbers[sense.synset][word] = next(satellites) if pos[sense.synset] == "s" else int(sense.rank)
    taken = {synset.name for synset in synsets}
    named = []
    for synset in synsets:
        words = numbers[synset.id]
        forms = {lemma: form for lemma in synset.lemmas if (form := normal(lemma)) in words}
        lemmas = (*forms, *(word for word in words if word not in forms.values()))
        name = synset.name
        if not name:
            word = next(iter(forms.values()), None) or next(iter(words), normal(synset.id))
            names = (
                f"{word.replace(' ', '_')}.{synset.pos}.{number:02}" for number in count(words.get(word, 1))
            )
            taken.add(name := next(name for name in names if name not in taken))
        named.append(Synset(synset.id, name, synset.pos, synset.gloss, lemmas, synset.origin))
    return named


def _acyclic(synsets: Sequence[Synset], links: list[Link], mend: bool) -> tuple[list[Link], Array]:
    """The links and the depths. An is-a cycle is an error, unless it is a wordnet's own and `mend` is set.

    Such a cycle loses the link out of its member with the greatest id.
    """
    index = {synset.id: at for at, synset in enumerate(synsets)}
    while True:
        is_a = {(index[link.source], index[link.target]): link for link in links if link.type == "IS_A"}
        mixed = [
            (synsets[a], synsets[b])
            for a, b in is_a
            if pos_class(synsets[a].pos) != pos_class(synsets[b].pos)
        ]
        if mixed:
            listed = some(f"{child.name} -> {parent.name}" for child, parent in mixed)
            raise InputError(f"An is-a link must stay within one part of speech: {listed}.")
        couples = np.array(list(is_a), np.int64).reshape(-1, 2)
        parents = Ragged.grouped(couples[:, 0], couples[:, 1], len(synsets))
        depth = hierarchy.depths(parents)
        found = hierarchy.cycles(parents, depth)
        if not found:
            return links, depth
        loops = [
            [is_a[couple] for couple in zip(cycle, cycle[1:] + cycle[:1], strict=True)] for cycle in found
        ]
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
        unique.setdefault(link[:3], link)
    return list(unique.values())


def _link_arrays(links: list[Link], index: dict[str, int]) -> dict[str, Array]:
    codes = {name: code for code, name in enumerate(LINK_NAMES)}
    columns = {
        "link_source": _column(index[link.source] for link in links),
        "link_type": _column((codes[link.type] for link in links), np.int8),
        "link_target": _column(index[link.target] for link in links),
        "link_pointers": _column(link.pointers for link in links),
        "link_instance": _column((link.instance for link in links), np.bool_),
        "link_origin": _column((ORIGINS.index(link.origin) for link in links), np.int8),
    }
    order = np.lexsort((columns["link_target"], columns["link_type"], columns["link_source"]))
    words = Strings.of([SEPARATOR.join(links[at].words) for at in order.tolist()])
    return flatten(**{name: column[order] for name, column in columns.items()}, link_words=words)


def _with_base_forms(
    own: Bags, source: Source, synsets: Sequence[Synset], ranked: dict[str, list[Sense]]
) -> Bags:
    """Each word's own senses, and then those of the words that it may be an inflection of."""
    index = {synset.id: at for at, synset in enumerate(synsets)}

    def readings(word: str) -> list[Reading]:
        return [
            Reading(s.synset, synsets[index[s.synset]].pos, word, int(s.rank), s.uses) for s in ranked[word]
        ]

    inflection = Inflection(source.irregular)
    inflected: list[list[Reading]] = [[]] * len(ranked)
    for at, word in enumerate(ranked):
        if bases := [(base, pos) for base, pos in inflection.bases(word) if base in ranked]:
            entries = {form: readings(form) for form in (word, *(base for base, _ in bases))}
            inflected[at] = gather(word, bases, entries)[len(ranked[word]) :]
    more = Bags.of(inflected, _column(index[reading.synset] for found in inflected for reading in found))
    places = own.ptr[1:][owners(more.ptr)]
    columns = (np.insert(mine, places, theirs) for mine, theirs in zip(own[1:], more[1:], strict=True))
    return Bags(own.ptr + more.ptr, *columns)


def _word_arrays(
    source: Source, synsets: Sequence[Synset], ranked: dict[str, list[Sense]]
) -> dict[str, Array]:
    """The words' own senses, and a ready answer for each dictionary form and sense name."""
    index = {synset.id: at for at, synset in enumerate(synsets)}
    words, flat = list(ranked), [sense for senses in ranked.values() for sense in senses]
    senses = Ragged(
        offsets([len(found) for found in ranked.values()]), _column(index[s.synset] for s in flat)
    )
    ranks, uses = _column(s.rank for s in flat), _column(s.uses for s in flat)
    bags = _with_base_forms(Bags(*senses, ranks, uses, np.zeros(len(flat), bool)), source, synsets, ranked)
    everyone = np.arange(len(synsets), dtype=np.int32)
    named = Bags(
        np.arange(len(synsets) + 1),
        everyone,
        np.ones_like(everyone),
        np.zeros_like(everyone),
        np.zeros_like(everyone, bool),
    )
    respelled = {at: key for at, word in enumerate(words) if (key := loose(word)) != word}
    return flatten(
        terms=Strings.of(words + [synset.name for synset in synsets], searchable=True),
        bags=bags.then(named),
        senses=senses,
        sense_rank=ranks,
        sense_uses=uses,
        sense_origin=_column((ORIGINS.index(s.origin) for s in flat), np.int8),
        synset_words=Ragged.grouped(senses.items, owners(senses.ptr), len(synsets)),
        loose_keys=Strings.of(list(respelled.values())),
        loose_words=_column(respelled),
    )


def validate(source: Source) -> None:
    """Raise the InputError that `assemble` would."""
    _check(source)
    _acyclic(_named(sorted(source.synsets), _ranked(source)), _canonical(source.links), mend=False)


def assemble(source: Source, mend_cycles: bool = False) -> Bundle:
    """The arrays depend on the records alone, not on their order."""
    _check(source)
    ranked = _ranked(source)
    synsets = _named(sorted(source.synsets), ranked)
    links, depth = _acyclic(synsets, _canonical(source.links), mend_cycles)
    pos = _column((POS.index(pos_class(synset.pos)) for synset in synsets), np.int8)
    order = np.lexsort((depth, pos))
    synsets, pos, depth = [synsets[at] for at in order.tolist()], pos[order], depth[order]

    arrays = _link_arrays(links, {synset.id: at for at, synset in enumerate(synsets)})
    is_a = arrays["link_type"] == LINK_NAMES.index("IS_A")
    parents = Ragged.grouped(arrays["link_source"][is_a], arrays["link_target"][is_a], len(synsets))
    ancestors, steps = hierarchy.ancestors(parents, depth + pos.astype(np.int32) * (hierarchy.DEEPEST + 1))
    to_a_root = np.where(depth[ancestors.items] == 0, steps, hierarchy.DEEPEST)
    seco, sanchez = hierarchy.intrinsic_ic(ancestors, pos)
    arrays |= _word_arrays(source, synsets, ranked) | flatten(
        ids=Strings.of([synset.id for synset in synsets], searchable=True),
        names=Strings.of([synset.name for synset in synsets], searchable=True),
        glosses=Strings.of([synset.gloss for synset in synsets]),
        lemmas=Strings.of(
            [SEPARATOR.join(" ".join(lemma.split()) for lemma in synset.lemmas) for synset in synsets]
        ),
        pos=pos,
        pos_letter=_column((ord(synset.pos) for synset in synsets), np.uint8),
        origin=_column((ORIGINS.index(synset.origin) for synset in synsets), np.int8),
        parents=parents,
        ancestors=ancestors,
        ancestor_steps=steps,
        depth=depth,
        min_depth=np.minimum.reduceat(to_a_root, ancestors.ptr[:-1]).astype(np.int32),
        seco=seco,
        sanchez=sanchez,
    )
    digest = hashlib.sha256()
    for array in arrays.values():
        digest.update(array.data)
    origins = {record.origin for records in (synsets, source.senses, links) for record in records}
    meta = {
        "title": source.title,
        "fingerprint": digest.hexdigest()[:16],
        "words": len(ranked),
        "origins": sorted(origins),
        "irregular": source.irregular,
    }
    return Bundle(meta, arrays)
