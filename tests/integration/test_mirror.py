"""What `connect()` does where Cypher cannot answer: it runs the embedded code on a mirror of the graph."""

import pytest
from editing import ADD_TERM
from numpy.testing import assert_allclose

import graphsim
from graphsim.engines.neo4j import engine
from graphsim.engines.neo4j.client import Client
from graphsim.loader.neo4j import sync

SENTENCES = ["The duck eats bread", "A dog is hot"], ["A robin eats", "The hound is cold"]


@pytest.fixture
def loaded(tiny, empty):
    sync.load(empty, tiny.engine.home)
    return empty


def test_a_client_without_a_store_fetches_once_and_says_so(tiny, loaded, tmp_path, capsys):
    for fetches in (1, 0):
        with graphsim.connect(home=tmp_path / "bare") as served:
            assert served.similarity("ducks", "robin", "wup") == 0.75
            assert served.is_ready("lesk") == (fetches == 0)
            assert "Fetching" not in capsys.readouterr().err
            for measure in ("lesk", "stasis", "sts", "omiotis", "similar", "sahami"):
                assert_allclose(served.pairs(*SENTENCES, measure), tiny.pairs(*SENTENCES, measure), atol=1e-6)
            assert served.nearest("duck", 3, "sr") == tiny.nearest("duck", 3, "sr")
            assert capsys.readouterr().err.count("Fetching WordNet 9.9") == fetches


def test_the_own_store_is_the_mirror_and_sentences_ask_the_server_nothing(tiny, loaded, monkeypatch):
    with graphsim.connect(home=tiny.engine.home) as served:
        monkeypatch.setattr(engine, "RECHECK_SECONDS", 3600)
        monkeypatch.setattr(Client, "read", lambda *_, **__: pytest.fail("the server was asked"))
        assert_allclose(served.pairs(*SENTENCES, "sts"), tiny.pairs(*SENTENCES, "sts"))
        assert served.similarity("duck", "robin", "lesk") == 14
    assert not (tiny.engine.home / "mirrors").exists()


def test_a_client_notices_a_new_graph(tiny, loaded, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "RECHECK_SECONDS", 0)
    with graphsim.connect(home=tmp_path / "bare") as served:
        assert served.similarity("puppy", "dog", "lesk") is None
        loaded.write(ADD_TERM, word="puppy", parent="dog.n.01")
        sync.pull(loaded, tiny.engine.home)
        expected = graphsim.open(tiny.engine.home).similarity("puppy", "dog", "lesk")
        assert served.similarity("puppy", "dog", "lesk") == expected > 0


def test_a_damaged_mirror_is_fetched_again(tiny, loaded, tmp_path):
    for _ in range(2):
        with graphsim.connect(home=tmp_path / "bare") as served:
            assert served.similarity("duck", "robin", "lesk") == 14
        (copy,) = tmp_path.glob("bare/mirrors/*/graph.gsim")
        copy.write_bytes(copy.read_bytes()[:-100])


def test_an_index_made_by_other_code_is_not_read(tiny, loaded, capsys):
    loaded.write("MATCH (part:Graphsim {part: 'sr'}) SET part.code = 'other'")
    loaded.write("MATCH (n:GraphsimIndex) WHERE n.costs IS NOT NULL SET n.costs = [cost IN n.costs | 9.0]")
    with graphsim.connect(home=tiny.engine.home) as served:
        assert served.similarity("duck", "robin", "sr") == tiny.similarity("duck", "robin", "sr")
    assert "out of date" in capsys.readouterr().err and sync.load(loaded, tiny.engine.home).wrote
