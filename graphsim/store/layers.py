"""What a store knows besides its graph: its sources, the edits over them, and what Neo4j last saw.

All of it is in the graph's own file, as patches to the graph, so that one rename replaces it all.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle
from graphsim.store import facts
from graphsim.store.assemble import assemble
from graphsim.store.facts import Facts, Patch
from graphsim.store.graph import Store

_META, _PREFIX = "layers", "layers."
_UNEDITED = f"{_PREFIX}unedited"


class Recipe(NamedTuple):
    """Where the sources were read from. A source without a location exists only in the store."""

    wordnet: str | None = None
    taxonomy: str | None = None
    table: dict[str, Any] | None = None  # the taxonomy's encoding, columns and header


class Unsorted(NamedTuple):
    """Format 1 did not tell an edit of a source's record from the record. See `loader/migration.py`."""

    origins: list[str]  # the sources whose records may hold such edits
    written: float  # when the format 1 file was
    synced: bool  # whether it shows signs of a `db load` or `db pull`


@dataclass(frozen=True)
class Layers:
    graph: Store
    sources_fingerprint: str  # of the graph that the sources give alone
    unedited: Patch = field(default_factory=dict)  # turns the graph into that one
    recipe: Recipe = field(default_factory=Recipe)
    # By server and revision: the patch that turns the graph into what that server held then.
    shared: dict[str, dict[str, Patch]] = field(default_factory=dict)
    shared_corpora: list[str] = field(default_factory=list)  # fingerprints of ours that a server has had
    unsorted: Unsorted | None = None

    @cached_property
    def facts(self) -> Facts:
        return facts.facts_of(self.graph.source())

    @property
    def sources(self) -> Facts:
        return facts.patched(self.facts, self.unedited)

    @property
    def edits(self) -> Patch:
        return facts.undoing(self.unedited, self.facts)

    def changed(self, **fields: Any) -> "Layers":
        """The same graph, with other records about it."""
        result = replace(self, **fields)
        if "facts" in vars(self):
            vars(result)["facts"] = self.facts
        return result

    def edited_to(self, wanted: Facts) -> "Layers":
        """Another graph over the same sources. All that differs from them counts as an edit."""
        result = replace(self, graph=Store(assemble(facts.source_of(wanted))))
        back = facts.difference(result.facts, self.facts)
        return result.changed(
            unedited=facts.chained(result.facts, back, self.unedited),
            shared=self._shared_from(result.facts, back),
        )

    def succeeding(self, old: "Layers") -> "Layers":
        """This graph in the place of an old one, whose memory of servers it takes over."""
        back = facts.difference(self.facts, old.facts) if old.shared else {}
        return self.changed(shared=old._shared_from(self.facts, back), shared_corpora=old.shared_corpora)

    def _shared_from(self, other: Facts, back: Patch) -> dict[str, dict[str, Patch]]:
        return {
            server: {revision: facts.chained(other, back, patch) for revision, patch in states.items()}
            for server, states in self.shared.items()
        }

    def bundle(self) -> Bundle:
        patches = {_UNEDITED: self.unedited}
        for server, states in self.shared.items():
            patches |= {f"{_PREFIX}{server}.{revision}": patch for revision, patch in states.items()}
        about = {
            "sources": self.sources_fingerprint,
            "edited": len(facts.touched(self.unedited)),
            "recipe": self.recipe._asdict(),
            "shared": {server: list(states) for server, states in self.shared.items()},
            "corpora": self.shared_corpora,
            "unsorted": self.unsorted and self.unsorted._asdict(),
        }
        arrays = {name: array for name, array in self.graph.arrays.items() if not name.startswith(_PREFIX)}
        arrays |= {name: np.frombuffer(facts.encoded(patch), np.uint8) for name, patch in patches.items()}
        return Bundle(self.graph.meta | {_META: about}, arrays)

    @staticmethod
    def of(store: Store) -> "Layers | None":
        """None for a store that has no layers: one of format 1."""
        if not (about := store.meta.get(_META)):
            return None
        shared = {
            server: {revision: _patch(store, f"{_PREFIX}{server}.{revision}") for revision in revisions}
            for server, revisions in about["shared"].items()
        }
        unsorted = Unsorted(**about["unsorted"]) if about["unsorted"] else None
        recipe = Recipe(**about["recipe"])
        return Layers(
            store, about["sources"], _patch(store, _UNEDITED), recipe, shared, about["corpora"], unsorted
        )

    @staticmethod
    def over(sources: Store, graph: Facts | None = None) -> "Layers":
        """A graph as edits over these sources; by default the sources alone."""
        layers = Layers(sources, sources.fingerprint)
        return layers if graph is None or graph == layers.facts else layers.edited_to(graph)


def _patch(store: Store, name: str) -> Patch:
    return facts.decoded(store.arrays[name].tobytes())


def sources_fingerprint(store: Store) -> str:
    return store.meta.get(_META, {}).get("sources", store.fingerprint)


def edited_count(store: Store) -> int:
    """How many synsets the edits touch."""
    return store.meta.get(_META, {}).get("edited", 0)


def edited_synsets(store: Store) -> list[str]:
    """The ids of those synsets, deleted ones included."""
    return sorted(facts.touched(_patch(store, _UNEDITED))) if edited_count(store) else []


def without_edits(store: Store) -> Store:
    """The graph that the store's sources give alone, in memory."""
    layers = Layers.of(store)
    return Store(assemble(facts.source_of(layers.sources))) if layers and layers.unedited else store
