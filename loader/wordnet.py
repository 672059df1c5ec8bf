"""Read a wordnet in Princeton's database format: `data.noun`, `index.noun`, `noun.exc` and so on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from typing import NamedTuple

from graphsim.io.errors import InputError
from graphsim.store.schema import LINKS, Link, Sense, Source, Synset
from graphsim.text.readings import pos_class
from graphsim.text.spelling import normal

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POINTERS = {kind.pointer: name for name, kind in LINKS.items()} | {"@i": "IS_A"}
_MARKER = re.compile(r"\((?:a|p|ip)\)")
_TITLE = re.compile(r"\d+ (.*Word[Nn]et [\d.]+) Copyright")


class Pointers:
    """Collects pointers into links: one for each type and couple of synsets, in one direction."""

    def __init__(self) -> None:
        self._links: dict[tuple[str, str, str], Link] = {}

    def add(self, symbol: str, source: str, target: str, words: tuple[str, ...] = ()) -> None:
        name = POINTERS.get(symbol)
        if name is None:  # the inverse of a pointer that is read from its other end
            return
        kind = LINKS[name]
        if kind.reverses or (kind.symmetric and source > target):
            source, target = target, source
            words = words[::-1]
        count = 2 if kind.has_inverse else 1
        if known := self._links.get((name, source, target)):
            couples = list(zip(known.words[::2], known.words[1::2], strict=True))
            words = known.words if words in couples else known.words + words
            count += known.pointers
        self._links[name, source, target] = Link(name, source, target, words, count, symbol == "@i")

    def links(self) -> list[Link]:
        return list(self._links.values())


def locate(root: Traversable, depth: int = 3) -> Traversable | None:
    """The folder that holds `data.noun`, at or a little below `root`."""
    if not root.is_dir():
        return None
    if (root / "data.noun").is_file():
        return root
    if depth > 0:
        for child in sorted(root.iterdir(), key=str):
            if found := locate(child, depth - 1):
                return found
    return None


class _Entry(NamedTuple):
    """A synset's line in a data file."""

    pos: str
    lexicographer_file: str
    lemmas: tuple[str, ...]
    lemma_ids: list[str]  # hexadecimal; they tell apart the senses of a lemma in one lexicographer's file
    rest: list[str]  # how many pointers there are, then four fields for each


class _Reader:
    def __init__(self, folder: Traversable) -> None:
        self.folder = folder
        self.place = ""  # what is being read, for messages
        self.entries: dict[str, _Entry] = {}  # by synset id
        self.heads: dict[str, str] = {}  # the id of each satellite adjective's head synset

    def _lines(self, name: str, optional: bool = False) -> Iterator[str]:
        """The lines of a file, without its licence."""
        file = self.folder / name
        if not file.is_file():
            if optional:
                return
            raise InputError(f"{self.folder} is not a whole wordnet: it has no {name}.")
        for number, line in enumerate(file.read_text("utf-8").split("\n"), 1):
            if line.strip() and not line.startswith(" "):
                self.place = f"{name}, line {number}"
                yield line

    def synsets(self, pos: str) -> Iterator[Synset]:
        for line in self._lines(f"data.{FILES[pos]}"):
            head, gloss = line.split("|", 1)
            fields = head.split()
            offset, lexicographer_file, own_pos, lemma_count = fields[:4]
            if pos_class(own_pos) != pos:
                raise ValueError(f"{own_pos!r} is not this file's part of speech")
            end = 4 + 2 * int(lemma_count, 16)  # each lemma is followed by its id
            lemmas = tuple([_MARKER.sub("", lemma).replace("_", " ") for lemma in fields[4:end:2]])
            key = f"{offset}-{pos}"
            self.entries[key] = _Entry(own_pos, lexicographer_file, lemmas, fields[5:end:2], fields[end:])
            yield Synset(key, "", own_pos, gloss.strip(), lemmas)

    def links(self) -> list[Link]:
        pointers = Pointers()
        for key, entry in self.entries.items():
            self.place = f"synset {key}"
            pointer_count = int(entry.rest[0])
            for at in range(1, 1 + 4 * pointer_count, 4):
                symbol, offset, pos, ends = entry.rest[at : at + 4]
                target = f"{offset}-{pos_class(pos)}"
                target_lemmas = self.entries[target].lemmas
                # The lemmas that it joins, counted from 1. Zeros stand for the whole synsets.
                start, end = int(ends[:2], 16), int(ends[2:], 16)
                words = (entry.lemmas[start - 1], target_lemmas[end - 1]) if start and end else ()
                pointers.add(symbol, key, target, words)
                if symbol == "&" and entry.pos == "s":
                    self.heads.setdefault(key, target)
        return pointers.links()

    def _sense_key(self, key: str, lemma: int) -> str:
        """The part after `%` in the sense key of a synset's lemma."""
        entry = self.entries[key]
        head_word = head_id = ""
        if key in self.heads:
            head = self.entries[self.heads[key]]
            head_word = head.lemmas[0].lower()
            head_id = f"{int(head.lemma_ids[0], 16):02}"
        synset_type = "nvars".index(entry.pos) + 1
        lemma_id = int(entry.lemma_ids[lemma], 16)
        return f"{synset_type}:{entry.lexicographer_file}:{lemma_id:02}:{head_word}:{head_id}"

    def uses(self) -> dict[tuple[str, str], int]:
        """Tag counts by (word, synset). They are listed by sense key, which the data files give in parts."""
        by_word: dict[str, dict[str, int]] = defaultdict(dict)
        for line in self._lines("cntlist.rev", optional=True):
            whole_key, _, count = line.split()
            word, sense_key = _MARKER.sub("", whole_key).replace("_", " ").split("%")
            by_word[word][sense_key] = int(count)
        self.place = "cntlist.rev"
        uses: dict[tuple[str, str], int] = {}
        for key, entry in self.entries.items():
            for at, lemma in enumerate(entry.lemmas):
                word = lemma.lower()
                if word in by_word:
                    tagged = by_word[word].get(self._sense_key(key, at), 0)
                    uses[word, key] = max(tagged, uses.get((word, key), 0))
        return uses

    def senses(self, pos: str, uses: dict[tuple[str, str], int]) -> Iterator[Sense]:
        for line in self._lines(f"index.{FILES[pos]}"):
            fields = line.split()
            word = normal(fields[0])
            sense_count = int(fields[2])
            for rank, offset in enumerate(fields[-sense_count:], 1):
                key = f"{offset}-{pos}"
                yield Sense(word, key, rank, uses.get((word, key), 0))

    def irregular_forms(self, pos: str) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for line in self._lines(f"{FILES[pos]}.exc", optional=True):
            form, *bases = map(normal, line.split())
            forms.setdefault(form, []).extend(bases)
        return forms


def read(folder: Traversable) -> Source:
    licence = (folder / "data.noun").read_bytes()[:3000].decode(errors="replace")
    title = _TITLE.search(licence)
    source = Source(title[1] if title else "a wordnet")
    reader = _Reader(folder)
    try:
        for pos in FILES:
            source.synsets += reader.synsets(pos)
        source.links = reader.links()
        uses = reader.uses()
        for pos in FILES:
            source.senses += reader.senses(pos, uses)
            source.irregular[pos] = reader.irregular_forms(pos)
    except (ValueError, IndexError, KeyError) as error:
        raise InputError(
            f"The wordnet in {folder} is damaged or cut short at {reader.place} ({error!r})."
        ) from error
    return source
