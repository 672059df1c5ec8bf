import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from helpers import environment
from numpy.testing import assert_allclose, assert_array_equal

import graphsim

WORDS = ["car", "bus", "dog", "cats", "null", "qqqq"]


def work(graph, measure="lin"):
    return graph.pairs(WORDS * 4000, WORDS[::-1][1:] * 4800, measure)


def test_any_sequence_of_strings_will_do(g):
    expected = g.pairs(WORDS, WORDS[::-1], "wup")
    for make in (tuple, np.array, iter, lambda words: pd.Series(words, index=range(9, 3, -1))):
        assert_array_equal(g.pairs(make(WORDS), make(WORDS[::-1]), "wup"), expected)
    for column in (
        pd.Series(["car", None]),
        pd.Series(["car", pd.NA], dtype="string"),
        ["car", float("nan")],
    ):
        assert_array_equal(g.pairs(column, ["auto", "bus"], "path"), [1, np.nan])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.similarity("a", "b", "wupp"), "Did you mean 'wup'"),
        (lambda g: g.similarity("a", "b", "path", ic="seco"), "path has no option 'ic'"),
        (lambda g: g.similarity("a", "b", "li", alpha=-1), "alpha must be a number"),
        (lambda g: g.similarity("a", "b", "li", alpha=[1]), "alpha must be a number"),
        (lambda g: g.similarity("a", "b", "li", alpha=float("nan")), "alpha must be a number"),
        (lambda g: g.similarity("a", "b", "path", pos="x"), "pos must be one of"),
        (lambda g: g.similarity("a", "b", "lesk", stopwords="no"), "True or False"),
        (lambda g: g.similarity("a", "b", "lin", ic="nothing"), "no corpus 'nothing'"),
        (lambda g: g.similarity(3, "b", "path"), "must be a string"),
        (lambda g: g.pairs("car", "bus", "path"), "sequence of strings"),
        (lambda g: g.pairs(["a"], ["b", "c"], "path"), "as many xs as ys"),
        (lambda g: g.matrix(["a"] * 1_000_000, measure="path"), "GB"),
        (lambda g: g.nearest("car", -1, "path"), "k must be"),
        (lambda g: g.nearest("a car", measure="sts"), "among="),
        (lambda g: g.duplicates(["a"], 80), "at most 1"),
        (lambda g: g.query("RETURN 1"), "graphsim.connect"),
    ],
)
def test_bad_input_gets_a_message_that_names_it(g, call, message):
    with pytest.raises(graphsim.GraphsimError, match=message):
        call(g)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_get_the_same(either, method):
    expected = work(either)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        for found in pool.map(work, [either] * 2):
            assert_array_equal(found, expected)


def test_a_forked_child_can_use_its_parents_graph(either):
    expected, queue = work(either, "wup"), (context := multiprocessing.get_context("fork")).Queue()
    child = context.Process(target=lambda: queue.put(work(either, "wup")))
    child.start()
    assert_array_equal(queue.get(timeout=60), expected)
    child.join()
    assert_array_equal(work(either, "wup"), expected)


def test_a_pickle_holds_no_arrays(g):
    assert len(pickle.dumps(g)) < 1000


@pytest.mark.parametrize("opening", [graphsim.open, pytest.param(graphsim.connect, marks=pytest.mark.late)])
def test_sixteen_threads_get_the_same_from_a_graph_just_opened(opening, g, home, request):
    if opening is graphsim.connect:
        request.getfixturevalue("served")
    jobs = [
        (name, WORDS[at:] + WORDS[:at])
        for name in ("path", "lin", "hso", "sr", "lesk", "dice", "stasis", "related")
        for at in range(6)
    ]
    expected = [g.pairs(WORDS, others, name) for name, others in jobs]
    with opening(home=home) as cold, ThreadPoolExecutor(16) as pool:
        found = list(pool.map(lambda job: cold.pairs(WORDS, job[1], job[0]), jobs * 4))
    assert_allclose(found, expected * 4, atol=1e-5)


def test_results_do_not_depend_on_the_hash_seed(g, home):
    code = """if True:
        import graphsim
        g = graphsim.open()
        for m in ("wup", "hso", "xsim", "related", "socpmi"):
            print(g.explain("bank", "shore", m), g.nearest("bank", 5, m))
        print(g.explain("a dog barks at two cats", "the hounds bark", "sts"))
        print(g.explain("a dog barks", "the hounds bark"))"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=environment(home, PYTHONHASHSEED=seed))
        for seed in "12"
    }
    assert len(outputs) == 1


def test_one_comparison_imports_nothing_heavy(g, home):
    code = """if True:
        import sys
        from graphsim.cli import cli
        cli(["compare", "car", "bus", "-m", "path"], standalone_mode=False)
        print([name for name in ("numba", "scipy", "nltk", "neo4j", "networkx") if name in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", code], env=environment(home), text=True).endswith(
        "0.5000\n[]\n"
    )


def test_repeated_queries_prepare_the_candidates_once(g, monkeypatch):
    texts, scorer, prepared = (
        ["a dog barks", "a cat is sleeping", "stocks fell"],
        g.engine.scorer("stasis"),
        [],
    )
    original = scorer.prepare
    monkeypatch.setattr(scorer, "prepare", lambda found: prepared.append(len(found)) or original(found))
    assert [
        g.nearest(query, 1, "stasis", among=texts)[0][0] for query in ("hounds bark", "cats sleep")
    ] == texts[:2]
    assert sorted(prepared) == [1, 1, 3]
    texts[2] = "cats sleep"
    assert g.nearest("cats sleep", 1, "stasis", among=texts) == [("cats sleep", pytest.approx(1))]
