"""What the tests of edits share: a small shop, edits as users make them, and a kill at any write."""

from contextlib import contextmanager

import pytest

import graphsim
from graphsim.arrays import bundles
from graphsim.engines.neo4j.client import Client, Transaction

SHOP = """child,parent,definition
apple,fruit,a round fruit
orange,fruit,a citrus fruit
fruit,food,
kale,vegetable,a leafy green
vegetable,food,
"""
ADD_TERM = """MATCH (parent:Synset {name: $parent}) MERGE (word:Word {text: $word})
    CREATE (word)-[:HAS_SENSE]->(:Synset {pos: 'n', gloss: 'your ' + $word})-[:IS_A]->(parent)"""
SET_GLOSS = "MATCH (s:Synset {name: $name}) SET s.gloss = $gloss"
MOVE = """MATCH (s:Synset {name: $name})-[old:IS_A]->(), (parent:Synset {name: $parent})
    DELETE old MERGE (s)-[:IS_A]->(parent)"""
DELETE = "MATCH (s:Synset {name: $name}) DETACH DELETE s"


def outline(graph):
    """Each synset's gloss, parents and words, by its name."""
    network = graph.to_networkx()
    return {
        name: (
            data["gloss"],
            sorted(parent for _, parent, kind in network.out_edges(name, keys=True) if kind == "IS_A"),
            data["lemmas"],
        )
        for name, data in network.nodes(data=True)
    }


def stored(home):
    return outline(graphsim.open(home))


def on_server():
    with graphsim.connect() as served:
        return outline(served)


def everything(client):
    """All that a database holds, to show that nothing was written."""
    nodes = client.read("MATCH (n) RETURN elementId(n), labels(n), properties(n)")
    links = client.read("MATCH ()-[r]->() RETURN elementId(r), properties(r)")
    return {row[0]: row[1:] for row in (*nodes, *links)}


def wipe(client):
    client.write("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS")


class Killed(BaseException):
    """Nothing in the product catches this, so a run ends as if its process had."""


@contextmanager
def killed_after(writes):
    """End the run in the block after this many writes to a file or the server. Yields those made."""
    made = []

    def counted(write):
        def wrapper(*arguments, **options):
            if len(made) >= writes:
                raise Killed
            made.append(write)
            return write(*arguments, **options)

        return wrapper

    with pytest.MonkeyPatch.context() as patch:
        for owner in (Client, Transaction, bundles):
            patch.setattr(owner, "write", counted(owner.write))
        yield made
