"""Put graphs together: a taxonomy under WordNet, and what users added onto a fresh build."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from graphsim.errors import InputError, some
from graphsim.loader.assemble import assemble
from graphsim.loader.taxonomy import Taxonomy
from graphsim.schema import TAXONOMY, WORDNET, Link, Sense, Source, Synset
from graphsim.store.graph import Store
from graphsim.store.terms import StoreLexicon
from graphsim.text.english import definition
from graphsim.text.spelling import normal


def with_taxonomy(base: Source | None, taxonomy: Taxonomy) -> Source:
    anchors: dict[str, Synset] = {}
    if base and taxonomy.anchors():
        store = Store(assemble(base))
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

    added = Source(f"{base.title} with {taxonomy.title}" if base else taxonomy.title)
    for key, concept in taxonomy.concepts.items():
        labels = {form: label.strip() for label in reversed(concept.labels) if (form := normal(label))}
        lemmas = tuple(dict.fromkeys(labels[form] for form in map(normal, concept.labels) if form))
        added.synsets.append(Synset(key, concept.name, pos[key] or "n", concept.definition, lemmas, TAXONOMY))
        added.senses += [Sense(form, key, origin=TAXONOMY) for form in labels]
    for kind, *ends in taxonomy.links:
        a, b = (anchors[end].id if end in anchors else end for end in ends)
        added.links.append(Link(kind, a, b, origin=TAXONOMY))
    return _joined(base, added) if base else added


def _joined(base: Source, added: Source) -> Source:
    return replace(
        base,
        title=added.title,
        synsets=base.synsets + added.synsets,
        senses=base.senses + added.senses,
        links=base.links + added.links,
    )


def carried_over(fresh: Source, old: Source, origins: Collection[str]) -> Source:
    """The fresh graph with the old one's records of these origins.

    Offsets differ between wordnets, so a synset that they hang from is found by its definition and a lemma.
    """
    synsets = [synset for synset in old.synsets if synset.origin in origins]
    senses = [sense for sense in old.senses if sense.origin in origins]
    links = [link for link in old.links if link.origin in origins]
    needed = ({sense.synset for sense in senses} | {end for link in links for end in link[1:3]}) - {
        s.id for s in synsets
    }
    by_id, by_definition = {synset.id: synset for synset in fresh.synsets}, defaultdict(list)
    for synset in fresh.synsets:
        by_definition[synset.pos, definition(synset.gloss)].append(synset)

    moved, lost = {}, []
    for was in (synset for synset in old.synsets if synset.id in needed):
        candidates = [*filter(None, [by_id.get(was.id)]), *by_definition[was.pos, definition(was.gloss)]]
        same = [
            now
            for now in candidates
            if set(now.lemmas) & set(was.lemmas) or (was.origin != WORDNET and now.id == was.id)
        ]
        if same:
            moved[was.id] = same[0].id
        else:
            lost.append(was.name)
    if lost:
        raise InputError(
            f"Your own terms hang from {some(lost)}, which {fresh.title} lacks, so nothing was changed. "
            "Build it in another folder (--home), or pass --fresh to leave your terms out."
        )
    senses = [sense._replace(synset=moved.get(sense.synset, sense.synset)) for sense in senses]
    links = [
        link._replace(source=moved.get(link.source, link.source), target=moved.get(link.target, link.target))
        for link in links
    ]
    return _joined(fresh, Source(fresh.title, synsets, senses, links))
