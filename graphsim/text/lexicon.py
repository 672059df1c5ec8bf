"""From what a person types to the senses that it may mean. Both engines use these rules."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

from graphsim.io.errors import TextError
from graphsim.text.inflection import Inflection
from graphsim.text.readings import POS, POS_NAMES, Irregular, Reading, pos_class
from graphsim.text.spelling import loose, normal

LONGEST_TERM = 2000  # characters; anything longer is no word
_SENSE = re.compile(r"(.+)\.([a-z])\.([0-9]{1,9})|(.+)#([a-z])#([0-9]{1,9})")
_BROKEN_SENSE = re.compile(r"\S{2,}\.[nvasr]\.\S*|\S{2,}\.(?:noun|verb|adj|adv)\.[0-9]+")
_TAGGED = re.compile(r"(.+)#([nvar])")
Entries = Mapping[str, Sequence[Reading]]


def is_sense_name(text: str) -> bool:
    return _SENSE.fullmatch(normal(text)) is not None


def gather(form: str, bases: Iterable[tuple[str, str]], entries: Entries) -> list[Reading]:
    """The senses of a form, then those of its base forms, each synset once."""
    found = {reading.synset: reading for reading in entries.get(form, ())}
    for base, pos in bases:
        for reading in entries.get(base, ()):
            if pos_class(reading.pos) == pos and reading.synset not in found:
                found[reading.synset] = Reading(*reading[:5], inflected=True)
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
                Reading(word + pos, pos, word, 1, sum(r.uses for r in group)) for (word, pos), group in groups
            ]
        return found

    def words_in(
        self, forms: Collection[str], loosely: bool = False, brief: bool = False
    ) -> dict[str, list[Reading]]:
        """The senses of dictionary forms, inflected or not."""
        bases = {form: self.inflection.bases(form) for form in forms}
        entries = (self.outlines if brief else self.entries)(
            {*forms, *(base for found in bases.values() for base, _ in found)}, loosely
        )
        return {form: gather(form, bases[form], entries) for form in forms}

    def readings(self, texts: Iterable[str], pos: str | None = None) -> dict[str, list[Reading]]:
        """The senses of each text; none for an unknown word. Raises TextError for bad sense names.

        A text is a word, `word#n`, a sense name, a synset id, or names and ids joined by `|`.
        """
        texts = list(dict.fromkeys(texts))
        parts = {text: [text.strip(), *(text.split("|") if "|" in text else ())] for text in texts}
        named = self.named({part for found in parts.values() for part in found if _could_be_name(part)})
        found: dict[str, list[Reading]] = {}
        for text, (whole, *listed) in parts.items():
            if whole in named:
                found[text] = [named[whole]]
            elif listed and all(part in named for part in listed):
                found[text] = [named[part] for part in dict.fromkeys(listed)]
            elif len(text) > LONGEST_TERM:
                found[text] = []
        forms = {text: normal(text) for text in texts if text not in found}
        tagged = {text: match for text, form in forms.items() if (match := _TAGGED.fullmatch(form))}
        found |= self.spelled(forms | {text: match[1] for text, match in tagged.items()})
        found |= {
            text: [r for r in found[text] if pos_class(r.pos) == match[2]] for text, match in tagged.items()
        }
        unknown = {text: form for text, form in forms.items() if not found[text]}
        found |= self._numbered(
            {t: f for t, f in unknown.items() if _SENSE.fullmatch(f) or _BROKEN_SENSE.fullmatch(f)}
        )
        return {text: [r for r in found[text] if pos in (None, pos_class(r.pos))] for text in texts}

    def spelled(self, forms: dict[str, str], brief: bool = False) -> dict[str, list[Reading]]:
        """For each text, try its dictionary form, then ever looser spellings, until one exists."""
        exact = self.words_in(set(forms.values()), brief=brief)
        found = {text: exact[form] for text, form in forms.items()}
        for respell in (
            loose,
            lambda form: loose(form.replace("-", "").removesuffix("'s").strip(".,;:!?'\"")),
        ):
            wanted = {text: respell(form) for text, form in forms.items() if not found[text]}
            looser = self.words_in(set(wanted.values()), loosely=True, brief=brief) if wanted else {}
            found |= {text: looser[form] for text, form in wanted.items()}
        return found

    def _numbered(self, names: dict[str, str]) -> dict[str, list[Reading]]:
        """Resolve `word.pos.number`, counting satellites among themselves for `s`, as NLTK 3.10 does."""
        parsed = {
            text: [group for group in match.groups() if group]
            for text, form in names.items()
            if (match := _SENSE.fullmatch(form))
        }
        entries = self.entries({word for word, _, _ in parsed.values()})
        found, problems = {}, {}
        for text in names:
            if text not in parsed or parsed[text][1] not in POS + "s":
                problems[text] = (
                    f"{text!r} is not a sense name: write word.pos.number, with n, v, a, s or r, "
                    "as in dog.n.01"
                )
                continue
            word, pos, number = parsed[text]
            senses = [r for r in entries.get(word, ()) if pos in (r.pos, pos_class(r.pos))]
            if 1 <= int(number) <= len(senses):
                found[text] = [senses[int(number) - 1]]
            else:
                kind = POS_NAMES.get(pos, "satellite adjective")
                problems[text] = f"there is no sense {text!r}: {word!r} has {len(senses)} {kind} senses"
        if problems:
            raise TextError(problems)
        return found

    def suggestions(self, text: str) -> list[str]:
        """Close spellings of an unknown word."""
        from rapidfuzz import distance, process

        word = normal(text)[:100]
        if not word:
            return []
        close = process.extract(
            word, self.words(word[0]), scorer=distance.OSA.distance, score_cutoff=2, limit=None
        )
        ranked = sorted(close, key=lambda hit: (hit[1], abs(len(hit[0]) - len(word)), hit[0]))
        return [hit[0] for hit in ranked[:4] if hit[1] < len(word) / 2]


def _could_be_name(text: str) -> bool:
    """Names and ids always hold a digit or a colon, which spares most words the look-up."""
    return len(text) <= LONGEST_TERM and text.isprintable() and not text.replace(" ", "").isalpha()
