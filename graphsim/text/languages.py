"""Words of other languages, looked up through the Open Multilingual Wordnet."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources.abc import Traversable

from graphsim.io import nltk_data
from graphsim.io.errors import InputError, some
from graphsim.text.lexicon import Lexicon, is_sense_name
from graphsim.text.spelling import loose, normal

ENGLISH = ("eng", "en")
PACKAGE = "omw-1.4"
# ISO 639-1 codes, for the three-letter ones that the files use.
SHORT_CODES = {
    "sq": "als", "ar": "arb", "bg": "bul", "zh": "cmn", "da": "dan", "el": "ell",
    "fi": "fin", "fr": "fra", "he": "heb", "hr": "hrv", "is": "isl", "it": "ita",
    "ja": "jpn", "ca": "cat", "eu": "eus", "gl": "glg", "es": "spa", "id": "ind",
    "ms": "zsm", "nl": "nld", "nn": "nno", "nb": "nob", "pl": "pol", "pt": "por",
    "ro": "ron", "lt": "lit", "sk": "slk", "sl": "slv", "sv": "swe", "th": "tha",
}  # fmt: skip
LEAST_SHARE_KNOWN = 0.98  # of a language's synsets, in a graph that is WordNet 3.0


def sides(lang: str | Sequence[str]) -> tuple[str, str]:
    """The language of the first texts and of the second."""
    codes = [str(code).strip().lower() for code in (lang.split(",") if isinstance(lang, str) else lang)]
    if len(codes) not in (1, 2):
        raise InputError(f"lang takes one language, or one for each side as in spa,fra; not {lang!r}.")
    return SHORT_CODES.get(codes[0], codes[0]), SHORT_CODES.get(codes[-1], codes[-1])


def _file_of(code: str) -> Traversable:
    folders = sorted((entry for entry in nltk_data.package(PACKAGE).iterdir() if entry.is_dir()), key=str)
    files = [file for folder in folders for file in folder.iterdir() if file.name.endswith(".tab")]
    codes = [file.name.removesuffix(".tab").rsplit("-")[-1] for file in files]
    if code not in codes:
        raise InputError(
            f"There is no language {code!r}. There are: eng, {some(sorted(set(codes)), most=50)}."
        )
    return files[codes.index(code)]


def _lemmas(file: Traversable) -> Iterator[tuple[str, str]]:
    """Each lemma, after the id of its synset."""
    for line in file.read_text("utf-8").splitlines():
        fields = line.split("\t")
        if line[:1].isdigit() and len(fields) >= 3:
            key, kind, text = fields[:3]
            if kind.endswith("lemma"):
                yield key.replace("-s", "-a"), text


class Language:
    def __init__(self, code: str, lexicon: Lexicon) -> None:
        lemmas = list(_lemmas(_file_of(code)))
        ids = {key for key, _ in lemmas}
        known = lexicon.named(ids)
        if len(known) < LEAST_SHARE_KNOWN * len(ids):
            raise InputError(
                "The Open Multilingual Wordnet is made for Princeton's WordNet 3.0, which this graph is not."
            )
        self.senses: dict[str, list[str]] = {}
        for key, lemma in lemmas:
            if key in known:
                self.senses.setdefault(normal(lemma), []).append(known[key].synset)

    @cached_property
    def _loosely(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word, senses in self.senses.items():
            found.setdefault(loose(word), []).extend(senses)
        return found

    def translate(self, text: str) -> str:
        """A word as its sense names joined by `|`, which every engine reads; empty if it is unknown."""
        word = normal(text)
        senses = self.senses.get(word) or self._loosely.get(loose(word))
        if senses:
            return "|".join(senses)
        return text if is_sense_name(text) else ""
