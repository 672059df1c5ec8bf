"""Loading, connecting, editing and pulling, on a real server."""

import math
import os
import signal
import subprocess
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest
import tiny as tiny_wordnet
from helpers import free_port, launch, program, run, wait_for
from numpy.testing import assert_allclose

import graphsim
from graphsim import queries
from graphsim.engines.neo4j import parts
from graphsim.engines.neo4j.client import Client, find_address
from graphsim.engines.server.process import LocalServer
from graphsim.loader.neo4j import sync
from graphsim.loader.neo4j.status import status

ADD_PUPPY = {"word": "Puppy", "gloss": "a young animal that barks", "parent": "dog.n.01"}


def counts(client):
    query = "MATCH (n) WHERE NOT n:GraphsimIndex RETURN count(n), sum(COUNT { (n)-->() })"
    return [list(row) for row in client.read(query)]


@pytest.fixture
def loaded(tiny, empty):
    sync.load(empty, tiny.engine.home, ["graph"])
    return empty


def test_the_graph_has_the_documented_shape(served):
    (row,) = served.query(
        "MATCH (:Word {text: $word})-[sense:HAS_SENSE {rank: 1}]->(s:Synset {pos: 'n'})-[:IS_A]->(p) "
        "RETURN s, sense.uses AS uses, p.name AS parent",
        word="car",
    )
    assert (row["s"]["name"], row["s"]["id"], row["s"]["depth"], row["uses"], row["parent"]) == (
        "car.n.01",
        "02958343-n",
        11,
        71,
        "motor_vehicle.n.01",
    )
    assert served.query("MATCH (w:Word) WHERE (w)-[:HAS_SENSE]->() RETURN count(w) AS words") == [
        {"words": 147_306}
    ]


def test_the_command_line_needs_no_store_and_no_wordnet(served, g, home, tmp_path):
    server = LocalServer(home)
    bare = {
        "NEO4J_URI": server.running().uri,
        "NEO4J_PASSWORD": server.password(),
        "GRAPHSIM_OFFLINE": "1",
        "HOME": str(tmp_path),
        "NLTK_DATA": "",
    }
    arguments = ("compare", "Geese", "ducks", "-m", "path", "-m", "lin", "-m", "sr", "-m", "related")
    assert run(tmp_path / "none", *arguments, "--neo4j", **bare).stdout == run(home, *arguments).stdout
    assert not (tmp_path / "none").exists()


def test_each_failure_to_connect_has_its_own_message(empty, tiny):
    began, uri = time.monotonic(), empty.address.uri
    for arguments, message in [
        ((f"bolt://127.0.0.1:{free_port()}", ("neo4j", "x")), "Cannot reach"),
        ((uri, ("nobody", "wrong")), "user name or password"),
        ((), "holds no graphsim graph"),
        ((uri, None, "other"), "no database 'other'"),
        (("ftp://127.0.0.1",), "not a Neo4j address"),
    ]:
        with pytest.raises(graphsim.GraphsimError, match=message):
            graphsim.connect(*arguments)
    assert time.monotonic() - began < 30
    empty.write("CREATE (:Graphsim {part: 'graph', format: $format})", format=parts.FORMAT + 1)
    for call in (graphsim.connect, lambda: sync.load(empty, tiny.engine.home)):
        with pytest.raises(graphsim.ServerError, match="newer graphsim"):
            call()


def test_a_second_load_changes_nothing(tiny, loaded):
    before = counts(loaded)
    assert not sync.load(loaded, tiny.engine.home, ["graph"]).wrote
    assert counts(loaded) == before and status(loaded, tiny.engine.home).same
    with graphsim.connect() as served, pytest.raises(graphsim.ServerError, match="db load"):
        served.similarity("duck", "dog", "sr")


def test_other_peoples_nodes_are_left_alone(tiny, empty):
    empty.write("CREATE (:Customer {name: 'x'})-[:IS_A]->(:Person), (:Word {text: 'duck', mine: true})")
    with pytest.raises(graphsim.ServerError, match="did not load"):
        sync.load(empty, tiny.engine.home)
    assert counts(empty) == [[3, 1]]
    empty.write("MATCH (w:Word) REMOVE w:Word SET w:Term")
    sync.load(empty, tiny.engine.home, ["graph"])
    sync.pull(empty, tiny.engine.home)
    assert (
        empty.read("MATCH (:Customer)-[:IS_A]->(:Person), (t:Term {mine: true}) RETURN count(t)")[0][0] == 1
    )


@pytest.fixture
def large(tmp_path):
    """Enough for a load to be caught in the act."""
    return graphsim.from_networkx(
        nx.DiGraph((f"c{at}", f"c{(at - 1) // 5}") for at in range(1, 25_000)), tmp_path / "large"
    )


def caught_writing(client, process):
    wait_for(lambda: client.read("MATCH (s:Synset) RETURN count(s)")[0][0] or process.poll() is not None)


