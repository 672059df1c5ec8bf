"""A store knows its sources, and keeps the user's edits as a layer over them."""

import networkx as nx
import pytest
import tiny as tiny_wordnet
from editing import SHOP, stored
from helpers import run
from store_edits import edit, is_a, term

import graphsim
from graphsim.store.schema import USER, Link, Sense


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    graphsim.build(tmp_path / "home", taxonomy=tmp_path / "shop.csv")
    return tmp_path / "home"


def move(child, old, new):
    return [("IS_A", child.id, old.id), is_a(child.id, new.id)]


@pytest.mark.parametrize("command", [["build"], ["build", "--indexes"]])
def test_a_build_that_names_nothing_keeps_a_taxonomy_alone(shop, command):
    run(shop, *command)
    graph = graphsim.open(shop)
    assert graph.engine.store.size == 6 and graph.similarity("apple", "orange", "wup") == 2 / 3


def test_indexes_alone_leave_the_graph_as_it_is(shop, tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP + "pear,fruit,\n")
    run(shop, "build", "--indexes")
    assert "pear.n.01" not in stored(shop) and graphsim.open(shop).engine.store.has_index("sr")
    run(shop, "build")
    assert stored(shop)["pear.n.01"][1] == ["fruit.n.01"]


def test_sources_are_found_again_from_another_folder_with_their_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny_wordnet.write(tmp_path / "dict")
    (tmp_path / "t.csv").write_text("up;down\nduck.n.01;mallard\n", "utf-16")
    table = "--encoding utf-16 --column down --column up"
    run("home", "build", "--wordnet", "dict", "--taxonomy", "t.csv", *table.split())
    monkeypatch.chdir("/")
    (tmp_path / "t.csv").write_text("up;down\nduck.n.01;mallard\nduck.n.01;teal\n", "utf-16")
    run(tmp_path / "home", "build")
    graph = graphsim.open(tmp_path / "home")
    assert graph.engine.store.size == 15 and graph.similarity("mallard", "teal", "path") == 1 / 3


def test_sources_that_are_gone_are_kept_from_the_store(tmp_path, tiny_folder):
    home, file = tmp_path / "home", tmp_path / "t.csv"
    file.write_text("child,parent\nmallard,duck.n.01\ndog,bread.n.01\n")
    before = graphsim.build(home, wordnet=tiny_folder, taxonomy=file).engine.store
    file.unlink()
    tiny_folder.rename(tmp_path / "elsewhere")
    assert "is not there any more" in run(home, "build").stderr
    after = graphsim.open(home).engine.store
    assert (after.fingerprint, after.meta["title"]) == (before.fingerprint, "WordNet 9.9 with t.csv")
    newer = graphsim.build(home, wordnet=tiny_wordnet.write(tmp_path / "newer", first_offset=500))
    assert newer.similarity("mallard", "duck", "path") == 0.5


def test_every_kind_of_edit_survives_another_wordnet(tiny, tmp_path):
    home = tiny.engine.home
    edit(
        home,
        lambda s: [
            *term("puppy", s["dog"]),
            *move(s["robin"], s["bird"], s["food"]),
            s["dog"]._replace(gloss="a friend"),
            ("hound", s["dog"].id),
            Sense("loaf", s["bread"].id, origin=USER),
            (s["think"].id,),
            ("think", s["think"].id),
            Link("ANTONYM_OF", s["food"].id, s["animal"].id, origin=USER),
        ],
    )
    before, fingerprint = stored(home), graphsim.open(home).engine.store.fingerprint
    assert before["dog.n.01"] == ("a friend", ["animal.n.01"], ["dog"]) and "think.v.01" not in before
    assert graphsim.build(home).engine.store.fingerprint == fingerprint
    newer = graphsim.build(home, wordnet=tiny_wordnet.write(tmp_path / "newer", first_offset=120))
    assert stored(home) == before and newer.similarity("food", "animal", "hso") == 16
    assert graphsim.build(home, wordnet=tmp_path / "dict").engine.store.fingerprint == fingerprint


def test_edits_stand_when_the_sources_change_the_same_things(shop, tmp_path):
    edit(
        shop,
        lambda s: [
            *move(s["apple"], s["fruit"], s["food"]),
            s["orange"]._replace(gloss="mine"),
            *term("fig", s["fruit"]),
            (s["kale"].id,),
            ("kale", s["kale"].id),
            ("IS_A", s["kale"].id, s["vegetable"].id),
        ],
    )
    changed = SHOP.replace("apple,fruit", "apple,vegetable").replace("a citrus fruit", "theirs")
    (tmp_path / "shop.csv").write_text(changed + "fig,food,in the file\nkale,fruit,\n")
    notes = run(shop, "build").stderr
    now = stored(shop)
    assert now["apple.n.01"][1] == ["food.n.01"] and now["orange.n.01"][0] == "mine"
    assert (now["fig.n.01"][0], now["fig.n.02"][0]) == ("a kind of fruit", "in the file")
    assert "kale.n.01" not in now and all(name in notes for name in ("apple.n", "orange.n", "kale.n"))


