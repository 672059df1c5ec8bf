"""SyMSS (Oliva and others), a reconstruction: compare the heads of phrases that have the same role."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from graphsim.arrays.rows import Array, Ragged, encode, offsets
from graphsim.io.errors import GraphsimError
from graphsim.io.progress import track
from graphsim.io.settings import require
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Batch, Options, Scorer
from graphsim.measures.sentences import kernels
from graphsim.measures.sentences.alignment import AlignmentScorer, Parsed, Word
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


class Scaled(Scorer):
    """Any word measure, brought into [0, 1]."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.inner = engine.scorer(name)
        unit = engine.measure(name).scale.unit
        self.top, self.by_self = unit or 1.0, unit is None

    def prepare(self, texts: Sequence[str]) -> Batch:
        inner = self.inner.prepare(texts)
        tops = (
            np.fmax(self.inner.pairs(inner, inner), 1e-9) if self.by_self else np.full(len(texts), self.top)
        )
        return Batch((inner, tops), np.arange(len(texts)))

    def pairs(self, a: Batch, b: Batch) -> Array:
        scores = self.inner.pairs(a.data[0].take(a.rows), b.data[0].take(b.rows))
        return (scores / np.maximum(a.data[1][a.rows], b.data[1][b.rows])).clip(0, 1)

    def matrix(self, a: Batch, b: Batch) -> Array:
        scores = self.inner.matrix(a.data[0].take(a.rows), b.data[0].take(b.rows))
        scores /= np.maximum.outer(a.data[1][a.rows], b.data[1][b.rows])
        return scores.clip(0, 1, out=scores)


class SymssScorer(AlignmentScorer):
    def __init__(self, engine: Engine, options: Options) -> None:
        self.parser, self.lexicon = parser(), engine.lexicon
        self.word_measure = options["word_measure"], {}
        super().__init__(kernels.SYMSS, [options["penalty"]], Scaled(engine, options["word_measure"]))
        self.role_weights = np.array([options[f"{name}_weight"] for name in ROLES])

    def parse(self, texts: Sequence[str]) -> Parsed:
        heads, sizes = [], []
        for document in track(self.parser.pipe(texts, batch_size=256), "Parsing", len(texts)):
            found = [(token, role(token)) for token in document]
            line = [
                (t.lemma_, _POS.get(t.pos_), ROLES.index(name))
                for t, name in found
                if name and not (t.is_punct or t.is_space)
            ]
            heads += line
            sizes.append(len(line))
        lemmas = {lemma: normal(lemma) for lemma, _, _ in heads}
        readings = self.lexicon.spelled(
            {form: form for form in lemmas.values() if form not in FUNCTION_WORDS}, brief=True
        )

        @cache
        def word(lemma: str, pos: str | None) -> Word:
            known = any(pos_class(reading.pos) == pos for reading in readings.get(lemma, ()))
            return Word(lemma, f"{lemma}#{pos}" if known else "", key(lemma))

        words = [word(lemmas[lemma], pos) for lemma, pos, _ in heads]
        vocabulary, codes = encode(words)
        roles = np.array([name for _, _, name in heads], np.int64)
        return Parsed(
            vocabulary,
            Ragged(offsets(sizes), codes),
            self.role_weights[roles] * [1 if w.lookup else -1 for w in words],
            roles,
        )
