"""SyMSS (Oliva and others), a reconstruction: compare the heads of phrases that have the same role."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, Generic, NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, Ragged, encode, offsets
from graphsim.io.errors import GraphsimError
from graphsim.io.progress import track
from graphsim.io.settings import require
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Scorer
from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.layout import Parsed, PreparedWords, Word
from graphsim.measures.sentences.published import PublishedScorer
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.readings import pos_class
from graphsim.text.sentences import key
from graphsim.text.spelling import normal

MODEL = "en_core_web_sm"
ROLES = ("verb", "subject", "object", "indirect", "adverbial")
_DEPENDENTS = {
    **dict.fromkeys(("nsubj", "nsubjpass"), "subject"),
    **dict.fromkeys(("dobj", "attr", "acomp", "oprd"), "object"),
    "dative": "indirect",
    **dict.fromkeys(("advmod", "npadvmod"), "adverbial"),
}
_CLAUSES = ("ccomp", "xcomp", "advcl", "relcl", "acl", "csubj", "csubjpass", "pcomp", "parataxis")
_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r", "NUM": "n"}


def is_installed() -> bool:
    return bool(find_spec("spacy") and find_spec(MODEL))


@cache
def parser() -> Any:
    try:
        return require("spacy", "spacy").load(MODEL, exclude=["ner"])
    except OSError as error:
        raise GraphsimError(
            f"symss needs spaCy's English model. Install it with: python -m spacy download {MODEL}"
        ) from error


def role(token: Any) -> str | None:
    """The role of the phrase that a token heads. A preposition's noun stands for its phrase."""
    while (relation := token.dep_) == "conj":
        token = token.head
    if relation == "ROOT":
        return "verb" if token.pos_ in ("VERB", "AUX") else "subject"
    if relation in _CLAUSES:
        return "verb"
    if relation == "pobj":
        return "indirect" if token.head.dep_ == "dative" else "adverbial"
    return None if token.pos_ == "ADP" else _DEPENDENTS.get(relation)


class ScaledWords(NamedTuple, Generic[PreparedWords]):
    words: Batch[PreparedWords]
    units: Array  # a pair's score is divided by the greater of its words' units


class Scaled(Scorer[ScaledWords[PreparedWords]]):
    """Any word measure, brought into [0, 1] by its scale's `unit`."""

    def __init__(self, inner: Scorer[PreparedWords], unit: float | None) -> None:
        self.inner, self.unit = inner, unit

    def prepare(self, texts: Sequence[str]) -> Batch[ScaledWords[PreparedWords]]:
        words = self.inner.prepare(texts)
        units = (
            np.full(len(texts), float(self.unit))
            if self.unit
            else np.fmax(self.inner.pairs(words, words), 1e-9)
        )
        return Batch(ScaledWords(words, units), np.arange(len(texts)))

    def pairs(self, a: Batch[ScaledWords[PreparedWords]], b: Batch[ScaledWords[PreparedWords]]) -> Array:
        scores = self.inner.pairs(a.data.words.take(a.rows), b.data.words.take(b.rows))
        return (scores / np.maximum(a.data.units[a.rows], b.data.units[b.rows])).clip(0, 1)

    def matrix(self, a: Batch[ScaledWords[PreparedWords]], b: Batch[ScaledWords[PreparedWords]]) -> Array:
        scores = self.inner.matrix(a.data.words.take(a.rows), b.data.words.take(b.rows))
        scores /= np.maximum.outer(a.data.units[a.rows], b.data.units[b.rows])
        return scores.clip(0, 1, out=scores)


class Head(NamedTuple):
    lemma: str
    pos: str | None
    role: int


def _heads(document: Any) -> list[Head]:
    roles = ((token, role(token)) for token in document if not (token.is_punct or token.is_space))
    return [Head(token.lemma_, _POS.get(token.pos_), ROLES.index(name)) for token, name in roles if name]


class SymssScorer(PublishedScorer[ScaledWords[object]]):
    besides_matches = "roles that only one sentence fills"

    def __init__(self, engine: Engine, options: Options) -> None:
        self.parser, self.lexicon = parser(), engine.lexicon
        self.word_measure, self.word_options = options["word_measure"], {}
        scaled = Scaled(engine.scorer(self.word_measure), engine.measure(self.word_measure).scale.unit)
        super().__init__(kernels.SYMSS, [options["penalty"]], scaled)
        self.role_weights = np.array([options[f"{name}_weight"] for name in ROLES])

    def parse(self, texts: Sequence[str]) -> Parsed:
        documents = track(self.parser.pipe(texts, batch_size=256), "Parsing", len(texts))
        lines = [_heads(document) for document in documents]
        heads = [head for line in lines for head in line]
        forms = {head.lemma: normal(head.lemma) for head in heads}
        readings = self.lexicon.spelled(
            {form: form for form in forms.values() if form not in FUNCTION_WORDS}, brief=True
        )

        @cache
        def word(form: str, pos: str | None) -> Word:
            is_known = any(pos_class(reading.pos) == pos for reading in readings.get(form, ()))
            return Word(form, f"{form}#{pos}" if is_known else "", key(form))

        words = [word(forms[head.lemma], head.pos) for head in heads]
        vocabulary, codes = encode(words)
        roles = np.array([head.role for head in heads], np.int64)
        signs = np.array([1 if found.lookup else -1 for found in words], np.int64)
        laid = Ragged(offsets([len(line) for line in lines]), codes)
        return Parsed(vocabulary, laid, self.role_weights[roles] * signs, roles)
