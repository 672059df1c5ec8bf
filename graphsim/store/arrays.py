"""The file format: a JSON header and named arrays in one file, mapped into memory when read.

Layout: 8 magic bytes, the header's length (8 bytes, little-endian), the header, then each array
at a multiple of 64 bytes. One file means that one rename replaces it all, and that a reader keeps
the version that it opened.
"""

import json
import math
import mmap
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphsim.errors import DamagedError, StoreError
from graphsim.files import replacing
from graphsim.ragged import Array, Ragged

FORMAT = 1
MAGIC = b"GRAPHSIM"
ALIGNMENT = 64


class Bundle(NamedTuple):
    meta: dict[str, Any]
    arrays: dict[str, Array]

    def ragged(self, name: str) -> Ragged:
        return Ragged(self.arrays[f"{name}.ptr"], self.arrays[f"{name}.items"])


class Spool(NamedTuple):
    """A flat array that is in a file of its own, and too big to hold in memory."""

    path: Path
    dtype: np.dtype[Any]

    @property
    def nbytes(self) -> int:
        return self.path.stat().st_size

    @property
    def shape(self) -> tuple[int]:
        return (self.nbytes // self.dtype.itemsize,)


def flatten(**parts: Any) -> dict[str, Array]:
    """Name the arrays of named tuples `name.field`; other arrays keep their name."""
    arrays: dict[str, Array] = {}
    for name, part in parts.items():
        if isinstance(part, np.ndarray):
            arrays[name] = part
        else:
            arrays |= {f"{name}.{field}": array for field, array in part._asdict().items()}
    return arrays


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT


def write(path: Path, meta: Mapping[str, Any], arrays: Mapping[str, Array | Spool]) -> None:
    layout, size = {}, 0
    for name, array in arrays.items():
        layout[name] = (array.dtype.str, array.shape, size)
        size += _aligned(array.nbytes)
    header = json.dumps({"format": FORMAT, "meta": meta, "arrays": layout, "size": size}).encode()
    with replacing(path) as file:
        file.write(MAGIC + len(header).to_bytes(8, "little") + header)
        for array in arrays.values():
            file.write(bytes(-file.tell() % ALIGNMENT))
            if isinstance(array, Spool):
                with array.path.open("rb") as spooled:
                    shutil.copyfileobj(spooled, file, 1 << 22)
            else:
                file.write(array.ravel().data)
        file.write(bytes(-file.tell() % ALIGNMENT))


def read(path: Path, remedy: str) -> Bundle:
    """Map a file. `remedy` tells the user how to get a damaged one back."""
    with path.open("rb") as file:
        try:
            # A private mapping is writable, so Numba compiles one version of a kernel for all arrays.
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            if data[:8] != MAGIC:
                raise ValueError("it is not a graphsim file")
            end = 16 + int.from_bytes(data[8:16], "little")
            header = json.loads(data[16:end])
            if header["format"] > FORMAT:
                raise StoreError(
                    f"{path} has format {header['format']}, from a newer graphsim; "
                    f"this one reads format {FORMAT}. Upgrade graphsim."
                )
            if len(data) != _aligned(end) + header["size"]:
                raise ValueError(f"it has {len(data):,} of its {_aligned(end) + header['size']:,} bytes")
            arrays = {
                name: np.frombuffer(data, dtype, math.prod(shape), _aligned(end) + start).reshape(shape)
                for name, (dtype, shape, start) in header["arrays"].items()
            }
            return Bundle(header["meta"], arrays)
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            raise DamagedError(f"{path} is damaged ({error}). {remedy}") from error
