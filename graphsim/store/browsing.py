"""A store's synsets and links by name, a few at a time, as explanations want them."""

from collections.abc import Collection

import numpy as np

from graphsim.store.graph import Store
from graphsim.store.schema import LINK_NAMES, Link, Synset


class ByName:
    def __init__(self, store: Store) -> None:
        self.store = store

    def _numbered(self, names: Collection[str]) -> dict[str, int]:
        return dict(zip(names, self.store.names.find(list(names)).tolist(), strict=True))

    def synsets(self, names: Collection[str]) -> dict[str, Synset]:
        return {name: self.store.synset(at) for name, at in self._numbered(names).items()}

    def depths(self, names: Collection[str]) -> dict[str, int]:
        return {name: int(self.store.depth[at]) for name, at in self._numbered(names).items()}

    def links(
        self, names: Collection[str], forward: Collection[str], backward: Collection[str] = ()
    ) -> list[Link]:
        """Links of the `forward` types out of these synsets, and of the `backward` types into them.

        Their ends are synset names, and they are sorted.
        """
        store = self.store
        is_named = np.zeros(store.size, bool)
        is_named[store.names.find(list(names))] = True
        kinds = store.arrays["link_type"]
        sources, targets = store.arrays["link_source"], store.arrays["link_target"]
        leaving = is_named[sources] & np.isin(LINK_NAMES, list(forward))[kinds]
        arriving = is_named[targets] & np.isin(LINK_NAMES, list(backward))[kinds]
        return sorted(
            Link(LINK_NAMES[kinds[at]], store.names.at(sources[at]), store.names.at(targets[at]))
            for at in np.flatnonzero(leaving | arriving).tolist()
        )
