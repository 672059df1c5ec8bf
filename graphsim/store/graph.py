"""The stored graph: its arrays by name, and the indexes that are built from it on first use.

Synsets are numbered by part of speech and then by depth, so a parent always comes before its children.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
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


def _looked_up(texts: Sequence[str], positions: Array) -> list[str]:
    return [texts[at] for at in positions.tolist()]


class Store:
    def __init__(self, bundle: Bundle, home: Path | None = None) -> None:
        self.bundle = bundle
        self.home = home
        self.meta, self.arrays = bundle
        self.fingerprint: str = self.meta["fingerprint"]
        self.ids = Strings.within(bundle, "ids")
        self.names = Strings.within(bundle, "names")
        self.glosses = Strings.within(bundle, "glosses")
        self.lemmas = Strings.within(bundle, "lemmas")
        self.terms = Strings.within(bundle, "terms")
        self.size = len(self.arrays["pos"])
        self.word_count: int = self.meta["words"]  # the first terms are the words; the rest are sense names
        self.pos = self.arrays["pos"]  # position in readings.POS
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
        """The most used first, then by name."""
        uses = np.bincount(self.senses.items, self.arrays["sense_uses"], self.size)
        return np.lexsort((np.array(self.names.first()), -uses))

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
        forward_sources, forward_targets = self.edges(forward)
        backward_sources, backward_targets = self.edges(backward)
        starts = np.concatenate([forward_sources, backward_targets])
        ends = np.concatenate([forward_targets, backward_sources])
        return Ragged.grouped(starts, ends, self.size)

    def pos_letter(self, synset: int) -> str:
        return chr(self.arrays["pos_letter"][synset])

    def synset(self, index: int) -> Synset:
        return Synset(
            id=self.ids.at(index),
            name=self.names.at(index),
            pos=self.pos_letter(index),
            gloss=self.glosses.at(index),
            lemmas=split(self.lemmas.at(index)),
            origin=ORIGINS[self.arrays["origin"][index]],
        )

    def source(self) -> Source:
        """The whole graph as records. Building from them gives this store again."""
        ids = self.ids.first()
        return Source(
            title=self.meta["title"],
            synsets=self._all_synsets(ids),
            senses=self._all_senses(ids),
            links=self._all_links(ids),
            irregular=self.meta["irregular"],
        )

    def _all_synsets(self, ids: list[str]) -> list[Synset]:
        letters = self.arrays["pos_letter"].tobytes().decode()
        lemmas = map(split, self.lemmas.first())
        origins = _looked_up(ORIGINS, self.arrays["origin"])
        return list(map(Synset, ids, self.names.first(), letters, self.glosses.first(), lemmas, origins))

    def _all_senses(self, ids: list[str]) -> list[Sense]:
        words = _looked_up(self.words, owners(self.senses.ptr))
        synsets = _looked_up(ids, self.senses.items)
        ranks = self.arrays["sense_rank"].tolist()
        uses = self.arrays["sense_uses"].tolist()
        origins = _looked_up(ORIGINS, self.arrays["sense_origin"])
        return list(map(Sense, words, synsets, ranks, uses, origins))

    def _all_links(self, ids: list[str]) -> list[Link]:
        columns = zip(
            _looked_up(LINK_NAMES, self.arrays["link_type"]),
            _looked_up(ids, self.arrays["link_source"]),
            _looked_up(ids, self.arrays["link_target"]),
            map(split, Strings.within(self.bundle, "link_words").first()),
            self.arrays["link_pointers"].tolist(),
            self.arrays["link_instance"].tolist(),
            _looked_up(ORIGINS, self.arrays["link_origin"]),
            strict=True,
        )
        return list(map(Link._make, columns))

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
