"""Write rows as a table, CSV, TSV, JSON, JSON Lines or xlsx, a chunk at a time, whole or not at all."""

import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from graphsim.io.errors import InputError
from graphsim.io.files import suffix
from graphsim.io.outputs import output_file
from graphsim.io.settings import PathLike
from graphsim.io.tables.cells import number, text

Column = Sequence[Any] | NDArray[np.float64]  # cells, or scores in which NaN is an empty cell
Columns = Sequence[Column]

FORMATS = ("table", "csv", "tsv", "json", "jsonl", "xlsx")
WIDEST_PADDING = 60  # a longer cell sticks out of its column
XLSX_ROWS = 1_048_575
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767
XLSX_DIGITS = 15  # a spreadsheet rounds a number with more
_FORMULA_STARTS = tuple("=+@-")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def write(
    names: Sequence[str], chunks: Iterable[Columns], format: str | None, output: PathLike | None
) -> None:
    """Without a format, the file's ending decides; standard output gets a table."""
    if str(output) == "-":
        output = None
    if output and str(output).lower().endswith(".gz"):
        raise InputError(
            f"graphsim does not compress its output: pipe it through gzip instead of writing {output}."
        )
    format = format or _format_of(output)
    names = unique_names(names)
    if format == "xlsx":
        if not output:
            raise InputError("xlsx needs a file: add -o FILE.xlsx.")
        with output_file(output) as file:
            _write_workbook(names, chunks, file)
        return
    render = {"table": _aligned, "csv": _csv, "tsv": _tsv, "json": _json_array, "jsonl": _json_lines}[format]
    with output_file(output) if output else nullcontext(sys.stdout.buffer) as file:
        for piece in render(names, chunks):
            file.write(piece.encode(errors="backslashreplace"))
        file.flush()


def refuse_overwriting(output: PathLike | None, inputs: Iterable[PathLike]) -> None:
    if not output or not Path(output).is_file():
        return
    for source in inputs:
        original = Path("/dev/stdin" if str(source) == "-" else source)
        if original.exists() and original.samefile(output):
            raise InputError(f"{output} is also the input. Write the result to another file.")


def printable(value: str) -> str:
    """Control characters as escapes, so that they neither drive a terminal nor break XML."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], value)


def unique_names(names: Sequence[str]) -> list[str]:
    """Number the names that are repeated, so that no column is lost in JSON.

    >>> unique_names(["a", "path", "path"])
    ['a', 'path', 'path_2']
    """
    taken: dict[str, None] = {}
    for name in names:
        candidate = name
        repeat = 1
        while candidate in taken:
            repeat += 1
            candidate = f"{name}_{repeat}"
        taken[candidate] = None
    return list(taken)


def _format_of(output: PathLike | None) -> str:
    if not output:
        return "table"
    ending = suffix(output).removeprefix(".")
    return ending if ending in FORMATS else "tsv"


def _values(column: Column) -> list[object]:
    """A column's cells, with None for NaN, which is the one value that differs from itself."""
    cells = column.tolist() if isinstance(column, np.ndarray) else column
    return [None if cell != cell else cell for cell in cells]


def _rows(columns: Columns) -> Iterator[tuple[object, ...]]:
    return zip(*map(_values, columns), strict=True)


# CSV and TSV


