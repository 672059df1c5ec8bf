"""The file of modern words is well formed, and agrees with WordNet 3.0."""

from collections import Counter
from importlib.resources import files
from typing import NamedTuple

import pytest
from nltk.corpus import wordnet

from graphsim.text.readings import pos_class

LINES = (files("graphsim.text") / "modern_words.tsv").read_text(encoding="utf-8").splitlines()
COMMENTS = [line for line in LINES if line.startswith("#")]
HEADER, *BODY = [line.split("\t") for line in LINES[len(COMMENTS) :]]


class Row(NamedTuple):
    words: list[str]
    pos: str
    gloss: str
    kind_of: list[str]
    about: list[str]
    share: float


@pytest.fixture(scope="module")
def rows():
    return [
        Row(words.split("|"), pos, gloss, kind_of.split(), about.split(), float(share))
        for words, pos, gloss, kind_of, about, share in BODY
    ]


def in_wordnet(word):
    return bool(wordnet.synsets(word.replace(" ", "_")))


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def test_the_comment_says_where_the_rows_come_from():
    comment = " ".join(COMMENTS)
    assert "model-labelled" in comment
    assert "wordfreq" in comment


def test_every_line_has_the_columns():
    assert tuple(HEADER) == Row._fields
    assert [cells for cells in BODY if len(cells) != len(HEADER)] == []
    assert [cell for cells in BODY for cell in cells if cell != " ".join(cell.split())] == []


def test_values_are_in_range(rows):
    for row in rows:
        assert all(word and word == word.lower().strip() for word in row.words), row
        assert row.pos in {"n", "v", "a", "r"}, row
        assert 0 < len(row.gloss) <= 80, row
        assert 1 <= len(row.kind_of) <= 2, row
        assert len(row.about) <= 3, row
        assert 0 < row.share <= 1, row


def test_rows_are_sorted_by_word(rows):
    first_words = [row.words[0] for row in rows]
    assert first_words == sorted(first_words)


def test_there_are_many_new_words_and_new_senses(rows):
    new_words = {row.words[0] for row in rows if not in_wordnet(row.words[0])}
    new_senses = [row for row in rows if row.share < 1]
    assert len(new_words) >= 1700
    assert len(new_senses) >= 200


def test_every_sense_has_exactly_that_name_in_wordnet(rows):
    assert wordnet.get_version() == "3.0"
    names = {name for row in rows for name in row.kind_of + row.about}
    assert [name for name in names if wordnet.synset(name).name() != name] == []


def test_a_word_is_a_kind_of_its_own_part_of_speech(rows):
    for row in rows:
        assert {pos_class(wordnet.synset(name).pos()) for name in row.kind_of} == {row.pos}, row


def test_nothing_is_repeated(rows):
    meanings = [(word, row.pos, *row.kind_of) for row in rows for word in row.words]
    assert repeated(meanings) == []
    assert [row for row in rows if repeated(row.kind_of + row.about)] == []


def test_a_word_that_wordnet_lacks_has_the_whole_share(rows):
    words_that_share = {word for row in rows if row.share < 1 for word in row.words}
    assert [word for word in words_that_share if not in_wordnet(word)] == []


def test_the_new_senses_of_a_known_word_leave_room_for_its_old_ones(rows):
    shares = Counter()
    for row in rows:
        if row.share < 1:
            shares.update(dict.fromkeys(row.words, row.share))
    assert [word for word, share in shares.items() if share >= 1] == []
