"""Words of other languages, looked up through the Open Multilingual Wordnet."""

from collections.abc import Sequence
from functools import cached_property

from graphsim.io import nltk_data
from graphsim.io.errors import InputError, some
from graphsim.text.lexicon import Lexicon, is_sense_name
from graphsim.text.spelling import loose, normal

ENGLISH = ("eng", "en")
PACKAGE = "omw-1.4"
# ISO 639-1 codes, for the three-letter ones that the files use.
SHORT_CODES = dict(
    couple.split(":")
    for couple in [
        "sq:als",
        "ar:arb",
        "bg:bul",
        "zh:cmn",
        "da:dan",
        "el:ell",
        "fi:fin",
        "fr:fra",
        "he:heb",
        "hr:hrv",
        "is:isl",
        "it:ita",
        "ja:jpn",
        "ca:cat",
        "eu:eus",
        "gl:glg",
        "es:spa",
        "id:ind",
        "ms:zsm",
        "nl:nld",
        "nn:nno",
        "nb:nob",
        "pl:pol",
        "pt:por",
        "ro:ron",
        "lt:lit",
        "sk:slk",
        "sl:slv",
        "sv:swe",
        "th:tha",
    ]
)


def sides(lang: str | Sequence[str]) -> tuple[str, str]:
    """The language of the first texts and of the second."""
    codes = [str(code).strip().lower() for code in (lang.split(",") if isinstance(lang, str) else lang)]
    if len(codes) not in (1, 2):
        raise InputError(f"lang takes one language, or one for each side as in spa,fra; not {lang!r}.")
    return SHORT_CODES.get(codes[0], codes[0]), SHORT_CODES.get(codes[-1], codes[-1])


class Language:
    def __init__(self, code: str, lexicon: Lexicon) -> None:
        folders = sorted((entry for entry in nltk_data.package(PACKAGE).iterdir() if entry.is_dir()), key=str)
        files = [file for folder in folders for file in folder.iterdir() if file.name.endswith(".tab")]
        codes = [file.name.removesuffix(".tab").rsplit("-")[-1] for file in files]
        if code not in codes:
            raise InputError(
                f"There is no language {code!r}. There are: eng, {some(sorted(set(codes)), most=50)}."
            )
        rows = (
            line.split("\t")
            for line in files[codes.index(code)].read_text("utf-8").splitlines()
            if line[:1].isdigit()
        )
        lemmas = [
            (row[0].replace("-s", "-a"), row[2]) for row in rows if len(row) > 2 and row[1].endswith("lemma")
        ]
        ids = {key for key, _ in lemmas}
        known = lexicon.named(ids)
        if len(known) < 0.98 * len(ids):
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
        return "|".join(senses) if senses else text if is_sense_name(text) else ""
