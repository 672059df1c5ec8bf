"""The texts that `lesk` compares: each synset's gloss and lemmas, and its neighbours' definitions."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper
from graphsim.arrays.rows import Ragged, offsets, owners
from graphsim.measures.links.neighbourhood import RELATIONS
from graphsim.store.graph import Store, split
from graphsim.text.english import FUNCTION_WORDS

# A field says where a text comes from.
OWN_FIELDS = ("definition", "examples", "lemmas")
FIELDS = (*OWN_FIELDS, *RELATIONS)
# An entry is one integer: a word's token, then its field.
FIELD_BITS = 4
FIELD_MASK = (1 << FIELD_BITS) - 1
GAP = 0  # the token after each text; it matches nothing, so no phrase spans two texts

_SPACES = str.maketrans(dict.fromkeys('.;:,?!(){}"`$%@<>', " "))
_LOOSE_APOSTROPHE = re.compile(r"(?<!\w)'|'(?!\w)")


class ExtendedGlosses(NamedTuple):
    entries: Ragged  # each synset's texts, end to end
    vocabulary: int  # how many tokens there are
    longest: int  # the most entries that a synset has


@helper
def token_of(entry: int) -> int:
    return entry >> FIELD_BITS


@helper
def field_of(entry: int) -> int:
    return entry & FIELD_MASK


def words_of(text: str) -> list[str]:
    """A text's words, split as WordNet::Similarity does.

    >>> words_of("A dog's 'well-known' bark--loud!")
    ['a', "dog's", 'well-known', 'bark', 'loud']
    """
    text = text.lower().translate(_SPACES).replace("--", " ")
    if "'" in text:
        text = _LOOSE_APOSTROPHE.sub(" ", text)
    return text.split()


def _own_texts(gloss: str, lemmas: Sequence[str]) -> list[list[list[str]]]:
    """For each of OWN_FIELDS its texts, as lists of words."""
    definition, *rest = gloss.split('"')
    examples = rest[:-1:2]  # what stands between an opening quote and a closing one
    return [
        [words_of(definition)],
        [words_of(example) for example in examples],
        [[lemma.replace(" ", "_")] for lemma in lemmas],
    ]


def _tokenise(
    glosses: Sequence[str], lemmas: Sequence[Sequence[str]], stopwords: bool
) -> tuple[Ragged, list[str]]:
    """A row of tokens for each of each synset's OWN_FIELDS, and the word for each token."""
    token = {"": GAP}
    ignored = FUNCTION_WORDS if stopwords else frozenset()
    rows = []
    for gloss, own_lemmas in zip(glosses, lemmas, strict=True):
        for texts in _own_texts(gloss, own_lemmas):
            words = [word for text in texts for word in (*text, "") if word not in ignored]
            rows.append([token.setdefault(word, len(token)) for word in words])
    return Ragged.of(rows), list(token)


def extend_glosses(
    glosses: Sequence[str], lemmas: Sequence[Sequence[str]], neighbours: Mapping[str, Ragged], stopwords: bool
) -> tuple[ExtendedGlosses, list[str]]:
    """The texts of some synsets, given their neighbours by each relation; and the word for each token."""
    tokens, words = _tokenise(glosses, lemmas, stopwords)
    # A synset's texts are pieces, each a row of `tokens`: its own three, then its neighbours' definitions.
    pieces = [np.arange(len(OWN_FIELDS) * len(glosses))]
    synsets = [pieces[0] // len(OWN_FIELDS)]
    fields = [pieces[0] % len(OWN_FIELDS)]
    for relation in RELATIONS:
        related = neighbours[relation]
        pieces.append(len(OWN_FIELDS) * related.items)
        synsets.append(owners(related.ptr))
        fields.append(np.full(len(related.items), FIELDS.index(relation)))
    piece, synset, field = map(np.concatenate, (pieces, synsets, fields))

    order = np.argsort(synset, kind="stable")
    laid_out = tokens.take(piece[order])
    field_of_token = field[order].astype(np.int32)[owners(laid_out.ptr)]
    first_pieces = offsets(np.bincount(synset, minlength=len(glosses)))
    entries = Ragged(laid_out.ptr[first_pieces], laid_out.items << FIELD_BITS | field_of_token)
    longest = int(np.diff(entries.ptr).max(initial=0))
    return ExtendedGlosses(entries, len(words), longest), words


def _neighbours(store: Store) -> dict[str, Ragged]:
    """By relation. They are in the order of their ids, as in an explanation, so ties fall the same way."""
    by_id = np.argsort(store.ids.first())
    rank = np.argsort(by_id)
    found = {}
    for relation, (forward, backward) in RELATIONS.items():
        linked = store.neighbours(forward, backward)
        ranks = Ragged.grouped(owners(linked.ptr), rank[linked.items], store.size)
        found[relation] = Ragged(ranks.ptr, by_id[ranks.items])
    return found


def of_whole_graph(store: Store, stopwords: bool) -> ExtendedGlosses:
    def build(store: Store) -> Bundle:
        lemmas = [split(joined) for joined in store.lemmas.first()]
        glosses, _ = extend_glosses(store.glosses.first(), lemmas, _neighbours(store), stopwords)
        sizes = {"vocabulary": glosses.vocabulary, "longest": glosses.longest}
        return Bundle(sizes, flatten(runs=glosses.entries))

    index = store.index("lesk" if stopwords else "lesk-all-words", build)
    return ExtendedGlosses(index.ragged("runs"), **index.meta)
