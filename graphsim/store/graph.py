"""The stored graph: its arrays by name, and the indexes that are built from it on first use.

Synsets are numbered by part of speech and then by depth, so a parent always comes before its children.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from graphsim.arrays import bundles
from graphsim.arrays.bundles import Bundle
from graphsim.arrays.rows import Array, Ragged, owners
from graphsim.arrays.strings import Strings
from graphsim.io.versions import module_of
from graphsim.store.indexes import Indexes
from graphsim.store.schema import LINK_NAMES, ORIGINS, Link, Sense, Source, Synset
from graphsim.text.readings import POS

GRAPH_FILE = "graph.gsim"
SEPARATOR = "\t"  # between the lemmas of a synset, and the words of a link


def split(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(SEPARATOR)) if joined else ()


class Store:
    def __init__(self, bundle: Bundle, home: Path | None = None) -> None:
        self.bundle, self.home = bundle, home
        self.meta, self.arrays = bundle
        self.fingerprint: str = self.meta["fingerprint"]
        self.ids, self.names, self.glosses, self.lemmas, self.terms = (
            Strings.within(bundle, name) for name in ("ids", "names", "glosses", "lemmas", "terms")
        )
        self.size = len(self.arrays["pos"])
        self.word_count: int = self.meta["words"]  # the first terms are the words; the rest are sense names
        self.pos = self.arrays["pos"]  # position in schema.POS
        self.depth = self.arrays["depth"]  # links on the longest way up
        self.parents = bundle.ragged("parents")
        self.ancestors = bundle.ragged("ancestors")  # each synset's own included, in order
        self.senses = bundle.ragged("senses")  # word to synsets, in rank order
        self.synset_words = bundle.ragged("synset_words")
        self._indexes = Indexes(home, self.meta["irregular"])

    @staticmethod
    def open(home: Path) -> "Store":
        return Store(bundles.read(home / GRAPH_FILE, "Run `graphsim build` to repair it."), home)

    @cached_property
    def words(self) -> list[str]:
        return self.terms.first(self.word_count)

    @cached_property
    def words_by_commonness(self) -> tuple[Array, Array]:
        """Every sense as (synset, word): the most used first, then by rank, then alphabetically."""
        order = np.lexsort((self.arrays["sense_rank"], -self.arrays["sense_uses"]))
        return self.senses.items[order], owners(self.senses.ptr)[order]

    @cached_property
    def synsets_by_commonness(self) -> Array:
        return np.lexsort(
            (
                np.array(self.names.first()),
                -np.bincount(self.senses.items, self.arrays["sense_uses"], self.size),
            )
        )

    @cached_property
    def deepest(self) -> dict[str, int]:
        """The greatest depth in each part of speech."""
        return {pos: int(self.depth[self.pos == code].max(initial=0)) for code, pos in enumerate(POS)}

    def edges(self, types: Iterable[str]) -> tuple[Array, Array]:
        """The sources and targets of the links of these types."""
        chosen = np.isin(self.arrays["link_type"], [LINK_NAMES.index(name) for name in types])
        return self.arrays["link_source"][chosen], self.arrays["link_target"][chosen]

    def neighbours(self, forward: Collection[str] = (), backward: Collection[str] = ()) -> Ragged:
        """For each synset, those one link away: along the `forward` types, or against the `backward` ones."""
        (a, b), (c, d) = self.edges(forward), self.edges(backward)
        return Ragged.grouped(np.concatenate([a, d]), np.concatenate([b, c]), self.size)

    def pos_letter(self, synset: int) -> str:
        return chr(self.arrays["pos_letter"][synset])

    def synset(self, index: int) -> Synset:
        origin = ORIGINS[self.arrays["origin"][index]]
        texts = (self.ids.at(index), self.names.at(index), self.pos_letter(index), self.glosses.at(index))
        return Synset(*texts, split(self.lemmas.at(index)), origin)

    def source(self) -> Source:
        """The whole graph as records. Building from them gives this store again."""
        column = {name: array.tolist() for name, array in self.arrays.items() if "." not in name}
        ids = self.ids.first()
        synsets = zip(
            ids, self.names.first(), map(chr, column["pos_letter"]), self.glosses.first(),
            map(split, self.lemmas.first()), (ORIGINS[code] for code in column["origin"]), strict=True,
        )  # fmt: skip
        senses = zip(
            (self.words[word] for word in owners(self.senses.ptr).tolist()),
            (ids[synset] for synset in self.senses.items.tolist()),
            column["sense_rank"], column["sense_uses"], (ORIGINS[code] for code in column["sense_origin"]),
            strict=True,
        )  # fmt: skip
        links = zip(
            (LINK_NAMES[code] for code in column["link_type"]),
            (ids[synset] for synset in column["link_source"]),
            (ids[synset] for synset in column["link_target"]),
            map(split, Strings.within(self.bundle, "link_words").first()),
            column["link_pointers"],
            column["link_instance"],
            (ORIGINS[code] for code in column["link_origin"]),
            strict=True,
        )
        records = [*map(Synset._make, synsets)], [*map(Sense._make, senses)], [*map(Link._make, links)]
        return Source(self.meta["title"], *records, self.meta["irregular"])

    def has_index(self, name: str, *, graph: str | None = None) -> bool:
        """Whether `index` can give this one without building it."""
        return self._indexes.has(name, graph or self.fingerprint)

    def index(self, name: str, build: Callable[["Store"], Bundle], *, graph: str | None = None) -> Bundle:
        """A derived index: mapped if it is on disk and current, else built once and kept.

        It belongs to this graph, or to the one whose fingerprint is `graph`. The name must tell whatever
        else it depends on, such as a corpus or an option, and has no dot in it.
        """
        return self._indexes.get(name, graph or self.fingerprint, module_of(build), lambda: build(self))

    def drop_indexes(self, keep: Collection[str]) -> None:
        """Delete the indexes of every graph whose fingerprint is not in `keep`."""
        self._indexes.drop(keep)
