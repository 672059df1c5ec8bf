"""Users' own taxonomies, other wordnets and other languages."""

from pathlib import Path

import networkx as nx
import pytest
from helpers import missing

import graphsim
from graphsim.loader.neo4j import sync


def test_many_parents_do_not_make_neo4j_list_every_path(tmp_path, empty):
    ladder = nx.DiGraph((f"{a}{level + 1}", f"{b}{level}") for level in range(40) for a in "ab" for b in "ab")
    graph = graphsim.from_networkx(ladder, tmp_path / "home")
    sync.load(empty, graph.engine.home, ["xsim", "fitted"])
    with graphsim.connect() as served:
        for measure in ("path", "wup", "lin", "xsim", "hso", "similar"):
            assert served.similarity("a40", "b37", measure) == pytest.approx(
                graph.similarity("a40", "b37", measure), abs=1e-5
            )
        assert nx.utils.graphs_equal(served.to_networkx(), graph.to_networkx())


@pytest.mark.parametrize(
    ("wordnet", "title", "synsets"),
    [
        ("wordnet31", "WordNet 3.1", 117_791),
        ("wordnet2021", "Open English Wordnet 2021", 120_039),
        ("/usr/share/wordnet", "WordNet 3.0", 117_659),
    ],
)
def test_other_wordnets(tmp_path, wordnet, title, synsets):
    if wordnet.startswith("/") and not Path(wordnet).exists():
        missing("Debian's wordnet-base is not installed")
    graph = graphsim.build(tmp_path, wordnet=wordnet)
    assert (graph.engine.store.meta["title"], graph.engine.store.size) == (title, synsets)
    assert (
        graph.similarity("dog.n.01", "cat.n.01", "path") == 0.2
        and graph.similarity("geese", "goose", "wup") == 1
    )
    for options, message in (
        ({"ic": "ic-brown"}, "another version"),
        ({"lang": "spa"}, "Princeton's WordNet 3.0"),
    ):
        with pytest.raises(graphsim.InputError, match=message):
            graph.similarity("dog", "cat", "lin", **options)


def test_other_languages(either):
    assert either.similarity("perro", "chat", "path", lang="spa,fra") >= either.similarity(
        "dog.n.01", "cat.n.01", "path"
    )
    assert either.pairs(["Perro", "qqqq"], ["dog", "dog"], "wup", lang=("es", "en")) == pytest.approx(
        [1, float("nan")], nan_ok=True
    )
    assert either.similarity("perro", "gato", lang="spa") > either.similarity("perro", "teoria", lang="spa")
    assert "perro as " in str(either.explain("perro", "chat", "wup", lang="spa,fra"))
    with pytest.raises(graphsim.InputError, match="fra"):
        either.similarity("a", "b", "path", lang="klingon")


def test_nearest_in_another_language(g):
    assert "chien" in dict(g.nearest("perro", 10, "wup", lang="spa,fra"))
