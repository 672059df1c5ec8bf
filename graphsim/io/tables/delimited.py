"""Split lines of text into cells, at whichever separator the file uses."""

import csv
import importlib.util
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, repeat
from types import ModuleType
from typing import NamedTuple

from graphsim.io.errors import shortened
from graphsim.io.progress import say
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
    lines = [line[:SAMPLED_CHARACTERS] for line in sample]
    if character == TAB:
        rows = _parser.reader(lines, delimiter=TAB, quoting=csv.QUOTE_NONE)
    else:
        rows = _csv_records(lines, character, partial(_split_for_counting, separator=character))
    widths = Counter(len(row) for row in rows if any(cell.strip() for cell in row))
    split_widths = [width for width in widths if width > 1]
    if not split_widths:
        return Separator(character, width=1, share=0)
    usual = max(split_widths, key=lambda width: (widths[width], -width))
    return Separator(character, usual, widths[usual] / widths.total())


def _split_for_counting(line: str, separator: str) -> Record:
    """Quotes still hold a cell together here, so that a wrong separator does not split what they enclose."""
    is_never_closed = line.count('"') % 2 == 1
    if is_never_closed:
        return line.split(separator)
    return next(_parser.reader([line], delimiter=separator, skipinitialspace=True))


def _split_with_stray_quote(line: str, separator: str) -> Record:
    """Only the quotes around a whole cell are read as quoting. Any other is part of the text.

    >>> _split_with_stray_quote('"a, b","c,d', ",")
    ['a, b', '"c', 'd']
    """
    mark = re.escape(separator)
    cell = rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}'
    cells = re.findall(cell, line.rstrip("\r\n") + separator)
    return [plain or quoted.replace('""', '"') for quoted, plain in cells]


def _are_rows(lines: list[str], separator: str) -> bool:
    """Whether the lines that a pair of quotes would join into one record look like rows of their own."""
    counts = {line.count(separator) for line in lines}
    is_prose = any(f"{separator} " in line for line in lines)
    return len(lines) > 1 and len(counts) == 1 and counts != {0} and not is_prose


def _csv_records(
    lines: Iterable[str], separator: str, split_stray: Callable[[str], Record]
) -> Iterator[Record]:
    """A line with a quote that is out of place goes to `split_stray`, and takes no other line with it."""
    read = partial(_parser.reader, delimiter=separator, strict=True, skipinitialspace=True)
    unread = iter(lines)
    waiting: deque[str] = deque()
    taken: list[str] = []  # the lines of the record being read

    def take_lines() -> Iterator[str]:
        while (line := waiting.popleft() if waiting else next(unread, None)) is not None:
            taken.append(line)
            yield line

    while batch := list(islice(unread, BATCH_LINES)):
        try:
            records = list(read(batch))
        except _parser.Error:
            records = []
        if len(records) == len(batch):  # a record for each line, as is usual
            yield from records
            continue
        waiting.extend(batch)
        while waiting:
            taken.clear()
            try:
                record = next(read(take_lines()))
            except _parser.Error:
                record = None
            if record is None or _are_rows(taken, separator):
                waiting.extendleft(reversed(taken[1:]))
                record = split_stray(taken[0])
            yield record


def split_as_csv(lines: Iterable[str], separator: str, path: PathLike) -> Iterator[Record]:
    has_warned = False

    def split_stray(line: str) -> Record:
        nonlocal has_warned
        if not has_warned:
            say(
                f"{path}: a double quote is out of place or never closed in {shortened(line.strip())!r}. "
                "Such quotes are read as part of the text."
            )
        has_warned = True
        return _split_with_stray_quote(line, separator)

    return _csv_records(lines, separator, split_stray)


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
