"""Read a wordnet in WN-LMF XML, with the `wn` package's parser."""

import gzip
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from graphsim.io.errors import InputError
from graphsim.io.settings import require
from graphsim.loader.wordnet import Pointers
from graphsim.store.schema import LINKS, Link, Sense, Source, Synset
from graphsim.text.readings import POS, Irregular, pos_class
from graphsim.text.spelling import normal

SYMBOLS = {
    "hypernym": "@",
    "instance_hypernym": "@i",
    "mero_part": "%p",
    "mero_member": "%m",
    "mero_substance": "%s",
    "entails": "*",
    "causes": ">",
    "antonym": "!",
    "similar": "&",
    "attribute": "=",
    "also": "^",
    "pertainym": "\\",
    "derivation": "+",
    "participle": "<",
    "domain_topic": ";c",
    "domain_region": ";r",
    "exemplifies": ";u",
}
INVERSES = {
    "hyponym": "@",
    "instance_hyponym": "@i",
    "holo_part": "%p",
    "holo_member": "%m",
    "holo_substance": "%s",
}
_OFFSET = re.compile(r".*-(\d{8})-([nvars])")
Element = dict[str, Any]  # of the XML, as `wn` parses it


def _lexicons(path: Path) -> list[Element]:
    lmf = require("wn.lmf", "ontology")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if path.suffix.lower() == ".gz":
                packed_path = path
                path = Path(scratch, path.stem)
                with gzip.open(packed_path) as packed, path.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
            return lmf.load(path, progress_handler=None)["lexicons"]
    except (lmf.LMFError, OSError, EOFError, AssertionError, KeyError, ValueError) as error:
        raise InputError(f"Cannot read {path.name} as WN-LMF: {error!r}") from error


def _synset_id(key: str) -> str:
    """The id that Princeton's files would give, where the file's own has an offset in it."""
    match = _OFFSET.fullmatch(key)
    return f"{match[1]}-{pos_class(match[2])}" if match else key


def _gloss(synset: Element) -> str:
    definitions = [definition["text"] for definition in synset.get("definitions", ())]
    examples = [example["text"].strip('"') for example in synset.get("examples", ())]
    return "; ".join([*definitions, *(f'"{example}"' for example in examples)])


class _Member(NamedTuple):
    """A sense in the file, with what its entry says of it."""

    sense: Element
    synset: str  # its id in the file
    entry: str  # the same
    lemma: str
    pos: str


class _Relation(NamedTuple):
    kind: str
    source: str  # a synset's id in the file
    target: str
    words: tuple[str, ...] = ()


class _Reader:
    def __init__(self, lexicon: Element) -> None:
        self.entries: list[Element] = lexicon.get("entries", [])
        self.elements: dict[str, Element] = {
            synset["id"]: synset
            for synset in lexicon.get("synsets", ())
            if synset.get("partOfSpeech") in tuple(POS + "s")
        }
        self.ids = {key: _synset_id(key) for key in self.elements}
        self.members = list(self._members())

    def _members(self) -> Iterator[_Member]:
        for entry in self.entries:
            lemma = entry["lemma"]["writtenForm"]
            pos = pos_class(entry["lemma"]["partOfSpeech"])
            for sense in entry.get("senses", ()):
                if sense["synset"] in self.elements:
                    yield _Member(sense, sense["synset"], entry["id"], lemma, pos)

    def synsets(self) -> Iterator[Synset]:
        # A synset may give the order of its members by the ids of their senses or of their entries.
        lemmas_of: dict[str, dict[str, str]] = {key: {} for key in self.elements}
        for member in self.members:
            lemmas_of[member.synset] |= {member.sense["id"]: member.lemma, member.entry: member.lemma}
        for key, synset in self.elements.items():
            by_id = lemmas_of[key]
            listed = [by_id[member_id] for member_id in synset.get("members", ()) if member_id in by_id]
            lemmas = tuple(dict.fromkeys([*listed, *by_id.values()]))
            yield Synset(self.ids[key], "", synset["partOfSpeech"], _gloss(synset), lemmas)

    def senses(self) -> Iterator[Sense]:
        ranks: Counter[tuple[str, str]] = Counter()
        for member in self.members:
            word = normal(member.lemma)
            ranks[word, member.pos] += 1
            uses = sum(count["value"] for count in member.sense.get("counts", ()))
            yield Sense(word, self.ids[member.synset], ranks[word, member.pos], uses)

    def _relations(self) -> Iterator[_Relation]:
        for key, synset in self.elements.items():
            for relation in synset.get("relations", ()):
                if relation["target"] in self.elements:
                    yield _Relation(relation["relType"], key, relation["target"])
        by_id = {member.sense["id"]: member for member in self.members}
        for member in self.members:
            for relation in member.sense.get("relations", ()):
                if other := by_id.get(relation["target"]):
                    yield _Relation(
                        relation["relType"], member.synset, other.synset, (member.lemma, other.lemma)
                    )

    def links(self) -> list[Link]:
        """A file may give a link from either end, or from both."""
        pointers = Pointers()
        stated = set()
        for kind, source, target, words in self._relations():
            symbol = SYMBOLS.get(kind)
            if kind in INVERSES:
                symbol = INVERSES[kind]
                source, target = target, source
                words = words[::-1]
            elif kind == "similar" and self.elements[source]["partOfSpeech"] == "v":
                symbol = LINKS["VERB_GROUP"].pointer
            if symbol and (symbol, source, target, words) not in stated:
                stated.add((symbol, source, target, words))
                pointers.add(symbol, self.ids[source], self.ids[target], words)
        return pointers.links()

    def irregular_forms(self) -> Irregular:
        irregular: Irregular = {}
        for entry in self.entries:
            lemma = entry["lemma"]
            for form in entry.get("forms", ()):
                forms = irregular.setdefault(pos_class(lemma["partOfSpeech"]), {})
                forms.setdefault(normal(form["writtenForm"]), []).append(normal(lemma["writtenForm"]))
        return irregular


def read(path: Path) -> Source:
    lexicons = _lexicons(path)
    if len(lexicons) != 1 or lexicons[0].get("extends"):
        raise InputError(f"{path} must hold one whole lexicon; it has {len(lexicons)}, or an extension.")
    (lexicon,) = lexicons
    reader = _Reader(lexicon)
    return Source(
        title=f"{lexicon['label']} {lexicon['version']}",
        synsets=list(reader.synsets()),
        senses=list(reader.senses()),
        links=reader.links(),
        irregular=reader.irregular_forms(),
    )
