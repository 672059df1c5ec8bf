"""How often English words are used, by the `wordfreq` package's list.

A Zipf value is the base-10 logarithm of a word's uses in a billion words: 7.7 for `the`, 4 for `password`,
1 for the rarest words listed, and 0 for all others.
"""

import gzip
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from graphsim.arrays.rows import Array

HIGHEST_ZIPF, BANDS_A_ZIPF = 9, 100


@cache
def zipf_by_word() -> Mapping[str, float]:
    """Every listed word, the commonest first. Importing the package would take longer than reading this."""
    import msgpack

    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'wordfreq'", name="wordfreq")
    packed = (Path(package.origin).parent / "data" / "large_en.msgpack.gz").read_bytes()
    _header, *bands = msgpack.unpackb(gzip.decompress(packed))
    values = [round(HIGHEST_ZIPF - band / BANDS_A_ZIPF, 2) for band in range(len(bands))]
    return {word: value for value, words in zip(values, bands, strict=True) for word in words}


def zipf(word: str) -> float:
    """The Zipf value of one word, in any case."""
    return zipf_by_word().get(word.lower(), 0.0)


def zipfs(words: Iterable[str]) -> Array:
    """The Zipf value of each word."""
    listed = zipf_by_word()
    return np.array([listed.get(word.lower(), 0.0) for word in words], np.float64)
