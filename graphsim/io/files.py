"""Reading text files, and writing files all or nothing."""

import glob
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO

from graphsim.io.errors import InputError
from graphsim.io.settings import PathLike

ENCODING = "utf-8-sig"
BATCH_LINES = 64


def suffix(path: PathLike) -> str:
    """The ending that tells a file's kind, in lower case and looking through `.gz`.

    >>> suffix("Pairs.CSV.gz")
    '.csv'
    """
    return Path(str(path).lower().removesuffix(".gz")).suffix


def lines(path: PathLike, encoding: str = ENCODING) -> Iterator[str]:
    """The lines of a text file, a gzip file or standard input (`-`), line ends included."""
    return chain.from_iterable(_batches_of_lines(path, encoding))


def _open_text(path: PathLike, encoding: str) -> IO[str]:
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    binary = sys.stdin.buffer if str(path) == "-" else opener(path, "rb")
    return io.TextIOWrapper(binary, encoding, newline="")


def _batches_of_lines(path: PathLike, encoding: str) -> Iterator[list[str]]:
    lines_given = 0
    batch: list[str] = []
    try:
        with _open_text(path, encoding) as file:
            while True:
                # If decoding fails, `extend` keeps the lines before the fault, so that they can be counted.
                batch.extend(islice(file, BATCH_LINES))
                if not batch:
                    return
                if "\0" in "".join(batch):
                    number = next(at for at, line in enumerate(batch, lines_given + 1) if "\0" in line)
                    raise UnicodeError(f"line {number} holds NUL bytes, as UTF-16 and binary files do")
                yield batch
                lines_given += len(batch)
                batch = []
    except UnicodeError as error:
        raise _wrong_encoding(path, encoding, error, lines_given + len(batch)) from error
    except (OSError, EOFError, LookupError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def _wrong_encoding(path: PathLike, encoding: str, error: UnicodeError, lines_read: int) -> InputError:
    where = ""
    if isinstance(error, UnicodeDecodeError):
        lines_in_failed_block = error.object[: error.start].count(b"\n")
        where = f", line {lines_read + lines_in_failed_block + 1},"
    return InputError(
        f"{path}{where} is not {encoding.removesuffix('-sig').upper()} text ({error}). "
        "Save it as UTF-8, or name its encoding, as in --encoding utf-16 or --encoding cp1252."
    )


@contextmanager
def replacing(path: PathLike, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of `path` only once it is whole and on disk."""
    target = Path(path).resolve()
    if target.exists():
        if not target.is_file():  # a device or a pipe cannot be swapped
            with target.open("wb") as file:
                yield file
            return
        mode &= target.stat().st_mode
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags | os.O_EXCL, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def sole_writer(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold the lock for writing `path`, and clear away what a killed writer left.

    Without `wait`, a lock that another writer holds is a TimeoutError.
    """
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock"), timeout=-1 if wait else 0):
        for leftover in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
            leftover.unlink()
        yield
