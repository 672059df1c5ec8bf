"""Running text as terms: words, numbers and the phrases that the graph knows."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import chain, pairwise
from typing import NamedTuple

from graphsim.arrays.jit import slices
from graphsim.arrays.rows import Ragged, encode, offsets
from graphsim.io.errors import TextError
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.lexicon import Lexicon
from graphsim.text.readings import Reading
from graphsim.text.spelling import loose, normal
from graphsim.text.tokens import tokens as any_script

MOST_WORDS = 5000
MOST_CHARACTERS = 100_000
REMEMBERED_TERMS = 500_000
# The readings of a small look-up are gone before the garbage collector takes them for long-lived.
WORDS_A_LOOK_UP = 400
_TOKEN = re.compile(r"[0-9]+(?:[.,][0-9]+)+|(?:[a-z]\.){2,}|[a-z0-9\x80-\U0010ffff]+")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_CONTRACTION = re.compile(
    r"\b(?:can't|won't|shan't|ain't|let's)|\b(it|he|she|that|there|here|what|who|where)'s\b|n't\b|'(?:re|m"
    r"|ve|ll|d|s)\b"
)
_EXPANDED = {
    "can't": "can not", "won't": "will not", "shan't": "shall not", "ain't": "is not", "let's": "let us",
    "n't": " not", "'re": " are", "'m": " am", "'ve": " have", "'ll": " will", "'d": " would", "'s": "",
}  # fmt: skip


class Term(NamedTuple):
    text: str  # as it stands in the sentence, in lower case
    lemma: str  # its most used dictionary form, or the text again
    lookup: str  # what word measures are given; empty for function words and unknown words
    function: bool
    key: int  # stands for the text in kernels
    lemma_key: int
    forms: tuple[str, ...]  # the text, and every base form that it may have
    pos: str  # the part of speech that it is most used as; empty if it is unknown
    uses: int


def key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def words(text: str) -> list[str]:
    """Contractions are spelled out, `'s` and punctuation go, and numbers lose their thousands commas."""
    text = text.lower() if text.isascii() else normal(text)
    if "'" in text:
        text = _CONTRACTION.sub(lambda match: f"{match[1]} is" if match[1] else _EXPANDED[match[0]], text)
    found = _TOKEN.findall(text)
    if not text.isascii():
        found = [part for word in found for part in ([word] if word.isascii() else any_script(word))]
    if "," not in text:
        return found
    return [word.replace(",", "") if "," in word and _THOUSANDS.fullmatch(word) else word for word in found]


def is_too_long(text: str) -> bool:
    return len(text) > MOST_CHARACTERS or len(words(text)) > MOST_WORDS


def check_lengths(texts: Iterable[str]) -> None:
    long = [text for text in texts if len(text) > 2 * MOST_WORDS and is_too_long(text)]
    if long:
        limit = f"the limit of {MOST_WORDS:,} words or {MOST_CHARACTERS:,} characters"
        raise TextError({text: f"the text that starts {text[:30]!r} is over {limit}" for text in long})


def _term(text: str, readings: Sequence[Reading]) -> Term:
    """`readings` has one for each word and part of speech that the text may be a form of."""
    uses: dict[str, int] = {}
    for reading in readings:
        uses[reading.word] = uses.get(reading.word, 0) + reading.uses
    lemma = max(uses, key=uses.__getitem__, default=text)
    text_key = key(text)
    return Term(
        text=text,
        lemma=lemma,
        lookup=text if uses else "",
        function=text in FUNCTION_WORDS,
        key=text_key,
        lemma_key=text_key if lemma == text else key(lemma),
        forms=(text, *(word for word in uses if word != text)),
        pos=max(readings, key=lambda reading: reading.uses).pos if readings else "",
        uses=sum(uses.values()),
    )


class Phrases(NamedTuple):
    """The graph's compounds, with single spaces between their words."""

    whole: dict[str, str]  # to the dictionary form
    beginnings: set[str]  # their first word, their first two, and so on


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._terms: dict[str, Term] = {}

    @cached_property
    def _phrases(self) -> Phrases:
        """One that starts or ends with a function word is more often chance, and is left out."""
        phrases = Phrases({}, set())
        for phrase in self.lexicon.words():
            if " " in phrase or "-" in phrase:
                parts = loose(phrase).split(" ")
                if len(parts) > 1 and parts[0] not in FUNCTION_WORDS and parts[-1] not in FUNCTION_WORDS:
                    phrases.whole.setdefault(" ".join(parts), phrase)
                    phrases.beginnings.update(" ".join(parts[:count]) for count in range(1, len(parts)))
        return phrases

    def _learn(self, texts: Iterable[str], terms: dict[str, Term]) -> None:
        new = [text for text in texts if text not in terms]
        for part in slices(len(new), WORDS_A_LOOK_UP):
            wanted = {text: text for text in new[part] if text not in FUNCTION_WORDS}
            readings = self.lexicon.spelled(wanted, brief=True)
            terms.update({text: _term(text, readings.get(text, ())) for text in new[part]})

    def _joined(self, line: list[str], terms: dict[str, Term], refused: set[str]) -> list[str]:
        """The longest phrase at each place, from the left. Its last word may be inflected."""
        whole, beginnings = self._phrases
        found, at = [], 0
        while at < len(line):
            text = begun = line[at]
            end = following = at + 1
            while following < len(line) and begun in beginnings:
                for form in terms[line[following]].forms:
                    phrase = whole.get(f"{begun} {form}")
                    if phrase and phrase not in refused:
                        text, end = phrase, following + 1
                        break
                begun = f"{begun} {line[following]}"
                following += 1
            found.append(text)
            at = end
        return found

    def _with_phrases(self, lines: list[list[str]], terms: dict[str, Term]) -> list[list[str]]:
        """A noun that was never seen in use and ends in a usual verb is chance, as in `the cat sleeps`."""
        checked, refused = set(chain.from_iterable(lines)), set[str]()
        self._learn(checked, terms)
        joined = [self._joined(line, terms, refused) for line in lines]
        while new := set(chain.from_iterable(joined)) - checked:
            lasts = {phrase: loose(phrase).rpartition(" ")[2] for phrase in new}
            self._learn({*new, *lasts.values()}, terms)
            checked |= new
            refused |= {
                phrase
                for phrase, last in lasts.items()
                if (terms[phrase].pos, terms[phrase].uses, terms[last].pos) == ("n", 0, "v")
            }
            joined = [
                done if refused.isdisjoint(done) else self._joined(line, terms, refused)
                for line, done in zip(lines, joined, strict=True)
            ]
        return joined

    def coded(self, texts: Sequence[str], phrases: bool = True) -> tuple[list[Term], Ragged]:
        """The distinct terms of some texts, and each text as positions among them."""
        if len(self._terms) > REMEMBERED_TERMS:
            self._terms = {}
        terms, lines = self._terms, [words(text) for text in texts]
        if phrases:
            lines = self._with_phrases(lines, terms)
        different, codes = encode(list(chain.from_iterable(lines)))
        self._learn(different, terms)
        return [terms[word] for word in different], Ragged(offsets([len(line) for line in lines]), codes)

    def read(self, texts: Sequence[str]) -> list[list[Term]]:
        terms, (ptr, codes) = self.coded(texts)
        flat = [terms[code] for code in codes.tolist()]
        return [flat[start:end] for start, end in pairwise(ptr.tolist())]
