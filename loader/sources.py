"""A graph's sources, a wordnet and a taxonomy: reading them, finding them again, and joining them."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from graphsim.io import nltk_data
from graphsim.io.errors import InputError, some
from graphsim.io.files import suffix
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.loader import lmf, wordnet
from graphsim.loader.taxonomy import Taxonomy
from graphsim.store.assemble import assemble
from graphsim.store.changes import Namer
from graphsim.store.facts import HEADING, Facts, Heading, ends, facts_of, source_of, synsets_in, touched
from graphsim.store.graph import Store
from graphsim.store.rebasing import Relocation
from graphsim.store.schema import TAXONOMY, WORDNET, Link, Sense, Source, Synset
from graphsim.store.terms import StoreLexicon
from graphsim.text.spelling import normal

DEFAULT_WORDNET = "wordnet"
_JOINED_TITLE = " with "
NLTK_WORDNETS = ("wordnet", "wordnet31", "wordnet2021", "wordnet2022", "english_wordnet")


def read_wordnet(location: PathLike | None) -> Source:
    """A folder, a zip, a WN-LMF file, or the name of one of NLTK's wordnets. The default is WordNet 3.0."""
    path = Path(location or "wordnet").expanduser()
    if not location or (str(location) in NLTK_WORDNETS and not path.exists()):
        root = nltk_data.package(path.name)
    elif not path.exists():
        raise InputError(
            f"There is no wordnet at {path}. "
            f"Give a folder, a zip, a WN-LMF file, or one of: {', '.join(NLTK_WORDNETS)}."
        )
    elif suffix(path) == ".xml":
        return lmf.read(path)
    else:
        root = nltk_data.unpacked(path)
    if (folder := wordnet.locate(root)) is None:
        raise InputError(f"{root} is not a wordnet: it is no folder or zip with a data.noun in it.")
    say(f"Reading {folder}.")
    return wordnet.read(folder)


def location_of(source: PathLike) -> str | None:
    """How to find a source again from any folder. Standard input and pipes cannot be."""
    path = Path(source).expanduser()
    if path.is_file() or path.is_dir():
        return None if path.is_relative_to("/dev") else str(path.absolute())
    return str(source) if str(source) in NLTK_WORDNETS else None


def is_at_hand(location: str | None) -> bool:
    if location in NLTK_WORDNETS:
        return nltk_data.installed(location) is not None
    return location is not None and Path(location).exists()


def split(sources: Facts) -> tuple[Source | None, Source | None]:
    """The wordnet and the taxonomy that a store's sources consist of."""
    concepts = {synset.id for synset in synsets_in(sources) if synset.origin != WORDNET}
    in_wordnet: Facts = {HEADING: sources[HEADING]}
    in_taxonomy: Facts = {HEADING: sources[HEADING]}
    for key, record in sources.items():
        if not isinstance(record, Heading):
            is_wordnets = record.origin == WORDNET and concepts.isdisjoint(ends(key))
            (in_wordnet if is_wordnets else in_taxonomy)[key] = record
    lexicon, taxonomy = (source_of(part) if len(part) > 1 else None for part in (in_wordnet, in_taxonomy))
    if lexicon and taxonomy:
        lexicon.title, _, taxonomy.title = lexicon.title.partition(_JOINED_TITLE)
        taxonomy.title = taxonomy.title or "a taxonomy"
    return lexicon, taxonomy


def assembled(lexicon: Source | None, taxonomy: Taxonomy | Source | None, old: Facts | None = None) -> Store:
    """The graph of these sources, in memory. A taxonomy that `split` gave needs the `old` sources too."""
    if isinstance(taxonomy, Taxonomy):
        source = with_taxonomy(lexicon, taxonomy)
    elif lexicon and taxonomy:
        source = _joined(lexicon, _reattached(taxonomy, old or {}, lexicon))
    else:
        source = lexicon or taxonomy or Source("nothing")
    return Store(assemble(source, mend_cycles=True))


def with_taxonomy(base: Source | None, taxonomy: Taxonomy) -> Source:
    anchors: dict[str, Synset] = {}
    if base and taxonomy.anchors():
        store = Store(assemble(base, mend_cycles=True))
        readings = StoreLexicon(store).readings(sorted(taxonomy.anchors()))
        anchors = {
            name: store.synset(store.names.position(found[0].synset)) for name, found in readings.items()
        }

    pos = {key: concept.pos for key, concept in taxonomy.concepts.items()}
    children: dict[str, list[str]] = defaultdict(list)
    for kind, child, parent in taxonomy.links if anchors else ():
        children[parent] += [child] if kind == "IS_A" else []
    waiting = [(name, synset.pos) for name, synset in anchors.items()]
    while waiting:  # a concept under a verb is a verb
        parent, letter = waiting.pop()
        for child in children[parent]:
            if pos.get(child) == "":
                pos[child] = letter
                waiting.append((child, letter))

    added = Source(taxonomy.title)
    for key, concept in taxonomy.concepts.items():
        labels = {form: label.strip() for label in reversed(concept.labels) if (form := normal(label))}
        lemmas = tuple(dict.fromkeys(labels[form] for form in map(normal, concept.labels) if form))
        added.synsets.append(Synset(key, concept.name, pos[key] or "n", concept.definition, lemmas, TAXONOMY))
        added.senses += [Sense(form, key, origin=TAXONOMY) for form in labels]
    for kind, *couple in taxonomy.links:
        a, b = (anchors[end].id if end in anchors else end for end in couple)
        added.links.append(Link(kind, a, b, origin=TAXONOMY))
    return _joined(base, added) if base else added


def _joined(base: Source, added: Source) -> Source:
    return replace(
        base,
        title=base.title + _JOINED_TITLE + added.title,
        synsets=base.synsets + added.synsets,
        senses=base.senses + added.senses,
        links=base.links + added.links,
    )


def _reattached(taxonomy: Source, old: Facts, lexicon: Source) -> Source:
    """A stored taxonomy, hanging from the same senses in a wordnet that may have other offsets."""
    own = facts_of(taxonomy)
    anchors: Facts = {(end,): old[(end,)] for end in touched(own) if (end,) not in own}
    relocation = Relocation(anchors, facts_of(lexicon))
    if lost := sorted(Namer(old).synset(end) for (end,) in anchors if not relocation.synset(end)):
        raise InputError(
            f"The store's taxonomy hangs from {some(lost)}, which {lexicon.title} lacks, so nothing was "
            "changed. Name a taxonomy that fits it with --taxonomy, or build in another folder (--home)."
        )
    moved = source_of({key: relocation.record(record) or record for key, record in own.items()})
    moved.senses = [
        sense._replace(rank=0) for sense in moved.senses
    ]  # after the wordnet's, as when it was read
    return moved