def _csv(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[str]:
    return _delimited(names, chunks, ",")


def _tsv(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[str]:
    return _delimited(names, chunks, "\t")


def _delimited(names: Sequence[str], chunks: Iterable[Columns], separator: str) -> Iterator[str]:
    def rendered(columns: Columns) -> str:
        cells = [
            _score_cells(column) if isinstance(column, np.ndarray) else _text_cells(column, separator)
            for column in columns
        ]
        lines = map(separator.join, zip(*cells, strict=True))
        return "\n".join([*lines, ""])

    yield rendered([[name] for name in names])
    yield from map(rendered, chunks)


def _score_cells(scores: NDArray[np.float64]) -> list[str]:
    """Scores repeat often, so each distinct one is spelt only once."""
    distinct, positions = np.unique(scores, return_inverse=True)
    spelt = ["" if math.isnan(score) else repr(score) for score in distinct.tolist()]
    return np.array(spelt, object)[positions].tolist()


def _text_cells(cells: Sequence[Any], separator: str) -> Sequence[str]:
    """Guard and quote the cells that need it. One look at the whole column mostly shows that none does."""
    try:
        whole = "\0" + "\0".join(cells)
    except TypeError:
        return _text_cells([text(cell) for cell in _values(cells)], separator)
    # Looking for one character is much quicker than looking for two, so that comes first.
    if any(start in whole and f"\0{start}" in whole for start in _FORMULA_STARTS):
        # A spreadsheet would run such text as a formula, unless it has the customary apostrophe in front.
        cells = [
            f"'{cell}" if cell.startswith(_FORMULA_STARTS) and number(cell) is None else cell
            for cell in cells
        ]
    special = f'"\r\n{separator}'
    if any(character in whole for character in special):
        needs_quotes = re.compile(f"[{special}]").search
        cells = ['"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell for cell in cells]
    return cells


# JSON


def _json_objects(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[list[str]]:
    """The rows of each chunk that has any."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    for columns in chunks:
        if objects := [encode(dict(zip(names, row, strict=True))) for row in _rows(columns)]:
            yield objects


def _json_lines(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[str]:
    for objects in _json_objects(names, chunks):
        yield "\n".join([*objects, ""])


def _json_array(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[str]:
    started = False
    for objects in _json_objects(names, chunks):
        yield ",\n" if started else "[\n"
        yield ",\n".join(objects)
        started = True
    yield "\n]\n" if started else "[]\n"


# A table for people


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        suits_four_decimals = cell == 0 or 0.001 <= abs(cell) < 1e6
        return f"{cell:.4f}" if suits_four_decimals else f"{cell:.3g}"
    return printable(" ".join(text(cell).split()))


def _aligned(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[str]:
    """The header waits for the first chunk, which sets the widths. Later chunks can only widen them."""
    header = tuple(map(_shown, names))
    header_is_due = True
    widths = [len(name) for name in names]
    for columns in chunks:
        cells = [[_shown(cell) for cell in _values(column)] for column in columns]
        longest = [max(map(len, column), default=0) for column in cells]
        widths = [min(WIDEST_PADDING, max(both)) for both in zip(widths, longest, strict=True)]
        rows = list(zip(*cells, strict=True))
        if header_is_due:
            rows.insert(0, header)
            header_is_due = False
        yield "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
    if header_is_due:
        yield "  ".join(header) + "\n"


# xlsx


def _spreadsheet_would_change(value: object) -> bool:
    """Whether this is a number that a spreadsheet cannot hold exactly, such as a long id."""
    if isinstance(value, float):
        is_long = abs(value) >= 10**XLSX_DIGITS
        return math.isinf(value) or (is_long and float(f"{value:.{XLSX_DIGITS}g}") != value)
    return isinstance(value, int | np.integer) and abs(int(value)) >= 10**XLSX_DIGITS


def _write_workbook(names: Sequence[str], chunks: Iterable[Columns], file: IO[bytes]) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("graphsim")

    def typed(content: str, data_type: str) -> object:
        cell = openpyxl.cell.WriteOnlyCell(sheet, content)
        cell.data_type = data_type
        return cell

    def to_cell(value: object) -> object:
        if isinstance(value, str | list | dict) or _spreadsheet_would_change(value):
            content = printable(text(value))
            if len(content) > XLSX_CHARACTERS:
                raise InputError(
                    f"An xlsx cell holds at most {XLSX_CHARACTERS:,} characters. Write CSV instead."
                )
            return typed(content, "s")  # a string, and so never a formula
        if isinstance(value, float) and float(f"{value:.16g}") != value:
            return typed(repr(float(value)), "n")  # openpyxl writes 16 digits, and this number needs 17
        return value

    rows_written = 0
    try:
        sheet.append([to_cell(name) for name in names])
        for columns in chunks:
            rows_written += len(columns[0])
            if rows_written > XLSX_ROWS or len(names) > XLSX_COLUMNS:
                raise InputError(
                    f"An xlsx sheet holds at most {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns. "
                    "Write CSV instead."
                )
            for row in _rows(columns):
                sheet.append([to_cell(value) for value in row])
    finally:
        book.save(file)  # after an error too, since only saving removes openpyxl's temporary file
