"""Merge two sets of changes to one graph, and name the places where they touch the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from graphsim.store.changes import Namer, changed_fields
from graphsim.store.facts import Facts, Heading, Key, Patch, Record, ends, patched, synset_at, synsets_in
from graphsim.store.schema import USER, Link, Sense, Synset
from graphsim.text.readings import pos_class

# A build adjusts these fields to fit the rest, so two changes to one of them are no conflict.
ADJUSTED = frozenset({"rank", "lemmas", "origin", *Heading._fields})


class Side(NamedTuple):
    name: str  # for messages
    patch: Patch


class Merged(NamedTuple):
    facts: Facts
    conflicts: list[str]
    overruled: Patch  # the losing side's changes that the result lacks


def merged_record(before: Record | None, winner: Record, loser: Record) -> tuple[Record, list[str]]:
    """One record with the changes of both, field by field; and the fields in which they conflict."""
    values: dict[str, Any] = {}
    conflicts = []
    for field in changed_fields(winner, loser):
        old, kept, other = getattr(before, field, None), getattr(winner, field), getattr(loser, field)
        if field == "name" and not (kept and other):
            values[field] = kept or other
        elif kept == old:
            values[field] = other
        elif field == "lemmas":
            values[field] = tuple(dict.fromkeys([*kept, *other]))
        elif other != old and field not in ADJUSTED:
            conflicts.append(field)
    return winner._replace(**values), conflicts


def removed_synsets(facts: Facts, patch: Patch) -> set[str]:
    """Those that a patch deletes, or whose id it gives to a concept with other words and another name."""
    removed = set()
    for key in patch:
        if len(key) == 1 and (old := synset_at(facts, key[0])):
            new = synset_at(patch, old.id)
            if new is None or _is_another_concept(old, new):
                removed.add(old.id)
    return removed


def _is_another_concept(old: Synset, new: Synset) -> bool:
    """Two wordnets use the same offset for different concepts."""
    differs = old.name != new.name and old.gloss != new.gloss and set(old.lemmas).isdisjoint(new.lemmas)
    return differs and bool(old.lemmas)


def is_a_links(keys: Iterable[Key]) -> Iterator[Key]:
    return (key for key in keys if len(key) == 3 and key[0] == "IS_A")


def parents_in(keys: Iterable[Key]) -> defaultdict[str, set[str]]:
    parents = defaultdict(set)
    for _, child, parent in is_a_links(keys):
        parents[child].add(parent)
    return parents


def additions(facts: Facts, patch: Patch) -> list[Key]:
    return [key for key, record in patch.items() if record is not None and key not in facts]


def deletions(patch: Patch) -> list[Key]:
    return [key for key, record in patch.items() if record is None]


def impossible_links(facts: Facts, links: Iterable[Key]) -> dict[Key, str]:
    """Those of these is-a links that must go for `facts` to be a hierarchy, each with the reason."""
    suspects = sorted(is_a_links(links))
    if not suspects:
        return {}
    parents = parents_in(facts.keys() - set(suspects))
    impossible = {}
    for link in suspects:
        _, child, parent = link
        below, above = synset_at(facts, child), synset_at(facts, parent)
        if below and above and pos_class(below.pos) != pos_class(above.pos):
            impossible[link] = "would join two parts of speech"
        elif _reaches(parents, parent, child):
            impossible[link] = "would close a cycle"
        else:
            parents[child].add(parent)
    return impossible


def _reaches(parents: dict[str, set[str]], start: str, goal: str) -> bool:
    seen, level = set(), {start}
    while level and goal not in level:
        seen |= level
        level = {parent for child in level for parent in parents.get(child, ())} - seen
    return bool(level)


def ready_to_assemble(facts: Facts, old: Facts, changed: Iterable[Key]) -> Facts:
    """Settle ties for a name or a rank in favour of the user. `changed` are the keys that differ from `old`.

    A synset that loses its name gets the word's next free number when the graph is assembled.
    """
    patch: Patch = {}
    names = set()
    for key in changed:
        was, now = old.get(key), facts.get(key)
        if isinstance(now, Synset) and now.name:
            names.add(now.name)
        if isinstance(was, Sense) and isinstance(now, Sense) and now.rank not in (0, was.rank):
            patch[key] = now._replace(rank=now.rank + (0.25 if now.rank > was.rank else -0.25))
    rivals = [synset for synset in synsets_in(facts) if synset.name in names] if names else []
    for synset in sorted(rivals, key=lambda s: (s.origin != USER, old.get((s.id,)) != s, s.id)):
        if synset.name in names:
            names.remove(synset.name)
        else:
            patch[(synset.id,)] = synset._replace(name="")
    return patched(facts, patch)


class _Merge:
    """Takes the loser's conflicting changes away, one kind of conflict after another."""

    def __init__(self, shared: Facts, winner: Side, loser: Side) -> None:
        self.shared, self.winner, self.loser = shared, winner, loser
        self.namer = Namer(shared, winner.patch, loser.patch)
        self.taken: Patch = {
            key: record
            for key, record in loser.patch.items()
            if key not in winner.patch or winner.patch[key] != record
        }
        self.conflicts: list[str] = []
        self.overruled: Patch = {}

    def _did(self, side: Side, key: Key) -> str:
        return f"{side.name} {self.namer.change(key, self.shared.get(key), side.patch[key])}"

    def _conflict(self, winning: Key, losing: Key) -> None:
        self.conflicts.append(f"{self._did(self.winner, winning)}, but {self._did(self.loser, losing)}")

    def _overrule(self, keys: Iterable[Key]) -> None:
        self.overruled |= {key: self.taken.pop(key) for key in list(keys) if key in self.taken}

    def _builds_on(self, side: Side, other: Side) -> dict[Key, str]:
        """The changes of one side that need a synset which the other side removed, with that synset."""
        gone = removed_synsets(self.shared, other.patch) - removed_synsets(self.shared, side.patch)
        return {
            key: synset_id
            for key, record in (side.patch.items() if gone else ())
            for synset_id in gone.intersection(ends(key))
            if record is not None and not self._is_adjustment(key, record)
        }

    def _is_adjustment(self, key: Key, record: Record) -> bool:
        return key in self.shared and ADJUSTED.issuperset(changed_fields(self.shared[key], record))

    def removals(self) -> None:
        for key, synset_id in self._builds_on(self.loser, self.winner).items():
            self._conflict((synset_id,), key)
            self._overrule([key])
        needed = self._builds_on(self.winner, self.loser)
        for key, synset_id in needed.items():
            self._conflict(key, (synset_id,))
        spared = set(needed.values())
        self._overrule(key for key in self.taken if spared.intersection(ends(key)))

    def moves(self) -> None:
        """Both sides took a concept from its parent, and gave it different new ones."""
        left_by_both = set(deletions(self.winner.patch)).intersection(deletions(self.loser.patch))
        won, lost = (parents_in(additions(self.shared, side.patch)) for side in (self.winner, self.loser))
        for child in sorted(parents_in(left_by_both)):
            if won[child] and (others := [("IS_A", child, parent) for parent in lost[child] - won[child]]):
                self._conflict(("IS_A", child, min(won[child])), min(others))
                self._overrule(others)

    def records(self) -> None:
        for key in sorted(self.taken.keys() & self.winner.patch.keys()):
            kept, other = self.winner.patch[key], self.taken[key]
            if kept is not None and other is not None:
                self.taken[key], conflicting = merged_record(self.shared.get(key), kept, other)
                if conflicting:
                    self._conflict(key, key)
                    self.overruled[key] = other
            elif other is not None and self._is_adjustment(key, other):
                del self.taken[key]
            elif kept is None or not self._is_adjustment(key, kept):
                self._conflict(key, key)
                self._overrule([key])

    def _facts(self) -> Facts:
        facts = patched(self.shared, self.winner.patch | self.taken)
        for key in self.winner.patch.keys() | self.loser.patch.keys():
            if isinstance(facts.get(key), Sense | Link) and not all((end,) in facts for end in ends(key)):
                del facts[key]  # it was merely adjusted, or was spared for the sake of its other end
        return facts

    def hierarchy(self) -> None:
        """A link of the loser's may be impossible beside the winner's. If it was a move, that is undone."""
        if not self.winner.patch:
            return
        facts = self._facts()
        added = [key for key in additions(self.shared, self.taken) if key in facts]
        for key, reason in impossible_links(facts, added).items():
            self.conflicts.append(f"{self.namer.record(key)} {reason}, given the changes of both sides")
            left = [link for link in is_a_links(deletions(self.taken)) if link[1] == key[1]]
            self._overrule([key, *left])

    def result(self) -> Merged:
        facts = self._facts()
        spared = [key for key in deletions(self.overruled) if key in facts]
        for key in impossible_links(facts, spared):
            del facts[key]
        return Merged(facts, self.conflicts, self.overruled)


def merge(shared: Facts, winner: Side, loser: Side) -> Merged:
    """`shared` with the changes of both sides. Where they conflict, the result has the winner's."""
    merging = _Merge(shared, winner, loser)
    merging.removals()
    merging.moves()
    merging.records()
    merging.hierarchy()
    return merging.result()
