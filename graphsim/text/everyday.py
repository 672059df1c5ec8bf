"""All of a text as `related` and `similar` read it: words, amounts, signs and emoji, each with its place.

A text is first cut into pieces. What a piece stands for depends on nothing around it, so that is worked out
once for each distinct piece.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from graphsim.text import amounts, grammar
from graphsim.text.amounts import Amount
from graphsim.text.english import FUNCTION_WORDS, NEGATIONS
from graphsim.text.frequency import zipf
from graphsim.text.spelling import loose, normal
from graphsim.text.tokens import UNSPACED

COMMON = 3.0  # on the Zipf scale: once in a million words
LONGEST_INITIALS = 6
_SIGNS = {
    "&": "and", "+": "plus", "<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "%": "percent",
    ":-)": ":)", ":-(": ":(",
}  # fmt: skip
_NOT_JUST_WORDS = frozenset([*amounts.NUMBER_WORDS, *grammar.BARE_CONTRACTIONS, *grammar.CONTRACTIONS])
_PAUSES = frozenset([*",、/|()", "no."])  # No. 5 denies nothing
_STOPS = frozenset(".;:!?")
# Letters with a stroke, and ligatures: Unicode does not take them apart.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SKIN_AND_STYLE = re.compile("[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f]")


class Kind(IntEnum):
    WORD = 0
    FUNCTION = 1
    NEGATION = 2
    AMOUNT = 3
    LETTER = 4  # alone or with signs, as in vitamin E and C++
    SYMBOL = 5  # an emoji or a sign
    PAUSE = 6  # a comma, a bracket or a slash
    STOP = 7


class Token(NamedTuple):
    text: str  # in lower case and without accents; an amount in its base unit
    kind: Kind
    typed: str = ""  # with its capitals
    amount: Amount | None = None

    @property
    def is_capitalised(self) -> bool:
        return self.typed[:1].isupper()

    @property
    def may_be_initials(self) -> bool:
        return self.typed.isupper() and 1 < len(self.text) <= LONGEST_INITIALS and self.text.isalpha()


class Placed(NamedTuple):
    token: Token
    start: int
    end: int


def _pattern(letter: str, other: str) -> str:
    """A piece is the one group. The first alternative only saves time on the commonest kind."""
    alternatives = (
        rf"(?!{amounts.FIRST_WORD})[A-Za-z]+(?= )",
        r"\b[Nn]o\.(?= ?\d)",
        amounts.pattern(),
        r"\b(?:[A-Za-z]\.){2,}(?:[A-Za-z]\b)?",
        r"\b(?:[A-Za-z](?:\+\+|#)|(?:[A-Z]|AB)[+−-])(?![\w+-])",
        rf"{letter}+(?:['’‐‑\u00ad-]{letter}+)*",
        r"[<>!=]=|[<>](?= |[\d$€£-])|(?<!\S):-?[()](?!\w)|[=&+%$,/|().;:!?]",
        other,
    )
    return f"({'|'.join(filter(None, alternatives))}) *"


_ASCII_PIECE = re.compile(_pattern("[A-Za-z]", ""))


@cache
def _any_piece() -> re.Pattern[str]:
    """In a script without spaces, each character is a piece."""
    import regex

    letter = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}\ufe0e\ufe0f]]"
    symbol = r"(?=[[\p{So}\p{Sc}\p{Sm}\p{No}]--[™®©°<>~\ufffd]])\X"
    other = rf"[[{UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|{symbol}|[，、。！？；：]"
    return regex.compile(_pattern(letter, other), regex.V1)


def pieces(text: str) -> list[str]:
    return (_ASCII_PIECE if text.isascii() else _any_piece()).findall(text)


def folded(word: str) -> str:
    return word.lower() if word.isascii() else loose(normal(word)).translate(_PLAIN_LETTERS)


def _word(typed: str) -> Token:
    text = folded(typed)
    if text in NEGATIONS or text == "non":
        return Token(text, Kind.NEGATION, typed)
    if len(text) == 1 and text.isascii() and text not in "ai":
        return Token(text, Kind.LETTER, typed)
    if typed == "US":
        return Token(text, Kind.WORD, typed)
    if text in FUNCTION_WORDS:
        return Token(grammar.SAME_FUNCTION.get(text, text), Kind.FUNCTION, typed)
    return Token(grammar.TITLES.get(typed) or grammar.SHORT_FORMS.get(text, text), Kind.WORD, typed)


def _uncontracted(typed: str) -> list[str]:
    """A possessive ending is dropped, and any other apostrophe too, as in O'Brien."""
    text = grammar.BARE_CONTRACTIONS.get(typed.lower(), typed.lower())
    if text in grammar.CONTRACTIONS:
        return grammar.CONTRACTIONS[text].split()
    if "'" not in text:
        return [typed]
    for ending, word in grammar.CONTRACTED_ENDINGS.items():
        if text.endswith(ending) and text != ending:
            return [text.removesuffix(ending).replace("'", ""), word]
    return [(typed[:-2] if text.endswith("'s") else typed).replace("'", "")]


