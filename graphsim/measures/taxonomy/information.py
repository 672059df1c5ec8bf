"""Information content: intrinsic, from an `ic-*.dat` file, or from one of our corpora."""

import math
import os
import re
import zipfile
from collections import Counter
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
from graphsim.text.english import FUNCTION_WORDS
from graphsim.text.readings import POS

INTRINSIC = ("seco", "sanchez")
_COUNT = re.compile(r"(\d+)([nv])\s+(\d+\.?\d*(?:e[+-]?\d+)?)(\s+root)?", re.IGNORECASE)


@lru_cache(64)
def is_file(ic: str) -> bool:
    return ic.startswith("ic-") or "." in ic or Path(ic).name != ic


def greatest(ic: Array, pos: Array) -> dict[str, float]:
    """The greatest IC in each part of speech; 1 where there is none above 0."""
    return {
        letter: float(np.fmax.reduce(ic[pos == code], initial=0)) or 1.0 for code, letter in enumerate(POS)
    }


def _is_nltk_name(ic: str) -> bool:
    return ic.startswith("ic-") and os.path.basename(ic) == ic and stamp(ic) is None  # noqa: PTH119


@cache
def _nltk_file(ic: str) -> str:
    """The file that holds one of NLTK's tables: the table's own, or a zip of them all."""
    folder = nltk_data.package("wordnet_ic")
    if isinstance(folder, zipfile.Path):
        return str(folder.root.filename)
    return str(folder / f"{ic.removesuffix('.dat')}.dat")


def file_version(ic: str) -> str | None:
    """Something that changes whenever the contents of the file that `ic` names do."""
    return file_digest(_nltk_file(ic) if _is_nltk_name(ic) else ic)


def _ic_lines(ic: str) -> list[str]:
    if not _is_nltk_name(ic):
        return list(lines(ic))
    folder = nltk_data.package("wordnet_ic")
    file = folder / f"{ic.removesuffix('.dat')}.dat"
    if not file.is_file():
        known = sorted(entry.name for entry in folder.iterdir() if entry.name.endswith(".dat"))
        raise InputError(f"There is no IC file {ic!r}. NLTK has: {some(known, most=30)}.")
    return file.read_text("utf-8").splitlines()


def from_file(engine: Engine, ic: str) -> dict[str, float]:
    """The IC of each synset id that the file counts. A file made for another wordnet is refused."""
    counts: dict[str, float] = {}
    totals: dict[str, float] = Counter()  # type: ignore[assignment]
    for number, line in enumerate(_ic_lines(ic), 1):
        if match := _COUNT.fullmatch(line.strip()):
            pos = match[2].lower()
            counts[f"{int(match[1]):08}-{pos}"] = float(match[3])
            totals[pos] += float(match[3]) if match[4] else 0
        elif line.strip() and not line.lower().startswith("wnver"):
            raise InputError(
                f"{ic}, line {number}: expected an offset and a count, as in `1740n 128767 ROOT`."
            )
    if not counts or any(count > totals[key[-1]] for key, count in counts.items()):
        raise InputError(f"{ic} is not an IC file: it needs counts, and ROOT lines that hold the totals.")
    sample = list(counts)[:: -1 - len(counts) // 2000]
    if foreign := set(sample) - engine.lexicon.named(sample).keys():
        raise InputError(
            f"{ic} was made for another version of WordNet: this graph has no synset {min(foreign)}. "
            "Use ic=seco, ic=sanchez or a corpus."
        )
    return {key: math.log(totals[key[-1]] / count) for key, count in counts.items() if count}


def _from_corpus(engine: Engine, corpus: str) -> Array:
    """Each word's count is split evenly among its senses, and every synset starts at 1."""
    store, usage = engine.store, engine.usage(corpus)

    def build(_: object) -> Bundle:
        words = [word for word in usage.vocabulary() if word not in FUNCTION_WORDS]
        readings = engine.lexicon.words_in(words)
        sizes = np.array([len(readings[word]) for word in words], np.int64)
        synsets = store.names.find([reading.synset for word in words for reading in readings[word]])
        own = 1 + np.bincount(
            synsets, np.repeat(usage.frequencies(words)[0] / np.maximum(sizes, 1), sizes), store.size
        )
        below = np.bincount(store.ancestors.items, own[owners(store.ancestors.ptr)], store.size)
        totals = np.bincount(store.pos, below * (store.depth == 0))
        return Bundle({}, {"ic": np.log(totals[store.pos] / below)})

    return store.index(f"ic-{usage.about.fingerprint}", build).arrays["ic"]


def values(engine: Engine, ic: str) -> Array:
    """The IC of every synset; NaN where a file does not count it."""
    if ic in INTRINSIC:
        return engine.store.arrays[ic]
    if not is_file(ic):
        return _from_corpus(engine, ic)
    table = from_file(engine, ic)
    return np.array([table.get(key, np.nan) for key in engine.store.ids.first()])
