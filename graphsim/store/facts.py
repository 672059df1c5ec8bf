"""A graph as a dictionary of records, so that two graphs can be compared by content.

A patch turns one such dictionary into another. Edits, and the state last shared with Neo4j, are patches.
"""

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from graphsim.store.schema import Link, Sense, Source, Synset


class Heading(NamedTuple):
    """What belongs to the graph as a whole."""

    title: str
    irregular: str  # as JSON


Record = Heading | Synset | Sense | Link
Key = tuple[str, ...]  # a record's first fields: none, (id,), (word, synset) or (type, source, target)
Facts = dict[Key, Record]
Patch = dict[Key, Record | None]  # None deletes

HEADING: Key = ()
_KINDS: tuple[Any, ...] = (Heading, Synset, Sense, Link)  # by the length of the key


def heading(title: str, irregular: object) -> Heading:
    return Heading(title, json.dumps(irregular, sort_keys=True))


def key_of(record: Record) -> Key:
    return tuple(map(str, record[: _KINDS.index(type(record))]))


def facts_of(source: Source) -> Facts:
    facts: Facts = {HEADING: heading(source.title, source.irregular)}
    facts.update({synset[:1]: synset for synset in source.synsets})
    facts.update({sense[:2]: sense for sense in source.senses})
    facts.update({link[:3]: link for link in source.links})
    return facts


def source_of(facts: Facts) -> Source:
    kinds: list[list[Any]] = [[] for _ in _KINDS]
    for key, record in facts.items():
        kinds[len(key)].append(record)
    (title, irregular), synsets, senses, links = kinds[0][0], *kinds[1:]
    return Source(title, synsets, senses, links, json.loads(irregular))


def title_of(facts: Facts) -> str:
    found = facts.get(HEADING)
    return found.title if isinstance(found, Heading) else "no graph"


def synsets_in(records: Mapping[Key, Record | None]) -> Iterator[Synset]:
    return (record for record in records.values() if type(record) is Synset)


def synset_at(records: Mapping[Key, Record | None], synset_id: str) -> Synset | None:
    found = records.get((synset_id,))
    return found if isinstance(found, Synset) else None


def ends(key: Key) -> Key:
    """The ids of the synsets that a record is about."""
    return key if len(key) < 2 else key[1:]


def touched(keys: Iterable[Key]) -> set[str]:
    return {synset_id for key in keys for synset_id in ends(key)}


def difference(old: Facts, new: Facts, among: Iterable[Key] | None = None) -> Patch:
    """The patch that turns `old` into `new`. A caller may know which keys they can differ `among`."""
    if among is not None:
        return {key: new.get(key) for key in among if old.get(key) != new.get(key)}
    patch: Patch = {key: record for key, record in new.items() if old.get(key) != record}
    if len(old) + sum(key not in old for key in patch) != len(new):
        patch.update({key: None for key in old if key not in new})
    return patch


def patched(facts: Facts, patch: Mapping[Key, Record | None]) -> Facts:
    result = facts.copy()
    for key, record in patch.items():
        if record is None:
            result.pop(key, None)
        else:
            result[key] = record
    return result


def undoing(patch: Patch, facts: Facts) -> Patch:
    """The patch that leads back to `facts` once `patch` has been applied to them."""
    return {key: facts.get(key) for key in patch}


def chained(facts: Facts, first: Patch, second: Patch) -> Patch:
    """One patch for `facts` that does the same as two in turn."""
    return {key: record for key, record in (first | second).items() if facts.get(key) != record}


def encoded(patch: Mapping[Key, Record | None]) -> bytes:
    """Gzipped JSON: the keys that the patch deletes, and then the records of each kind."""
    kinds: list[list[Any]] = [[] for _ in _KINDS]
    for key, record in patch.items():
        if record is not None:
            kinds[len(key)].append(record)
    deleted = [key for key, record in patch.items() if record is None]
    return gzip.compress(json.dumps([deleted, *kinds]).encode(), compresslevel=1, mtime=0)


def decoded(data: bytes) -> Patch:
    deleted, headings, synsets, senses, links = json.loads(gzip.decompress(data))
    patch: Patch = {tuple(key): None for key in deleted}
    for row in headings:
        patch[HEADING] = Heading(*row)
    for synset_id, name, pos, gloss, lemmas, origin in synsets:
        patch[(synset_id,)] = Synset(synset_id, name, pos, gloss, tuple(lemmas), origin)
    for row in senses:
        patch[row[0], row[1]] = Sense(*row)
    for kind, source, target, words, pointers, instance, origin in links:
        patch[kind, source, target] = Link(kind, source, target, tuple(words), pointers, instance, origin)
    return patch
