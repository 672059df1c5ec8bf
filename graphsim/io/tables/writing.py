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

from graphsim.io.errors import InputError
from graphsim.io.files import suffix
from graphsim.io.outputs import output_file
from graphsim.io.settings import PathLike
from graphsim.io.tables.reading import number, text

FORMATS = ("table", "csv", "tsv", "json", "jsonl", "xlsx")
XLSX_ROWS, XLSX_COLUMNS, XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
XLSX_DIGITS = 15  # a spreadsheet rounds a number with more
Columns = Sequence[Any]  # lists of cells, or arrays of scores in which NaN is an empty cell
_FORMULA_STARTS = tuple("=+@-")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(value: str) -> str:
    """Control characters as escapes, so that they neither drive a terminal nor break XML."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], value)


def _values(column: Any) -> list[Any]:
    return [
        None if cell != cell else cell
        for cell in (column.tolist() if isinstance(column, np.ndarray) else column)
    ]


def _numbers(column: Any) -> list[str]:
    different, again = np.unique(column, return_inverse=True)
    return np.array(["" if value != value else repr(value) for value in different.tolist()], object)[
        again
    ].tolist()


def _spreadsheet_text(column: Any, separator: str) -> list[str]:
    """Cells for CSV. Text that a spreadsheet would run as a formula gets the customary `'` in front."""
    try:
        cells, joined = column, "\0" + "\0".join(column)
    except TypeError:
        return _spreadsheet_text([text(cell) for cell in _values(column)], separator)
    if any(start in joined and f"\0{start}" in joined for start in _FORMULA_STARTS):
        cells = [f"'{c}" if c.startswith(_FORMULA_STARTS) and number(c) is None else c for c in cells]
    if any(character in joined for character in f'"\r\n{separator}'):
        special = re.compile(f'["\r\n{separator}]').search
        cells = ['"{}"'.format(cell.replace('"', '""')) if special(cell) else cell for cell in cells]
    return cells


def _delimited(names: Sequence[str], chunks: Iterable[Columns], separator: str) -> Iterator[str]:
    def rendered(columns: Columns) -> str:
        cells = [
            _numbers(column) if isinstance(column, np.ndarray) else _spreadsheet_text(column, separator)
            for column in columns
        ]
        return "\n".join([*map(separator.join, zip(*cells, strict=True)), ""])

    yield rendered([[name] for name in names])
    yield from map(rendered, chunks)


def _json(names: Sequence[str], chunks: Iterable[Columns], array: bool) -> Iterator[str]:
    encode, started = json.JSONEncoder(ensure_ascii=False, default=str).encode, False
    for columns in chunks:
        rows = [
            encode(dict(zip(names, row, strict=True))) for row in zip(*map(_values, columns), strict=True)
        ]
        if rows:
            yield (",\n" if started else "[\n") + ",\n".join(rows) if array else "\n".join([*rows, ""])
            started = True
    if array:
        yield "\n]\n" if started else "[]\n"


def _aligned(names: Sequence[str], chunks: Iterable[Columns]) -> Iterator[str]:
    def shown(cell: Any) -> str:
        if isinstance(cell, float):
            return f"{cell:.4f}" if cell == 0 or 0.001 <= abs(cell) < 1e6 else f"{cell:.3g}"
        return printable(" ".join(text(cell).split()))

    widths, heading = [len(name) for name in names], [[shown(name) for name in names]]
    for columns in chunks:
        cells = [[shown(cell) for cell in _values(column)] for column in columns]
        widths = [
            min(60, max([width, *map(len, column)])) for width, column in zip(widths, cells, strict=True)
        ]
        rows = (*heading, *zip(*cells, strict=True))
        yield "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
        heading = []
    if heading:
        yield "  ".join(heading[0]) + "\n"


def _spreadsheet_would_change(value: Any) -> bool:
    """Whether this is a number that a spreadsheet cannot hold exactly, such as a long id."""
    if isinstance(value, float):
        return math.isinf(value) or (abs(value) >= 10**XLSX_DIGITS and float(f"{value:.15g}") != value)
    return isinstance(value, int | np.integer) and abs(int(value)) >= 10**XLSX_DIGITS


def _workbook(names: Sequence[str], chunks: Iterable[Columns], file: IO[bytes]) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet, written = book.create_sheet("graphsim"), 0

    def exact(value: float) -> Any:
        """openpyxl writes 16 digits of a float, and some need 17."""
        if float(f"{value:.16g}") == value:
            return value
        spelt = openpyxl.cell.WriteOnlyCell(sheet, repr(float(value)))
        spelt.data_type = "n"
        return spelt

    def cell(value: Any) -> Any:
        if not (isinstance(value, str | list | dict) or _spreadsheet_would_change(value)):
            return exact(value) if isinstance(value, float) else value
        if len(content := printable(text(value))) > XLSX_CHARACTERS:
            raise InputError(f"An xlsx cell holds at most {XLSX_CHARACTERS:,} characters. Write CSV instead.")
        typed = openpyxl.cell.WriteOnlyCell(sheet, content)
        typed.data_type = "s"  # never a formula
        return typed

    try:
        sheet.append([cell(name) for name in names])
        for columns in chunks:
            written += len(columns[0])
            if written > XLSX_ROWS or len(names) > XLSX_COLUMNS:
                raise InputError(
                    f"An xlsx sheet holds at most {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns. "
                    "Write CSV instead."
                )
            for row in zip(*map(_values, columns), strict=True):
                sheet.append([cell(value) for value in row])
    finally:
        book.save(file)


def unique_names(names: Sequence[str]) -> list[str]:
    """A repeated name gets `_2`, `_3` and so on, so that no column is lost in JSON."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, repeat = name, 1
        while candidate in taken:
            repeat += 1
            candidate = f"{name}_{repeat}"
        taken[candidate] = None
    return list(taken)


def refuse_overwriting(output: PathLike | None, inputs: Iterable[PathLike]) -> None:
    for source in inputs if output and Path(output).is_file() else ():
        original = Path("/dev/stdin" if str(source) == "-" else source)
        if original.exists() and original.samefile(output or ""):
            raise InputError(f"{output} is also the input. Write the result to another file.")


def write(
    names: Sequence[str], chunks: Iterable[Columns], format: str | None, output: PathLike | None
) -> None:
    """Without a format, the file's ending decides; standard output gets a table."""
    output = None if str(output) == "-" else output
    if output and str(output).lower().endswith(".gz"):
        raise InputError(
            f"graphsim does not compress its output: pipe it through gzip instead of writing {output}."
        )
    ending = suffix(output).removeprefix(".") if output else "table"
    format, names = format or (ending if ending in FORMATS else "tsv"), unique_names(names)
    if format == "xlsx":
        if not output:
            raise InputError("xlsx needs a file: add -o FILE.xlsx.")
        with output_file(output) as file:
            return _workbook(names, chunks, file)
    if format == "table":
        pieces = _aligned(names, chunks)
    elif format in ("csv", "tsv"):
        pieces = _delimited(names, chunks, "," if format == "csv" else "\t")
    else:
        pieces = _json(names, chunks, format == "json")
    with output_file(output) if output else nullcontext(sys.stdout.buffer) as file:
        for piece in pieces:
            file.write(piece.encode(errors="backslashreplace"))
        file.flush()
