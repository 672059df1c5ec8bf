"""Two vectors for each synset, made from the graph alone.

`topic` says where short random walks from it end up, over all links and from each gloss word to its main
senses. `meaning` is the same, pulled towards its neighbours in meaning and pushed away from its antonyms.
"""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from graphsim.jit import slices, spread
from graphsim.linear import count_matrix, unit_rows, weighted_sums
from graphsim.measures.fitted.bags import weigh
from graphsim.ragged import Array, Ragged
from graphsim.schema import LINK_NAMES, PART_LINKS
from graphsim.sparse import Rows
from graphsim.store.arrays import Bundle, flatten
from graphsim.store.graph import Store
from graphsim.store.terms import StoreLexicon
from graphsim.text.english import FUNCTION_WORDS, definition

DIMENSIONS, LANDMARK_COLUMNS, STEPS, SAMPLE = 192, 3072, 5, 15_000
WALK_CELLS = 400_000_000  # larger graphs get fewer landmarks
NEAR_LINKS = ("IS_A", "SIMILAR_TO", "VERB_GROUP", "ALSO_SEE")
FORM_LINKS = ("RELATED_FORM", "PERTAINS_TO", "ATTRIBUTE", "PARTICIPLE_OF")
FLAGS = ("linked", "same", "near", "part", "antonym")  # what two synsets can be to each other, a bit each
_GLOSS_FILLERS = FUNCTION_WORDS | {"especially", "usually", "often", "one", "used"}
_WORD = re.compile(r"[^\W\d_]{2,}")


def _rows(matrix: Any) -> Rows:
    matrix = matrix.tocsr()
    return Rows(
        matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32)
    )


def _both_ways(matrix: Any) -> Any:
    from scipy.sparse import diags_array

    matrix = (matrix + matrix.T).tocsr()
    return matrix - diags_array(matrix.diagonal())


def _linked(store: Store, types: Iterable[str]) -> Any:
    return count_matrix(store.neighbours(tuple(types), tuple(types)), store.size)


def _text_links(store: Store) -> tuple[Any, Any]:
    """From each synset to the main senses of its gloss's words, and to those of its own lemmas."""
    from scipy.sparse import csr_array

    lexicon, words = StoreLexicon(store), {}  # type: ignore[var-annotated]

    def numbered(texts: Iterable[str]) -> Ragged:
        found = (sorted(set(_WORD.findall(text.lower())) - _GLOSS_FILLERS) for text in texts)
        return Ragged.of([words.setdefault(word, len(words)) for word in line] for line in found)

    def main_senses(bags: Rows) -> Any:
        main = bags.keep(bags.values >= 0.2)
        return csr_array(
            (main.values.astype(np.float32), main.columns, main.ptr), (len(main.ptr) - 1, store.size)
        )

    glosses = store.glosses.first()
    definitions = [definition(gloss) for gloss in glosses]
    compounds = (
        " ".join(lemma for lemma in joined.split("\t") if " " in lemma or "-" in lemma)
        for joined in store.lemmas.first()
    )
    stated = numbered(definitions)
    others = numbered(
        f"{gloss[len(start) :]} {more}"
        for gloss, start, more in zip(glosses, definitions, compounds, strict=True)
    )
    bags, rows = lexicon.bags(list(words))
    mention = (count_matrix(stated, len(words)) + 0.7 * count_matrix(others, len(words))) @ main_senses(
        weigh(bags.take(rows), 1, 1)
    )
    own = main_senses(weigh(lexicon.table.take(np.arange(store.word_count)), 1, 1))
    return mention, count_matrix(store.synset_words, store.word_count) @ own


def _topic(graph: Any) -> Array:
    from scipy.linalg import eigh
    from scipy.sparse import csc_array, diags_array

    size = graph.shape[0]
    degree = graph.sum(axis=1) + 1e-6
    step = (diags_array(1 / degree) @ graph).astype(np.float32)
    order = np.argsort(-degree.round(2), kind="stable")
    width = min(size, LANDMARK_COLUMNS, max(2 * DIMENSIONS, WALK_CELLS // size))
    marks = order[: 2 * width]  # the best-connected synsets; two share each column
    landmarks = csc_array((np.ones(len(marks)), (marks, np.arange(len(marks)) % width)), (size, width))
    first_step = (
        (step @ landmarks @ diags_array(degree.sum() / (landmarks.T @ degree))).astype(np.float32).tocsc()
    )
    visits, walk = np.empty((size, width), np.float16), _rows(step)

    def diffuse(part: slice) -> None:
        """How much likelier than chance a walk of 1 to STEPS links is to end at each landmark."""
        reached = first_step[:, part].toarray(order="C")
        total = reached.copy()
        for _ in range(STEPS - 1):
            total += (reached := weighted_sums(walk, reached))
        total *= 2 / STEPS
        visits[:, part] = np.log1p(total, out=total)

    spread(diffuse, width, 64, "Walking the graph")
    sample = unit_rows(visits[order[:SAMPLE]].astype(np.float32))
    mean = sample.mean(axis=0)
    sample -= mean
    strengths, axes = eigh(sample.T @ sample, subset_by_index=(max(0, width - DIMENSIONS), width - 1))
    axes *= (
        np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(strengths))])
        * np.maximum(strengths, 1e-3) ** -0.25
    )
    topic = np.zeros((size, DIMENSIONS), np.float32)
    for part in slices(size, 4096):
        topic[part, : len(strengths)] = (unit_rows(visits[part].astype(np.float32)) - mean) @ axes
    topic[np.abs(topic).max(axis=1) < 1e-6] = 1  # Neo4j has no cosine for a zero vector
    return unit_rows(topic)


def _relations(store: Store) -> Rows:
    """For each synset, the others that any of FLAGS holds for, with the bits of those that do."""
    from scipy.sparse import eye_array

    same = eye_array(store.size, format="csr")
    cluster = same + _linked(store, ["SIMILAR_TO"])
    holds = (
        same + _linked(store, LINK_NAMES),
        same,
        same + _linked(store, NEAR_LINKS),
        _linked(store, PART_LINKS),
        cluster @ _linked(store, ["ANTONYM_OF"]) @ cluster,
    )
    bits = sum(
        (matrix > 0).astype(np.int32) * (1 << bit) for bit, matrix in enumerate(holds)
    ).sorted_indices()  # type: ignore[union-attr]
    return _rows(bits)._replace(values=bits.data.astype(np.uint8))


def build_index(store: Store) -> Bundle:
    mention, namesake = _text_links(store)
    parents = count_matrix(store.parents, store.size)
    meaning = topic = _topic(
        _both_ways(mention + namesake + 0.6 * parents @ parents + 1.5 * _linked(store, LINK_NAMES))
    )
    pull = _rows(
        _linked(store, NEAR_LINKS)
        + 0.4 * (_linked(store, FORM_LINKS) + _both_ways(namesake))
        - 8 * _linked(store, ["ANTONYM_OF"])
    )
    for _ in range(4):
        meaning = unit_rows(0.3 * topic + 0.5 * meaning + unit_rows(weighted_sums(pull, meaning)))
    return Bundle({}, flatten(topic=topic, meaning=meaning, relations=_relations(store)))
