"""One bad text or line never costs the others."""

import logging
import math

import numpy as np
import pytest

from graphsim.io import guesses, progress
from graphsim.io.errors import TextError
from graphsim.io.tables.reading import FIRST, SECOND, Table

NO_SENSE = "dog.n.99"


@pytest.mark.parametrize("text", ["A.N.A.L.O.G.", "dog.v.9", "qqq.n.01", "dog.n.final", "dog.x.01"])
def test_other_texts_with_dots_are_plain(tiny, text):
    assert tiny.similarity(text, "dog", "path") is None
    assert tiny.nearest(text, measure="path") == []


def test_a_name_of_no_sense_is_an_error_on_its_own(tiny):
    with pytest.raises(TextError):
        tiny.similarity(NO_SENSE, "dog", "path")
    with pytest.raises(TextError):
        tiny.nearest(NO_SENSE, measure="path", among=["dog", NO_SENSE])


def test_a_bad_text_among_others_has_no_score(tiny, caplog):
    texts = [NO_SENSE, "dog"]
    np.testing.assert_array_equal(tiny.pairs(texts, ["dog", "dog"], "path"), [np.nan, 1])
    np.testing.assert_array_equal(tiny.matrix(texts, measure="path"), [[np.nan, np.nan], [np.nan, 1]])
    assert tiny.nearest("dog.n.01", measure="path", among=texts) == [("dog", 1)]
    assert caplog.text.count(NO_SENSE) == 3


def test_identical_texts_keep_their_real_score(tiny):
    scored, unscored = tiny.duplicates([NO_SENSE, "dog", NO_SENSE, "dog"], 100, "res")
    assert scored == (1, 3, pytest.approx(tiny.similarity("dog", "dog", "res")))
    assert unscored[:2] == (0, 2)
    assert math.isnan(unscored[2])


def pairs_in(path, content):
    path.write_text(content)
    (chunk,) = Table(path, [FIRST, SECOND]).chunks()
    return list(zip(*chunk.texts, strict=True)), chunk.problems


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"cat,dog\ncar,bus\n', [('"cat', "dog"), ("car", "bus")]),
        ('cat,"dog\ncar,"bus, red"\n', [("cat", '"dog'), ("car", "bus, red")]),
        ('"Hi" there,dog\ncar,bus\n', [('"Hi" there', "dog"), ("car", "bus")]),
        ('"cat,dog\ncar,bus\n12",disc\n', [('"cat', "dog"), ("car", "bus"), ('12"', "disc")]),
        ('cat,"one\ntwo, three"\ncar,bus\n', [("cat", "one\ntwo, three"), ("car", "bus")]),
    ],
)
def test_a_stray_quote_takes_no_other_row(tmp_path, content, expected):
    assert pairs_in(tmp_path / "pairs.csv", content)[0] == expected


def test_a_broken_json_line_costs_only_itself(tmp_path):
    pairs, problems = pairs_in(tmp_path / "pairs.jsonl", '{"a": "cat", "b\n{"a": "car", "b": "bus"}\n')
    assert pairs == [("", ""), ("car", "bus")]
    assert "not JSON" in problems[0]


def test_a_message_never_holds_a_huge_text(caplog):
    progress.say("x" * 100_000)
    assert len(caplog.text) < 2000


def test_guesses_are_silent_unless_asked_for(caplog):
    progress.guessed("pasword", "password")
    assert not caplog.messages
    with caplog.at_level(logging.INFO, "graphsim.guesses"):
        progress.guessed("pasword", "password")
    assert caplog.messages == ["Read 'pasword' as 'password'."]


def test_guesses_are_shown_once_and_then_counted(caplog):
    with guesses.shown():
        for number in [*range(25), *range(25)]:
            progress.guessed(f"word{number}", "word")
    assert len(caplog.messages) == 21
    assert caplog.messages[-1].startswith("25 guesses")
    assert "--no-guess" in caplog.messages[-1]
