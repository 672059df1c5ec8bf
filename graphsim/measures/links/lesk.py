"""Extended gloss overlap (Banerjee and Pedersen): squared lengths of the phrases that two synsets share."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from graphsim.arrays.bundles import Bundle, flatten
from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array, Ragged, offsets, owners, row
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.senses import NONE, SenseScorer
from graphsim.store.graph import Store, split
from graphsim.store.schema import PART_LINKS
from graphsim.text.english import FUNCTION_WORDS

# The neighbours whose definitions count, by the link types followed and gone against.
RELATIONS = {
    "hypernyms": (("IS_A",), ()),
    "hyponyms": ((), ("IS_A",)),
    "holonyms": ((), PART_LINKS),
    "meronyms": (PART_LINKS, ()),
    "attributes": (("ATTRIBUTE",), ("ATTRIBUTE",)),
    "similar": (("SIMILAR_TO",), ("SIMILAR_TO",)),
    "see also": (("ALSO_SEE",), ()),
    "pertainyms": (("PERTAINS_TO",), ()),
}
LINK_TYPES = [sorted({name for types in RELATIONS.values() for name in types[side]}) for side in (0, 1)]
FIELDS = ("definition", "examples", "lemmas", *RELATIONS)
DEFINITION, EXAMPLES, LEMMAS = range(3)
# For each field, a bit for each field of the other synset that it is compared with: 88 couples.
_DEFINITIONS = (1 << len(FIELDS)) - 1 - (1 << EXAMPLES) - (1 << LEMMAS)
COMPARED = np.array([(1 << len(FIELDS)) - 1, 0b111, 0b011, *[_DEFINITIONS] * len(RELATIONS)], np.int32)
GAP = 0  # the token between two texts; it matches nothing

_SPACES = str.maketrans(dict.fromkeys('.;:,?!(){}"`$%@<>', " "))
_LOOSE_APOSTROPHE = re.compile(r"(?<!\w)'|'(?!\w)")


def tokens(text: str) -> list[str]:
    text = text.lower().translate(_SPACES).replace("--", " ")
    return (_LOOSE_APOSTROPHE.sub(" ", text) if "'" in text else text).split()


class Texts(NamedTuple):
    runs: Ragged  # each synset's texts end to end, as `token << 4 | field`
    vocabulary: int
    longest: int


def compile_texts(
    glosses: Sequence[str], lemmas: Sequence[Sequence[str]], neighbours: Mapping[str, Ragged], stopwords: bool
) -> tuple[Texts, list[str]]:
    """The texts of the synsets, and the word for each token."""
    codes = {"": GAP}
    ignored = FUNCTION_WORDS if stopwords else frozenset()
    pieces = []  # three for each synset, in the order of FIELDS
    for gloss, written in zip(glosses, lemmas, strict=True):
        definition, *quoted = gloss.split('"')
        for texts in (
            [tokens(definition)],
            map(tokens, quoted[:-1:2]),
            ([w.replace(" ", "_")] for w in written),
        ):
            pieces.append(
                [codes.setdefault(t, len(codes)) for text in texts for t in (*text, "") if t not in ignored]
            )
    size = len(glosses)
    own = np.arange(3 * size)
    synset = np.concatenate([own // 3, *(owners(neighbours[name].ptr) for name in RELATIONS)])
    piece = np.concatenate([own, *(3 * neighbours[name].items for name in RELATIONS)])
    field = np.concatenate(
        [own % 3, *(np.full(len(neighbours[name].items), FIELDS.index(name)) for name in RELATIONS)]
    )
    order = np.argsort(synset, kind="stable")
    laid = Ragged.of(pieces).take(piece[order])
    ptr = laid.ptr[offsets(np.bincount(synset, minlength=size))]
    runs = Ragged(ptr, laid.items << 4 | field[order].astype(np.int32)[owners(laid.ptr)])
    return Texts(runs, len(codes), int(np.diff(ptr).max(initial=0))), list(codes)


def neighbours(store: Store) -> dict[str, Ragged]:
    """In the order of their ids, which both engines know."""
    by_id = np.argsort(store.ids.first())
    rank = np.argsort(by_id)
    found = {}
    for name, types in RELATIONS.items():
        linked = store.neighbours(*types)
        ranked = Ragged.grouped(owners(linked.ptr), rank[linked.items], store.size)
        found[name] = Ragged(ranked.ptr, by_id[ranked.items])
    return found


@helper
def chain(text: Array, first: Array, following: Array) -> None:
    """Link the places of each token of a text: `first[token]`, then `following[place]`, until -1."""
    for at in range(len(text) - 1, -1, -1):
        if text[at] >> 4 != GAP:
            following[at] = first[text[at] >> 4]
            first[text[at] >> 4] = at


@helper
def unchain(text: Array, first: Array) -> None:
    for entry in text:
        first[entry >> 4] = -1


@helper
def claim(s: Array, t: Array, i: int, j: int, length: int, used_s: Array, used_t: Array) -> bool:
    """Blank a shared run for this couple of fields, unless a part of it is blank already."""
    bit_s, bit_t = 1 << (t[j] & 15), 1 << (s[i] & 15)
    for step in range(length):
        if used_s[i + step] & bit_s or used_t[j + step] & bit_t:
            return False
    for step in range(length):
        used_s[i + step] |= bit_s
        used_t[j + step] |= bit_t
    return True


@helper
def overlap(
    s: Array, t: Array, first: Array, following: Array, used: Array, taken: list[tuple[int, int, int]]
) -> int:
    """Take the longest shared run, again and again. `t` is chained; `taken` gets (place in s, in t, length).

    Ties go to the leftmost in one text and then in the other; the better of the two ways round counts.
    """
    taken.clear()
    longest, shared = 1, False
    for i in range(len(s)):
        j = first[s[i] >> 4]
        while j >= 0:
            if COMPARED[s[i] & 15] >> (t[j] & 15) & 1:
                shared, length = True, 1
                while s[i + length] >> 4 != GAP and s[i + length] >> 4 == t[j + length] >> 4:
                    length += 1
                if length > 1:
                    taken.append((i, j, length))
                    longest = max(longest, length)
            j = following[j]
    if not shared:
        return 0
    runs, best = taken.copy(), 0
    used_s, used_t = used[0], used[1]
    for way in range(1 if len(runs) < 2 else 2):
        if way:
            runs.sort(key=lambda run: run[1] << 32 | run[0])
        used_s[: len(s)], used_t[: len(t)] = 0, 0
        total, start = 0, len(taken)
        for length in range(longest, 1, -1):
            for i, j, reach in runs:
                if reach >= length and claim(s, t, i, j, length, used_s, used_t):
                    taken.append((i, j, length))
                    total += length * length
        for i in range(len(s)):
            j = first[s[i] >> 4]
            while j >= 0:
                if COMPARED[s[i] & 15] >> (t[j] & 15) & 1 and claim(s, t, i, j, 1, used_s, used_t):
                    taken.append((i, j, 1))
                    total += 1
                j = following[j]
        if total > best:
            best = total
            del taken[:start]
        else:
            del taken[start:]
    return best


@helper
def scratch(texts: Texts) -> tuple[Array, Array, Array, list[tuple[int, int, int]]]:
    return (
        np.full(texts.vocabulary, -1, np.int64),
        np.empty(texts.longest, np.int64),
        np.empty((2, texts.longest), np.int32),
        [(0, 0, 0)],
    )


@kernel
def fill_pairs(a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, texts: Texts, out: Array) -> None:
    first, following, used, taken = scratch(texts)
    for at in range(len(out)):
        best = NONE
        for x in row(a, rows_a[at]):
            t = row(texts.runs, x)
            chain(t, first, following)
            for y in row(b, rows_b[at]):
                best = max(best, overlap(row(texts.runs, y), t, first, following, used, taken))
            unchain(t, first)
        out[at] = best


@kernel
def _fill_block(bags: Ragged, columns: Array, holders: Ragged, texts: Texts, out: Array) -> None:
    """Only the columns that hold one of a synset's tokens are compared with it."""
    first, following, used, taken = scratch(texts)
    done = np.full(len(columns), -1, np.int64)
    for bag in range(len(out)):
        if bags.ptr[bag + 1] > bags.ptr[bag]:
            out[bag] = 0.0
        for at in range(bags.ptr[bag], bags.ptr[bag + 1]):
            t = row(texts.runs, bags.items[at])
            chain(t, first, following)
            for place in range(len(t)):
                if first[t[place] >> 4] == place:
                    for column in row(holders, t[place] >> 4):
                        if done[column] != at:
                            done[column] = at
                            score = overlap(
                                row(texts.runs, columns[column]), t, first, following, used, taken
                            )
                            out[bag, column] = max(out[bag, column], score)
            unchain(t, first)


