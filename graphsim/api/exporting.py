"""A graph's records for other libraries."""

from typing import TYPE_CHECKING

from graphsim.store.schema import Source

if TYPE_CHECKING:
    import networkx


def as_networkx(source: Source) -> "networkx.MultiDiGraph":
    import networkx

    graph = networkx.MultiDiGraph(name=source.title)
    names = {synset.id: synset.name or synset.id for synset in source.synsets}
    for synset in source.synsets:
        graph.add_node(
            names[synset.id], id=synset.id, pos=synset.pos, gloss=synset.gloss, lemmas=list(synset.lemmas)
        )
    for link in source.links:
        graph.add_edge(names[link.source], names[link.target], link.type, type=link.type)
    return graph