def _words(piece: str) -> Iterator[Token]:
    parts = re.split("[‐‑-]", piece.replace("’", "'").replace("\u00ad", ""))
    joined = "".join(parts)
    if len(parts) == 2 and parts[1].lower() == "free":  # sugar-free
        parts = ["no", parts[0]]
    elif joined[:3].lower() == "non" and len(joined) > 7 and zipf(joined[3:].lower()) >= COMMON:
        parts = ["non", joined[3:]]
    elif len(parts) > 1 and zipf(folded(joined)) >= COMMON:  # e-mail
        parts = [joined]
    for part in parts:
        yield from (_word(word) for word in _uncontracted(part) if folded(word))


def tokens_of(piece: str) -> tuple[Token, ...]:
    """
    >>> [token.text for piece in pieces("Zoë doesnt want 2.0 m of C#") for token in tokens_of(piece)]
    ['zoe', 'does', 'not', 'want', '2 m', 'of', 'c#']
    """
    if (
        piece.isascii()
        and piece.isalpha()
        and piece.lower() not in _NOT_JUST_WORDS
        and piece[:3].lower() != "non"
    ):
        return (_word(piece),)
    plain = piece if piece.isascii() else unicodedata.normalize("NFKC", piece)
    may_be_amount = not plain.isalpha() or plain.lower() in amounts.NUMBER_WORDS
    if may_be_amount and (amount := amounts.parse(piece)):
        return (Token(str(amount), Kind.AMOUNT, piece, amount),)
    if plain.lower() in _PAUSES:
        return (Token(plain, Kind.PAUSE),)
    if plain in _STOPS or plain == "。":
        return (Token(plain, Kind.STOP),)
    if not plain[:1].isalpha():
        text = _SIGNS.get(plain) or _SKIN_AND_STYLE.sub("", piece) or piece
        return (_word(text) if text.isalpha() else Token(text, Kind.SYMBOL, piece),)
    if plain[-1] in "+#−-":
        return (Token(plain.lower().replace("−", "-"), Kind.LETTER, piece),)
    if "." in plain:  # initials
        letters = plain.replace(".", "")
        return (Token(letters.lower(), Kind.WORD, letters),)
    return tuple(_words(plain))


def placed_tokens(text: str) -> list[Placed]:
    """Each token with the span of the piece that it comes from.

    >>> [(token.text, start, end) for token, start, end in placed_tokens("isn't $5")]
    [('is', 0, 5), ('not', 0, 5), ('5 $', 6, 8)]
    """
    found = (_ASCII_PIECE if text.isascii() else _any_piece()).finditer(text)
    return [Placed(token, *match.span(1)) for match in found for token in tokens_of(match[1])]
