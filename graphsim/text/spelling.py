"""Spellings that stand for the same word."""

import re
import unicodedata

# Quotes, dashes and underscores become plain ones and spaces. Invisible characters go.
_PLAIN = str.maketrans("‘’ʼ`´‐‑‒–—−_", "'''''------ ", "\u00ad\u200b\ufeff")
_ACCENT = re.compile("[\u0300-\u036f]")
_SEPARATOR = re.compile(r"[ .'/-]")


def normal(text: str) -> str:
    """The dictionary form of a spelling: lower case, plain quotes and hyphens, single spaces."""
    if text.isascii():
        return " ".join(text.lower().replace("_", " ").replace("`", "'").split())
    plain = text.encode(errors="replace").decode().translate(_PLAIN)
    folded = unicodedata.normalize("NFKC", plain).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())  # folding can undo the normal form


def loose(word: str) -> str:
    """A dictionary form without accents, and with spaces for hyphens."""
    if not word.isascii():
        decomposed = unicodedata.normalize("NFD", word)
        word = unicodedata.normalize("NFC", _ACCENT.sub("", decomposed))
    return " ".join(word.replace("-", " ").split())


def twin(word: str) -> str:
    """What spelling twins such as `motor car`, `motor-car` and `motorcar` have in common."""
    return _SEPARATOR.sub("", loose(word))
