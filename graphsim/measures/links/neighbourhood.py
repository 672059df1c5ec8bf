"""The neighbours whose glosses extend a synset's own, for `lesk` and `vector`."""

from collections.abc import Collection, Iterable

from graphsim.measures.engine import Engine
from graphsim.store.schema import PART_LINKS, Link, Synset

# For each relation, the link types that it follows and those that it goes against.
RELATIONS = {
    "hypernyms": (("IS_A",), ()),
    "hyponyms": ((), ("IS_A",)),
    "holonyms": ((), PART_LINKS),
    "meronyms": (PART_LINKS, ()),
    "attributes": (("ATTRIBUTE",), ("ATTRIBUTE",)),
    "similar": (("SIMILAR_TO",), ("SIMILAR_TO",)),
    "see also": (("ALSO_SEE",), ()),
    "pertainyms": (("PERTAINS_TO",), ()),
}
FORWARD = sorted({name for forward, _ in RELATIONS.values() for name in forward})
BACKWARD = sorted({name for _, backward in RELATIONS.values() for name in backward})


def ends_of(links: Iterable[Link]) -> set[str]:
    return {end for link in links for end in (link.source, link.target)}


def around(engine: Engine, names: Collection[str]) -> tuple[dict[str, Synset], list[Link]]:
    """Some synsets with their neighbours, by name, and the links to those neighbours."""
    links = engine.by_name.links(names, FORWARD, BACKWARD)
    return engine.by_name.synsets({*names, *ends_of(links)}), links