def test_a_killed_load_is_not_read_and_the_next_finishes_it(large, empty):
    process = launch(large.engine.home, "db", "load", "--only", "graph")
    caught_writing(empty, process)
    process.kill()
    process.communicate()
    with pytest.raises(graphsim.ServerError, match="cut short"):
        graphsim.connect()
    assert empty.read(queries.text("path"), a="c1", b="c2")[0]["score"] is None
    wait_for(lambda: len(empty.write("SHOW TRANSACTIONS")) == 1)
    run(large.engine.home, "db", "load", "--only", "graph")
    assert (
        counts(empty) == [[50_001, 49_999]]
        and empty.read(queries.text("path"), a="c1", b="c2")[0]["score"] == 1 / 3
    )

    empty.write(queries.text("explore/add-term"), word="new", gloss="", parent="c7.n.01")
    process = launch(large.engine.home, "db", "pull")
    wait_for(lambda: not parts.state(empty)[0]["graph"]["complete"] or process.poll() is not None)
    process.kill()
    process.communicate()
    run(large.engine.home, "db", "pull")
    with graphsim.connect() as served:
        assert (
            served.similarity("new", "c8", "lin")
            == graphsim.open(large.engine.home).similarity("new", "c8", "lin")
            > 0
        )


def test_a_server_that_dies_gives_a_message_and_loses_nothing(large, empty, second_server):
    ports = second_server.running()[1:]

    def crash():
        os.kill(second_server.running().pid, signal.SIGKILL)
        wait_for(lambda: not second_server.running())

    process = launch(large.engine.home, "db", "load", "--only", "graph")
    caught_writing(empty, process)
    crash()
    assert "Cannot reach Neo4j" in process.communicate(timeout=30)[1]
    second_server.start(*ports)
    run(large.engine.home, "db", "load", "--only", "graph")
    with graphsim.connect() as served, ThreadPoolExecutor(1) as pool:
        assert served.similarity("c6", "c7", "wup") == large.similarity("c6", "c7", "wup")
        asking = pool.submit(served.pairs, ["c6"] * 1_000_000, ["c24000"] * 1_000_000, "wup")
        time.sleep(1)
        crash()
        with pytest.raises(graphsim.ServerError, match="Cannot reach Neo4j"):
            asking.result(30)


def test_own_terms_reach_every_measure_on_both_engines(tiny, empty, tmp_path):
    home = tmp_path / "home"
    sync.load(empty, tiny.engine.home)
    with graphsim.connect() as served:
        served.query(queries.text("explore/add-term"), **ADD_PUPPY)
        served.query(
            "MATCH (s:Synset {name: 'bread.n.01'}) "
            "CREATE (:Word {text: 'loaf'})-[:HAS_SENSE]->(s), (:Recipe)-[:USES]->(s) SET s.note = 'mine'"
        )
        with pytest.warns(graphsim.StaleGraphWarning, match="db pull"):
            assert served.similarity("loaf", "bread", "path") == 1
        assert "has changed" in run(home, "db", "status").stdout

        run(home, "db", "pull")
        assert "the same as the store" in run(home, "db", "status").stdout
        pulled = graphsim.open(home)
        with warnings.catch_warnings():
            warnings.simplefilter("error", graphsim.StaleGraphWarning)
            for name in set(graphsim.MEASURES) - {"sahami", "semsim", "context-wide"}:
                pairs = ["puppy", "loaf"], ["hound", "robin"]
                assert not any(map(math.isnan, pulled.pairs(*pairs, name))), name
                assert_allclose(
                    served.pairs(*pairs, name), pulled.pairs(*pairs, name), atol=1e-5, err_msg=name
                )
        assert served.similarity("puppies", "dog", "path") == 0.5

    fingerprint = pulled.engine.store.fingerprint
    assert graphsim.build(home, wordnet=tmp_path / "dict").engine.store.fingerprint == fingerprint
    run(tmp_path / "elsewhere", "db", "pull", GRAPHSIM_OFFLINE="1")
    assert graphsim.open(tmp_path / "elsewhere").engine.store.fingerprint == fingerprint
    assert empty.read("MATCH (:Recipe)-[:USES]->(s {note: 'mine'}) RETURN s.name")[0][0] == "bread.n.01"


