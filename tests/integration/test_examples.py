"""The package's opening example, which needs WordNet."""

import doctest

import graphsim


def test_the_opening_example(g, home, monkeypatch):
    monkeypatch.setenv("GRAPHSIM_HOME", str(home))
    results = doctest.testmod(graphsim, verbose=False)
    assert results.attempted > 0
    assert results.failed == 0
