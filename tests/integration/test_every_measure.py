"""Every measure through every call on both engines. Its entry in the registry enrols a new measure."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import graphsim
from graphsim import queries
from graphsim.measures import registry

WORDS = [
    "car",
    "Buses",
    "dog",
    "puppy",
    "glasses",
    "walk",
    "running",
    "hot",
    "cold",
    "quickly",
    "coffee",
    "qqqq",
    "",
]
SENSES = ["dog.n.01", "ice cream", "run.v.01"]
SENTENCES = [
    "A man is playing the guitar.",
    "The guy plays a flute!",
    "A man isn't playing the guitar",
    "Ice creams cost $1,000.50 in the U.S.",
    "The coffee is hot",
    "The coffee is cold",
    "it was",
    "qqqq zzzz",
    "",
]
VARIANTS = [
    ("li", {"shared_lemma": True}),
    ("lin", {"ic": "glosses"}),
    ("jcn-linear", {"ic": "ic-bnc"}),
    ("jcn-linear", {"ic": "glosses"}),
    ("wup", {"pos": "v"}),
    ("lch", {"virtual_root": False}),
    ("sr", {"synonyms_score_one": True}),
    ("sr", {"pos": "n"}),
    ("context-wide", {"query_type": 2, "weighting": "frequency"}),
    ("context-wide", {"documents": 0}),
    ("context-wide", {"documents": 0, "window": 5, "weighting": "frequency"}),
    ("socpmi", {"delta": 1.0, "gamma": 2.0}),
    ("omiotis", {"corpus": "glosses"}),
    ("symss", {"word_measure": "lesk"}),
    ("related", {"encoder": "default"}),
    ("similar", {"encoder": "default"}),
    (None, {}),
]
CASES = [(name, {}) for name in graphsim.MEASURES] + VARIANTS


def cases(chosen):
    return pytest.mark.parametrize(
        ("name", "options"), chosen, ids=[" ".join([str(n), *map(str, o.values())]) for n, o in chosen]
    )


def on_senses(name):
    measure = registry.find(name)
    return measure.compares == "words" and measure.takes("pos")


def texts_for(name):
    measure = registry.find(name)
    if measure.compares == "words":
        return WORDS + SENSES * on_senses(name)
    return SENTENCES if measure.compares == "sentences" else WORDS + SENSES + SENTENCES[:6]


def tolerance(name):
    """Dense vectors are single precision."""
    return {"atol": 1e-5} if name in ("vector", "related", "similar", None) else {"atol": 1e-12, "rtol": 1e-9}


@cases(CASES)
def test_the_calls_agree(g, name, options):
    texts, (low, high) = texts_for(name), registry.find(name).range
    table = g.matrix(texts, measure=name, **options)
    xs, ys = np.repeat(texts, len(texts)), texts * len(texts)
    assert_allclose(g.pairs(xs, ys, name, **options).reshape(table.shape), table, **tolerance(name))
    assert_allclose(table, table.T, **tolerance(name))
    scored = table[~np.isnan(table)]
    assert (
        len(set(scored.round(6))) >= 3
        and np.isfinite(scored).all()
        and low <= scored.min()
        and scored.max() <= high
    )
    for i, j in [(0, 1), (2, 3), (5, 6), (7, 8), (0, 0), (0, -1), (-2, 2), (4, 5)]:
        explanation = g.explain(texts[i], texts[j], name, **options)
        assert_allclose(
            np.array(g.similarity(texts[i], texts[j], name, **options), float), table[i, j], **tolerance(name)
        )
        assert_allclose(np.array(explanation.score, float), table[i, j], **tolerance(name))
        assert (
            explanation.reason in str(explanation)
            and len(explanation.reason) > 8
            and isinstance(explanation.graph, nx.DiGraph)
        )

    threshold = float(np.quantile(scored[scored < high], 0.7)) + 1e-4
    found = g.duplicates(texts, threshold, name, **options) if name else None
    assert not name or {pair[:2] for pair in found} == {
        (i, j) for i, j in np.argwhere(table >= threshold).tolist() if i < j and texts[j]
    }
    query = int(np.argmin(np.isnan(table).all(axis=1)))  # the first text that has any score
    others, row = texts[query + 1 :], table[query, query + 1 :]
    best = g.nearest(texts[query], 2, name, among=others, **options)
    expected = np.sort(row[~np.isnan(row)])[::-1][:2]
    assert best and len(best) == len(expected)
    assert_allclose([score for _, score in best], expected, **tolerance(name))
    assert g.pairs([], [], name, **options).shape == (0,) and g.matrix([], texts, name, **options).shape == (
        0,
        len(texts),
    )
    assert np.isnan(g.matrix([""], ["qqqq"], name, **options)).item() == (
        registry.find(name).compares != "sentences"
    )


@cases([case for case in CASES if registry.find(case[0]).compares != "sentences"])
def test_nearest_gives_the_scores_of_pairs(g, name, options):
    found = g.nearest("Cars" if on_senses(name) else "car", 8, name, **options) or g.nearest(
        "walk", 8, name, **options
    )
    words, scores = zip(*found, strict=True)
    query = "walk" if options.get("pos") == "v" else "Cars" if on_senses(name) else "car"
    assert len(set(words)) == 8 and "car" not in words and list(scores) == sorted(scores, reverse=True)
    assert_allclose(g.pairs([query] * 8, words, name, **options), scores, **tolerance(name))


@cases(CASES)
def test_neo4j_gives_the_same(g, served, name, options):
    texts = texts_for(name)
    table = g.matrix(texts, measure=name, **options)
    assert_allclose(served.matrix(texts, measure=name, **options), table, **tolerance(name))
    assert_allclose(
        served.pairs(texts, texts[::-1], name, **options), np.diag(table[:, ::-1]), **tolerance(name)
    )
    for a, b in (texts[:2], texts[2:4], texts[-2:]):
        ours, theirs = (graph.explain(a, b, name, **options) for graph in (g, served))
        assert (theirs.score, theirs.reason) == (pytest.approx(ours.score, abs=1e-5), ours.reason)
        assert set(theirs.graph.edges) == set(ours.graph.edges)
    ours, theirs = (graph.nearest(texts[0], 3, name, among=texts[1:], **options) for graph in (g, served))
    assert_allclose([score for _, score in theirs], [score for _, score in ours], **tolerance(name))


@pytest.mark.parametrize("name", ["wup", "sr", "dice", "related"])
def test_neo4j_finds_the_same_nearest(g, served, name):
    assert served.nearest("puppy", 12, name) == g.nearest("puppy", 12, name) != []


@pytest.mark.parametrize("name", queries.names())
def test_each_query_runs_as_it_stands(g, served, name):
    options = {"documents": 0} if name == "context-wide" else {}
    pairs = [
        ("car", "bus"),
        ("glasses", "cup"),
        ("hot", "cold"),
        ("walk", "run"),
        ("car", "car"),
        ("car", "qqqq"),
    ]
    if registry.find(name).takes("pos"):
        pairs += [("dog.n.01", "cat.n.01"), ("ice cream", "dessert")]
    assert queries.text(name).startswith(f"// {name}: ")
    for a, b in pairs:
        (row,) = served.query(queries.text(name), a=a, b=b)
        assert row["score"] == pytest.approx(g.similarity(a, b, name, **options), abs=1e-5), (a, b)
