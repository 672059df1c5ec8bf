"""Read a wordnet in WN-LMF XML, with the `wn` package's parser."""

import gzip
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from graphsim.io.errors import InputError
from graphsim.io.settings import require
from graphsim.loader.wordnet import Pointers
from graphsim.store.schema import Sense, Source, Synset
from graphsim.text.readings import POS, pos_class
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


def _lexicons(path: Path) -> list[Any]:
    lmf = require("wn.lmf", "ontology")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if path.suffix.lower() == ".gz":
                with gzip.open(path) as packed, (path := Path(scratch, path.stem)).open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
            return lmf.load(path, progress_handler=None)["lexicons"]
    except (lmf.LMFError, OSError, EOFError, AssertionError, KeyError, ValueError) as error:
        raise InputError(f"Cannot read {path.name} as WN-LMF: {error!r}") from error


def read(path: Path) -> Source:
    lexicons = _lexicons(path)
    if len(lexicons) != 1 or lexicons[0].get("extends"):
        raise InputError(f"{path} must hold one whole lexicon; it has {len(lexicons)}, or an extension.")
    lexicon = lexicons[0]
    source = Source(f"{lexicon['label']} {lexicon['version']}")
    synsets = {
        synset["id"]: synset
        for synset in lexicon.get("synsets", ())
        if synset.get("partOfSpeech") in tuple(POS + "s")
    }
    ids = {key: f"{m[1]}-{pos_class(m[2])}" if (m := _OFFSET.fullmatch(key)) else key for key in synsets}

    senses: dict[str, tuple[str, str]] = {}  # a sense's id to its synset's, and its lemma
    members: dict[str, dict[str, str]] = {key: {} for key in synsets}
    ranks: Counter[tuple[str, str]] = Counter()
    for entry in lexicon.get("entries", ()):
        lemma, pos = entry["lemma"]["writtenForm"], pos_class(entry["lemma"]["partOfSpeech"])
        for form in entry.get("forms", ()):
            source.irregular.setdefault(pos, {}).setdefault(normal(form["writtenForm"]), []).append(
                normal(lemma)
            )
        for sense in (sense for sense in entry.get("senses", ()) if sense["synset"] in synsets):
            senses[sense["id"]] = sense["synset"], lemma
            members[sense["synset"]] |= {sense["id"]: lemma, entry["id"]: lemma}
            ranks[normal(lemma), pos] += 1
            uses = sum(count["value"] for count in sense.get("counts", ()))
            source.senses.append(Sense(normal(lemma), ids[sense["synset"]], ranks[normal(lemma), pos], uses))

    pointers, stated = Pointers(), set()

    def point(kind: str, a: str, b: str, words: tuple[str, ...] = ()) -> None:
        """A file may give a link from either end, or from both."""
        if kind in INVERSES:
            a, b, words = b, a, words[::-1]
        symbol = (
            "$" if kind == "similar" and synsets[a]["partOfSpeech"] == "v" else (SYMBOLS | INVERSES).get(kind)
        )
        if symbol and (symbol, a, b, words) not in stated:
            stated.add((symbol, a, b, words))
            pointers.add(symbol, ids[a], ids[b], words)

    for key, synset in synsets.items():
        texts = [found["text"] for found in synset.get("definitions", ())]
        texts += ['"{}"'.format(found["text"].strip('"')) for found in synset.get("examples", ())]
        listed = [members[key][member] for member in synset.get("members", ()) if member in members[key]]
        lemmas = tuple(dict.fromkeys([*listed, *members[key].values()]))
        source.synsets.append(Synset(ids[key], "", synset["partOfSpeech"], "; ".join(texts), lemmas))
        for relation in (found for found in synset.get("relations", ()) if found["target"] in synsets):
            point(relation["relType"], key, relation["target"])
    for sense in (sense for entry in lexicon.get("entries", ()) for sense in entry.get("senses", ())):
        for relation in sense.get("relations", ()):
            if sense["id"] in senses and relation["target"] in senses:
                (a, word_a), (b, word_b) = senses[sense["id"]], senses[relation["target"]]
                point(relation["relType"], a, b, (word_a, word_b))
    source.links = pointers.links()
    return source
