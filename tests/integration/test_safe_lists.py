"""Lists of words leave out slurs and obscenities, and keep ordinary words."""

import pytest

from graphsim.text.offensive import is_offensive_word, labelled


def listed(graph, query, measure, k=30, **options):
    return [word for word, _ in graph.nearest(query, k, measure, **options)]


@pytest.mark.parametrize("measure", ["related", "similar", "wup"])
@pytest.mark.parametrize(
    ("query", "offensive"),
    [
        ("mexican", {"greaser", "wetback", "taco"}),
        ("japanese", {"jap", "nip"}),
        ("italian", {"dago", "wop", "guinea"}),
        ("breast", {"tit", "titty", "boob"}),
        ("mexican.n.01", {"greaser.n.01"}),
    ],
)
def test_offensive_words_are_listed_only_on_request(g, measure, query, offensive):
    safe = listed(g, query, measure)
    assert len(safe) == 30
    assert not offensive & set(safe)
    assert offensive & set(listed(g, query, "wup", offensive=True))


@pytest.mark.parametrize(
    ("query", "word"), [("titmouse", "tit"), ("saltine", "cracker"), ("pinch", "nip"), ("male child", "boy")]
)
def test_a_word_stays_for_its_innocent_senses(g, query, word):
    assert word in listed(g, query, "wup")


def test_given_texts_are_scored_and_listed(g):
    assert g.similarity("wetback", "mexican", "wup") > 0.9
    assert listed(g, "mexican", "wup", among=["wetback"]) == ["wetback"]


def test_suggestions_are_safe(g):
    assert "'wetback'" not in g.explain("wetbak", "dog", "path").reason
    assert "'wetback'" in g.explain("wetbak", "dog", "path", offensive=True).reason


def test_spellings():
    assert all(map(is_offensive_word, ["Wet-Backs", "chinamen", "motherfuckers", "nymphets"]))
    assert not any(map(is_offensive_word, ["spices", "snigger", "Scunthorpe", "pussy willow", "doo-wop"]))


def test_every_labelled_sense_exists(g):
    names = {entry.partition(":")[0] for entry in labelled()["senses"] + labelled()["harmless"]}
    assert g.engine.lexicon.named(names).keys() == names
