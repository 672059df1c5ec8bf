"""The documents of a corpus: from text files, folders, tables, standard input or NLTK's corpora."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path

from graphsim.io import nltk_data
from graphsim.io.errors import InputError
from graphsim.io.files import ENCODING, lines, suffix
from graphsim.io.settings import PathLike
from graphsim.io.tables.reading import TEXT, Table
from graphsim.io.tables.records import TABLE_SUFFIXES

SPLITS = ("file", "paragraph", "line")
LONGEST_DOCUMENT = 100_000_000


def _nltk_corpus(name: str) -> Iterator[str]:
    nltk_data.package(name)
    corpus = getattr(import_module("nltk.corpus"), name)
    if not hasattr(corpus, "words"):
        raise InputError(f"NLTK's {name!r} is not a corpus of texts.")
    return (" ".join(corpus.words(file)) for file in corpus.fileids())


def _is_nltk_corpus(name: str) -> bool:
    found = getattr(import_module("nltk.corpus"), name, None) if name.isidentifier() else None
    return type(found).__module__.startswith("nltk.corpus")


def _joined(group: Iterable[str], path: PathLike) -> str:
    held = []
    size = 0
    for line in group:
        held.append(line)
        size += len(line)
        if size > LONGEST_DOCUMENT:
            raise InputError(
                f"{path} has a document of over {LONGEST_DOCUMENT:,} characters. "
                "Use --split line or paragraph."
            )
    return "".join(held)


def _file(path: PathLike, column: str | None, split: str, encoding: str) -> Iterator[str]:
    if column or suffix(path) in TABLE_SUFFIXES or (str(path) == "-" and split == "line"):
        for _, (document,) in Table(path, [TEXT], [column] if column else (), encoding=encoding).rows():
            yield document
    elif split == "line":
        yield from lines(path, encoding)
    else:
        groups = groupby(lines(path, encoding), lambda line: split == "file" or bool(line.strip()))
        yield from (_joined(group, path) for _, group in groups)


def _visible_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if not is_hidden and not file.is_dir():
            yield file


def _is_note(file: Path) -> bool:
    return file.name.lower().startswith(("readme", "licen"))


def _files(paths: list[Path]) -> list[Path]:
    """The paths, with the files of each folder in its place."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            files += _visible_files(path)
        elif path.exists() or str(path) == "-" or _is_nltk_corpus(str(path)):
            files.append(path)
        else:
            raise InputError(f"{path} is not a file, a folder or one of NLTK's corpora.")
    if any(suffix(file) in TABLE_SUFFIXES for file in files):  # a folder of data often has a note beside it
        return [file for file in files if not _is_note(file) or file in paths]
    return files


def read(
    paths: Sequence[PathLike], column: str | None = None, split: str | None = None, encoding: str = ENCODING
) -> Iterator[str]:
    """A row of a table is a document. So is each of several text files, or each line of a single one."""
    if split not in (None, *SPLITS):
        raise InputError(f"split must be one of {', '.join(SPLITS)}, not {split!r}.")
    files = _files([Path(path) for path in paths])
    if split is None:
        split = "file" if len(files) > 1 else "line"
    for file in files:
        if file.exists() or str(file) == "-" or len(file.parts) > 1:
            yield from _file(file, column, split, encoding)
        else:
            yield from _nltk_corpus(str(file))
