import random

import numpy as np
import pytest
import reference
from helpers import shared_rows
from nltk.corpus import wordnet, wordnet_ic
from numpy.testing import assert_allclose
from worked_by_hand import IS_A_SCORES

import graphsim
from graphsim.loader.neo4j import sync

MEASURES = ["path", "lch", "wup", "li", "res", "lin", "jcn", "jcn-linear"]
IC_MEASURES = MEASURES[4:]


@pytest.fixture(scope="module")
def pairs():
    """Children with parents, siblings, short walks, and random pairs."""
    chance, names, both_ways = (
        random.Random(0),
        sorted(reference.synsets()),
        reference.hierarchy().to_undirected(as_view=True),
    )
    tangled = [name for name in names if reference.hierarchy().out_degree(name) > 1]
    verbs = [name for name in names if ".v." in name]
    starts = (
        chance.sample(tangled, 250)
        + chance.sample(names, 250)
        + chance.sample(verbs, 150)
        + [n for n in tangled if ".v." in n]
    )
    found = [(a, reference.wander(a, chance.randrange(5), chance, both_ways)) for a in starts]
    return found + [tuple(chance.sample(pool, 2)) for pool in (names, verbs) for _ in range(150)]


@pytest.mark.parametrize(
    ("measure", "ic"), [(m, None) for m in MEASURES] + [(m, "sanchez") for m in IC_MEASURES]
)
def test_against_networkx(either, pairs, measure, ic):
    expected = [reference.is_a(measure, a, b, ic or "seco") for a, b in pairs]
    xs, ys = zip(*pairs, strict=True)
    options = {"ic": ic} if ic else {}
    assert_allclose(either.pairs(xs, ys, measure, **options), expected, rtol=1e-9, atol=1e-12)
    assert_allclose(either.pairs(ys, xs, measure, **options), expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("measure", MEASURES)
def test_the_matrix_sweep_agrees_with_the_pair_merge(g, pairs, measure):
    xs, ys = zip(*pairs, strict=True)
    assert_allclose(
        g.matrix(xs, ys, measure).ravel(), g.pairs(np.repeat(xs, len(ys)), ys * len(xs), measure), rtol=1e-12
    )


def test_fractions_worked_by_hand_on_neo4j(tiny, empty):
    sync.load(empty, tiny.engine.home, ["graph"])
    with graphsim.connect() as served:
        for a, b, measure, options, expected in IS_A_SCORES:
            assert served.similarity(a, b, measure, **options) == pytest.approx(expected), (a, b, measure)


@pytest.mark.parametrize(
    ("a", "b", "measure", "options", "expected"),
    [
        ("dog.n.01", "dog.n.01", "wup", {}, 1),
        ("policeman.n.01", "chef.n.01", "wup", {}, 0.6364),
        ("actor.n.01", "performer.n.01", "wup", {}, 0.9474),
        ("performer.n.01", "actor.n.01", "wup", {}, 0.9474),
        ("dog.n.01", "cat.n.01", "path", {}, 0.2),
        ("dog.n.01", "cat.n.01", "lch", {}, 2.0281),
        ("dog.n.01", "cat.n.01", "li", {}, 0.4493),
        ("dog.n.01", "cat.n.01", "jcn-linear", {}, 0.8721),
        ("dog.n.01", "cat.n.01", "res", {"ic": "ic-semcor.dat"}, 7.2549),
        ("einstein.n.01", "physicist.n.01", "path", {}, 0.5),
        ("run.v.01", "eat.v.01", "lch", {}, 1.4663),
        ("run.v.01", "eat.v.01", "wup", {}, 0.2857),
        ("airliner.n.01", "airplane.n.01", "lin", {"ic": "ic-brown-add1"}, 0.8028),
        ("airliner.n.01", "airplane.n.01", "lin", {"ic": "ic-brown"}, None),
        ("haircloth.n.01", "haircloth.n.01", "jcn", {}, 1e7),
        ("entity.n.01", "entity.n.01", "lin", {}, 1),
        ("car", "automobile", "path", {}, 1),
        ("sit", "lounge", "path", {}, 0.5),
        ("dog", "chase", "path", {"pos": "verb"}, 1),
        ("car", "bus", "path", {"pos": "a"}, None),
    ],
)
def test_known_values(either, a, b, measure, options, expected):
    assert either.similarity(a, b, measure, **options) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("measure", MEASURES)
def test_no_score_comes_with_a_reason(either, measure):
    for a, b, reason in [
        ("cat.n.01", "buy.v.01", "noun and verb"),
        ("good.a.01", "bad.a.01", "adjective"),
        ("catss", "dog", "Did you mean"),
    ]:
        explanation = either.explain(a, b, measure)
        assert explanation.score is None and reason in explanation.reason


@pytest.mark.parametrize("measure", MEASURES)
def test_no_pair_outscores_a_sense_with_itself(g, pairs, measure):
    xs, ys = zip(*pairs, strict=True)
    assert not (g.pairs(xs, ys, measure) > g.pairs(xs, xs, measure) + 1e-12).any()


def test_nltk_where_it_is_right(g, pairs):
    brown = wordnet_ic.ic("ic-brown-add1.dat")
    nouns = [(wordnet.synset(a), wordnet.synset(b)) for a, b in pairs if ".n." in a and ".n." in b and a != b]
    xs, ys = ([synset.name() for synset in side] for side in zip(*nouns, strict=True))
    assert_allclose(g.pairs(xs, ys, "path"), [a.path_similarity(b) for a, b in nouns])
    assert_allclose(g.pairs(xs, ys, "lch"), [a.lch_similarity(b) for a, b in nouns])
    assert_allclose(
        g.pairs(xs, ys, "lin", ic="ic-brown-add1"), [a.lin_similarity(b, brown) for a, b in nouns], atol=1e-12
    )


def test_against_perl(either):
    rows = shared_rows("reference/wordnet-similarity.tsv")
    xs, ys = [row["a"] for row in rows], [row["b"] for row in rows]
    assert_allclose(either.pairs(xs, ys, "path"), [float(row["path"] or "nan") for row in rows])
    for measure in ("res", "lin", "jcn"):
        ours, theirs = (
            either.pairs(xs, ys, measure, ic="ic-semcor"),
            np.array([float(row[measure] or "nan") for row in rows]),
        )
        comparable = ours < 1e7
        assert comparable.sum() > 120
        assert_allclose(ours[comparable], theirs[comparable], rtol=1e-9, atol=1e-12)


def test_explain_gives_senses_glosses_ancestor_and_path(either):
    explanation = either.explain("dog", "cat.n.01", "wup")
    assert explanation.senses == ("dog.n.01", "cat.n.01") and "carnivore.n.01" in explanation.reason
    assert "feline mammal" in str(explanation)
    assert list(explanation.graph.successors("feline.n.01")) == [
        "carnivore.n.01"
    ] and explanation.graph.has_edge("dog", "dog.n.01")
    assert "travel.v.01" in either.explain("walk.v.01", "run.v.01", "wup").reason
    assert "virtual root" in either.explain("run.v.01", "eat.v.01", "lin").reason


def test_explained_paths_give_the_score(g, pairs):
    for a, b in pairs[::12]:
        explanation = g.explain(a, b, "path")
        assert explanation.score in (None, 1 / (explanation.graph.number_of_edges() + 1))


def test_nearest_is_a_usable_list(either):
    words = [word for word, _ in either.nearest("Motor-cars", 12, "wup")]
    assert words[:3] == ["car", "automobile", "auto"]
    assert "motorcar" not in words and len({word.replace(" ", "").replace("-", "") for word in words}) == 12
    assert (
        either.nearest("dog.n.01", 1, "lin")[0][0] == "domestic_animal.n.01"
        and either.nearest("qqqq", 3, "lin") == []
    )


def test_a_bad_ic_file_is_named(g, tmp_path):
    (tmp_path / "ic-bad.dat").write_text("wnver::x\n1740n 10 ROOT\nnonsense\n")
    with pytest.raises(graphsim.InputError, match="line 3"):
        g.similarity("dog", "cat", "lin", ic=tmp_path / "ic-bad.dat")
    with pytest.raises(graphsim.InputError, match=r"ic-brown\.dat"):
        g.similarity("dog", "cat", "lin", ic="ic-bron")
