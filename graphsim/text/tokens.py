"""The one definition of a corpus token, for documents and for the terms that are looked up in them."""

import re
import unicodedata
from functools import cache

_ASCII = re.compile(r"[a-z0-9]+")
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"


@cache
def _any_script() -> re.Pattern[str]:
    import regex

    one_character = rf"[[{UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
    one_word = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+"
    return regex.compile(f"{one_character}|{one_word}", regex.V1)


def tokens(text: str) -> list[str]:
    """Runs of letters, digits and marks, case-folded. In scripts without spaces, each character is one."""
    if text.isascii():
        return _ASCII.findall(text.lower())
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _any_script().findall(folded.replace("\N{SOFT HYPHEN}", ""))


def term(text: str) -> str:
    """A word or phrase as a corpus knows it."""
    return " ".join(tokens(text))
