"""Write the fixtures beside this file. It must run on the code of commit 2951e24, with an empty database:

git worktree add ../released 2951e24
cd ../released && PYTHONPATH=.:tests python PATH/TO/tests/format1/write.py
"""

import gzip
import json
import shutil
import tempfile
from pathlib import Path

import tiny

import graphsim
from graphsim.engines.client import Client, find_address
from graphsim.loader.neo4j import sync

HERE = Path(__file__).parent
PULLED = """
MATCH (dog {name: 'dog.n.01'}), (robin {name: 'robin.n.01'})-[up:IS_A]->(), (food {name: 'food.n.01'}),
  (bagel {name: 'bagel.n.01'}), (teal {name: 'teal.n.01'})-[kind:IS_A]->(), (bird {name: 'bird.n.01'}),
  (:Word {text: 'hound'})-[sense:HAS_SENSE]->()
CREATE (:Word {text: 'puppy'})-[:HAS_SENSE]->(:Synset {pos: 'n', gloss: 'a young dog'})-[:IS_A]->(dog)
SET dog.gloss = 'a loyal friend', bagel.gloss = 'a ring of bread'
DELETE up, kind, sense
CREATE (robin)-[:IS_A]->(food), (teal)-[:IS_A]->(bird)
"""
NOT_PULLED = """
MATCH (bread {name: 'bread.n.01'})-[up:IS_A]->()
SET bread.gloss = 'a baked loaf', up.checked = true
CREATE (:Recipe {title: 'toast'})-[:USES]->(bread)
"""

with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch, "home")
    graph = graphsim.build(home, wordnet=tiny.write(Path(scratch, "dict")), taxonomy=HERE / "shop.csv")
    graph.add_corpus("notes", texts=["a duck and a robin", "a dog eats bread", "a duck eats bread"])
    client = Client(find_address(None, None, None, home))
    sync.load(client, graph.engine)
    client.write(PULLED)
    sync.pull(client, home)
    client.write(NOT_PULLED)

    (HERE / "store" / "corpora").mkdir(parents=True, exist_ok=True)
    for name in ("graph.gsim", "corpora/notes.gsim"):
        shutil.copy(home / name, HERE / "store" / name)
    dump = {
        "schema": client.write("SHOW CONSTRAINTS YIELD createStatement")
        + client.write(
            "SHOW INDEXES YIELD name, owningConstraint, createStatement "
            "WHERE owningConstraint IS NULL AND name STARTS WITH 'graphsim' RETURN createStatement"
        ),
        "nodes": client.read("MATCH (n) RETURN id(n), labels(n)[0], properties(n)"),
        "links": client.read("MATCH (a)-[r]->(b) RETURN id(a), type(r), id(b), properties(r)"),
    }
    (HERE / "neo4j.json.gz").write_bytes(gzip.compress(json.dumps(dump).encode(), mtime=0))
    client.close()
