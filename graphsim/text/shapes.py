"""Which texts without spaces are words, as against codes, amounts, emoji and unspaced sentences."""

import re
import unicodedata
from collections.abc import Collection

from graphsim.text.lexicon import LONGEST_TERM, Lexicon, is_sense_name
from graphsim.text.spelling import normal

_INNER_MARK = re.compile(r"[-'. ]")  # a space was typed as an underscore
_TAGGED = re.compile(r".+#[nvar]")
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese.
_UNSPACED_SCRIPT = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)


def _is_letters(piece: str) -> bool:
    """Many scripts write their vowels as marks, which `isalpha` does not count."""
    return piece[:1].isalpha() and all(unicodedata.category(letter)[0] in "LM" for letter in piece)


def _is_spelled_as_word(form: str) -> bool:
    if _UNSPACED_SCRIPT.search(form):
        return False
    return form.isalpha() or all(map(_is_letters, _INNER_MARK.split(form)))


def non_words(lexicon: Lexicon, texts: Collection[str]) -> set[str]:
    """Those texts that are neither spelled as a word nor, exactly, an entry or some senses of the graph."""
    forms = {text: normal(text) for text in texts if not (text.isascii() and text.isalpha())}
    odd = {
        text: form
        for text, form in forms.items()
        if form and not (_is_spelled_as_word(form) or _TAGGED.fullmatch(form) or is_sense_name(form))
    }
    entries = lexicon.entries({form for form in odd.values() if len(form) <= LONGEST_TERM})
    names = {text: text.strip().split("|") for text, form in odd.items() if form not in entries}
    named = lexicon.named({name for found in names.values() for name in found if name.isprintable()})
    return {text for text, found in names.items() if not all(name in named for name in found)}
