"""`related` and `similar` on names, products, amounts and questions. The pairs are model-labelled."""

import logging

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphsim.text.spelling import normal

APART = [
    ("Lead C++ engineer", "Lead C# engineer", "C++ is not C#"),
    ("Closing balance -75", "Closing balance 75", "-75 is not 75"),
    ("weight < 20", "weight > 20", "< is the opposite of >"),
    ("Book voucher $25", "Book voucher €25", "$25 is not €25"),
    ("Great service 👍", "Great service 👎", "👍 is not 👎"),
    ("Aspirin 500 mg tablets", "Aspirin 500 mcg tablets", "500 mg is not 500 mcg"),
    ("Ships within 2 days", "Ships within 2 weeks", "2 days is not 2 weeks"),
    ("Vitamin A 60 capsules", "Vitamin D 60 capsules", "A is not D"),
    ("Donor with blood type A+", "Donor with blood type A-", "A+ is not A-"),
    ("Report of 2023-01-05", "Report of 2023-05-01", "2023-01-05 is not 2023-05-01"),
    ("Parcels over 2 kg cost extra", "Parcels under 2 kg cost extra", "over is the opposite of under"),
    ("How do I switch on the heating", "How do I switch off the heating", "on is the opposite of off"),
    ("Where is my order?", "When is my order?", "Where is not When"),
    ("The printer doesnt work", "The printer does work", "only one text denies work"),
    ("It was not sent and I am not happy", "It was sent and I am not happy", "only one text denies sent"),
    ("Refundable fare to Rome", "Non-refundable fare to Rome", "only one text denies Refundable"),
    (
        "I do not eat fish but I eat meat",
        "I eat fish but I do not eat meat",
        "one text denies fish, and the other meat",
    ),
    ("Trains from Leeds to York", "Trains from York to Leeds", "Leeds and York have changed roles"),
    ("Trains from Leeds to York", "Trains to Leeds from York", "from and to have changed roles"),
    ("3 drops every 6 hours", "6 drops every 3 hours", "3 and 6 have changed roles"),
    ("dog bites man", "man bites dog", "dog and man have changed roles"),
    ("The dog bit the man", "The dog was bitten by the man", "have changed roles"),
    ("I gave her the book", "She gave me the book", "I and She have changed roles"),
    ("我爱你", "你爱我", "我 and 你 have changed roles"),
    ("Summit Logistics Ltd", "Peak Logistics Ltd", "Summit is not Peak"),
    ("12 Baker Street", "12 Cook Street", "Baker is not Cook"),
]
TOGETHER = [
    ("Pine bookshelf, 90 cm", "bookshelf pine 90cm"),
    ("red cotton shirt size M", "size M cotton shirt, red"),
    ("black running shoes size 10", "size 10 running shoes black"),
    ("apples, pears and plums", "plums, apples and pears"),
    ("Alice and Bob met in Paris", "Bob and Alice met in Paris"),
    ("Trains from Leeds to York", "Trains to York from Leeds"),
    ("The report was written by Anna", "Anna wrote the report"),
    ("In 2019, the firm moved to Berlin", "The firm moved to Berlin in 2019"),
    ("Acme Holding Ltd.", "Acme Holdings Limited"),
    ("It is neither cheap nor fast", "It is not cheap or fast"),
    ("Smith, John", "John Smith"),
    ("Wal-Mart Stores", "Walmart Stores, Inc."),
    ("The WHO issued a warning", "The World Health Organization issued a warning"),
    ("sugar-free gum", "gum without sugar"),
    ("How do I reset my pasword?", "How can I reset my password?"),
    ("nice hoodie for sale", "nice sweatshirt for sale"),
]
THE_SAME = [
    ("Olive oil 1 l", "Olive oil 1000 ml"),
    ("Cable 2.0 m", "Cable 2 m"),
    ("Price: $1,000", "price 1000 USD"),
    ("twenty-five people", "25 people"),
    ("Pelmar Foods Ltd", "Pelmar Foods Limited"),
    ("No. 12 Baker St", "12 Baker Street"),
    ("O'Brien & Sons", "OBrien and Sons"),
    ("Zoë Lefèvre", "ZOE LEFEVRE"),
    ("AB-1234", "ab1234"),
    ("my favourite colour", "My favorite color"),
    ("I cant log in", "I cannot log in"),
    ("我今天去了北京", "我今天去了北京。"),
    ("?!", "?!"),
]
ALL_TEXTS = sorted({text for a, b, *_ in APART + TOGETHER + THE_SAME for text in (a, b)})


@pytest.mark.parametrize(("a", "b", "difference"), APART)
def test_one_difference_keeps_texts_apart_and_is_named(g, a, b, difference):
    explanation = g.explain(a, b, "similar")
    assert explanation.score < 0.7
    assert difference in explanation.reason
    assert sum(explanation.shares.values()) == pytest.approx(explanation.score, abs=1e-4)
    assert g.similarity(a, b, "related") < 0.93


