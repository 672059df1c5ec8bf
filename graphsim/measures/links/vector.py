"""Gloss vectors (Patwardhan and Pedersen): the cosine of second-order co-occurrence vectors.

A synset's vector is the sum of its words' rows in the glosses' co-occurrence matrix. Those rows have
some 18,000 columns, too many to keep for each synset. We keep the LEADING directions that hold most
of the vectors, and a random projection of the rest, which preserves dot products on average.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.linear import count_matrix, leading_directions, unit_rows
from graphsim.arrays.rows import Array, Ragged
from graphsim.arrays.strings import Strings
from graphsim.measures.engine import Engine
from graphsim.measures.links.cosine import CosineScorer
from graphsim.measures.links.lesk import LINK_TYPES
from graphsim.measures.scorer import Options
from graphsim.store.graph import Store
from graphsim.store.terms import StoreLexicon
from graphsim.text.sentences import Reader

LEADING, PROJECTED = 192, 192
FREQUENCIES = 5, 1000  # of the words that are columns, in a graph as large as WordNet
KEPT_FUNCTION_WORDS = ("be", "not")  # without them, verbs and negated adjectives rank unlike Perl's


def gloss_words(reader: Reader, glosses: Sequence[str]) -> list[list[str]]:
    """A word is replaced by its base form where it can have only one."""
    lines = reader.read(glosses)
    inflected = {term.text: term.forms[1] for terms in lines for term in terms if len(term.forms) == 2}
    entries = reader.lexicon.entries(inflected)
    bases = {text: base for text, base in inflected.items() if text not in entries}
    return [
        [bases.get(t.text, t.text) for t in terms if not t.function or t.text in KEPT_FUNCTION_WORDS]
        for terms in lines
    ]


def unreduced(store: Store) -> tuple[Any, Any, dict[str, int]]:
    """The words of each synset's text, their rows of co-occurrence counts, and the commoner words' rows."""
    glosses = gloss_words(Reader(StoreLexicon(store)), store.glosses.first())
    frequency = Counter(word for gloss in glosses for word in gloss)
    number = {word: at for at, word in enumerate(sorted(frequency))}

    def numbered(rows: Iterable[Iterable[str]]) -> Any:
        return count_matrix(
            Ragged.of([number[word] for word in row if word in number] for row in rows), len(number)
        )

    contexts = numbered(glosses)
    lemmas = count_matrix(store.synset_words, store.word_count) @ numbered([word] for word in store.words)
    texts = (contexts + lemmas + count_matrix(store.neighbours(*LINK_TYPES), store.size) @ contexts).tocsr()
    texts.data[:] = 1
    least = FREQUENCIES[0] if store.size > 10_000 else 1
    common = {word: at for word, at in number.items() if frequency[word] >= least}
    together = (
        contexts.T @ contexts[:, [at for word, at in common.items() if frequency[word] <= FREQUENCIES[1]]]
    ).tocsr()
    return texts, together, common


def build_index(store: Store) -> Bundle:
    texts, together, common = unreduced(store)
    width = together.shape[1]
    scatter = np.random.default_rng(1).standard_normal((width, PROJECTED), np.float32) / PROJECTED**0.5
    weight = 1 / np.maximum(((texts @ (together @ scatter[:, :32])) ** 2).sum(axis=1, keepdims=True), 1e-9)
    leading = leading_directions(
        lambda x: together.T @ (texts.T @ (weight * (texts @ (together @ x)))), width, LEADING
    )
    word_vectors = together @ np.hstack([leading, scatter - leading @ (leading.T @ scatter)])
    kept = {
        "words": Strings.of(list(common), searchable=True),
        "word_vectors": word_vectors[list(common.values())],
    }
    return Bundle({}, flatten(vectors=unit_rows(texts @ word_vectors), **kept))


def synset_vectors(engine: Engine) -> Array:
    return engine.store.index("vector", build_index).arrays["vectors"]


def word_vectors(engine: Engine, words: Sequence[str]) -> dict[str, Array]:
    """The vectors of those of these words that are common in glosses."""
    index = engine.store.index("vector", build_index)
    rows = Strings.within(index, "words").find(words).tolist()
    return {word: index.arrays["word_vectors"][at] for word, at in zip(words, rows, strict=True) if at >= 0}


def scorer(engine: Engine, options: Options) -> CosineScorer:
    return CosineScorer(engine, options, synset_vectors(engine))
