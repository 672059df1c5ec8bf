"""Users' own taxonomies, other wordnets and other languages."""

import gzip

import networkx as nx
import pytest
from helpers import run

import graphsim

TABLE = """child,parent,synonyms,definition
Laptop,Computer,notebook|portable,a computer to carry
Desktop,Computer,,a computer for a desk
Computer,Electronics,,
Smartwatch,Electronics,,
Smartwatch,Jewellery,,
Café ring,Jewellery,,
"""
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:1 skos:prefLabel "Portable"@fr, "Laptop"@en ; skos:altLabel "notebook" ;
  skos:definition "a computer to carry" ; skos:broader :3 .
:2 skos:prefLabel "Desktop" ; skos:definition "a computer for a desk" .
:3 skos:prefLabel "Computer" ; skos:narrower :2 ; skos:broader :4 .
:4 skos:prefLabel "Electronics" . :5 skos:prefLabel "Smartwatch" ; skos:broader :4, :6 .
:6 skos:prefLabel "Jewellery" . :7 skos:prefLabel "Café ring" ; skos:broader :6 .
"""
OBO = "format-version: 1.2\nontology: shop\n" + "".join(
    f"\n[Term]\nid: S:{number}\nname: {name}\n{rest}\n"
    for number, name, rest in [
        (1, "Laptop", 'def: "a computer to carry" []\nsynonym: "notebook" EXACT []\nis_a: S:3 ! Computer'),
        (2, "Desktop", 'def: "a computer for a desk" []\nis_a: S:3'),
        (3, "Computer", "is_a: S:4"),
        (4, "Electronics", ""),
        (5, "Smartwatch", "is_a: S:4\nis_a: S:6"),
        (6, "Jewellery", ""),
        (7, "Café ring", "is_a: S:6"),
        (8, "Pager", "is_obsolete: true"),
    ]
)
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Test" language="en" email="none" license="none" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
<Sense id="s1" synset="t-1"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="bird" partOfSpeech="n"/>
<Sense id="s2" synset="t-2"><Count>4</Count></Sense></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="hot" partOfSpeech="a"/>
<Sense id="s3" synset="t-3"><SenseRelation relType="antonym" target="s4"/></Sense></LexicalEntry>
<LexicalEntry id="e4"><Lemma writtenForm="cold" partOfSpeech="a"/><Sense id="s4" synset="t-4"/></LexicalEntry>
<Synset id="t-1" ili="" partOfSpeech="n"><Definition>a big bird</Definition>
<Example>geese honk</Example></Synset>
<Synset id="t-2" ili="" partOfSpeech="n"><SynsetRelation relType="hyponym" target="t-1"/></Synset>
<Synset id="t-3" ili="" partOfSpeech="a"/><Synset id="t-4" ili="" partOfSpeech="a"/>
</Lexicon></LexicalResource>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", TABLE),
        ("t.tsv", TABLE.replace(",", "\t").split("\n", 1)[1]),
        ("t.csv", "# Exported today\n# By the shop\n# In euros\n# Draft\n" + TABLE),
        ("t.ttl", SKOS),
        ("t.obo", OBO),
    ],
    ids=["csv", "bare", "titled", "skos", "obo"],
)
def test_a_catalogue_alone(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    graph = graphsim.build(tmp_path / "home", taxonomy=tmp_path / name)
    assert graph.engine.store.size == 7
    assert graph.pairs(
        ["Notebooks", "smartwatch", "smartwatch"], ["desktop", "cafe ring", "laptop"], "path"
    ).tolist() == [1 / 3, 1 / 3, 1 / 4]
    assert graph.explain("laptop", "café ring", "path").reason == "Their senses have no common ancestor."
    assert graph.explain("laptop", "desktop", "wup").senses == ("laptop.n.01", "desktop.n.01")
    for measure in set(graphsim.MEASURES) - {"semsim", "context-wide"}:
        assert graph.similarity("laptop", "desktop", measure) is not None, measure


def test_a_taxonomy_under_wordnet_senses_survives_a_rebuild(tmp_path, tiny_folder):
    (tmp_path / "t.csv").write_text(
        "child,parent\nmallard,duck.n.01\ndog,bread.n.01\nwaddle,walk.v.01\nshuffle,waddle\n"
    )
    run(tmp_path / "home", "build", "--wordnet", tiny_folder, "--taxonomy", tmp_path / "t.csv")
    for graph in (graphsim.open(tmp_path / "home"), graphsim.build(tmp_path / "home", wordnet=tiny_folder)):
        assert graph.pairs(
            ["mallard", "dog.n.01", "dog.n.02", "shuffled"], ["robin", "animal", "bread", "move"], "path"
        ).tolist() == [1 / 4, 1 / 2, 1 / 2, 1 / 4]
    assert (
        graphsim.build(tmp_path / "home", wordnet=tiny_folder, fresh=True).similarity(
            "mallard", "robin", "path"
        )
        is None
    )
    (tmp_path / "t.csv").write_text("child,parent\nmallard,duck.n.07\n")
    with pytest.raises(graphsim.InputError, match=r"duck\.n\.07"):
        graphsim.build(tmp_path / "home", wordnet=tiny_folder, taxonomy=tmp_path / "t.csv")


def test_a_cycle_is_reported_by_its_nodes():
    with pytest.raises(graphsim.InputError, match=r"a\.n\.01 -> b\.n\.01 -> c\.n\.01 -> a\.n\.01"):
        graphsim.from_networkx(nx.DiGraph(["ab", "bc", "ca", "da", "ce"]))
    with pytest.raises(graphsim.InputError, match="directed"):
        graphsim.from_networkx(nx.Graph(["ab"]))


def test_to_networkx_and_back(tiny):
    graph = tiny.to_networkx()
    assert graph.nodes["dog.n.01"]["lemmas"] == ["dog", "hound"] and graph.has_edge(
        "duck.n.01", "food.n.01", "IS_A"
    )
    again, words = graphsim.from_networkx(graph), ["duck", "hound", "bread", "walk", "think", "hot", "cold"]
    for measure in ("wup", "sr", "lesk"):
        assert again.matrix(words, measure=measure) == pytest.approx(
            tiny.matrix(words, measure=measure), nan_ok=True
        )


def test_depth_has_a_limit():
    assert graphsim.from_networkx(nx.path_graph(1001, nx.DiGraph)).similarity("0", "1000", "path") == 1 / 1001
    with pytest.raises(graphsim.InputError, match="1,000 levels"):
        graphsim.from_networkx(nx.path_graph(10_000, nx.DiGraph))


@pytest.mark.parametrize("name", ["w.xml", "w.xml.gz"])
def test_lmf(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(LMF.encode()) if name.endswith("gz") else LMF.encode())
    graph = graphsim.build(tmp_path / "home", wordnet=tmp_path / name)
    assert graph.similarity("geese", "birds", "path") == 0.5 and graph.similarity("hot", "cold", "hso") == 16
    assert graph.engine.by_name.synsets(["goose.n.01"])["goose.n.01"].gloss == 'a big bird; "geese honk"'
