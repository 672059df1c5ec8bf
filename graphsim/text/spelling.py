"""Spellings that stand for the same word."""

import re
import unicodedata

_PLAIN = str.maketrans("‘’ʼ`´‐‑‒–—−_", "'''''------ ", "\u00ad\u200b\ufeff")
_NOT_ALPHANUMERIC = re.compile(r"[ .'/-]")


def normal(text: str) -> str:
    """The dictionary form of a spelling: lower case, plain quotes and hyphens, single spaces."""
    if text.isascii():
        return " ".join(text.lower().replace("_", " ").replace("`", "'").split())
    plain = text.encode(errors="replace").decode().translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", plain).casefold()).split())


def loose(word: str) -> str:
    """A dictionary form without accents, and with spaces for hyphens."""
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")
        word = unicodedata.normalize("NFC", word)
    return " ".join(word.replace("-", " ").split())


def twin(word: str) -> str:
    """What spelling twins such as `motor car`, `motor-car` and `motorcar` have in common."""
    return _NOT_ALPHANUMERIC.sub("", loose(word))
