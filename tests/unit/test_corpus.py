import gzip

import corpus_reference
import numpy as np
import pytest
from corpus_reference import ON_COUNTS, ON_DOCUMENTS, TERMS, TEXTS
from numpy.testing import assert_allclose

import graphsim
from graphsim.corpus import counting
from graphsim.measures.usage.semsim_features import observe
from graphsim.text.tokens import tokens


@pytest.fixture
def counted(tiny):
    tiny.add_corpus("c", texts=TEXTS)
    return tiny


@pytest.mark.parametrize(("name", "options"), ON_COUNTS + ON_DOCUMENTS)
def test_against_plain_counting(counted, name, options):
    expected = [[corpus_reference.MEASURES[name](x, y, **options) for y in TERMS] for x in TERMS]
    assert_allclose(counted.matrix(TERMS, measure=name, corpus="c", **options), expected, atol=1e-12)
    assert counted.similarity("w0", "absent", name, corpus="c", **options) is None
    assert "does not have 'absent'" in counted.explain("w0", "absent", name, corpus="c", **options).reason


def test_the_default_pruning_is_the_least_that_fits(tiny, monkeypatch):
    monkeypatch.setattr(counting, "MOST_PAIRS", 200)
    about = tiny.add_corpus("auto", texts=TEXTS)
    assert about.pairs <= 200 < tiny.add_corpus("looser", texts=TEXTS, min_count=about.min_count - 1).pairs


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
    company = tiny.engine.usage("c").neighbours_of(["is", "other"], 1)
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


def test_semsim_patterns_and_too_few_synonyms(tiny):
    tiny.add_corpus("c", texts=["a car or auto b", "ice cream is a car"])
    first, second = observe(tiny.engine.usage("c"), [("car", "auto"), ("car", "ice cream")], few=0).patterns
    assert set(first) == {"X or Y", "a X or Y", "X or Y b", "a X or Y b"} and set(second) == {"Y is a X"}
    with pytest.raises(graphsim.InputError, match="noun synonyms"):
        tiny.similarity("car", "auto", "semsim", corpus="c")