@kernel
def shared_runs(x: int, y: int, texts: Texts) -> list[tuple[int, int, int]]:
    """The runs behind two synsets' score, as (place in x's texts, place in y's, length)."""
    first, following, used, taken = scratch(texts)
    chain(row(texts.runs, y), first, following)
    overlap(row(texts.runs, x), row(texts.runs, y), first, following, used, taken)
    return taken


def excerpt(
    engine: Engine, names: Collection[str], stopwords: bool
) -> tuple[Texts, list[str], dict[str, int]]:
    """The texts of a few synsets, fetched from any engine; the word for each token; and each synset's row."""
    links = engine.by_name.links(names, *LINK_TYPES)
    synsets = sorted(engine.by_name.synsets({*names, *(end for link in links for end in link[1:3])}).values())
    rows, wanted, linked = {synset.name: at for at, synset in enumerate(synsets)}, set(names), {}
    for relation, (forward, backward) in RELATIONS.items():
        couples = [(rows[a], rows[b]) for kind, a, b, *_ in links if kind in forward and a in wanted]
        couples += [(rows[b], rows[a]) for kind, a, b, *_ in links if kind in backward and b in wanted]
        ends = np.array(couples, np.int64).reshape(-1, 2)
        linked[relation] = Ragged.grouped(ends[:, 0], ends[:, 1], len(synsets))
    return *compile_texts([s.gloss for s in synsets], [s.lemmas for s in synsets], linked, stopwords), rows