def test_own_terms_move_to_another_version_and_another_server(tiny, loaded, tmp_path):
    loaded.write(queries.text("explore/add-term"), **ADD_PUPPY)
    sync.pull(loaded, tmp_path / "home")
    newer = graphsim.build(
        tmp_path / "home", wordnet=tiny_wordnet.write(tmp_path / "newer", first_offset=500)
    )
    assert newer.similarity("puppy", "dog", "path") == 0.5
    sync.load(loaded, tmp_path / "home", ["graph"])
    assert loaded.read("MATCH (:Word {text: 'puppy'})-->()-[:IS_A]->(s) RETURN s.id")[0][0] == "00000540-n"

    loaded.write("MATCH (n) DETACH DELETE n")
    graphsim.build(tmp_path / "other", wordnet=tmp_path / "newer")
    sync.load(loaded, tmp_path / "other", ["graph"])
    sync.pull(loaded, tmp_path / "home")
    with graphsim.connect() as served:
        assert served.similarity("puppy", "robin", "lin") == pytest.approx(
            newer.similarity("puppy", "robin", "lin")
        )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("CREATE (animal)-[:IS_A]->(duck)", "cycle: animal.n.01 -> duck.n.01 -> bird.n.01 -> animal.n.01"),
        (
            "CREATE (:Word {text: 'x'})-[:HAS_SENSE]->(:Synset)-[:IS_A]->(duck)",
            "synset of the word 'x' needs a pos",
        ),
        ("CREATE (:Word {text: 'Mallard'})-[:HAS_SENSE]->(duck)", "dictionary form, 'mallard'"),
        ("CREATE (:Synset {name: 'quack.v.01'})-[:IS_A]->(duck)", "one part of speech: quack.v.01"),
        ("CREATE (duck)-[:IS_A]->(:Thing)", "duck.n.01 has an IS_A link"),
    ],
)
def test_pull_names_what_is_broken_and_changes_nothing(tiny, loaded, edit, message):
    loaded.write(f"MATCH (animal {{name: 'animal.n.01'}}), (duck {{name: 'duck.n.01'}}) {edit}")
    with pytest.raises(graphsim.InputError, match=message):
        sync.pull(loaded, tiny.engine.home)
    assert graphsim.open(tiny.engine.home).engine.store.fingerprint == tiny.engine.store.fingerprint


def test_a_moved_link_is_noticed(tiny, loaded):
    loaded.write(
        "MATCH (robin {name: 'robin.n.01'})-[old:IS_A]->(), (food {name: 'food.n.01'}) DELETE old "
        "CREATE (robin)-[:IS_A]->(food)"
    )
    assert len(status(loaded, tiny.engine.home).in_neo4j) == 2
    assert (
        graphsim.open(sync.pull(loaded, tiny.engine.home).store.home).similarity("robin", "bread", "path")
        == 1 / 3
    )
    assert status(loaded, tiny.engine.home).same


def test_a_database_of_another_name_over_tls(tiny, tmp_path):
    server, home = LocalServer(tmp_path / "theirs"), tiny.engine.home
    (server.folder / "conf").mkdir(parents=True)
    (keys := server.folder / "certificates" / "bolt").mkdir(parents=True)
    signing = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout private.key -out public.crt"
    subprocess.run([program("openssl"), *signing.split()], cwd=keys, check=True, capture_output=True)
    settings = (
        "initial.dbms.default_database=words server.bolt.tls_level=REQUIRED "
        "dbms.ssl.policy.bolt.enabled=true dbms.ssl.policy.bolt.client_auth=NONE"
    )
    (server.folder / "conf" / "extra.conf").write_text("\n".join(settings.split()))
    try:
        port, auth = server.start(0, 0).bolt_port, ("neo4j", server.password())
        client = Client(find_address(f"bolt+ssc://127.0.0.1:{port}", auth, "words", home))
        sync.load(client, tiny.engine.home, ["graph"])
        with graphsim.connect(client.address.uri, auth, "words") as served:
            assert served.similarity("ducks", "robin", "wup") == 0.75
        client.close()
        with pytest.raises(graphsim.ServerError, match="Cannot reach"):  # nobody vouches for its certificate
            graphsim.connect(f"bolt+s://127.0.0.1:{port}", auth, "words")
    finally:
        server.stop()


EXPLORING = {
    "senses": ({"word": "bank"}, "sloping land"),
    "neighbourhood": ({"word": "bicycle"}, "pedal.n.02"),
    "shortest-path": ({"a": "poodle", "b": "wolf"}, "canine.n.02"),
    "ancestors": ({"word": "poodle"}, "mammal.n.01"),
    "nearest": ({"word": "violin"}, "fiddle"),
    "co-occurrences": ({"word": "coffee", "corpus": "glosses"}, "cup"),
    "gloss-search": ({"text": 'two wheels: moved by "foot pedals'}, "bicycle.n.01"),
}


def test_every_exploring_query_is_described_and_tested():
    assert set(queries.names("explore")) == {*EXPLORING, "add-term", "attach", "rank-attached"}
    assert all(queries.text(f"explore/{name}").startswith("// ") for name in queries.names("explore"))


@pytest.mark.parametrize("name", EXPLORING)
def test_exploring(served, name):
    assert EXPLORING[name][1] in str(served.query(queries.text(f"explore/{name}"), **EXPLORING[name][0]))


def test_attaching_and_ranking_ones_own_nodes(served):
    try:
        for title, sense in (("Pan", "frying_pan.n.01"), ("Racer", "bicycle.n.01")):
            served.query(queries.text("explore/attach"), title=title, sense=sense)
        assert [
            row["item"] for row in served.query(queries.text("explore/rank-attached"), word="cycling")
        ] == ["Racer", "Pan"]
        assert status(served.engine.client, served.engine.home).same
    finally:
        served.query("MATCH (item:Item) DETACH DELETE item")
