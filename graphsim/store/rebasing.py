"""Lay a user's edits over sources that have changed."""

from functools import cached_property
from typing import NamedTuple

from graphsim.store import merging
from graphsim.store.changes import Namer
from graphsim.store.facts import (
    HEADING,
    Facts,
    Key,
    Patch,
    Record,
    ends,
    key_of,
    patched,
    synset_at,
    synsets_in,
)
from graphsim.store.schema import WORDNET, Link, Sense, Synset
from graphsim.text.english import definition


class Rebased(NamedTuple):
    facts: Facts
    misfits: list[str]  # edits that the result lacks, since they cannot be applied
    notes: list[str]  # edits that overrule the new sources, or that are no longer needed


class Relocation:
    """Finds old sources' synsets in new ones. Wordnets differ in offsets, but seldom in definitions."""

    def __init__(self, old: Facts, new: Facts) -> None:
        self.old, self.new = old, new

    @cached_property
    def _by_meaning(self) -> dict[tuple[str, str, str], str]:
        return {meaning: synset.id for synset in synsets_in(self.new) for meaning in _meanings(synset)}

    def synset(self, synset_id: str) -> str | None:
        """The new id, or None if the synset is gone. One that the old sources lack keeps its id."""
        was, now = synset_at(self.old, synset_id), synset_at(self.new, synset_id)
        if was is None or was == now or (now and was.origin != WORDNET):
            return synset_id
        same_words = now is not None and not set(was.lemmas).isdisjoint(now.lemmas)
        if now and same_words and definition(was.gloss) == definition(now.gloss):
            return synset_id
        for meaning in _meanings(was):
            if meaning in self._by_meaning:
                return self._by_meaning[meaning]
        return synset_id if same_words else None

    def record(self, record: Record) -> Record | None:
        moved = [found for end in ends(key_of(record)) if (found := self.synset(end))]
        match record, moved:
            case Synset(), [synset_id]:
                return record._replace(id=synset_id)
            case Sense(), [synset_id]:
                return record._replace(synset=synset_id)
            case Link(), [source, target]:
                return record._replace(source=source, target=target).canonical()
        return None


def _meanings(synset: Synset) -> list[tuple[str, str, str]]:
    return [(synset.pos, definition(synset.gloss), lemma) for lemma in synset.lemmas]


class _Rebase:
    def __init__(self, old: Facts, edits: Patch, new: Facts) -> None:
        self.old, self.edits, self.new = old, edits, new
        self.relocation = Relocation(old, new)
        self.namer = Namer(edits, old, new)
        self.patch: Patch = {}
        self.misfits: list[str] = []
        self.notes: list[str] = []

    def apply(self, key: Key) -> None:
        before, after = self.old.get(key), self.edits[key]
        edit = f"you {self.namer.change(key, before, after)}"
        moved_before = before and self.relocation.record(before)
        moved_after = after and self.relocation.record(after)
        now = moved_before and self.new.get(key_of(moved_before))
        if after is None:
            if now:
                self.patch[key_of(now)] = None
            else:
                self.notes.append(f"{edit}, which the sources no longer have")
        elif moved_after is None or (before and not now):
            gone = [self.namer.synset(end) for end in ends(key) if not self.relocation.synset(end)]
            self.misfits.append(f"{edit}, but the sources no longer have {' or '.join(gone) or 'it'}")
        elif now:
            self.patch[key_of(now)], conflicting = merging.merged_record(moved_before, moved_after, now)
            if conflicting:
                self.notes.append(f"{edit}, which stands although the sources changed it too")
        else:
            self.patch[key_of(moved_after)] = moved_after

    def keep_moves(self) -> None:
        """A concept that the user moved does not also get the parent that the sources have moved it to."""
        left = merging.parents_in(merging.deletions(self.edits))
        moved = left.keys() & merging.parents_in(merging.additions(self.old, self.edits)).keys()
        if not moved:
            return
        old_parents, new_parents = merging.parents_in(self.old), merging.parents_in(self.new)
        for old_id in sorted(moved):
            child = self.relocation.synset(old_id) or ""
            known = set(map(self.relocation.synset, old_parents[old_id]))
            if new_parents[child].isdisjoint(map(self.relocation.synset, left[old_id])):
                for parent in sorted(new_parents[child] - known):
                    self._overrule(("IS_A", child, parent), f"you moved {self.namer.synset(old_id)}")

    def keep_deletions(self) -> None:
        """A synset that the user deleted takes along whatever the sources have since put on it."""
        deleted = {key[0] for key in merging.deletions(self.patch) if len(key) == 1}
        for key in self.new if deleted else ():
            if not deleted.isdisjoint(ends(key)):
                self._overrule(key, "you deleted its synset")

    def _overrule(self, key: Key, because: str) -> None:
        if key not in self.patch:
            self.patch[key] = None
            self.notes.append(f"{Namer(self.new).record(key)} is left out, since {because}")

    def result(self) -> Rebased:
        facts = patched(self.new, self.patch)
        namer = Namer(facts)
        for key, reason in merging.impossible_links(facts, merging.additions(self.new, self.patch)).items():
            self.misfits.append(f"you added {namer.record(key)}, which {reason} in the new sources")
            del facts[key]
        return Rebased(merging.ready_to_assemble(facts, self.new, self.patch), self.misfits, self.notes)


def rebase(old: Facts, edits: Patch, new: Facts) -> Rebased:
    """`new` with the edits that were made to `old`. Where both changed the same thing, the edit stands."""
    rebasing = _Rebase(old, edits, new)
    for key in sorted(edits.keys() - {HEADING}):
        rebasing.apply(key)
    if HEADING in edits and old[HEADING] == new[HEADING]:
        rebasing.patch[HEADING] = edits[HEADING]
    rebasing.keep_moves()
    rebasing.keep_deletions()
    return rebasing.result()
