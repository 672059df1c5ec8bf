import gzip
import json
import math
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from helpers import free_port, rated, run, shared
from numpy.testing import assert_allclose
from scipy.stats import spearmanr

import graphsim
from graphsim.corpus import counting
from graphsim.loader.neo4j import sync
from graphsim.measures.usage import semsim
from graphsim.text.tokens import tokens

VOCABULARY = [f"w{number}" for number in range(40)]
TERMS = ["w0", "w1", "w5", "w12", "w39", "w0 w1"]


@pytest.fixture(scope="module")
def documents():
    chance = random.Random(0)
    return [
        chance.choices(VOCABULARY, [1 / (rank + 1) for rank in range(40)], k=chance.randrange(1, 60))
        for _ in range(80)
    ]


@pytest.fixture
def counted(tiny, documents):
    tiny.add_corpus("c", texts=[" ".join(words) for words in documents])
    return tiny


def places(words, term):
    return [at for at in range(len(words)) if words[at : at + len(term.split())] == term.split()]


def around(documents, term, before, after):
    size = len(term.split())
    return Counter(
        w
        for words in documents
        for at in places(words, term)
        for w in words[max(0, at - before) : at] + words[at + size : at + size + after]
    )


def cosine(x, y, binary=False):
    x, y = (Counter(set(side)) for side in (x, y)) if binary else (x, y)
    return (
        sum(x[word] * y[word] for word in x) / math.hypot(*x.values()) / math.hypot(*y.values())
        if x and y
        else math.nan
    )


def best(documents, terms, most):
    mean, held = (
        np.mean([len(words) for words in documents]),
        [sum(bool(places(words, t)) for words in documents) for t in terms],
    )

    def bm25(words):
        counts = [len(places(words, term)) for term in terms]
        return sum(
            math.log(1 + (len(documents) - n + 0.5) / (n + 0.5))
            * f
            / (f + 1.2 * (0.25 + 0.75 * len(words) / mean))
            for f, n in zip(counts, held, strict=True)
        )

    return sorted(
        (words for words in documents if all(places(words, term) for term in terms)),
        key=lambda words: -bm25(words),
    )[:most]


def plain(name, documents, x, y, /, **options):
    if name in ("jaccard", "dice", "pmi"):
        a, b = ({at for at, words in enumerate(documents) if places(words, term)} for term in (x, y))
        both = len(a & b)
        return {
            "jaccard": both / len(a | b),
            "dice": 2 * both / (len(a) + len(b)),
            "pmi": both and math.log2(len(documents) * both / len(a) / len(b)),
        }[name]
    if name == "context-narrow":
        return (
            sum(
                np.nan_to_num(cosine(around(documents, x, *side), around(documents, y, *side)))
                for side in ((1, 0), (0, 1))
            )
            / 2
        )
    if name == "context-wide":
        most, window, joint = (
            options.get("documents", 100),
            options.get("window", 2),
            options.get("query_type", 1) == 1,
        )
        sets = [
            best(documents, sorted([x, y]) if joint else [term], most) if most else documents
            for term in (x, y)
        ]
        return cosine(
            around(sets[0], x, window, window),
            around(sets[1], y, window, window),
            options.get("weighting", "binary") == "binary",
        )
    if name == "sahami":
        holding, vectors = Counter(word for words in documents for word in set(words)), [Counter(), Counter()]
        for term, total in zip((x, y), vectors, strict=True):
            for words in best(documents, [term], options["documents"]):
                weights = {
                    word: count * math.log(len(documents) / holding[word])
                    for word, count in Counter(words).items()
                }
                kept = dict(sorted(weights.items(), key=lambda item: -item[1])[: options["terms"]])
                total.update({word: weight / math.hypot(*kept.values()) for word, weight in kept.items()})
        return cosine(*vectors)
    frequency, strength, raw = Counter(word for words in documents for word in words), {}, 0
    own = {term: sum(len(places(words, term)) for words in documents) for term in (x, y)}
    for term in (x, y):
        found = {
            w: math.log2(n * frequency.total() / (frequency[w] * own[term]))
            for w, n in around(documents, term, 5, 5).items()
        }
        strength[term] = {word: value for word, value in found.items() if value > 0}
    for mine, other in ((x, y), (y, x)):
        beta = math.log(own[mine]) ** 2 * math.log2(len(frequency)) / options["delta"]
        chosen = sorted(strength[mine], key=lambda word, mine=mine: (-strength[mine][word], word))[
            : int(beta)
        ]
        raw += sum(strength[other].get(word, 0) ** 3 for word in chosen) / beta
    return min(1, raw / options["scale"])


