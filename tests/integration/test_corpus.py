import gzip
import json
import subprocess
import sys

import numpy as np
import pytest
from corpus_reference import ON_COUNTS, ON_DOCUMENTS, TERMS, TEXTS, VOCABULARY
from helpers import free_port, rated, run, shared
from numpy.testing import assert_allclose
from scipy.stats import spearmanr

import graphsim
from graphsim.corpus import counting
from graphsim.loader.neo4j import sync

SENTENCES = ["w0 w1 duck w5", "w2 dog w1 w12", "the robin w39 w3"]
WITH_DUCKS = [*TEXTS, " ".join(["duck", "w0"] * 9)]


def assert_same_scores(served, embedded, texts, cases):
    for name, options in cases:
        found, expected = (
            graph.matrix(texts, measure=name, corpus="c", **options) for graph in (served, embedded)
        )
        assert_allclose(found, expected, atol=1e-12, err_msg=name)


@pytest.mark.parametrize("min_count", [1, 4])
def test_both_engines_prune_alike(tiny, empty, min_count):
    about = tiny.add_corpus("c", texts=WITH_DUCKS, min_count=min_count)
    sync.load(empty, tiny.engine.home, ["c"])
    with graphsim.connect() as served:
        assert served.corpora() == [about]
        assert served.query("MATCH ()-[e:CO_OCCURS]->() RETURN count(e) AS n, min(e.count) AS least") == [
            {"n": about.pairs, "least": min_count}
        ]
        assert served.query(
            "MATCH (:Word {text: 'w0'})-[:CO_OCCURS]-()-[:HAS_SENSE]->(s) RETURN s.name AS s"
        ) == [{"s": "duck.n.01"}]
        assert_same_scores(served, tiny, VOCABULARY[::3], ON_COUNTS)
        assert served.similarity("duck", "dog", "lin", ic="c") == pytest.approx(
            tiny.similarity("duck", "dog", "lin", ic="c")
        )
        served.remove_corpus("c")
        assert served.corpora() == [] and served.query("MATCH (w:Word) RETURN count(w) AS n") == [{"n": 14}]


def test_a_client_that_has_the_corpus_reads_phrases_and_documents(tiny, empty):
    tiny.add_corpus("c", texts=WITH_DUCKS)
    sync.load(empty, tiny.engine.home, ["c"])
    with graphsim.connect(home=tiny.engine.home) as served:
        assert_same_scores(served, tiny, TERMS, ON_COUNTS + ON_DOCUMENTS)
        assert_same_scores(served, tiny, SENTENCES, [("sts", {}), ("stasis", {})])
    assert not (tiny.engine.home / "mirrors").exists()


@pytest.mark.parametrize("min_count", [1, 4])
def test_a_client_with_no_store_fetches_the_counts(tiny, empty, tmp_path, min_count):
    tiny.add_corpus("c", texts=WITH_DUCKS, min_count=min_count)
    sync.load(empty, tiny.engine.home, ["c"])
    with graphsim.connect(home=tmp_path / "client") as served:
        assert_same_scores(served, tiny, SENTENCES, [("sts", {}), ("stasis", {})])
        for name, options in ON_COUNTS:
            options = options | {"corpus": "c"}
            assert served.nearest("w1", 5, name, **options) == tiny.nearest("w1", 5, name, **options)
            assert str(served.explain("w1", "w5", name, **options)) == str(
                tiny.explain("w1", "w5", name, **options)
            )
            with pytest.raises(graphsim.ServerError, match="single words"):
                served.similarity("w0 w1", "w2", name, **options)
        for name, options in ON_DOCUMENTS:
            with pytest.raises(graphsim.ServerError, match="single words"):
                served.similarity("w1", "w2", name, corpus="c", **options)


def test_a_clients_other_corpus_of_the_same_name_is_not_used(tiny, empty):
    tiny.add_corpus("c", texts=WITH_DUCKS)
    sync.load(empty, tiny.engine.home, ["c"])
    expected = tiny.nearest("w1", 5, "pmi", corpus="c")
    tiny.add_corpus("c", texts=["w0 w1 w2"], replace=True)
    with graphsim.connect(home=tiny.engine.home) as served:
        assert served.nearest("w1", 5, "pmi", corpus="c") == expected
        with pytest.raises(graphsim.ServerError, match="single words"):
            served.similarity("w0 w1", "w2", "pmi", corpus="c")


