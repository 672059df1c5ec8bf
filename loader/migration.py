"""Take over a graph of format 1, which knew neither its sources nor which of their records were edited.

Its arrays are kept as they are. What the user added is known by its origin. Other edits stay part of the
stored sources until one of these is named to a build, and are then found by comparing the two.
"""

from contextlib import suppress
from pathlib import Path

from graphsim.io.errors import InputError
from graphsim.loader import sources
from graphsim.loader.taxonomy import Taxonomy
from graphsim.store.assemble import assemble
from graphsim.store.facts import HEADING, Facts, Heading, difference, ends, facts_of, source_of, synsets_in
from graphsim.store.graph import GRAPH_FILE, Store
from graphsim.store.layers import Layers, Unsorted
from graphsim.store.merging import is_a_links, parents_in
from graphsim.store.schema import TAXONOMY, USER, WORDNET, Source

ANY_SERVER = "format-1"
SYNC_LOCK = "neo4j-load"
_NLTK_TITLES = {
    "WordNet 3.0": "wordnet",
    "WordNet 3.1": "wordnet31",
    "Open English Wordnet 2021": "wordnet2021",
}


def layers_by_origin(graph: Store, written: float = 0.0, synced: bool = True) -> Layers:
    """A graph whose sources are taken to be all that the user did not add."""
    origins = [origin for origin in (WORDNET, TAXONOMY) if origin in graph.meta["origins"]]
    layers = Layers(graph, graph.fingerprint, unsorted=Unsorted(origins, written, synced))
    if USER not in graph.meta["origins"] or not origins:
        return layers
    added = {synset.id for synset in synsets_in(layers.facts) if synset.origin == USER}
    given = {
        key: record
        for key, record in layers.facts.items()
        if isinstance(record, Heading) or (record.origin != USER and added.isdisjoint(ends(key)))
    }
    return _over(layers, given) if any(synsets_in(given)) else layers


def layers_of_format_1(graph: Store, home: Path) -> Layers:
    """A server of format 1 lists the fingerprints that it has held, so ours serves as a revision."""
    synced = USER in graph.meta["origins"] or (home / f".{SYNC_LOCK}.lock").exists()
    layers = layers_by_origin(graph, (home / GRAPH_FILE).stat().st_mtime, synced)
    return layers.changed(shared={ANY_SERVER: {graph.fingerprint: {}}})


def _over(layers: Layers, given: Facts) -> Layers:
    """The same graph, as edits over other sources."""
    settled = Store(assemble(source_of(given), mend_cycles=True))
    unedited = difference(layers.facts, facts_of(settled.source()))
    return layers.changed(sources_fingerprint=settled.fingerprint, unedited=unedited)


def _is_the_same(stored: Source, read: Source) -> bool:
    """Whether a stored wordnet came from this one: it has the same title, and mostly the same synsets."""
    lemmas = {synset.id: set(synset.lemmas) for synset in read.synsets}
    alike = sum(not lemmas.get(synset.id, set()).isdisjoint(synset.lemmas) for synset in stored.synsets)
    return stored.title == read.title and alike > 0.8 * len(stored.synsets)


def _original_wordnet(stored: Source, named: Source) -> Source:
    """The stored wordnet as it was before any edit, if that can be had."""
    if _is_the_same(stored, named):
        return named
    package = _NLTK_TITLES.get(stored.title)
    if sources.is_at_hand(package) and _is_the_same(stored, installed := sources.read_wordnet(package)):
        return installed
    return stored


def _as_the_file_was(stored: Facts, read: Facts) -> Facts:
    """The best guess at a taxonomy file before it was changed, given the edited store and the file now.

    New concepts, and concepts whose parent the file changed, are the file's doing. An edit could not add
    a record of the taxonomy's origin, so those that the file lacks are too. All else counts as an edit.
    """
    reparented = parents_in(stored.keys() - read.keys()).keys()
    new_parents = {link for link in is_a_links(read) if link[1] in reparented}
    return stored | {
        key: record
        for key, record in read.items()
        if key not in new_parents and all((end,) in stored for end in ends(key))
    }


def with_edits_found(
    layers: Layers, lexicon: Source | None, taxonomy: Taxonomy | None, file: str | None
) -> Layers:
    """Sort the edits out of the stored sources that a newly read wordnet or taxonomy is about to replace."""
    if (unsorted := layers.unsorted) is None:
        return layers
    stored_lexicon, stored_taxonomy = sources.split(given := layers.sources)
    if lexicon and stored_lexicon and WORDNET in unsorted.origins:
        stored_lexicon = _original_wordnet(stored_lexicon, lexicon)
        given = facts_of(sources.assembled(stored_lexicon, stored_taxonomy, given).source())
    if taxonomy and stored_taxonomy and file and TAXONOMY in unsorted.origins:
        with suppress(InputError):  # it does not fit the old wordnet, so it is another taxonomy
            read = facts_of(sources.assembled(stored_lexicon, taxonomy).source())
            concepts = [(synset.id,) for synset in stored_taxonomy.synsets]
            if sum(key in read for key in concepts) >= len(concepts) / 2:
                same_name = stored_taxonomy.title in (taxonomy.title, "a taxonomy")
                if same_name and Path(file).stat().st_mtime <= unsorted.written:
                    given = read
                elif unsorted.synced:
                    given = _as_the_file_was(given, read)
    sorted_now = {WORDNET: lexicon, TAXONOMY: taxonomy}
    left = [origin for origin in unsorted.origins if not sorted_now[origin]]
    layers = layers.changed(unsorted=unsorted._replace(origins=left) if left else None)
    given[HEADING] = layers.facts[HEADING]
    return layers if given == layers.sources else _over(layers, given)
