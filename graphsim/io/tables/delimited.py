"""Split lines of text into cells, at whichever separator the file uses."""

import csv
import importlib.util
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, repeat
from types import ModuleType
from typing import NamedTuple

from graphsim.io.errors import InputError
from graphsim.io.settings import PathLike
from graphsim.io.tables.cells import Record

TAB = "\t"
SEPARATORS = "\t;|,"  # a later one is likelier to be part of the text
NEARLY_BEST = 0.75  # an earlier separator wins if it fits this share of the lines that the best one fits
SAMPLED_CHARACTERS = 10_000  # of each line, when separators are tried
LONGEST_CELL = 1 << 28
MOST_CELL_LINES = 100  # of a quoted cell in a tab-separated file
BATCH_LINES = 2 * MOST_CELL_LINES
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def _own_csv_parser() -> ModuleType:
    """A second instance of the parser behind `csv`, which takes long cells.

    The limit on a cell's length is a setting of the module. Raising it in `csv` itself would change it
    for the whole program.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec is not None and spec.loader is not None
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(LONGEST_CELL)
    return parser


_parser = _own_csv_parser()


class Separator(NamedTuple):
    character: str
    width: int  # the usual number of cells in a line
    share: float  # of the lines that have that many; 0 if it splits none


def declared_separator(line: str) -> str | None:
    """The separator that a first line names for Excel.

    >>> declared_separator("sep=;")
    ';'
    """
    declared = _SEPARATOR_LINE.fullmatch(line)
    return declared[1] if declared else None


def rank_separators(sample: list[str], candidates: str) -> tuple[Separator, float]:
    """The separator to use, and the largest share of the lines that any candidate splits evenly."""
    tried = [_try_separator(sample, character) for character in candidates]
    best_share = max(separator.share for separator in tried)
    chosen = next(separator for separator in tried if separator.share >= best_share * NEARLY_BEST)
    return chosen, best_share


def _try_separator(sample: list[str], character: str) -> Separator:
    rows = _parser.reader(
        (line[:SAMPLED_CHARACTERS] for line in sample),
        delimiter=character,
        quoting=csv.QUOTE_NONE if character == TAB else csv.QUOTE_MINIMAL,
        skipinitialspace=character != TAB,
    )
    widths = Counter(len(row) for row in rows if any(cell.strip() for cell in row))
    split_widths = [width for width in widths if width > 1]
    if not split_widths:
        return Separator(character, width=1, share=0)
    usual = max(split_widths, key=lambda width: (widths[width], -width))
    return Separator(character, usual, widths[usual] / widths.total())


def split_as_csv(lines: Iterable[str], separator: str, path: PathLike) -> Iterator[Record]:
    reader = _parser.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        yield from reader
    except _parser.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: a double quote is out of place or never closed ({error}). "
            'Quote the whole cell, and write "" for a quote inside it.'
        ) from error


def split_at_tabs(lines: Iterator[str], width: int) -> Iterator[Record]:
    """Spreadsheets quote cells in such files and most data sets do not: take the reading that fits."""
    batch: list[str] = []
    while batch := batch + list(islice(lines, BATCH_LINES)):
        unquoted = list(map(str.split, batch, repeat(TAB)))
        if '"' not in "".join(batch):
            batch = []
            yield from unquoted
            continue
        # The last lines of a full batch wait for the next, in which a quoted cell of theirs may end.
        end = len(batch) - MOST_CELL_LINES if len(batch) >= BATCH_LINES else len(batch)
        at = 0
        while at < end:
            if '"' in batch[at]:
                cells, lines_used = _first_record(batch[at : at + MOST_CELL_LINES], width)
                yield cells
                at += lines_used
            else:
                yield unquoted[at]
                at += 1
        batch = batch[at:]


def _first_record(lines: list[str], width: int) -> tuple[Record, int]:
    """The cells of a tab-separated record whose first line has a quote, and how many lines it takes."""
    unquoted = lines[0].rstrip("\r\n").split(TAB)
    may_go_on = len(unquoted) < width or lines[0].count('"') % 2 == 1
    reader = _parser.reader(
        lines if may_go_on else lines[:1], delimiter=TAB, strict=True, skipinitialspace=True
    )
    with suppress(_parser.Error):
        quoted = next(reader)
        later_lines = lines[1 : reader.line_num]
        swallows_a_row = len(unquoted) == width and any(line.count(TAB) + 1 >= width for line in later_lines)
        if len(quoted) == width and not swallows_a_row:
            return quoted, reader.line_num
    return unquoted, 1
