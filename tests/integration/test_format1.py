"""A store, a corpus and a Neo4j graph that release 0.1.0 wrote. `format1/write.py` says what is in them."""

import gzip
import json
import os
import shutil
from contextlib import suppress

import pytest
import tiny as tiny_wordnet
from editing import Killed, killed_after, on_server, stored
from helpers import ROOT, run

import graphsim
from graphsim.loader.neo4j import sync
from graphsim.loader.neo4j.status import status

FIXTURES = ROOT / "tests" / "format1"


@pytest.fixture
def home(tmp_path):
    shutil.copy(FIXTURES / "shop.csv", tmp_path)
    os.utime(tmp_path / "shop.csv", (0, 0))
    return shutil.copytree(FIXTURES / "store", tmp_path / "home", copy_function=shutil.copy)


@pytest.fixture
def released(empty):
    dump = json.loads(gzip.decompress((FIXTURES / "neo4j.json.gz").read_bytes()))
    nodes = {
        number: empty.write(f"CREATE (n:{label} $all) RETURN elementId(n)", all=properties)[0][0]
        for number, label, properties in dump["nodes"]
    }
    for kind in {link[1] for link in dump["links"]}:
        rows = [[nodes[a], nodes[b], properties] for a, each, b, properties in dump["links"] if each == kind]
        empty.write(
            "UNWIND $rows AS row MATCH (a), (b) WHERE elementId(a) = row[0] AND elementId(b) = row[1] "
            f"CREATE (a)-[r:{kind}]->(b) SET r = row[2]",
            rows=rows,
        )
    for (statement,) in dump["schema"]:
        empty.write(statement)
    return empty


def has_every_edit(outline):
    assert outline["puppy.n.01"] == ("a young dog", ["dog.n.01"], ["puppy"])
    assert outline["dog.n.01"] == ("a loyal friend", ["animal.n.01"], ["dog"])
    assert outline["bagel.n.01"][0] == "a ring of bread" and outline["mallard.n.01"][1] == ["duck.n.01"]
    assert (outline["robin.n.01"][1], outline["teal.n.01"][1]) == (["food.n.01"], ["bird.n.01"])
    return True


def test_the_store_opens_unchanged(home):
    assert has_every_edit(stored(home))
    assert graphsim.open(home).similarity("duck", "bread", "jaccard", corpus="notes") == 1 / 3
    assert (home / "graph.gsim").read_bytes() == (FIXTURES / "store" / "graph.gsim").read_bytes()


@pytest.mark.parametrize("steps", ["-", "w", "t", "wt", "- w t", "t w", "- wt n"])
def test_rebuilding_keeps_the_taxonomy_terms_and_edits(home, tiny_folder, tmp_path, steps):
    """Each step is a build that names the wordnet (w), the taxonomy (t), a newer wordnet (n) or nothing."""
    before = stored(home)
    for step in steps.split():
        newer = tiny_wordnet.write(tmp_path / "newer", first_offset=500) if "n" in step else None
        wordnet, taxonomy = (
            tiny_folder if "w" in step else newer,
            tmp_path / "shop.csv" if "t" in step else None,
        )
        graphsim.build(home, wordnet=wordnet, taxonomy=taxonomy)
        assert stored(home) == before


def test_a_taxonomy_file_that_changed_since_is_merged_with_the_edits(home, tmp_path):
    file = tmp_path / "shop.csv"
    file.write_text(file.read_text() + "bun,bread.n.01,\n")
    os.utime(home / "graph.gsim", (1, 1))
    assert "gloss to 'a ring of bread'" in run(home, "build", "--taxonomy", file).stderr
    assert has_every_edit(now := stored(home)) and now["bun.n.01"][1] == ["bread.n.01"]


def test_a_killed_migration_leaves_a_whole_store(home):
    for writes in range(3):
        with suppress(Killed), killed_after(writes):
            graphsim.build(home)
        assert has_every_edit(stored(home))


def test_the_server_answers_as_it_is(home, released, tmp_path):
    with graphsim.connect(home=tmp_path / "none") as served:
        for measure, options in (("wup", {}), ("sr", {}), ("jaccard", {"corpus": "notes"})):
            assert served.similarity("duck", "robin", measure, **options) == pytest.approx(
                graphsim.open(home).similarity("duck", "robin", measure, **options)
            )


@pytest.mark.parametrize("first", ["load", "pull", "rebuild", "no store", "kill"])
def test_the_server_is_migrated_with_what_was_not_pulled(home, released, first):
    if first == "no store":
        shutil.rmtree(home)
    else:
        assert status(released, home).in_neo4j == ["changed the synset bread.n.01: gloss to 'a baked loaf'"]
    if first == "rebuild":
        graphsim.build(home)
    for writes in range(1, 25, 3) if first == "kill" else ():
        with suppress(Killed), killed_after(writes):
            sync.pull(released, home)
    (sync.load if first == "load" else sync.pull)(released, home)
    now = stored(home)
    assert has_every_edit(now) and now == on_server() and now["bread.n.01"][0] == "a baked loaf"
    assert status(released, home).same
    assert released.read("MATCH (:Recipe)-[:USES]->()-[{checked: true}]->() RETURN count(*)")[0][0] == 1
    with graphsim.connect() as served:
        assert served.similarity("duck", "bread", "jaccard", corpus="notes") == 1 / 3
        assert served.similarity("puppy", "dog", "related") == pytest.approx(
            graphsim.open(home).similarity("puppy", "dog", "related"), abs=1e-5
        )
