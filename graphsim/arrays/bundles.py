"""The file format: a JSON header and named arrays in one file, mapped into memory when read.

Layout: 8 magic bytes, the header's length (8 bytes, little-endian), the header, each array at a multiple
of 64 bytes, and last the XXH3-128 checksum of every byte before it. One file means that one rename replaces
it all, and that a reader keeps the version that it opened.

Format 1 has no checksum. Later formats must keep the start and the checksum as they are, since that is how
a newer file is told from a damaged one.
"""

import json
import math
import mmap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import xxhash

from graphsim.arrays import format1
from graphsim.arrays.rows import Array, Ragged
from graphsim.io.errors import DamagedError, StoreError
from graphsim.io.files import replacing
from graphsim.io.signature import MAGIC

FORMAT = 2
ALIGNMENT = 64
HEADER_START = 16
CHECKSUM_BYTES = 16
BLOCK_BYTES = 1 << 18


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


def flatten(**parts: "Array | NamedTuple") -> dict[str, Array]:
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


def _padding(size: int) -> bytes:
    return bytes(_aligned(size) - size)


def _pieces(header: bytes, arrays: Mapping[str, Array | Spool]) -> Iterator[bytes | memoryview]:
    """All of a file but its checksum."""
    yield MAGIC + len(header).to_bytes(8, "little") + header
    yield _padding(HEADER_START + len(header))
    for array in arrays.values():
        if isinstance(array, Spool):
            with array.path.open("rb") as spooled:
                while block := spooled.read(BLOCK_BYTES):
                    yield block
        else:
            yield array.ravel().data
        yield _padding(array.nbytes)


def write(path: Path, meta: Mapping[str, Any], arrays: Mapping[str, Array | Spool]) -> None:
    layout = {}
    size = 0
    for name, array in arrays.items():
        layout[name] = (array.dtype.str, array.shape, size)
        size += _aligned(array.nbytes)
    header = json.dumps({"format": FORMAT, "meta": meta, "arrays": layout, "size": size}).encode()
    checksum = xxhash.xxh3_128()
    with replacing(path) as file:
        for piece in _pieces(header, arrays):
            checksum.update(piece)
            file.write(piece)
        file.write(checksum.digest())


def _checksum_matches(file: IO[bytes], size: int) -> bool:
    """The file is read, not mapped, so that the parts that nobody uses take up none of our memory."""
    checksum = xxhash.xxh3_128()
    left = size - CHECKSUM_BYTES
    while block := file.read(min(left, BLOCK_BYTES)):
        checksum.update(block)
        left -= len(block)
    return file.read() == checksum.digest()


def _header(data: mmap.mmap) -> tuple[dict[str, Any], int]:
    """The header, and where the arrays start."""
    if data[: len(MAGIC)] != MAGIC:
        raise ValueError("it is not a graphsim file")
    end = HEADER_START + int.from_bytes(data[len(MAGIC) : HEADER_START], "little")
    if end > len(data):
        raise ValueError("its header is cut short")
    try:
        return json.loads(data[HEADER_START:end].decode("ascii")), _aligned(end)
    except ValueError as error:
        raise ValueError("its header cannot be read") from error


def _mapped(data: mmap.mmap, header: Mapping[str, Any], start: int) -> dict[str, Array]:
    arrays = {}
    offset = 0
    for name, (dtype, shape, stated_offset) in header["arrays"].items():
        if stated_offset != offset:
            raise ValueError("its arrays are not where its header says")
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), start + offset).reshape(shape)
        offset += _aligned(arrays[name].nbytes)
    return arrays


def _verified(path: Path, file: IO[bytes]) -> tuple[Bundle, int]:
    # A private mapping is writable, so Numba compiles one version of a kernel for all arrays.
    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    header, start = _header(data)
    version = header["format"]
    if version <= FORMAT:
        checksum_bytes = 0 if version == 1 else CHECKSUM_BYTES
        size = start + header["size"] + checksum_bytes
        if len(data) != size:
            raise ValueError(f"it has {len(data):,} of its {size:,} bytes")
    if version != 1 and not _checksum_matches(file, len(data)):
        raise ValueError("its checksum does not match")
    if version > FORMAT:
        raise StoreError(
            f"{path} has format {version}, from a newer graphsim; "
            f"this one reads format {FORMAT}. Upgrade graphsim."
        )
    if version == 1:
        format1.check_types(dtype for dtype, _, _ in header["arrays"].values())
    bundle = Bundle(header["meta"], _mapped(data, header, start))
    if version == 1:
        format1.check(*bundle)
    return bundle, version


def read_with_format(path: Path, remedy: str) -> tuple[Bundle, int]:
    """As `read`, and also the format that the file has."""
    with path.open("rb") as file:
        try:
            return _verified(path, file)
        except (ValueError, LookupError, TypeError, OverflowError) as error:
            raise DamagedError(f"{path} is damaged ({error}). {remedy}") from error


def read(path: Path, remedy: str) -> Bundle:
    """Verify a file and map it. `remedy` tells the user how to get a damaged one back."""
    bundle, _ = read_with_format(path, remedy)
    return bundle
