"""Two vectors for each synset, made from the graph alone.

`topic` says where short random walks from it end up, over all links and from each gloss word to its main
senses. `meaning` is the same, pulled towards its neighbours in meaning and pushed away from its antonyms.

A few edits do not move the whole space. It is built from the sources alone, and only the synsets that the
edits touch are walked again, on the edited graph, and placed in it.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import slices, spread
from graphsim.arrays.linear import count_matrix, unit_rows, weighted_sums
from graphsim.arrays.rows import Array, Ragged, SparseRows, distinct
from graphsim.arrays.strings import Strings
from graphsim.measures.fitted.bags import weigh
from graphsim.store import layers
from graphsim.store.graph import Store
from graphsim.store.schema import LINK_NAMES, PART_LINKS
from graphsim.store.terms import StoreLexicon
from graphsim.text.english import FUNCTION_WORDS, definition

INDEX = "fitted"
DIMENSIONS, LANDMARK_COLUMNS, STEPS, SAMPLE = 192, 3072, 5, 15_000
WALK_CELLS = 400_000_000  # larger graphs get fewer landmarks
MOST_EDITED = 0.01  # the share of synsets that edits may touch before the whole space is built anew
PULLS = 4  # rounds in which `meaning` is pulled
NEAR_LINKS = ("IS_A", "SIMILAR_TO", "VERB_GROUP", "ALSO_SEE")
FORM_LINKS = ("RELATED_FORM", "PERTAINS_TO", "ATTRIBUTE", "PARTICIPLE_OF")
FLAGS = ("linked", "same", "near", "part", "antonym")  # what two synsets can be to each other, a bit each
_GLOSS_FILLERS = FUNCTION_WORDS | {"especially", "usually", "often", "one", "used"}
_WORD = re.compile(r"[^\W\d_]{2,}")


def _rows(matrix: Any) -> SparseRows:
    matrix = matrix.tocsr()
    return SparseRows(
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

    def main_senses(bags: SparseRows) -> Any:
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


def _graphs(store: Store) -> tuple[Any, SparseRows]:
    """The weighted graph that is walked, and how strongly each synset's neighbours pull its meaning."""
    mention, namesake = _text_links(store)
    parents = count_matrix(store.parents, store.size)
    walked = _both_ways(mention + namesake + 0.6 * parents @ parents + 1.5 * _linked(store, LINK_NAMES))
    pull = (
        _linked(store, NEAR_LINKS)
        + 0.4 * (_linked(store, FORM_LINKS) + _both_ways(namesake))
        - 8 * _linked(store, ["ANTONYM_OF"])
    )
    return walked, _rows(pull)


class _Walk:
    """How much likelier than chance a walk of 1 to STEPS links is to end at each column's landmarks."""

    def __init__(self, graph: Any) -> None:
        from scipy.sparse import diags_array

        self.size = graph.shape[0]
        self.degree = graph.sum(axis=1) + 1e-6
        self.step = (diags_array(1 / self.degree) @ graph).astype(np.float32)

    def _landmarks(self, marks: Array, width: int) -> tuple[Any, Any]:
        """Each landmark's column, and the scale that makes chance 1. A mark of -1 is skipped."""
        from scipy.sparse import csc_array, diags_array

        present = np.flatnonzero(marks >= 0)
        landmarks = csc_array((np.ones(len(present)), (marks[present], present % width)), (self.size, width))
        return landmarks, diags_array(self.degree.sum() / np.maximum(landmarks.T @ self.degree, 1e-9))

    @staticmethod
    def _summed(step: SparseRows, reached: Array) -> Array:
        total = reached.copy()
        for _ in range(STEPS - 1):
            total += (reached := weighted_sums(step, reached))
        total *= 2 / STEPS
        return total

    def from_all(self, marks: Array, width: int) -> Array:
        """A row for each synset. It is quickest backwards, from some landmarks at a time."""
        landmarks, scale = self._landmarks(marks, width)
        first_step = (self.step @ landmarks @ scale).astype(np.float32).tocsc()
        visits, step = np.empty((self.size, width), np.float16), _rows(self.step)

        def walk(part: slice) -> None:
            total = self._summed(step, first_step[:, part].toarray(order="C"))
            visits[:, part] = np.log1p(total, out=total)

        spread(walk, width, 64, "Walking the graph")
        return visits

    def from_some(self, synsets: Array, marks: Array, width: int) -> Array:
        """The same rows for a few synsets, walking forwards from each."""
        landmarks, scale = self._landmarks(marks, width)
        visits, step = np.empty((len(synsets), width), np.float16), _rows(self.step.T)

        def walk(part: slice) -> None:
            total = self._summed(step, self.step[synsets[part]].T.toarray(order="C"))
            visits[part] = np.log1p(scale @ (landmarks.T @ total)).T

        spread(walk, len(synsets), 64, "Walking the graph")
        return visits


