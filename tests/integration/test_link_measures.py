import math
import random

import numpy as np
import pytest
import reference
from helpers import rated, shared_rows
from numpy.testing import assert_allclose
from scipy.stats import spearmanr

from graphsim.measures.links import vector
from graphsim.measures.links.sr_explaining import best_path

HUBS = ["person.n.01", "city.n.01", "law.n.01"]


def near_and_far(source, chance, count):
    names = list(reference.synsets())
    return [reference.wander(source, chance.randrange(7), chance) for _ in range(count)] + chance.sample(
        names, count // 2
    )


@pytest.fixture(scope="module")
def perl():
    rows = shared_rows("reference/wordnet-similarity.tsv")
    return (
        [row["a"] for row in rows],
        [row["b"] for row in rows],
        {name: np.array([float(row[name]) for row in rows]) for name in ("lesk", "vector")},
    )


@pytest.fixture(scope="module")
def sr_cases():
    chance, cases = random.Random(0), []
    for source in [*HUBS, "good.a.01", "run.v.01", *chance.sample(sorted(reference.synsets()), 7)]:
        values = reference.sr_from(source)
        cases += [(source, target, values.get(target, 0)) for target in near_and_far(source, chance, 250)]
    return list(zip(*cases, strict=True))


@pytest.fixture(scope="module")
def hso_cases():
    chance = random.Random(0)
    sources = [
        *HUBS * 10,
        *["good.a.01", "snore.v.01", "kill.v.01", "quickly.r.01"] * 5,
        *chance.sample(sorted(reference.synsets()), 330),
    ]
    pairs = [(source, target) for source in sources for target in near_and_far(source, chance, 4)]
    pairs += [
        (a, b)
        for a in sources[:150]
        for b in sorted(name for name, value in reference.hso_from(a).items() if value == 1)[:1]
    ]
    return *zip(*pairs, strict=True), [reference.hso(a, b) for a, b in pairs]


def test_sr_is_the_best_path(either, sr_cases):
    xs, ys, expected = sr_cases
    assert_allclose(either.pairs(xs, ys, "sr"), expected, rtol=1e-9)


def test_hso_is_the_best_allowed_path(either, hso_cases):
    xs, ys, expected = hso_cases
    assert set(expected) >= {0, 1, 2, 3, 4, 5, 6, 7, 16}
    assert_allclose(either.pairs(xs, ys, "hso"), expected)
    assert_allclose(either.pairs(ys, xs, "hso"), expected)


def test_the_matrix_kernels_give_the_same(g, sr_cases, hso_cases):
    for measure, (xs, ys, expected) in (("sr", sr_cases), ("hso", hso_cases)):
        assert_allclose(np.diag(g.matrix(xs, ys, measure)), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("a", "b", "measure", "options", "expected"),
    [
        ("bumper_car.n.01", "vehicle.n.01", "hso", {}, 7),
        ("school.n.01", "private_school.n.01", "hso", {}, 16),
        ("up.a.01", "down.a.01", "hso", {}, 16),
        ("dog.n.01", "cat.n.01", "hso", {}, 3),
        ("dog.n.01", "cat.n.01", "hso", {"c": 10, "k": 2}, 4),
        ("car.n.01", "car.n.01", "sr", {}, 0.6),
        ("midday", "noon", "sr", {}, 0.5),
        ("dog.n.01", "cat.n.01", "lesk", {"stopwords": False}, 83),
        ("tensor#n#2", "cheek#n#3", "lesk", {"stopwords": False}, 38),
        ("Bhagavadgita#n#1", "stake_race#n#1", "lesk", {"stopwords": False}, 37),
        ("car", "automobile", "xsim", {}, 1),
        ("car", "automobile", "vector", {}, 1),
    ],
)
def test_known_values(either, a, b, measure, options, expected):
    assert either.similarity(a, b, measure, **options) == pytest.approx(expected)


def test_lesk_does_not_reward_function_words(g):
    def phrases(**options):
        return {
            line.split('"')[1]
            for line in g.explain("dog.n.01", "democracy.n.01", "lesk", **options).details[2:]
        }

    assert {"of", "the"} <= phrases(stopwords=False) and phrases().isdisjoint({"of", "by", "the"})


def test_lesk_is_perls_but_for_its_first_lemma_rule(g, perl):
    xs, ys, columns = perl
    differing = np.flatnonzero(g.pairs(xs, ys, "lesk", stopwords=False) != columns["lesk"])
    assert len(differing) <= 0.1 * len(xs)
    explained = [
        at for at in differing if g.engine.by_name.links([xs[at], ys[at]], ["ALSO_SEE", "PERTAINS_TO"])
    ]
    assert (
        len(differing) - len(explained) <= 3
    )  # ties between overlapping phrases, which Perl breaks by argument order


def test_vector_ranks_like_perl_and_is_close_to_the_unreduced_cosine(g, perl):
    xs, ys, columns = perl
    scores = g.pairs(xs, ys, "vector")
    assert spearmanr(scores, columns["vector"]).statistic >= 0.85
    texts, together, _ = vector.unreduced(g.engine.store)
    a, b = ((texts[g.engine.store.names.find(side)] @ together).toarray() for side in (xs, ys))
    exact = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    assert np.abs(scores - exact).mean() < 0.01 and np.abs(scores - exact).max() < 0.1


def test_sr_on_rg65(g):
    xs, ys, ratings = rated("words/rg65")
    assert spearmanr(g.pairs(xs, ys, "sr"), ratings).statistic >= 0.80


def test_explained_paths_give_the_scores(g, sr_cases, hso_cases):
    for a, b, expected in list(zip(*sr_cases, strict=True))[::90]:
        if a != b and expected:
            assert math.prod(
                step.weight * step.depth_factor for step in best_path(g.engine, a, b)
            ) == pytest.approx(expected)
    for a, b, expected in list(zip(*hso_cases, strict=True))[::12]:
        if 0 < expected < 16:
            directions = [line.split()[-1] for line in g.explain(a, b, "hso").details[2:]]
            assert 8 - len(directions) - sum(map(str.__ne__, directions, directions[1:])) == expected


def test_explanations_name_what_counts(either):
    assert "SCM" in str(either.explain("coast", "shore", "sr")) and "weight 0.517" in str(
        either.explain("coast", "shore", "sr")
    )
    overlap = either.explain("hot.a.01", "cold.a.01", "lesk")
    assert any("temperature" in line for line in overlap.details)
    assert "bow" in either.explain("cello.n.01", "viola.n.03", "vector").graph
    assert "carnivore" in str(either.explain("dog.n.01", "cat.n.01", "xsim"))
