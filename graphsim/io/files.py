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


def suffix(path: PathLike) -> str:
    """The ending that tells a file's kind, in lower case and looking through `.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def lines(path: PathLike, encoding: str = ENCODING) -> Iterator[str]:
    """The lines of a text file, a gzip file or standard input (`-`), line ends included."""
    return chain.from_iterable(_batches_of_lines(path, encoding))


def _batches_of_lines(path: PathLike, encoding: str) -> Iterator[list[str]]:
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    done, batch = 0, list[str]()
    try:
        with io.TextIOWrapper(
            sys.stdin.buffer if str(path) == "-" else opener(path, "rb"), encoding, newline=""
        ) as file:
            while True:
                batch.extend(islice(file, 64))  # on an error, it keeps the lines before it
                if not batch:
                    return
                if "\0" in "".join(batch):
                    number = next(at for at, line in enumerate(batch, done + 1) if "\0" in line)
                    raise UnicodeError(f"line {number} holds NUL bytes, as UTF-16 and binary files do")
                yield batch
                done, batch = done + len(batch), []
    except UnicodeError as error:
        where = ""
        if isinstance(error, UnicodeDecodeError):
            where = f", line {done + len(batch) + 1 + error.object[: error.start].count(10)},"
        raise InputError(
            f"{path}{where} is not {encoding.removesuffix('-sig').upper()} text ({error}). "
            "Save it as UTF-8, or name its encoding, as in --encoding utf-16 or --encoding cp1252."
        ) from error
    except (OSError, EOFError, LookupError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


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