def test_every_kind_of_input_gives_the_same_corpus(tiny, tmp_path):
    texts, home = ["A duck, a robin; a dog.", 'The "dog" barks', "null"], tmp_path / "home"
    (folder := tmp_path / "folder" / "deep").mkdir(parents=True)
    for at, text in enumerate(texts):
        (folder / f"{at}.txt").write_text(text.replace(" ", "\r\n", 1))
    (folder / ".DS_Store").write_bytes(b"\0\1")
    (tmp_path / "lines.txt").write_text("\n\n".join(texts))
    (tmp_path / "rows.jsonl.gz").write_bytes(
        gzip.compress("".join(json.dumps({"title": "x", "text": t}) + "\n" for t in texts).encode())
    )
    (tmp_path / "rows.csv").write_text(
        "id,Review,stars\n" + "".join('1,"{}",5\n'.format(t.replace('"', '""')) for t in texts)
    )
    expected = tiny.add_corpus("plain", texts=texts).fingerprint
    for name in ("folder", "lines.txt", "rows.jsonl.gz", "rows.csv"):
        assert tiny.add_corpus("c", tmp_path / name, replace=True).fingerprint == expected, name
    run(home, "corpus", "add", "piped", "-", input="\n".join(texts))
    assert tiny.engine.usage("piped").about.fingerprint == expected
    assert "piped" in run(home, "corpus", "list").stdout
    run(home, "corpus", "remove", "piped")
    assert "piped" not in tiny.engine.corpus_folder.names()


def test_brown_by_name(tiny):
    about = tiny.add_corpus("brown", "brown")
    assert about.documents == 500 and 1_000_000 < about.tokens < 1_100_000


def test_semsim_learns_synonyms(g):
    assert g.similarity("car", "automobile", "semsim") > 0.8 > 0.2 > g.similarity("car", "banana", "semsim")


def test_targets_on_wikipedia(tiny):
    tiny.add_corpus("wiki", shared("data/corpus"))
    for name, data, target in (
        ("pmi", "ws353", 0.60),
        ("socpmi", "men-dev", 0.52),
        ("sahami", "men-dev", 0.52),
    ):
        xs, ys, ratings = rated(f"words/{data}")
        assert (
            spearmanr(np.nan_to_num(tiny.pairs(xs, ys, name, corpus="wiki")), ratings).statistic >= target
        ), name


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    address, quiet = (
        f"tcp://127.0.0.1:{free_port()}",
        {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path},
    )
    dask, local = [sys.executable, "-m", "dask"], ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    processes = [subprocess.Popen([*dask, "scheduler", "--host", address, *local], **quiet)]
    processes += [
        subprocess.Popen(
            [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *local],
            **quiet,
        )
        for _ in range(2)
    ]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield address, processes[1], client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_even_when_a_worker_dies(tiny, tmp_path, cluster, monkeypatch):
    address, victim, client = cluster
    texts = TEXTS * 900
    tiny.add_corpus("c", texts=texts)
    expected = (tmp_path / "home/corpora/c.gsim").read_bytes()
    (tmp_path / "pairs.csv").write_text("w0,w1\nw3,w39\nw2,absent\n")
    scoring = (tmp_path / "home", "score", tmp_path / "pairs.csv", "-m", "pmi", "--corpus", "c")
    assert run(*scoring, "--scheduler", address).stdout == run(*scoring).stdout

    def killing():
        for at, text in enumerate(texts):
            if at == len(texts) // 2:
                assert len(client.nthreads()) == 2
                victim.kill()
            yield text

    monkeypatch.setattr(counting, "SHARD_BYTES", 1 << 18)
    tiny.add_corpus("c", texts=killing(), scheduler=address, replace=True)
    assert (tmp_path / "home/corpora/c.gsim").read_bytes() == expected and len(client.nthreads()) == 1


def test_no_scheduler_is_an_error(tiny):
    with pytest.raises(graphsim.ServerError, match="No Dask scheduler"):
        tiny.add_corpus("c", texts=["text"], scheduler=f"tcp://127.0.0.1:{free_port()}")
