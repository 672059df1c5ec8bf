"""Turn a graph's records into the store's arrays."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.rows import Array, Ragged, concatenated, offsets, owners
from graphsim.arrays.strings import Strings
from graphsim.store import hierarchy
from graphsim.store.graph import SEPARATOR
from graphsim.store.schema import LINK_NAMES, ORIGINS, Link, Source, Synset
from graphsim.store.terms import Bags
from graphsim.store.tidying import SensesByWord, tidy
from graphsim.text.inflection import Inflection
from graphsim.text.lexicon import gather
from graphsim.text.readings import POS, Irregular, Reading, pos_class
from graphsim.text.spelling import loose


def _column(values: Iterable[object], dtype: type = np.int32) -> Array:
    return np.fromiter(values, dtype)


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


def _inflected_bags(
    irregular: Irregular, synsets: Sequence[Synset], ranked: SensesByWord, index: dict[str, int]
) -> Bags:
    """For each word, the senses that it has only as an inflection of other words."""

    def readings(word: str) -> list[Reading]:
        return [
            Reading(sense.synset, synsets[index[sense.synset]].pos, word, int(sense.rank), sense.uses)
            for sense in ranked[word]
        ]

    inflection = Inflection(irregular)
    inflected: list[Sequence[Reading]] = []
    for word, own_senses in ranked.items():
        bases = [(base, pos) for base, pos in inflection.bases(word) if base in ranked]
        if bases:
            entries = {word: readings(word)} | {base: readings(base) for base, _ in bases}
            inflected.append(gather(word, bases, entries)[len(own_senses) :])
        else:
            inflected.append(())
    return Bags.of(inflected, _column(index[reading.synset] for found in inflected for reading in found))


def _extended(bags: Bags, more: Bags) -> Bags:
    """Each bag, followed by the contents of the same row of `more`."""
    ptr, *columns = bags
    more_ptr, *more_columns = more
    row_ends = ptr[1:][owners(more_ptr)]
    joined = [np.insert(old, row_ends, new) for old, new in zip(columns, more_columns, strict=True)]
    return Bags(ptr + more_ptr, *joined)


def _sense_name_bags(size: int) -> Bags:
    """A synset's name means that synset alone."""
    return Bags(
        ptr=np.arange(size + 1),
        items=np.arange(size, dtype=np.int32),
        ranks=np.ones(size, np.int32),
        uses=np.zeros(size, np.int32),
        inflected=np.zeros(size, bool),
    )


def _word_arrays(
    irregular: Irregular, synsets: Sequence[Synset], ranked: SensesByWord, index: dict[str, int]
) -> dict[str, Array]:
    """The words' own senses, and a ready answer for each dictionary form and sense name."""
    words = list(ranked)
    senses = [sense for found in ranked.values() for sense in found]
    own = Bags(
        ptr=offsets([len(found) for found in ranked.values()]),
        items=_column(index[sense.synset] for sense in senses),
        ranks=_column(sense.rank for sense in senses),
        uses=_column(sense.uses for sense in senses),
        inflected=np.zeros(len(senses), bool),
    )
    word_bags = _extended(own, _inflected_bags(irregular, synsets, ranked, index))
    respelled = {at: spelling for at, word in enumerate(words) if (spelling := loose(word)) != word}
    return flatten(
        terms=Strings.of(words + [synset.name for synset in synsets], searchable=True),
        bags=concatenated(word_bags, _sense_name_bags(len(synsets))),
        senses=own.synsets(),
        sense_rank=own.ranks,
        sense_uses=own.uses,
        sense_origin=_column((ORIGINS.index(sense.origin) for sense in senses), np.int8),
        synset_words=own.synsets().inverted(len(synsets)),
        loose_keys=Strings.of(list(respelled.values())),
        loose_words=_column(respelled),
    )


def _joined_lemmas(synset: Synset) -> str:
    """White space within a lemma becomes one space, so that none holds the separator."""
    return SEPARATOR.join(" ".join(lemma.split()) for lemma in synset.lemmas)


def _synset_arrays(synsets: Sequence[Synset], pos: Array) -> dict[str, Array]:
    return flatten(
        ids=Strings.of([synset.id for synset in synsets], searchable=True),
        names=Strings.of([synset.name for synset in synsets], searchable=True),
        glosses=Strings.of([synset.gloss for synset in synsets]),
        lemmas=Strings.of([_joined_lemmas(synset) for synset in synsets]),
        pos=pos,
        pos_letter=_column((ord(synset.pos) for synset in synsets), np.uint8),
        origin=_column((ORIGINS.index(synset.origin) for synset in synsets), np.int8),
    )


def _hierarchy_arrays(links: dict[str, Array], pos: Array, depth: Array) -> dict[str, Array]:
    is_a = links["link_type"] == LINK_NAMES.index("IS_A")
    parents = Ragged.grouped(links["link_source"][is_a], links["link_target"][is_a], len(pos))
    level = pos.astype(np.int32) * (hierarchy.DEEPEST + 1) + depth  # equal for the same pos and depth
    ancestors, steps = hierarchy.ancestors(parents, level)
    steps_to_roots = np.where(depth[ancestors.items] == 0, steps, hierarchy.DEEPEST)
    seco, sanchez = hierarchy.intrinsic_ic(ancestors, pos)
    return flatten(
        parents=parents,
        ancestors=ancestors,
        ancestor_steps=steps,
        depth=depth,
        min_depth=np.minimum.reduceat(steps_to_roots, ancestors.ptr[:-1]).astype(np.int32),
        seco=seco,
        sanchez=sanchez,
    )


def _fingerprint(arrays: dict[str, Array]) -> str:
    """It depends on the order of the arrays too."""
    digest = hashlib.sha256()
    for array in arrays.values():
        digest.update(array.data)
    return digest.hexdigest()[:16]


def validate(source: Source) -> None:
    """Raise the InputError that `assemble` would."""
    tidy(source, mend_cycles=False)


def assemble(source: Source, mend_cycles: bool = False) -> Bundle:
    """The arrays depend on the records alone, not on their order."""
    graph = tidy(source, mend_cycles)
    pos = _column((POS.index(pos_class(synset.pos)) for synset in graph.synsets), np.int8)
    order = np.lexsort((graph.depth, pos))
    synsets = [graph.synsets[at] for at in order.tolist()]
    pos = pos[order]
    index = {synset.id: at for at, synset in enumerate(synsets)}

    links = _link_arrays(graph.links, index)
    is_a = _hierarchy_arrays(links, pos, graph.depth[order])
    words = _word_arrays(source.irregular, synsets, graph.senses, index)
    arrays = links | words | _synset_arrays(synsets, pos) | is_a
    origins = {record.origin for records in (synsets, source.senses, graph.links) for record in records}
    meta = {
        "title": source.title,
        "fingerprint": _fingerprint(arrays),
        "words": len(graph.senses),
        "origins": sorted(origins),
        "irregular": source.irregular,
    }
    return Bundle(meta, arrays)