CASES = [
    ("jaccard", {}),
    ("dice", {}),
    ("pmi", {}),
    ("context-narrow", {}),
    ("socpmi", {"delta": 9.0, "scale": 1.0}),
    ("context-wide", {"documents": 0, "window": 3, "weighting": "frequency"}),
    ("context-wide", {"documents": 0, "window": 1}),
    ("context-wide", {}),
    ("context-wide", {"documents": 5, "window": 9, "weighting": "frequency"}),
    ("context-wide", {"documents": 7, "query_type": 2}),
    ("sahami", {"documents": 10, "terms": 6}),
]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_against_plain_counting(counted, documents, name, options):
    expected = [[plain(name, documents, x, y, **options) for y in TERMS] for x in TERMS]
    assert_allclose(counted.matrix(TERMS, measure=name, corpus="c", **options), expected, atol=1e-12)
    assert counted.similarity("w0", "absent", name, corpus="c", **options) is None
    assert "does not have 'absent'" in counted.explain("w0", "absent", name, corpus="c", **options).reason


@pytest.mark.parametrize("min_count", [1, 4])
def test_both_engines_prune_alike(tiny, documents, empty, min_count):
    about = tiny.add_corpus(
        "c", texts=[" ".join(words) for words in [*documents, ["duck", "w0"] * 9]], min_count=min_count
    )
    sync.load(empty, tiny.engine.home, ["c"])
    with graphsim.connect() as served:
        assert served.corpora() == [about]
        assert served.query("MATCH ()-[e:CO_OCCURS]->() RETURN count(e) AS n, min(e.count) AS least") == [
            {"n": about.pairs, "least": min_count}
        ]
        assert served.query(
            "MATCH (:Word {text: 'w0'})-[:CO_OCCURS]-()-[:HAS_SENSE]->(s) RETURN s.name AS s"
        ) == [{"s": "duck.n.01"}]
        for name, options in CASES[:7]:
            assert_allclose(
                *(
                    graph.matrix(VOCABULARY[::3], measure=name, corpus="c", **options)
                    for graph in (served, tiny)
                ),
                atol=1e-12,
            )
        assert served.similarity("duck", "dog", "lin", ic="c") == pytest.approx(
            tiny.similarity("duck", "dog", "lin", ic="c")
        )
        with pytest.raises(graphsim.InputError, match="single words"):
            served.similarity("w0 w1", "w2", "pmi", corpus="c")
        served.remove_corpus("c")
        assert served.corpora() == [] and served.query("MATCH (w:Word) RETURN count(w) AS n") == [{"n": 14}]


def test_the_default_pruning_is_the_least_that_fits(tiny, documents, monkeypatch):
    texts = [" ".join(words) for words in documents]
    monkeypatch.setattr(counting, "MOST_PAIRS", 200)
    about = tiny.add_corpus("auto", texts=texts)
    assert about.pairs <= 200 < tiny.add_corpus("looser", texts=texts, min_count=about.min_count - 1).pairs


