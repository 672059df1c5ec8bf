"""Edits put straight into a store, without a server."""

from graphsim.loader import storing
from graphsim.store.facts import key_of, patched, synsets_in
from graphsim.store.schema import USER, Link, Sense, Synset


def edit(home, change):
    """Put edits into a store as a pull does. `change` gets the synsets by name, and gives records or keys."""
    layers = storing.current(home)
    items = change({synset.name.split(".")[0]: synset for synset in synsets_in(layers.facts)})
    patch = {item: None for item in items if type(item) is tuple}
    patch |= {key_of(item): item for item in items if type(item) is not tuple}
    storing.save(home, layers.edited_to(patched(layers.facts, patch)))


def term(word, parent):
    key = f"user:{word}"
    gloss = f"a kind of {parent.lemmas[0]}"
    return [Synset(key, "", "n", gloss, (), USER), Sense(word, key, origin=USER), is_a(key, parent.id)]


def is_a(child, parent):
    return Link("IS_A", child, parent, origin=USER)
