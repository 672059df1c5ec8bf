"""Cutting running text into words, amounts and signs."""

import pytest

from graphsim.text import amounts
from graphsim.text.everyday import Kind, pieces, placed_tokens, tokens_of


def read(text):
    return [token.text for piece in pieces(text) for token in tokens_of(piece) if token.kind < Kind.PAUSE]


@pytest.mark.parametrize(
    "spellings",
    [
        ("1 l", "1L", "1000 ml", "1,000ml", "100 cl", "1.0 litres", "one liter"),
        ("0.5 kg", "500g", "1/2 kg", "½ kg", "0,5 kg", "500000 mg"),
        ("$2,500", "2500 USD", "$2.5k", "USD 2500", "2,500 dollars"),
        ("90 minutes", "1.5 h", "5400 sec"),
        ("-5", "−5", "-5.0"),
    ],
)
def test_an_amount_is_its_value_and_unit(spellings):
    assert len({str(amounts.parse(spelling)) for spelling in spellings}) == 1
    assert amounts.parse(spellings[0]) is not None


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("pages 10-12", ["pages", "10", "12"]),
        ("balance -12", ["balance", "-12"]),
        ("5 men in 2 vans", ["5", "men", "in", "2", "vans"]),
        ("agent 007", ["agent", "007"]),
        ("C++ or C#", ["c++", "or", "c#"]),
        ("e-mail isnt non-stick", ["email", "is", "not", "non", "stick"]),
        ("x >= 3", ["x", "≥", "3"]),
        ("Søren's café", ["soren", "cafe"]),
        ("👍🏽 北京", ["👍", "北", "京"]),
    ],
)
def test_tokens(text, tokens):
    assert read(text) == tokens


def test_each_token_keeps_its_place():
    text = "Zoë can't pay €1.500,50"
    assert [text[start:end] for _, start, end in placed_tokens(text)] == [
        "Zoë", "can't", "can't", "pay", "€1.500,50",
    ]  # fmt: skip
