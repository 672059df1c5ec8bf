"""Texts made ready for the sentence models: each word with its weight, and each text as a whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.linear import unit_rows, weighted_sums
from graphsim.arrays.rows import Array, Ragged, SparseRows, encode
from graphsim.corpus.usage import GLOSSES
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import clauses, encoder, passages
from graphsim.measures.fitted.lexemes import Lexeme, Lexemes
from graphsim.measures.fitted.matching import Matcher, Vocabulary
from graphsim.measures.fitted.space import Aim
from graphsim.measures.fitted.trigrams import Trigrams, idf
from graphsim.measures.scorer import Batch, Options
from graphsim.measures.sentences import tags
from graphsim.measures.sentences.layout import Parsed, Sentences, Word, laid_out
from graphsim.measures.sentences.published import frequencies
from graphsim.text.everyday import Kind
from graphsim.text.frequency import zipfs

# Chosen on stsb-train and quora-dev.
IDF_POWER, FUNCTION_WORD_WEIGHT, AMOUNT_WEIGHT = 0.6, 0.22, 1.5
QUESTION_WEIGHT, REPEATS_POWER = 2.0, 0.6
ENGLISH_SHARE, HIGHEST_ZIPF = 0.8, 8.0  # how far a word's use in English at large decides its weight
LEGAL_FORM_WEIGHT = 0.3  # at the end of a name, from where it is often left out


class Wholes(NamedTuple):
    dense: dict[str, Array]  # unit vectors, by feature
    trigrams: SparseRows
    passages: passages.Passages
    texts: Sequence[str]
    empty: Array
    blank: Array


class Weigher:
    def __init__(self, engine: Engine, aim: Aim, options: Options) -> None:
        self.matcher = Matcher(engine, aim, options["guess"])
        self.lexemes = Lexemes(engine, options["guess"])
        self.usage = engine.usage(options["corpus"] or GLOSSES)
        self.english_share = 0.0 if options["corpus"] else ENGLISH_SHARE
        self.encoder = encoder.load(options["encoder"]) if options["encoder"] else None
        self.trigrams = Trigrams(self.usage)

    def _weights(self, lexemes: list[Lexeme]) -> Array:
        """Rare words weigh more. An amount is as rare as any other."""
        lemmas = [lexeme.lemma for lexeme in lexemes]
        kinds = np.array([lexeme.token.kind for lexeme in lexemes], np.int8)
        in_english = np.maximum(1 - zipfs(lemmas) / HIGHEST_ZIPF, 0.01)
        in_corpus = idf(self.usage, frequencies(self.usage, lemmas)[1])
        weights = (self.english_share * in_english + (1 - self.english_share) * in_corpus) ** IDF_POWER
        weights[kinds == Kind.FUNCTION] *= FUNCTION_WORD_WEIGHT
        weights[kinds == Kind.AMOUNT] = AMOUNT_WEIGHT
        weights[kinds == Kind.SYMBOL] = 1
        return weights

    def _parse(self, read: passages.Passages) -> tuple[Parsed, Batch[Vocabulary]]:
        """Lexemes that differ only in how they were typed are one word, unless one is used as a name."""
        identities = [
            (lexeme.text, lexeme.base_key, lexeme.token.kind, lexeme.token.amount) for lexeme in read.lexemes
        ]
        lexemes = list(dict(zip(identities, read.lexemes, strict=True)).values())
        numbers = encode(identities)[1][read.lines.items]
        ways = clauses.SURELY_NAME + 1
        uses, codes = np.unique(numbers * ways + read.naming, return_inverse=True)
        rows, naming = np.divmod(uses.astype(np.int64), ways)
        vocabulary = self.matcher.prepare(lexemes, rows, naming)
        words = [Word(lexeme.text, lexeme.text, lexeme.key) for lexeme in lexemes]
        _, repeats = Ragged(read.lines.ptr, encode([word.key for word in words])[1][numbers]).firsts()
        weights = (self._weights(lexemes) * vocabulary.data.meanings.prominence)[
            numbers
        ] / repeats**REPEATS_POWER
        weights[read.tags & tags.QUESTION != 0] *= QUESTION_WEIGHT
        lasts = read.lines.ptr[1:][np.diff(read.lines.ptr) > 1] - 1
        is_legal_form = np.array([lexeme.traits & clauses.LEGAL_FORM for lexeme in lexemes], bool)
        weights[lasts[is_legal_form[numbers[lasts]]]] *= LEGAL_FORM_WEIGHT
        lines = Ragged(read.lines.ptr, codes.astype(np.int32))
        return Parsed([words[row] for row in rows.tolist()], lines, weights, read.tags), vocabulary

    def read(self, texts: Sequence[str]) -> Sentences[Vocabulary, Wholes]:
        read = passages.read(texts, self.lexemes)
        parsed, vocabulary = self._parse(read)
        meanings = SparseRows(parsed.lines.ptr, vocabulary.data.rows[parsed.lines.items], parsed.weights)
        dense = {"dense": unit_rows(weighted_sums(meanings, vocabulary.data.meanings.vectors))}
        if self.encoder:
            dense["encoder"] = self.encoder.embed(texts)
        wholes = Wholes(
            dense,
            self.trigrams.vectors([word.text for word in parsed.vocabulary], parsed.lines),
            read,
            texts,
            empty=np.diff(parsed.lines.ptr) == 0,
            blank=np.array([not text.strip() for text in texts], bool),
        )
        return laid_out(parsed, vocabulary, wholes)
