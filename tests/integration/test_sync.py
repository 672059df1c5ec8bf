"""`db load`, `db pull` and `db status` when both sides may have changed, on a real server."""

import shutil
from contextlib import suppress

import networkx as nx
import pytest
from editing import (
    ADD_TERM,
    DELETE,
    MOVE,
    SET_GLOSS,
    SHOP,
    Killed,
    everything,
    killed_after,
    on_server,
    stored,
    wipe,
)
from helpers import run
from numpy.testing import assert_allclose

import graphsim
from graphsim import queries
from graphsim.engines.neo4j.client import Client
from graphsim.loader.neo4j import extras, publishing, sync
from graphsim.loader.neo4j.status import status

pytestmark = pytest.mark.filterwarnings("ignore::graphsim.StaleGraphWarning")


class Shop:
    def __init__(self, folder, client):
        self.home, self.file, self.client = folder / "home", folder / "shop.csv", client
        self.file.write_text(SHOP)
        graphsim.build(self.home, taxonomy=self.file)

    def rebuild(self, rows):
        self.file.write_text(rows)
        graphsim.build(self.home)

    def load(self, discard=None):
        return sync.load(self.client, self.home, ["graph"], discard)

    def pull(self, discard=None):
        return sync.pull(self.client, self.home, discard)

    def status(self):
        return status(self.client, self.home)

    def refuses(self, message):
        """Both commands do, and write nothing to either side."""
        before = everything(self.client), (self.home / "graph.gsim").read_bytes()
        for command in (self.load, self.pull):
            with pytest.raises(graphsim.GraphsimError, match=message):
                command()
        assert (everything(self.client), (self.home / "graph.gsim").read_bytes()) == before
        assert self.status().command is None and not self.status().same

    def agreed(self):
        found = self.status()
        assert found.same and found.command is None, found
        outline = stored(self.home)
        assert outline == on_server()
        return outline


@pytest.fixture
def shop(tmp_path, empty):
    made = Shop(tmp_path, empty)
    made.load()
    return made


@pytest.mark.parametrize("pulled", [True, False])
def test_edits_in_neo4j_survive_a_rebuild_and_a_load(shop, empty, pulled):
    empty.write(SET_GLOSS, name="apple.n.01", gloss="mine")
    empty.write(MOVE, name="kale.n.01", parent="fruit.n.01")
    empty.write("MATCH ({name: 'orange.n.01'})-[r:IS_A]->() SET r.checked = true")
    if pulled:
        shop.pull()
    shop.rebuild(SHOP + "pear,fruit,\n")
    shop.load()
    now = shop.agreed()
    assert now["apple.n.01"][0] == "mine" and now["kale.n.01"][1] == ["fruit.n.01"] and "pear.n.01" in now
    assert empty.read("MATCH (s)-[{checked: true}]->() RETURN s.name")[0][0] == "orange.n.01"


def test_changes_on_both_sides_merge_and_status_lists_them(shop, empty):
    shop.rebuild(SHOP.replace("a round fruit", "crisp") + "pear,fruit,\n")
    assert shop.status().command == "graphsim db load"
    empty.write(ADD_TERM, word="fig", parent="fruit.n.01")
    empty.write("MATCH (s {name: 'apple.n.01'}) SET s.lemmas = s.lemmas + 'Pippin'")
    report = run(shop.home, "db", "status").stdout
    for line in (
        "added the synset pear.n.01",
        "gloss to 'crisp'",
        "the word 'fig'",
        "Run `graphsim db pull`",
    ):
        assert line in report
    run(shop.home, "db", "pull")
    now = shop.agreed()
    assert now["apple.n.01"] == ("crisp", ["fruit.n.01"], ["apple", "Pippin"])
    assert now["fig.n.01"][1] == now["pear.n.01"][1] == ["fruit.n.01"]


