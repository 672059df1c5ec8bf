"""A store knows its sources, and keeps the user's edits as a layer over them."""

import numpy as np
import pytest
from store_edits import edit, term

import graphsim
from graphsim.loader import storing


def test_a_new_word_in_wordnet_gets_vectors_and_moves_no_others(g, tmp_path):
    g.pairs([], [], "related")
    storing.save(tmp_path, storing.current(g.engine.home))
    (tmp_path / "indexes").mkdir()
    for index in g.engine.home.glob("indexes/fitted.*"):
        (tmp_path / "indexes" / index.name).symlink_to(index)
    software = g.engine.by_name.synsets(["software.n.01"])["software.n.01"]
    added = term("kubernetes", software)
    edit(tmp_path, lambda s: [added[0]._replace(gloss="a system that runs computer programs"), *added[1:]])

    edited = graphsim.open(tmp_path)
    assert edited.similarity("kubernetes", "operating system", "related") > 0.6
    assert edited.similarity("kubernetes", "cabbage", "related") < 0.3
    words = ["coffee", "cup", "violin", "happy", "run"]
    assert np.array_equal(edited.matrix(words, measure="related"), g.matrix(words, measure="related"))
    assert edited.similarity("software.n.01", "program", "similar") == pytest.approx(
        g.similarity("software.n.01", "program", "similar"), abs=0.03
    )
