"""From what a person types to the senses that it may mean."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

from graphsim.io.errors import TextError, shortened
from graphsim.text.inflection import Inflection
from graphsim.text.readings import POS_NAMES, Irregular, Reading, pos_class
from graphsim.text.spelling import loose, normal

LONGEST_TERM = 2000  # characters; anything longer is no word
MOST_TYPOS = 2
_SENSE = re.compile(r"(.+)\.([a-z])\.([0-9]{1,9})|(.+)#([a-z])#([0-9]{1,9})")
_FULL_SENSE = re.compile(r".+\.[nvasr]\.[0-9]{2}")
_TAGGED = re.compile(r"(?P<word>.+)#(?P<pos>[nvar])")
Entries = Mapping[str, Sequence[Reading]]


def is_sense_name(text: str) -> bool:
    """Whether a text has the shape of a sense's name. `Lexicon.names_sense` tells whether it is one."""
    return _SENSE.fullmatch(normal(text)) is not None


def outline(word: str, pos: str, uses: int) -> Reading:
    """One reading in place of all the senses that a word has in a part of speech."""
    return Reading(word + pos, pos, word, 1, uses)


def gather(form: str, bases: Iterable[tuple[str, str]], entries: Entries) -> list[Reading]:
    """The senses of a form, then those of its base forms, each synset once."""
    found = {reading.synset: reading for reading in entries.get(form, ())}
    for base, pos in bases:
        for reading in entries.get(base, ()):
            if pos_class(reading.pos) == pos and reading.synset not in found:
                found[reading.synset] = Reading(
                    reading.synset, reading.pos, reading.word, reading.rank, reading.uses, inflected=True
                )
    return list(found.values())