def test_a_word_renamed_to_one_of_the_same_length_is_a_change(shop, empty):
    graphsim.open(shop.home).add_corpus("notes", texts=["kale and apple", "apple"])
    sync.load(empty, shop.home, ["notes"])
    empty.write("MATCH (w:Word {text: 'kale'}) SET w.text = 'kail'")
    assert shop.status().in_neo4j == [
        "added the word 'kail' for kale.n.01",
        "deleted the word 'kale' for kale.n.01",
    ]
    shop.pull()
    assert shop.agreed()["kale.n.01"][2] == ["kail"]
    with graphsim.connect() as served:
        assert served.similarity("kale", "apple", "jaccard", corpus="notes") == 0.5


CONFLICTS = {
    "gloss": (SHOP.replace("a leafy green", "ours"), SET_GLOSS, {"gloss": "theirs"}),
    "move": (SHOP.replace("kale,vegetable", "kale,food"), MOVE, {"parent": "fruit.n.01"}),
    "deleted there": (SHOP.replace("a leafy green", "ours"), DELETE, {}),
    "built on there": (
        SHOP.replace("kale,vegetable,a leafy green\n", ""),
        ADD_TERM,
        {"word": "cavolo", "parent": "kale.n.01"},
    ),
    "built on here": (SHOP + "cavolo,kale,\n", DELETE, {}),
    "cycle": (SHOP + "apple,kale,\n", MOVE, {"parent": "apple.n.01"}),
}


@pytest.mark.parametrize("winner", ["load", "pull"])
@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_is_named_and_settled_only_by_choice(shop, empty, case, winner):
    rows, query, parameters = CONFLICTS[case]
    shop.rebuild(rows + "pear,fruit,\n")
    empty.write(query, name="kale.n.01", **parameters)
    empty.write(SET_GLOSS, name="orange.n.01", gloss="no conflict")
    sides = {"load": stored(shop.home), "pull": on_server()}
    shop.refuses(r"(?s)changed the same things.*kale\.n\.01")
    assert len(shop.status().conflicts) == 1

    getattr(shop, winner)("conflicts")
    now = shop.agreed()
    assert now.get("kale.n.01") == sides.pop(winner).get("kale.n.01")
    assert "pear.n.01" in now and now["orange.n.01"][0] == "no conflict"
    (backup,), (loser,) = graphsim.backups(shop.home), sides.values()
    assert stored(shop.home / "backups" / backup.name).get("kale.n.01") == loser.get("kale.n.01")
    graphsim.build(shop.home)
    assert shop.agreed() == now


def test_the_same_word_added_on_both_sides_gives_two_senses(shop, empty):
    empty.write(ADD_TERM, word="fig", parent="food.n.01")
    empty.write("MATCH (:Word {text: 'fig'})-->(s) SET s.name = 'fig.n.01'")
    shop.rebuild(SHOP + "fig,fruit,from the file\n")
    shop.load()
    now = shop.agreed()
    assert (now["fig.n.01"][0], now["fig.n.02"][0]) == ("your fig", "from the file")


@pytest.mark.parametrize(
    ("belonging", "named"),
    [
        ("SET s.price = 3", "property price"),
        ("SET s:Organic", "label Organic"),
        ("CREATE (:Product)-[:ABOUT]->(s)", "type ABOUT"),
        ("SET up.checked = true", "IS_A-> vegetable.n.01 has the property checked"),
    ],
)
def test_what_is_the_users_own_is_never_deleted(shop, empty, belonging, named):
    empty.write(f"MATCH (s {{name: 'kale.n.01'}})-[up:IS_A]->() {belonging}")
    shop.rebuild(SHOP.replace("kale,vegetable,a leafy green\n", ""))
    shop.refuses(named)
    with pytest.raises(graphsim.ServerError, match=named):
        shop.load("all")
    assert named in str(shop.status())


def test_an_unrelated_graph_is_replaced_only_by_choice_and_can_be_restored(shop, empty, tmp_path):
    empty.write(ADD_TERM, word="fig", parent="fruit.n.01")
    original, shop.home = shop.home, tmp_path / "other"
    graphsim.from_networkx(nx.DiGraph([("x", "food")]), shop.home)
    shop.refuses("unrelated")
    assert "Discarding shop.csv from Neo4j" in run(shop.home, "db", "load", "--discard", "all").stderr
    assert set(shop.agreed()) == {"x.n.01", "food.n.01"}
    with pytest.raises(graphsim.ServerError, match="unrelated"):
        sync.pull(empty, original)

    graphsim.restore(graphsim.backups(shop.home)[0].name, shop.home)
    shop.load("all")
    assert "fig.n.01" in shop.agreed()
    graphsim.from_networkx(nx.DiGraph([("p", "q")]), home := tmp_path / "third")
    sync.pull(empty, home, "all")
    assert stored(home) == shop.agreed()
    assert set(stored(home / "backups" / graphsim.backups(home)[0].name)) == {"p.n.01", "q.n.01"}