def test_a_sense_goes_to_the_rank_that_it_was_given(tmp_path, tiny_folder):
    (tmp_path / "t.csv").write_text("child,parent\ndog,bread.n.01\n")
    home = graphsim.build(tmp_path / "home", wordnet=tiny_folder, taxonomy=tmp_path / "t.csv").engine.home
    edit(home, lambda s: [Sense("dog", "00000140-n", 2), Sense("dog", "concept:dog", 1, origin="taxonomy")])
    readings = graphsim.build(home).engine.lexicon.readings(["dog"])["dog"]
    assert [reading.synset for reading in readings] == ["dog.n.02", "dog.n.01"]


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (SHOP.replace("kale,vegetable,a leafy green\n", ""), r"no longer have kale\.n\.01"),
        (SHOP + "orange,apple,\n", r"apple\.n\.01 -IS_A-> orange\.n\.01, which would close a cycle"),
    ],
    ids=["gone", "cycle"],
)
def test_an_edit_that_no_longer_fits_is_named_and_can_be_restored(shop, tmp_path, rows, named):
    edit(shop, lambda s: [*term("cavolo", s["kale"]), is_a(s["apple"].id, s["orange"].id)])
    before = stored(shop)
    (tmp_path / "shop.csv").write_text(rows)
    with pytest.raises(graphsim.InputError, match=named):
        graphsim.build(shop)
    assert stored(shop) == before and not graphsim.backups(shop)

    assert "you added the link" in run(shop, "build", "--discard", "conflicts").stderr
    assert stored(shop) != before and "cavolo.n.01" in stored(shop)
    (backup,) = graphsim.backups(shop)
    assert backup.name in run(shop, "restore").stdout
    run(shop, "restore", backup.name)
    assert stored(shop) == before and len(graphsim.backups(shop)) == 2
    with pytest.raises(graphsim.InputError, match="no backup"):
        graphsim.restore("../home", shop)


@pytest.mark.parametrize("option", [["--fresh"], ["--discard", "all"]])
def test_leaving_edits_out_lists_them_and_keeps_a_copy(tiny, option):
    home = tiny.engine.home
    edit(home, lambda s: term("puppy", s["dog"]))
    assert "you added the synset puppy.n.01" in run(home, "build", *option).stderr
    assert graphsim.open(home).engine.store.fingerprint == tiny.engine.store.fingerprint
    assert "puppy.n.01" in stored(home / "backups" / graphsim.backups(home)[0].name)


def test_from_networkx_replaces_a_store_only_when_asked(tmp_path):
    first, other = nx.DiGraph([("a", "b")]), nx.DiGraph([("x", "y")])
    graphsim.from_networkx(first, tmp_path)
    with pytest.raises(graphsim.InputError, match=r"(?s)replace=True.*deleted the synset a\.n\.01"):
        graphsim.from_networkx(other, tmp_path)
    first.add_edge("c", "b")
    assert graphsim.from_networkx(first, tmp_path).similarity("a", "c", "path") == 1 / 3
    assert graphsim.build(tmp_path).similarity("a", "c", "path") == 1 / 3 and not graphsim.backups(tmp_path)
    assert graphsim.from_networkx(other, tmp_path, replace=True).similarity("a", "c", "path") is None
    assert graphsim.restore(graphsim.backups(tmp_path)[0].name, tmp_path).similarity("a", "c", "path")


def damage(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 4
    path.unlink()
    path.write_bytes(content)


def test_a_damaged_store_is_repaired_with_its_edits(shop, tmp_path):
    edit(shop, lambda s: term("fig", s["fruit"]))
    before = stored(shop)
    (tmp_path / "shop.csv").unlink()
    for name in ("graph.gsim", "spare.gsim", "graph.gsim"):
        damage(shop / name)
        run(shop, "build")
        assert stored(shop) == before
    (shop / "graph.gsim").unlink()
    assert stored(shop) == before


def test_a_store_past_repair_is_not_silently_replaced(shop, tmp_path):
    damage(shop / "graph.gsim")
    damage(shop / "spare.gsim")
    with pytest.raises(graphsim.StoreError, match=r"no whole spare copy.*--taxonomy"):
        graphsim.build(shop)
    assert graphsim.build(shop, taxonomy=tmp_path / "shop.csv").engine.store.size == 6
    assert len(list(shop.glob("graph.gsim.damaged-*"))) == 1
