"""One cell of a table, read as text, as a number or as a heading."""

import json
import re
from typing import Any

Record = list[Any]  # a row's cells: text, or any value that JSON or a workbook can hold


class Unreadable(list[Any]):
    """A record without cells, in place of a line that could not be read."""

    def __init__(self, problem: str) -> None:
        super().__init__()
        self.problem = problem


_NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]+)?", re.IGNORECASE)


def text(cell: object) -> str:
    """A cell as text, without outer spaces.

    >>> text(" duck "), text(None), text(True)
    ('duck', '', 'true')
    """
    if isinstance(cell, str):
        return cell.strip()
    if cell is None:
        return ""
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell)


def number(cell: object) -> float | None:
    """A cell as a number, with a decimal point or comma.

    >>> number("3,5"), number("n/a")
    (3.5, None)
    """
    plain = text(cell).replace("−", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def heading(cell: object) -> str:
    """A column's name without its case, spaces and punctuation.

    >>> heading("Word #1")
    'word1'
    """
    return re.sub(r"[\W_]+", "", text(cell).casefold())


def count_filled(record: Record) -> int:
    return sum(bool(text(cell)) for cell in record)