def test_a_store_made_by_a_pull_tells_edits_from_sources(shop, empty, tmp_path):
    empty.write(SET_GLOSS, name="apple.n.01", gloss="pulled")
    shop.pull()
    empty.write(SET_GLOSS, name="kale.n.01", gloss="not pulled")
    assert status(empty, tmp_path / "copy").in_neo4j == [
        "changed the synset kale.n.01: gloss to 'not pulled'"
    ]
    sync.pull(empty, tmp_path / "copy")
    (tmp_path / "newer.csv").write_text(SHOP + "pear,fruit,\n")
    graphsim.build(tmp_path / "copy", taxonomy=tmp_path / "newer.csv")
    sync.load(empty, tmp_path / "copy", ["graph"])
    shop.pull()
    now = shop.agreed()
    assert (now["apple.n.01"][0], now["kale.n.01"][0], "pear.n.01" in now) == ("pulled", "not pulled", True)


def test_an_older_copy_of_either_side_takes_nothing_away(shop, empty, tmp_path):
    shutil.copytree(shop.home, tmp_path / "older")
    empty.write(ADD_TERM, word="fig", parent="fruit.n.01")
    shop.pull()
    sync.load(empty, tmp_path / "older", ["graph"])
    assert "fig.n.01" in on_server()

    wipe(empty)
    graphsim.build(tmp_path / "anew", taxonomy=shop.file)
    sync.load(empty, tmp_path / "anew", ["graph"])
    shop.pull()
    assert "fig.n.01" in shop.agreed()


def test_a_corpus_is_replaced_only_by_the_store_that_had_it(shop, empty, tmp_path):
    graph = graphsim.open(shop.home)
    graph.add_corpus("notes", texts=["apple kale", "apple"])
    sync.load(empty, shop.home, ["notes"])
    other = graphsim.build(tmp_path / "other", taxonomy=shop.file)
    other.add_corpus("notes", texts=["apple kale"])
    before = everything(empty)
    with pytest.raises(graphsim.ServerError, match="another corpus named notes"):
        sync.load(empty, other.engine.home)
    sync.pull(empty, other.engine.home)
    assert everything(empty) == before and "another corpus" in str(status(empty, other.engine.home))

    graph.add_corpus("notes", texts=["apple kale", "apple", "apple", "apple"], replace=True)
    assert "notes was replaced in the store" in str(shop.status())
    sync.load(empty, shop.home, ["notes"])
    with graphsim.connect() as served:
        assert served.similarity("apple", "kale", "jaccard", corpus="notes") == 0.25


@pytest.mark.parametrize("name", ["sr", "fitted", "graph"])
def test_a_corpus_may_have_the_name_of_an_index(shop, empty, name):
    graphsim.open(shop.home).add_corpus(name, texts=["apple kale", "apple"])
    sync.load(empty, shop.home, [name])
    with graphsim.connect() as served:
        assert served.similarity("apple", "kale", "jaccard", corpus=name) == 0.5


