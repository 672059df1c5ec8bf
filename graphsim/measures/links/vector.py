"""Gloss vectors (Patwardhan and Pedersen): the cosine of second-order co-occurrence vectors.

A synset's vector is the sum of its words' rows in the glosses' co-occurrence matrix. Those rows have
some 18,000 columns, too many to keep for each synset. We keep the LEADING directions that hold most
of the vectors, and a random projection of the rest, which preserves dot products on average.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.linear import count_matrix, leading_directions, unit_rows
from graphsim.arrays.rows import Array, Ragged
from graphsim.arrays.strings import Strings
from graphsim.measures.engine import Engine
from graphsim.measures.links import neighbourhood
from graphsim.measures.links.cosine import CosineScorer
from graphsim.measures.scorer import Options
from graphsim.store.graph import Store
from graphsim.store.terms import StoreLexicon
from graphsim.text.sentences import Reader

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LEADING = 192
PROJECTED = 192
SKETCHED = 32  # of the projected directions, which are enough to estimate a vector's length
# The words that are columns occur this often. In a small graph, no word is too rare.
LEAST_FREQUENCY = 5
MOST_FREQUENCY = 1000
SMALL_GRAPH = 10_000
KEPT_FUNCTION_WORDS = ("be", "not")  # without them, verbs and negated adjectives rank unlike Perl's


class Counts(NamedTuple):
    """A synset's exact vector is its row of `texts @ together`."""

    texts: "csr_array"  # 1 where a synset's lemmas, gloss or neighbours' glosses have a word
    together: "csr_array"  # how often each word is in a gloss with each of the words that are columns
    common: dict[str, int]  # the rows in `together` of the words that are not too rare


def gloss_words(reader: Reader, glosses: Sequence[str]) -> list[list[str]]:
    """A word is replaced by its base form where it can have only one."""
    lines = reader.read(glosses)
    # A term's forms are the text itself and then its base forms.
    inflected = {term.text: term.forms[1] for terms in lines for term in terms if len(term.forms) == 2}
    in_dictionary = reader.lexicon.entries(inflected)
    bases = {text: base for text, base in inflected.items() if text not in in_dictionary}
    kept = (
        [term.text for term in terms if not term.function or term.text in KEPT_FUNCTION_WORDS]
        for terms in lines
    )
    return [[bases.get(word, word) for word in words] for words in kept]


def unreduced(store: Store) -> Counts:
    glosses = gloss_words(Reader(StoreLexicon(store)), store.glosses.first())
    frequency = Counter(word for gloss in glosses for word in gloss)
    number = {word: at for at, word in enumerate(sorted(frequency))}

    def word_counts(rows: Iterable[Iterable[str]]) -> "csr_array":
        numbered = Ragged.of([number[word] for word in row if word in number] for row in rows)
        return count_matrix(numbered, len(number))

    in_gloss = word_counts(glosses)
    lemmas = count_matrix(store.synset_words, store.word_count)
    in_lemmas = lemmas @ word_counts([word] for word in store.words)
    neighbours = count_matrix(store.neighbours(neighbourhood.FORWARD, neighbourhood.BACKWARD), store.size)
    texts = (in_gloss + in_lemmas + neighbours @ in_gloss).tocsr()
    texts.data[:] = 1

    least = LEAST_FREQUENCY if store.size > SMALL_GRAPH else 1
    common = {word: at for word, at in number.items() if frequency[word] >= least}
    columns = [at for word, at in common.items() if frequency[word] <= MOST_FREQUENCY]
    together = (in_gloss.T @ in_gloss[:, columns]).tocsr()
    return Counts(texts, together, common)


def _projection(counts: Counts) -> Array:
    """The matrix that takes an exact vector to its LEADING and PROJECTED numbers."""
    texts, together, _ = counts
    width = together.shape[1]
    random = np.random.default_rng(1).standard_normal((width, PROJECTED), np.float32) / PROJECTED**0.5
    # Each synset is weighted as if its vector had length 1, so that long texts do not choose the directions.
    sketches = texts @ (together @ random[:, :SKETCHED])
    weight = 1 / np.maximum((sketches**2).sum(axis=1, keepdims=True), 1e-9)

    def times_covariance(directions: Array) -> Array:
        by_synset = weight * (texts @ (together @ directions))
        return together.T @ (texts.T @ by_synset)

    leading = leading_directions(times_covariance, width, LEADING)
    across_the_rest = random - leading @ (leading.T @ random)
    return np.hstack([leading, across_the_rest])


def build_index(store: Store) -> Bundle:
    counts = unreduced(store)
    by_word = counts.together @ _projection(counts)
    arrays = flatten(
        vectors=unit_rows(counts.texts @ by_word),
        words=Strings.of(list(counts.common), searchable=True),
        word_vectors=by_word[list(counts.common.values())],
    )
    return Bundle({}, arrays)


def synset_vectors(engine: Engine) -> Array:
    return engine.store.index("vector", build_index).arrays["vectors"]


def word_vectors(engine: Engine, words: Sequence[str]) -> dict[str, Array]:
    """The vectors of those of these words that are common in glosses."""
    index = engine.store.index("vector", build_index)
    rows = Strings.within(index, "words").find(words).tolist()
    return {word: index.arrays["word_vectors"][at] for word, at in zip(words, rows, strict=True) if at >= 0}


def scorer(engine: Engine, options: Options) -> CosineScorer:
    return CosineScorer(engine, options, synset_vectors(engine))
