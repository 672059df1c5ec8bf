"""The raw records of a delimited, JSON or xlsx file, before anything is known about titles and headers."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from graphsim.io.errors import InputError
from graphsim.io.files import lines, suffix
from graphsim.io.settings import PathLike
from graphsim.io.tables import delimited
from graphsim.io.tables.cells import Record, Unreadable

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *JSON_SUFFIXES)
UNREADABLE_SUFFIXES = (".xls", ".ods", ".numbers")
SAMPLE_LINES = 200  # the separator is told from these
OPENING_LINES = 20  # JSON is told from these
SAMPLE_OBJECTS = 2000  # the keys of these JSON objects are the columns
LEAST_SPLIT_SHARE = 0.5  # a separator in fewer of a single column's lines is part of the text


class Source(NamedTuple):
    records: Iterator[Record]
    keys: list[str]  # the columns' names, if the format fixes them
    is_plain_text: bool = False  # each line is one text


def read_records(path: PathLike, encoding: str, single_column: bool) -> Source:
    """`single_column` says that one column would do for the caller, so that the file may be plain text."""
    kind = suffix(path)
    if kind in UNREADABLE_SUFFIXES:
        raise InputError(f"{path}: {kind} files cannot be read. Save it as .xlsx or CSV.")
    if kind == ".xlsx":
        return Source(_workbook_rows(path), keys=[])

    rest = lines(path, encoding)
    sample = list(islice(rest, SAMPLE_LINES))
    opening = "".join(sample[:OPENING_LINES]).lstrip()
    if kind == ".json" and opening.startswith("["):
        return _json_source(_json_array(chain(sample, rest), path), path)
    if kind in JSON_SUFFIXES or opening.startswith('{"'):
        return _json_source(_json_lines(chain(sample, rest)), path)
    if single_column and kind not in TABLE_SUFFIXES and str(path) != "-":
        return Source(_whole_lines(chain(sample, rest)), keys=[], is_plain_text=True)
    return _delimited_source(sample, rest, path, single_column)


def _whole_lines(text: Iterable[str]) -> Iterator[Record]:
    return ([line] for line in text)


def _delimited_source(sample: list[str], rest: Iterator[str], path: PathLike, single_column: bool) -> Source:
    kind = suffix(path)
    if sample and (declared := delimited.declared_separator(sample[0])):
        candidates = declared
        sample = ["\n", *sample[1:]]  # an empty line in its place keeps the numbers of the others
    elif single_column and kind in (".tsv", ".tab", ""):
        candidates = delimited.TAB
    else:
        candidates = delimited.SEPARATORS
    separator, best_share = delimited.rank_separators(sample, candidates)
    text = chain(sample, rest)

    if single_column and best_share < LEAST_SPLIT_SHARE:
        if not kind:
            return Source(_whole_lines(text), keys=[], is_plain_text=True)
        records = delimited.split_at_tabs(text, width=1)
    elif best_share == 0:
        word_counts = {len(line.split()) for line in sample if line.strip()}
        records = (line.split() for line in text) if len(word_counts) == 1 else _whole_lines(text)
    elif separator.character == delimited.TAB:
        records = delimited.split_at_tabs(text, separator.width)
    else:
        records = delimited.split_as_csv(text, separator.character, path)
    return Source(records, keys=[])


def _json_array(text: Iterable[str], path: PathLike) -> Iterator[object]:
    content = "".join(text)
    try:
        return iter(json.loads(content))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(f"{path}, line {line}: this is not JSON ({error}).") from error


def _json_lines(text: Iterable[str]) -> Iterator[object]:
    for line in text:
        try:
            yield json.loads(line) if line.strip() else []
        except (ValueError, RecursionError):
            yield Unreadable("this is not JSON")


def _check_is_json(sample: list[object], path: PathLike) -> None:
    """A few broken lines cost only themselves. A file that has mostly such lines is of another kind."""
    broken = {line: value for line, value in enumerate(sample, 1) if isinstance(value, Unreadable)}
    if len(broken) > sum(value != [] for value in sample):
        line = min(broken)
        raise InputError(f"{path}, line {line}: {broken[line].problem}.")


def _json_source(values: Iterator[object], path: PathLike) -> Source:
    """JSON objects as rows under the keys of the first few; arrays and plain values as they are."""
    sample = list(islice(values, SAMPLE_OBJECTS))
    _check_is_json(sample, path)
    objects = [value for value in sample if isinstance(value, dict)]
    keys = list(dict.fromkeys(chain.from_iterable(objects)))

    def records() -> Iterator[Record]:
        for number, value in enumerate(chain(sample, values), 1):
            if not isinstance(value, dict):
                yield value if isinstance(value, list) else [value]
            elif new_keys := value.keys() - keys:
                raise InputError(
                    f"{path}, line {number}: "
                    f"the key {min(new_keys)!r} is in none of the first {len(sample)} lines."
                )
            else:
                yield [value.get(key) for key in keys]

    return Source(records(), keys)


def _workbook_rows(path: PathLike) -> Iterator[Record]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write them wrong
        filled = [sheet for sheet in book.worksheets if any(map(any, sheet.iter_rows(values_only=True)))]
        if len(filled) > 1:
            names = ", ".join(sheet.title for sheet in filled)
            raise InputError(
                f"{path} has several sheets with data ({names}). Save the one to use as a file of its own."
            )
        for sheet in filled:
            yield from map(list, sheet.iter_rows(values_only=True))
        book.close()
    except (OSError, KeyError, SyntaxError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path} as a workbook: {reason}") from error
