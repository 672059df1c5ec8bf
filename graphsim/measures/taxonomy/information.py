"""Information content: intrinsic, from an `ic-*.dat` file, or from one of our corpora."""

import math
import os
import re
import zipfile
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from graphsim.arrays.bundles import Bundle
from graphsim.arrays.rows import Array, owners
from graphsim.io import nltk_data
from graphsim.io.errors import InputError, some
from graphsim.io.files import lines
from graphsim.io.stamps import file_digest, stamp
from graphsim.measures.engine import Engine
from graphsim.store.graph import Store
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.readings import POS

INTRINSIC = ("seco", "sanchez")
SYNSETS_CHECKED = 2000  # of a file, to tell whether it was made for this graph
_COUNT_LINE = re.compile(
    r"(?P<offset>\d+)(?P<pos>[nv])\s+(?P<count>\d+\.?\d*(?:e[+-]?\d+)?)(?P<root>\s+root)?", re.IGNORECASE
)


@lru_cache(64)
def is_file(ic: str) -> bool:
    """Whether the option names a file, and not a corpus or an intrinsic kind."""
    return ic.startswith("ic-") or "." in ic or Path(ic).name != ic


def greatest(ic: Array, pos: Array) -> dict[str, float]:
    """The greatest IC in each part of speech; 1 where there is none above 0."""
    found = {}
    for code, letter in enumerate(POS):
        highest = np.fmax.reduce(ic[pos == code], initial=0)  # fmax passes over NaN
        found[letter] = float(highest) if highest > 0 else 1.0
    return found


def _is_nltk_name(ic: str) -> bool:
    """A file of that name in the working folder comes before NLTK's."""
    return ic.startswith("ic-") and os.path.basename(ic) == ic and stamp(ic) is None  # noqa: PTH119


def _with_suffix(ic: str) -> str:
    return f"{ic.removesuffix('.dat')}.dat"


@cache
def _nltk_file(ic: str) -> str:
    """The file that holds one of NLTK's tables: the table's own, or a zip of them all."""
    folder = nltk_data.package("wordnet_ic")
    if isinstance(folder, zipfile.Path):
        return str(folder.root.filename)
    return str(folder / _with_suffix(ic))


def file_version(ic: str) -> str | None:
    """Something that changes whenever the contents of the file that `ic` names do."""
    return file_digest(_nltk_file(ic) if _is_nltk_name(ic) else ic)


def _ic_lines(ic: str) -> list[str]:
    if not _is_nltk_name(ic):
        return list(lines(ic))
    folder = nltk_data.package("wordnet_ic")
    file = folder / _with_suffix(ic)
    if not file.is_file():
        known = sorted(entry.name for entry in folder.iterdir() if entry.name.endswith(".dat"))
        raise InputError(f"There is no IC file {ic!r}. NLTK has: {some(known, most=30)}.")
    return file.read_text("utf-8").splitlines()


def _read_counts(ic: str) -> tuple[dict[str, float], dict[str, float]]:
    """A file's count for each synset id, and its total for each part of speech."""
    counts: dict[str, float] = {}
    totals = {"n": 0.0, "v": 0.0}
    for number, line in enumerate(_ic_lines(ic), 1):
        if match := _COUNT_LINE.fullmatch(line.strip()):
            pos = match["pos"].lower()
            count = float(match["count"])
            counts[f"{int(match['offset']):08}-{pos}"] = count
            if match["root"]:
                totals[pos] += count
        elif line.strip() and not line.lower().startswith("wnver"):
            raise InputError(
                f"{ic}, line {number}: expected an offset and a count, as in `1740n 128767 ROOT`."
            )
    return counts, totals


def _check_same_wordnet(engine: Engine, ic: str, ids: list[str]) -> None:
    stride = len(ids) // SYNSETS_CHECKED + 1
    sample = ids[::-stride]
    if foreign := set(sample) - engine.lexicon.named(sample).keys():
        raise InputError(
            f"{ic} was made for another version of WordNet: this graph has no synset {min(foreign)}. "
            "Use ic=seco, ic=sanchez or a corpus."
        )


def _from_file(engine: Engine, ic: str) -> Array:
    """Resnik's (1995) -ln(count / total), where a synset's count includes all that are below it."""
    counts, totals = _read_counts(ic)
    # An id ends with the letter of its part of speech.
    if not counts or any(count > totals[synset[-1]] for synset, count in counts.items()):
        raise InputError(f"{ic} is not an IC file: it needs counts, and ROOT lines that hold the totals.")
    _check_same_wordnet(engine, ic, list(counts))
    by_id = {synset: math.log(totals[synset[-1]] / count) for synset, count in counts.items() if count}
    return np.array([by_id.get(synset, np.nan) for synset in engine.store.ids.first()])


def _from_corpus(engine: Engine, corpus: str) -> Array:
    """The same, with each word's count split evenly among its senses, and every synset starting at 1."""
    usage = engine.usage(corpus)

    def build(store: Store) -> Bundle:
        words = [word for word in usage.vocabulary() if word not in FUNCTION_WORDS]
        frequency, _ = usage.frequencies(words)
        readings = engine.lexicon.words_in(words)
        sense_counts = np.array([len(readings[word]) for word in words], np.int64)
        synsets = store.names.find([reading.synset for word in words for reading in readings[word]])
        shares = np.repeat(frequency / np.maximum(sense_counts, 1), sense_counts)
        own = 1 + np.bincount(synsets, shares, store.size)
        with_descendants = np.bincount(store.ancestors.items, own[owners(store.ancestors.ptr)], store.size)
        totals = np.bincount(store.pos, np.where(store.depth == 0, with_descendants, 0))
        return Bundle({}, {"ic": np.log(totals[store.pos] / with_descendants)})

    return engine.store.index(f"ic-{usage.about.fingerprint}", build).arrays["ic"]


def values(engine: Engine, ic: str) -> Array:
    """The IC of every synset; NaN where a file does not count it."""
    if ic in INTRINSIC:
        return engine.store.arrays[ic]
    return _from_file(engine, ic) if is_file(ic) else _from_corpus(engine, ic)