def index(store: Store, stopwords: bool) -> Texts:
    def build(store: Store) -> Bundle:
        lemmas = [split(joined) for joined in store.lemmas.first()]
        texts, _ = compile_texts(store.glosses.first(), lemmas, neighbours(store), stopwords)
        return Bundle({"vocabulary": texts.vocabulary, "longest": texts.longest}, flatten(runs=texts.runs))

    bundle = store.index("lesk" if stopwords else "lesk-all-words", build)
    return Texts(bundle.ragged("runs"), **bundle.meta)


class LeskScorer(SenseScorer):
    couples_a_step = 1 << 13

    def __init__(self, engine: Engine, options: Options) -> None:
        super().__init__(engine, options)
        self.texts = index(self.store, options["stopwords"])

    def fill_pairs(self, a: Ragged, rows_a: Array, b: Ragged, rows_b: Array, out: Array) -> None:
        fill_pairs(a, rows_a, b, rows_b, self.texts, out)

    def columns(self, synsets: Array) -> tuple[Array, Ragged]:
        runs = self.texts.runs.take(synsets)
        return synsets, Ragged(runs.ptr, runs.items >> 4).inverted(self.texts.vocabulary)

    def fill_block(self, a: Ragged, columns: tuple[Array, Ragged], out: Array) -> None:
        _fill_block(a, *columns, self.texts, out)