@pytest.mark.parametrize(("a", "b"), TOGETHER)
def test_another_order_or_wording_keeps_texts_together(g, a, b):
    assert g.similarity(a, b, "similar") >= 0.8


@pytest.mark.parametrize("measure", ["related", "similar"])
def test_ways_of_writing_one_thing_score_one(either, measure):
    assert either.pairs(*zip(*THE_SAME, strict=True), measure).tolist() == [1] * len(THE_SAME)


def test_a_version_is_not_its_value(g):
    assert g.similarity("Python 3.10", "Python 3.1", "similar") < 0.8


def test_umlauts_may_be_spelled_out(g):
    spelled_out, other = g.pairs(["Hans Müller"] * 2, ["Hans Mueller", "Hans Miller"], "similar")
    assert spelled_out > other + 0.1


def test_initials_are_a_guess(g):
    name = "International Business Machines"
    explanation = g.explain("IBM", name, "similar")
    assert explanation.guesses == {"IBM": "international business machines"}
    assert explanation.score > g.similarity("IBM", "General Electric Company", "similar") + 0.3
    assert g.similarity("IBM", name, "similar", guess=False) < explanation.score - 0.15
    assert (
        g.similarity("J. Smith", "John Smith", "similar")
        > g.similarity("K. Smith", "John Smith", "similar") + 0.15
    )


def test_short_forms_are_logged_while_scoring(g, caplog):
    with caplog.at_level(logging.INFO, "graphsim.guesses"):
        g.pairs(
            ["north bldng", "the UN Council"], ["north building", "the United Nations Council"], "similar"
        )
    assert caplog.messages == ["Read 'bldng' as 'building'.", "Read 'UN' as 'united nations'."]


def test_a_typo_in_a_sentence_is_a_guess(g, caplog):
    texts = "change my adress today", "change my location today"
    with caplog.at_level(logging.INFO, "graphsim.guesses"):
        explanation = g.explain(*texts, "similar")
    assert explanation.guesses == {"adress": "address"} and "'adress'" in caplog.text
    unguessed = g.explain(*texts, "similar", guess=False)
    assert unguessed.guesses == {} and unguessed.score < explanation.score


@pytest.mark.parametrize("measure", ["related", "similar"])
def test_a_score_depends_neither_on_its_batch_nor_on_its_side(g, measure):
    table = g.matrix(ALL_TEXTS, measure=measure)
    assert_allclose(table, table.T, atol=1e-5)
    rows, columns = np.random.default_rng(0).integers(len(ALL_TEXTS), size=(2, 60))
    neighbours = np.arange(len(ALL_TEXTS) - 1)
    for i, j in zip([*rows, *neighbours], [*columns, *(neighbours + 1)], strict=True):
        alone = g.similarity(ALL_TEXTS[i], ALL_TEXTS[j], measure)
        assert_allclose(np.array(alone, float), table[i, j], atol=1e-5)


@pytest.mark.parametrize("threshold", [0.35, 0.5, 0.7, 0.9, 0.97])
def test_duplicates_are_exactly_the_pairs_above_the_threshold(g, threshold):
    texts = [*ALL_TEXTS, "IBM Research", "International Business Machines Research", "web site", "website 2"]
    expected = np.argwhere(np.triu(g.matrix(texts, measure="similar") >= threshold, 1))
    assert {pair[:2] for pair in g.duplicates(texts, threshold, "similar")} == set(
        map(tuple, expected.tolist())
    )


def test_any_characters_can_be_scored_and_explained(g):
    random = np.random.default_rng(1)
    parts = [
        *"aeinost AB 0159.,-+/'’$€%<>=&()!?:#\"_",
        "ß",
        "İ",
        "ﬁ",
        "½",
        "²",
        "٣",
        "我",
        "ก่",
        "👍🏽",
        "\u200d",
    ]
    parts += ["not ", " by ", "is ", "kg", "\u0301", "\u00ad", "\n", "ſ", "K", "ten", "１"]
    texts = ["".join(random.choice(parts, size)) for size in random.integers(1, 12, 3000)]
    scores = g.pairs(texts, texts[::-1], "similar")
    assert not (scores < 0).any() and not (scores > 1).any()
    assert (g.pairs(texts, texts, "similar")[[bool(normal(text)) for text in texts]] == 1).all()
    for text in texts[:150]:
        assert g.explain(f"one {text} more", f"one {text[::-1]} more", "similar").reason


def test_a_code_of_too_many_parts_costs_only_its_own_score(g):
    scores = g.pairs(["a1" * 20_000 + " end", "red car"], ["a1" * 20_000 + " stop", "red bus"], "similar")
    assert np.isnan(scores).tolist() == [True, False]
