"""Derived data follows what it was made from: code, corpora, IC files and encoders."""

import pickle

import numpy as np
import pytest
from helpers import run

import graphsim
from graphsim.arrays.bundles import Bundle
from graphsim.store import indexes
from graphsim.store.graph import Store


def numbered(number):
    return lambda store: Bundle({"number": number}, {"numbers": np.arange(number)})


def test_an_index_follows_its_code_and_the_irregular_forms(tiny, monkeypatch):
    home = tiny.engine.home
    assert Store.open(home).index("mine", numbered(1)).meta == {"number": 1}
    assert Store.open(home).has_index("mine")
    assert Store.open(home).index("mine", numbered(2)).meta == {"number": 1}
    monkeypatch.setattr(indexes, "module_version", lambda module: "later")
    assert not Store.open(home).has_index("mine")
    assert Store.open(home).index("mine", numbered(3)).meta == {"number": 3}
    meta, arrays = Store.open(home).bundle
    other = Store(Bundle(meta | {"irregular": {}}, arrays), home)
    assert other.index("mine", numbered(4)).meta == {"number": 4}
    assert len(list((home / "indexes").glob("mine.*"))) == 1


def test_an_index_under_another_name_is_not_used(tiny):
    home, store = tiny.engine.home, tiny.engine.store
    store.index("one", numbered(1))
    store.index("two", numbered(2))
    (one,), (two,) = ((home / "indexes").glob(f"{name}.*") for name in ("one", "two"))
    one.replace(two)
    assert not Store.open(home).has_index("two")
    assert Store.open(home).index("two", numbered(2)).meta == {"number": 2}


def test_indexes_of_other_graphs_are_kept_until_dropped(tiny):
    home, store = tiny.engine.home, tiny.engine.store
    store.index("mine", numbered(1))
    assert store.index("mine", numbered(2), graph="abc").meta == {"number": 2}
    assert Store.open(home).has_index("mine")
    store.drop_indexes({"abc"})
    assert not store.has_index("mine") and Store.open(home).has_index("mine", graph="abc")


def test_a_corpus_replaced_or_removed_by_another_process(tiny, tmp_path):
    home = tiny.engine.home
    tiny.add_corpus("c", texts=["duck dog", "robin"])
    graphs = tiny, pickle.loads(pickle.dumps(tiny))

    def answers(graph):
        return (
            graph.similarity("duck", "dog", "dice", corpus="c"),
            graph.nearest("duck", 1, "dice", among=["dog", "robin"], corpus="c"),
            graph.similarity("duck", "robin", "res", ic="c"),
        )

    before = answers(tiny)
    assert before[:2] == (1, [("dog", 1)]) and answers(graphs[1]) == before
    (tmp_path / "new.txt").write_text("duck robin\ndog\ndog\n")
    run(home, "corpus", "add", "c", tmp_path / "new.txt", "--replace")
    after = answers(graphsim.open(home))
    assert after[:2] == (0, [("robin", 1)]) and after[2] != before[2]
    assert [answers(graph) for graph in graphs] == [after, after]
    run(home, "corpus", "remove", "c")
    for graph in graphs:
        with pytest.raises(graphsim.InputError, match="no corpus 'c'"):
            answers(graph)


def write_ic(folder, birds):
    folder.mkdir(exist_ok=True)
    (folder / "counts.dat").write_text(f"100n 80 ROOT\n110n 60\n130n {birds}\n150n 5\n160n 5\n")


def test_an_ic_file_that_is_edited_or_found_in_another_folder(tiny, tmp_path, monkeypatch):
    copy = pickle.loads(pickle.dumps(tiny))
    for folder, birds in (("a", 10), ("a", 20), ("a", 40), ("b", 10), ("a", 40)):
        write_ic(tmp_path / folder, birds)
        monkeypatch.chdir(tmp_path / folder)
        for graph in (tiny, copy):
            for ic in ("counts.dat", tmp_path / folder / "counts.dat"):
                assert graph.similarity("duck", "robin", "res", ic=ic) == pytest.approx(np.log(80 / birds))


def test_a_scorer_is_kept_while_its_file_stays_the_same(tiny, tmp_path):
    write_ic(tmp_path, 10)
    ic = tmp_path / "counts.dat"
    assert tiny.engine.scorer("res", ic=ic) is tiny.engine.scorer("res", ic=ic)
