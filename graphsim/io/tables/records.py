"""The raw records of a delimited, JSON or xlsx file, before anything is known about titles and headers."""

import csv
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

from graphsim.io.errors import InputError
from graphsim.io.files import lines, suffix
from graphsim.io.settings import PathLike

Record = list[Any]
SAMPLE = 200
SEPARATORS = "\t;|,"  # a later one is likelier to be part of the text
LONGEST_CELL = 1 << 28
MOST_CELL_LINES = 100  # of a quoted cell in a tab-separated file
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *JSON_SUFFIXES)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def _strictly(text: Iterable[str], separator: str) -> Iterator[Record]:
    return csv.reader(text, delimiter=separator, strict=True, skipinitialspace=True)


def _delimited(text: Iterable[str], separator: str, path: PathLike) -> Iterator[Record]:
    csv.field_size_limit(LONGEST_CELL)
    reader: Any = _strictly(text, separator)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: a double quote is out of place or never closed ({error}). "
            'Quote the whole cell, and write "" for a quote inside it.'
        ) from error


def _quoted(ahead: list[str], width: int) -> tuple[Record, int]:
    """The first of some tab-separated lines as cells, and how many lines those take.

    Spreadsheets quote cells in such files and most data sets do not: take the reading that fits.
    """
    cells = ahead[0].rstrip("\r\n").split("\t")
    reader: Any = _strictly(ahead if len(cells) < width or ahead[0].count('"') % 2 else ahead[:1], "\t")
    with suppress(csv.Error):
        quoted = next(reader)
        if len(quoted) == width and not any(
            other.count("\t") + 1 >= width == len(cells) for other in ahead[1 : reader.line_num]
        ):
            return quoted, reader.line_num
    return cells, 1


def _tabbed(text: Iterator[str], width: int) -> Iterator[Record]:
    ahead: list[str] = []
    while ahead := ahead + list(islice(text, SAMPLE)):
        plain = list(map(str.split, ahead, repeat("\t")))
        if '"' not in "".join(ahead):
            ahead = []
            yield from plain
            continue
        at, end = 0, len(ahead) - MOST_CELL_LINES * (len(ahead) >= SAMPLE)
        while at < end:
            cells, used = (
                _quoted(ahead[at : at + MOST_CELL_LINES], width) if '"' in ahead[at] else (plain[at], 1)
            )
            yield cells
            at += used
        ahead = ahead[at:]


def _shape(sample: list[str], separator: str) -> tuple[float, int]:
    """The usual number of cells in a line under this separator, and the share of lines that have it."""
    quoting: Any = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    rows = csv.reader(
        (line[:10_000] for line in sample),
        delimiter=separator,
        quoting=quoting,
        skipinitialspace=separator != "\t",
    )
    widths = Counter(len(row) for row in rows if any(cell.strip() for cell in row))
    width = max(
        (width for width in widths if width > 1), key=lambda width: (widths[width], -width), default=1
    )
    return (widths[width] / widths.total() if width > 1 else 0), width


def _json(text: Iterable[str], path: PathLike, whole: bool) -> Iterator[Any]:
    number = 1
    try:
        if whole:
            yield from json.loads("".join(text))
            return
        for number, line in enumerate(text, 1):  # noqa: B007
            yield json.loads(line) if line.strip() else []
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}, line {number + getattr(error, 'lineno', 1) * whole - whole}: "
            f"this is not JSON ({error})."
        ) from error


def _keyed(values: Iterator[Any], path: PathLike) -> tuple[list[str] | None, Iterator[Record]]:
    """JSON objects as rows under the keys of the first few; arrays and plain values as they are."""
    sample = list(islice(values, 10 * SAMPLE))
    keys = list(dict.fromkeys(key for value in sample if isinstance(value, dict) for key in value))

    def rows() -> Iterator[Record]:
        for number, value in enumerate(chain(sample, values), 1):
            if not isinstance(value, dict):
                yield value if isinstance(value, list) else [value]
            elif late := value.keys() - keys:
                raise InputError(
                    f"{path}, line {number}: "
                    f"the key {min(late)!r} is in none of the first {len(sample)} lines."
                )
            else:
                yield [value.get(key) for key in keys]

    return keys or None, rows()


def _workbook(path: PathLike) -> Iterator[Record]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write them wrong
        filled = [
            sheet for sheet in book.worksheets if any(any(row) for row in sheet.iter_rows(values_only=True))
        ]
        if len(filled) > 1:
            names = ", ".join(sheet.title for sheet in filled)
            raise InputError(
                f"{path} has several sheets with data ({names}). Save the one to use as a file of its own."
            )
        for sheet in filled:
            yield from map(list, sheet.iter_rows(values_only=True))
        book.close()
    except (OSError, KeyError, SyntaxError, zipfile.BadZipFile) as error:
        raise InputError(
            f"Cannot read {path} as a workbook: {getattr(error, 'strerror', None) or error}"
        ) from error


def records(path: PathLike, encoding: str, columns: int) -> tuple[list[str] | None, Iterator[Record], bool]:
    """A file's column names if its format fixes them, its records, and whether it is plain lines of text.

    `columns` is how many the caller needs.
    """
    kind = suffix(path)
    if kind in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {kind} files cannot be read. Save it as .xlsx or CSV.")
    if kind == ".xlsx":
        return None, _workbook(path), False
    rest = lines(path, encoding)
    sample = list(islice(rest, SAMPLE))
    start = "".join(sample[:20]).lstrip()
    if kind in JSON_SUFFIXES or start.startswith('{"'):
        return *_keyed(
            _json(chain(sample, rest), path, kind == ".json" and start.startswith("[")), path
        ), False
    if columns == 1 and kind not in TABLE_SUFFIXES and str(path) != "-":
        return None, ([line] for line in chain(sample, rest)), True
    candidates = "\t" if columns == 1 and kind in (".tsv", ".tab", "") else SEPARATORS
    if sample and (declared := _SEPARATOR_LINE.fullmatch(sample[0])):
        sample[0], candidates = "\n", declared[1]
    shapes = {separator: _shape(sample, separator) for separator in candidates}
    best = max(share for share, _ in shapes.values())
    separator = next(separator for separator, (share, _) in shapes.items() if share >= best * 0.75)
    text = chain(sample, rest)
    if best < 0.5 and columns == 1:  # a separator here and there is part of the text
        return None, (_tabbed(text, 1) if kind else ([line] for line in text)), not kind
    if not best:
        spaced = len({len(line.split()) for line in sample if line.strip()}) == 1
        return None, (line.split() if spaced else [line] for line in text), False
    return (
        None,
        _tabbed(text, shapes["\t"][1]) if separator == "\t" else _delimited(text, separator, path),
        False,
    )
