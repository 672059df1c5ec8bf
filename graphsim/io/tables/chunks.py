"""Turn a run of raw records into columns of equal length."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from graphsim.io.tables.cells import Record, Unreadable, count_filled, text

# graphsim and others put an apostrophe before text that a spreadsheet would run as a formula.
_GUARDED_FORMULA = re.compile(r"'[=+@-]")


class Chunk(NamedTuple):
    lines: list[int]
    columns: list[Record]  # every column of the file
    texts: list[list[str]]  # the columns that were asked for
    problems: dict[int, str]  # by position in the chunk; these rows' texts are empty


def to_chunk(rows: list[Record], first_line: int, width: int, chosen: Sequence[int | None]) -> Chunk:
    """The rows that are not empty. `chosen` has the position of each column that is wanted as text."""
    lines = list(range(first_line, first_line + len(rows)))
    problem_by_line = _make_even(rows, lines, width) if set(map(len, rows)) != {width} else {}

    columns: list[Record] = []
    mixed = set()  # the columns that hold more than text
    for at in range(width):
        try:
            columns.append(_text_column(rows, at))
        except TypeError:
            columns.append([_tidied(row[at]) for row in rows])
            mixed.add(at)

    may_have_empty_rows = all("" in column for column in columns)
    if may_have_empty_rows:
        kept = [
            at
            for at, first in enumerate(columns[0])
            if first != "" or count_filled(rows[at]) or lines[at] in problem_by_line
        ]
        lines = [lines[at] for at in kept]
        columns = [[column[at] for at in kept] for column in columns]

    texts = []
    for position in chosen:
        if position is None:
            texts.append([""] * len(lines))
        elif position in mixed:
            texts.append(list(map(text, columns[position])))
        else:
            texts.append(list(columns[position]))

    problems = {}
    if problem_by_line:
        problems = {at: problem_by_line[line] for at, line in enumerate(lines) if line in problem_by_line}
    for at in problems:
        for column in texts:
            column[at] = ""
    return Chunk(lines, columns, texts, problems)


def joined(chunks: list[Chunk]) -> Chunk:
    first = chunks[0]
    whole = Chunk([], [[] for _ in first.columns], [[] for _ in first.texts], {})
    for chunk in chunks:
        for at, problem in chunk.problems.items():
            whole.problems[len(whole.lines) + at] = problem
        whole.lines.extend(chunk.lines)
        for column, more in zip(whole.columns + whole.texts, chunk.columns + chunk.texts, strict=True):
            column.extend(more)
    return whole


def _make_even(rows: list[Record], lines: list[int], width: int) -> dict[int, str]:
    """Pad short rows in place. A long row's surplus joins its last cell, and it is a problem of that line."""
    problems = {}
    last = width - 1
    for row, line in zip(rows, lines, strict=True):
        if isinstance(row, Unreadable):
            problems[line] = row.problem
        elif count_filled(row[width:]):
            problems[line] = (
                f"it has {len(row)} cells where the others have {width}; quote text that holds the separator"
            )
            row[last] = ",".join(map(text, row[last:]))
        del row[width:]
        row += [""] * (width - len(row))
    return problems


def _text_column(rows: list[Record], at: int) -> list[str]:
    """A column's cells, stripped. It is a TypeError if one is not text."""
    cells = list(map(str.strip, map(itemgetter(at), rows)))
    if _GUARDED_FORMULA.search("\0".join(cells)):  # one search is quicker than one for each cell
        cells = [cell[1:] if _GUARDED_FORMULA.match(cell) else cell for cell in cells]
    return cells


def _tidied(cell: object) -> object:
    if isinstance(cell, str):
        return cell.strip()
    return "" if cell is None else cell