@pytest.mark.parametrize("in_one_transaction", [True, False])
def test_a_run_killed_at_any_write_is_finished_by_its_store_alone(
    tmp_path, empty, monkeypatch, in_one_transaction
):
    if not in_one_transaction:
        monkeypatch.setattr(publishing, "ROWS", 0)
    for writes in range(0, 100, 1 + in_one_transaction):
        wipe(empty)
        (folder := tmp_path / str(writes)).mkdir()
        shop = Shop(folder, empty)
        shop.load()
        shutil.copytree(shop.home, folder / "other")
        empty.write(ADD_TERM, word="fig", parent="fruit.n.01")
        shop.rebuild(
            SHOP.replace("kale,vegetable,a leafy green", "pear,fruit,").replace("apple,fruit", "apple,food")
        )
        with suppress(Killed), killed_after(writes) as made:
            shop.pull()
        if "cut short" in str(shop.status()):
            with pytest.raises(graphsim.ServerError, match="another store"):
                sync.pull(empty, folder / "other")
        empty.write(SET_GLOSS, name="orange.n.01", gloss="meanwhile")
        shop.load()
        now = shop.agreed()
        names = {name.split(".")[0]: details for name, details in now.items()}
        assert len(now) == 7 and set(names) == {
            "apple",
            "orange",
            "fruit",
            "food",
            "vegetable",
            "pear",
            "fig",
        }
        assert names["orange"][0] == "meanwhile" and names["apple"][1] == ["food.n.01"]
        if len(made) < writes:
            break
    assert 20 < writes < 90


def test_a_first_load_killed_at_any_write_is_finished_after_a_rebuild(tmp_path, empty):
    for writes in range(3, 100, 2):
        wipe(empty)
        (folder := tmp_path / str(writes)).mkdir()
        shop = Shop(folder, empty)
        with suppress(Killed), killed_after(writes) as made:
            shop.load()
        shop.rebuild(SHOP.replace("kale", "leek"))
        shop.load()
        assert "kale.n.01" not in shop.agreed()
        if len(made) < writes:
            break
    assert 10 < writes < 90


def test_an_edit_made_during_a_run_is_not_overwritten(shop, empty, monkeypatch):
    shop.rebuild(SHOP.replace("a leafy green", "ours"))
    begin = Client.transaction

    def after_an_edit(client):
        empty.write(SET_GLOSS, name="kale.n.01", gloss="just now")
        return begin(client)

    with monkeypatch.context() as patch, pytest.raises(graphsim.ServerError, match="during this run"):
        patch.setattr(Client, "transaction", after_an_edit)
        shop.load()
    assert on_server()["kale.n.01"][0] == "just now" and len(shop.status().conflicts) == 1


def test_a_small_edit_rewrites_few_vectors_and_leaves_no_old_score(tmp_path, empty, monkeypatch):
    monkeypatch.setattr(extras, "SMALL_GRAPH", 0)
    home, file = tmp_path / "home", tmp_path / "tree.csv"
    file.write_text("".join(f"c{at},c{(at - 1) // 3}\n" for at in range(1, 600)))
    graphsim.build(home, taxonomy=file)
    sync.load(empty, home, ["sr", "fitted", "glosses"])
    vectors = "MATCH (s:Synset) RETURN s.name, s.topic"
    before = dict(empty.read(vectors))
    empty.write(ADD_TERM, word="newcomer", parent="c50.n.01")
    sync.pull(empty, home)
    changed = {name for name, vector in empty.read(vectors) if before.get(name) != vector}
    assert changed == {"newcomer.n.01", "c50.n.01"}
    by_corpus = queries.text("lin").replace("ic_seco", "ic_glosses")
    for query in (queries.text("sr"), queries.text("pmi"), by_corpus):
        assert empty.read(query, a="c50", b="c51")[0]["score"] is None

    shutil.copytree(home, tmp_path / "anew", ignore=shutil.ignore_patterns("indexes"))
    anew, pairs = graphsim.build(tmp_path / "anew"), (["newcomer", "c50", "c7"], ["c151", "c51", "c500"])
    with graphsim.connect(home=home) as served:
        for measure in ("wup", "lin", "related", "similar", "sr", "dice"):
            for graph in (served, graphsim.open(home)):
                assert_allclose(graph.pairs(*pairs, measure), anew.pairs(*pairs, measure), atol=1e-5)

    empty.write(DELETE, name="newcomer.n.01")
    sync.pull(empty, home)
    assert dict(empty.read(vectors)) == before


def test_derived_properties_that_were_tampered_with_are_set_right(shop, empty):
    empty.write("MATCH (s {name: 'apple.n.01'}) SET s.depth = 9")
    assert shop.status().command == "graphsim db load"
    shop.load()
    assert empty.read("MATCH (s {name: 'apple.n.01'}) RETURN s.depth")[0][0] == 2 and shop.agreed()