def _principal_axes(visits: Array) -> tuple[Array, Array]:
    """The mean of these rows, and the axes along which they differ most, with the strongest damped."""
    from scipy.linalg import eigh

    sample, width = unit_rows(visits.astype(np.float32)), visits.shape[1]
    mean = sample.mean(axis=0)
    sample -= mean
    strengths, axes = eigh(sample.T @ sample, subset_by_index=(max(0, width - DIMENSIONS), width - 1))
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(strengths))])
    axes *= signs * np.maximum(strengths, 1e-3) ** -0.25
    return mean, axes


def _topic(visits: Array, mean: Array, axes: Array) -> Array:
    topic = np.zeros((len(visits), DIMENSIONS), np.float32)
    for part in slices(len(visits), 4096):
        topic[part, : axes.shape[1]] = (unit_rows(visits[part].astype(np.float32)) - mean) @ axes
    topic[np.abs(topic).max(axis=1) < 1e-6] = 1  # Neo4j has no cosine for a zero vector
    return unit_rows(topic)


def _pulled(topic: Array, meaning: Array, neighbours: Array) -> Array:
    return unit_rows(0.3 * topic + 0.5 * meaning + unit_rows(neighbours))


def _relations(store: Store) -> SparseRows:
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


def _whole_space(store: Store) -> Bundle:
    graph, pull = _graphs(store)
    walk = _Walk(graph)
    best_connected = np.argsort(-walk.degree.round(2), kind="stable")
    width = min(store.size, LANDMARK_COLUMNS, max(2 * DIMENSIONS, WALK_CELLS // store.size))
    marks = best_connected[: 2 * width]  # two share each column
    visits = walk.from_all(marks, width)
    mean, axes = _principal_axes(visits[best_connected[:SAMPLE]])
    meaning = topic = _topic(visits, mean, axes)
    del visits
    for _ in range(PULLS):
        meaning = _pulled(topic, meaning, weighted_sums(pull, meaning))
    for_edits = flatten(ids=store.ids, marks=marks, mean=mean, axes=np.ascontiguousarray(axes))
    return Bundle({}, flatten(topic=topic, meaning=meaning, relations=_relations(store)) | for_edits)


def _edited_space(store: Store) -> Bundle:
    """The sources' space, with new vectors for the synsets that edits touch."""
    fingerprint, edited_ids = basis(store)
    sources = store.index(INDEX, _space_of_sources, graph=fingerprint)
    source_ids, arrays = Strings.within(sources, "ids"), sources.arrays
    old_rows = source_ids.find(store.ids.first())  # -1 for a new synset, which is among the edited
    topic, meaning = arrays["topic"][old_rows], arrays["meaning"][old_rows]

    edited = store.ids.find(edited_ids)
    edited = distinct(edited[edited >= 0])
    graph, pull = _graphs(store)
    marks = store.ids.find(source_ids.some(arrays["marks"]))
    visits = _Walk(graph).from_some(edited, marks, len(arrays["mean"]))
    topic[edited] = meaning[edited] = _topic(visits, arrays["mean"], arrays["axes"])
    for _ in range(PULLS):
        meaning[edited] = _pulled(topic[edited], meaning[edited], weighted_sums(pull.take(edited), meaning))
    return Bundle({}, flatten(topic=topic, meaning=meaning, relations=_relations(store)))


def _space_of_sources(store: Store) -> Bundle:
    return _whole_space(layers.without_edits(store))


class Basis(NamedTuple):
    fingerprint: str  # of the graph that the space is built from
    edited: list[str]  # the ids of the synsets that are then placed in it


def basis(store: Store) -> Basis:
    if 0 < layers.edited_count(store) <= MOST_EDITED * store.size:
        return Basis(layers.sources_fingerprint(store), layers.edited_synsets(store))
    return Basis(store.fingerprint, [])


def index_name(store: Store) -> str:
    """One graph may be edits over different sources, so the name says which."""
    fingerprint = basis(store).fingerprint
    return INDEX if fingerprint == store.fingerprint else f"{INDEX}-{fingerprint}"


def index_of(store: Store) -> Bundle:
    name = index_name(store)
    return store.index(name, _whole_space if name == INDEX else _edited_space)