class Lexicon(ABC):
    def __init__(self, irregular: Irregular) -> None:
        self.inflection = Inflection(irregular)

    @abstractmethod
    def entries(self, words: Collection[str], loosely: bool = False) -> Entries:
        """The own senses of those words that exist, in order; `loosely` matches on `spelling.loose`."""

    @abstractmethod
    def named(self, names: Collection[str]) -> dict[str, Reading]:
        """The synsets that have one of these names or ids."""

    @abstractmethod
    def words(self, start: str = "") -> list[str]:
        """Every word that starts so."""

    def outlines(self, words: Collection[str], loosely: bool = False) -> Entries:
        """Like `entries`, with one reading for each word and part of speech, and the sum of their uses."""
        found = {}
        for form, readings in self.entries(words, loosely).items():
            groups = groupby(readings, lambda reading: (reading.word, pos_class(reading.pos)))
            found[form] = [
                outline(word, pos, sum(reading.uses for reading in group)) for (word, pos), group in groups
            ]
        return found

    def words_in(
        self, forms: Collection[str], loosely: bool = False, brief: bool = False
    ) -> dict[str, list[Reading]]:
        """The senses of dictionary forms, inflected or not."""
        bases = {form: self.inflection.bases(form) for form in forms}
        wanted = {*forms, *(base for found in bases.values() for base, _ in found)}
        entries = self.outlines(wanted, loosely) if brief else self.entries(wanted, loosely)
        return {form: gather(form, bases[form], entries) for form in forms}

    def readings(self, texts: Iterable[str], pos: str | None = None) -> dict[str, list[Reading]]:
        """The senses of each text; none for an unknown word. Raises TextError as `_numbered` does.

        A text is a word, `word#n`, a sense name, a synset id, or names and ids joined by `|`.
        """
        texts = list(dict.fromkeys(texts))
        found = self._by_name(texts)
        found |= {text: [] for text in texts if len(text) > LONGEST_TERM and text not in found}
        forms = {text: normal(text) for text in texts if text not in found}
        found |= self._as_words(forms)
        unknown = {text: form for text, form in forms.items() if not found[text]}
        found |= self._numbered(unknown)
        return {text: found[text] if pos is None else _in_pos(found[text], pos) for text in texts}

    def names_sense(self, text: str) -> bool:
        """Whether a text is the name of a sense that exists."""
        return is_sense_name(text) and bool(self._by_name([text]) or self._numbered({text: normal(text)}))

    def _by_name(self, texts: Sequence[str]) -> dict[str, list[Reading]]:
        """The senses of those texts that are a synset's name or id, or several joined by `|`."""
        joined = {text: text.split("|") for text in texts if "|" in text}
        candidates = {text.strip() for text in texts}.union(*joined.values())
        named = self.named({candidate for candidate in candidates if _could_be_name(candidate)})
        found = {text: [named[text.strip()]] for text in texts if text.strip() in named}
        for text, names in joined.items():
            if text not in found and all(name in named for name in names):
                found[text] = [named[name] for name in dict.fromkeys(names)]
        return found

    def _as_words(self, forms: dict[str, str]) -> dict[str, list[Reading]]:
        """The senses of each text's dictionary form, which may end in a tag such as `#n`."""
        tagged = {text: match for text, form in forms.items() if (match := _TAGGED.fullmatch(form))}
        found = self.spelled(forms | {text: match["word"] for text, match in tagged.items()})
        for text, match in tagged.items():
            found[text] = _in_pos(found[text], match["pos"])
        return found

    def spelled(self, forms: dict[str, str], brief: bool = False) -> dict[str, list[Reading]]:
        """For each text, try its dictionary form, then ever looser spellings, until one exists."""
        exact = self.words_in(set(forms.values()), brief=brief)
        found = {text: exact[form] for text, form in forms.items()}
        for respell in (loose, _without_punctuation):
            wanted = {text: respell(form) for text, form in forms.items() if not found[text]}
            looser = self.words_in(set(wanted.values()), loosely=True, brief=brief) if wanted else {}
            found |= {text: looser[form] for text, form in wanted.items()}
        return found

    def _numbered(self, forms: dict[str, str]) -> dict[str, list[Reading]]:
        """Resolve `word.pos.number`, counting satellites among themselves for `s`, as NLTK 3.10 does.

        What does not resolve is plain text, unless it has a known word and the full shape of `dog.n.99`.
        That raises TextError.
        """
        parsed = {
            text: [group for group in match.groups() if group]
            for text, form in forms.items()
            if (match := _SENSE.fullmatch(form))
        }
        if not parsed:
            return {}
        entries = self.entries({word for word, _, _ in parsed.values()})
        found, problems = {}, {}
        for text, (word, pos, number) in parsed.items():
            senses = [sense for sense in entries.get(word, ()) if pos in (sense.pos, pos_class(sense.pos))]
            if 1 <= int(number) <= len(senses):
                found[text] = [senses[int(number) - 1]]
            elif word in entries and _FULL_SENSE.fullmatch(forms[text]):
                kind = POS_NAMES.get(pos, "satellite adjective")
                problems[text] = (
                    f"there is no sense {shortened(text)!r}: {word!r} has {len(senses)} {kind} senses"
                )
        if problems:
            raise TextError(problems)
        return found

    def suggestions(self, text: str) -> list[str]:
        """Close spellings of an unknown word, the closest first."""
        from rapidfuzz import distance, process

        word = normal(text)[:100]
        if not word:
            return []
        close = process.extract(
            word, self.words(word[0]), scorer=distance.OSA.distance, score_cutoff=MOST_TYPOS, limit=None
        )
        ranked = sorted((typos, abs(len(other) - len(word)), other) for other, typos, _ in close)
        return [other for typos, _, other in ranked if typos < len(word) / 2]


def _in_pos(readings: Iterable[Reading], pos: str) -> list[Reading]:
    return [reading for reading in readings if pos_class(reading.pos) == pos]


def _without_punctuation(form: str) -> str:
    """Without hyphens, a possessive ending, or the marks around a word in running text."""
    return loose(form.replace("-", "").removesuffix("'s").strip(".,;:!?'\""))


def _could_be_name(text: str) -> bool:
    """Names and ids always hold a digit or a colon, which spares most words the look-up."""
    return len(text) <= LONGEST_TERM and text.isprintable() and not text.replace(" ", "").isalpha()
