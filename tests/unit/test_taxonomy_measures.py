import math

import pytest
from worked_by_hand import IS_A_SCORES


@pytest.mark.parametrize(("a", "b", "measure", "options", "expected"), IS_A_SCORES)
def test_fractions_worked_by_hand(tiny, a, b, measure, options, expected):
    assert tiny.similarity(a, b, measure, **options) == pytest.approx(expected)
    in_matrix = tiny.matrix([a], [b], measure, **options).item()
    assert in_matrix == pytest.approx(math.nan if expected is None else expected, nan_ok=True)


@pytest.mark.parametrize("measure", ["res", "lin", "li"])
def test_a_score_of_zero_has_no_minus_sign(tiny, measure):
    assert str(tiny.similarity("dog", "bread", measure)) == "0.0"
    assert str(tiny.matrix(["dog"], ["bread"], measure).item()) == "0.0"


@pytest.mark.parametrize("measure", ["res", "lin", "jcn", "jcn-linear"])
def test_a_sense_that_an_ic_file_does_not_count_has_no_score(tiny, tmp_path, measure):
    ic = tmp_path / "counts.dat"
    ic.write_text("100n 10 ROOT\n110n 5\n130n 2\n140n 1\n")  # entity, animal, bird and dog
    assert tiny.similarity("bird", "dog", measure, ic=ic) > 0
    explanation = tiny.explain("robin", "dog", measure, ic=ic)
    assert explanation.score is None and "has no count" in explanation.reason


def test_each_measure_explains_with_the_ancestor_that_it_used(tiny):
    assert "meet at entity.n.01, 2 links apart" in tiny.explain("duck", "entity", "path").reason
    assert "meet at animal.n.01, 3 links apart" in tiny.explain("duck", "dog", "wup").reason
    assert "IC (seco): duck.n.01 1.0000" in str(tiny.explain("duck", "bread", "lin"))
    assert "virtual root" in tiny.explain("walk", "think", "res").reason
    assert "no common ancestor" in tiny.explain("walk", "think", "lin", virtual_root=False).reason