def test_socpmi_worked_example(tiny):
    """The counts of the paper's toy corpus: 70 tokens, 43 types, and two neighbours in common."""
    texts = [
        "car recession",
        "automobile recession",
        "car",
        "car",
        *["car industry", "automobile industry"] * 3,
    ]
    texts += ["industry automobile industry"] * 2
    used = sum(len(text.split()) for text in texts)
    about = tiny.add_corpus("toy", texts=texts + [f"f{at % 39}" for at in range(70 - used)])
    assert (about.tokens, about.types) == (70, 43)
    usage = tiny.engine.usage("toy")
    assert usage.frequencies(["car", "automobile", "industry", "recession"])[0].tolist() == [6, 6, 10, 2]
    assert tiny.similarity(
        "car", "automobile", "socpmi", corpus="toy", delta=0.7, scale=20
    ) * 20 == pytest.approx(2.678, abs=0.001)


def test_repeats_count_and_windows_stop_at_documents(tiny):
    tiny.add_corpus("c", texts=["this this is is", "other"], window=1)
    company = tiny.engine.usage("c").company(["is", "other"], 1)
    assert dict(zip(map(company.spell, company.words), company.within.tolist(), strict=True)) == {
        "is": 2,
        "this": 1,
    }
    assert tiny.similarity("is", "other", "pmi", corpus="c") == 0
    with pytest.raises(graphsim.InputError, match="--window 2"):
        tiny.similarity("is", "this", "context-wide", corpus="c", documents=0)


def test_any_script(tiny):
    assert tokens("ＳＴＲＡßＥ cafe\u0301—Москва, हिन्दी 北京") == [
        "strasse",
        "café",
        "москва",
        "हिन्दी",
        "北",
        "京",
    ]
    tiny.add_corpus("c", texts=["我爱北京天安门", "北京和上海", "МОСКВА—हिन्दी", "京北"])
    assert tiny.pairs(["北京", "москва"], ["上海", "हिन्दी"], "jaccard", corpus="c").tolist() == [0.5, 1]


def test_ic_from_a_corpus_is_smoothed(tiny):
    tiny.add_corpus("c", texts=["ducks duck dog hound"])
    assert tiny.pairs(["duck", "robin", "bird"], ["duck", "robin", "bird"], "res", ic="c") == pytest.approx(
        -np.log([3 / 12, 1 / 12, 5 / 12])
    )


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


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "one"}\n{"text": \n', r"a\.jsonl, line 2"),
        ("a.txt", b"fine\ncaf\xe9\n", r"a\.txt, line 2, is not UTF-8"),
        ("a.txt.gz", gzip.compress(b"words " * 999)[:30], r"Cannot read .*a\.txt\.gz"),
        ("a.txt", b"...", "no words"),
    ],
)
def test_an_unreadable_file_is_named_and_the_old_corpus_stays(counted, tmp_path, name, content, message):
    before = counted.corpora()
    (tmp_path / name).write_bytes(content)
    with pytest.raises(graphsim.InputError, match=message):
        counted.add_corpus("c", tmp_path / name, replace=True)
    assert graphsim.open(tmp_path / "home").corpora() == before


@pytest.mark.parametrize(
    ("name", "message"),
    [("../up", "cannot name"), ("glosses", "built in"), ("seco", "cannot name"), ("c", "already")],
)
def test_names_that_cannot_be_used(counted, name, message):
    with pytest.raises(graphsim.InputError, match=message):
        counted.add_corpus(name, texts=["text"])


def test_semsim_patterns_and_training(g, tiny):
    tiny.add_corpus("c", texts=["a car or auto b", "ice cream is a car"])
    _, (first, second) = semsim.evidence(tiny.engine.usage("c"), [("car", "auto"), ("car", "ice cream")], 0)
    assert set(first) == {"X or Y", "a X or Y", "X or Y b", "a X or Y b"} and set(second) == {"Y is a X"}
    with pytest.raises(graphsim.InputError, match="noun synonyms"):
        tiny.similarity("car", "auto", "semsim", corpus="c")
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


def test_a_cluster_gives_the_same_even_when_a_worker_dies(tiny, tmp_path, documents, cluster, monkeypatch):
    address, victim, client = cluster
    texts = [" ".join(words) for words in documents] * 900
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
