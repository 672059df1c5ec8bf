"""A file as a table: find its header under any title, choose the columns meant, and stream its rows."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

from graphsim.io.errors import InputError, some
from graphsim.io.files import ENCODING, suffix
from graphsim.io.memory import many_records
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.io.tables.records import SAMPLE, Record, records

TITLE_LINES = 20
CHUNK_CHARACTERS, CHUNK_ROWS = 1 << 23, 1 << 18
PIECE_ROWS = 512  # few enough to stay in the processor's cache while they are turned into columns
_TEXT = "word|term|text|sentence|sent|phrase|question|string|name|product|item|concept|lemma|title|w|s"
_NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]+)?", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?:pair|row|product|item)?(?:id|no|nr|number|index|key|sku|code)|(?:unnamed0)?")
_GUARDED = re.compile(r"'[=+@-]")  # as graphsim and others write text that a spreadsheet would run


class Role(NamedTuple):
    """A column that a caller wants, and the headings that it goes by, best first, as `heading` gives them."""

    name: str
    headings: tuple[str, ...]
    numeric: bool = False
    optional: bool = False


FIRST = Role("first text", ("a", f"(?:{_TEXT})(?:1|a|one)", f"(?:first|left|source)(?:{_TEXT})?|x|query"))
SECOND = Role(
    "second text", ("b", f"(?:{_TEXT})(?:2|b|two)", f"(?:second|right|target)(?:{_TEXT})?|y|candidate")
)
RATING = Role(
    "rating", ("score", "rating", "(?:human|gold|mean|sim|relatedness).*|label|value|.*score"), numeric=True
)
TEXT = Role(
    "text",
    (
        "text",
        "texts|sentences?|words?|terms?|phrases?",
        "content|body|document|question",
        "(?:product|item)?(?:name|title)s?|products?|items?",
        "description",
    ),
)


def heading(cell: Any) -> str:
    return re.sub(r"[\W_]+", "", text(cell).casefold())


def text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or isinstance(cell, bool | list | dict):
        return "" if cell is None else json.dumps(cell, ensure_ascii=False)
    return str(cell)


def number(cell: Any) -> float | None:
    """A cell as a number, with a decimal point or comma."""
    plain = text(cell).replace("−", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def _filled(record: Record) -> int:
    return sum(bool(text(cell)) for cell in record)


def _named(record: Record, role: Role) -> int | None:
    headings = [heading(cell) for cell in record]
    return next(
        (at for pattern in role.headings for at, name in enumerate(headings) if re.fullmatch(pattern, name)),
        None,
    )


class Chunk(NamedTuple):
    lines: list[int]
    columns: list[list[Any]]  # every column of the file
    texts: list[list[str]]  # those that were asked for
    problems: dict[int, str]  # by position in the chunk; these rows' texts are empty


def _joined(pieces: list[Chunk]) -> Chunk:
    whole = Chunk([], [[] for _ in pieces[0].columns], [[] for _ in pieces[0].texts], {})
    for piece in pieces:
        whole.problems.update({len(whole.lines) + at: why for at, why in piece.problems.items()})
        for mine, more in zip(
            (whole.lines, *whole.columns, *whole.texts),
            (piece.lines, *piece.columns, *piece.texts),
            strict=True,
        ):
            mine += more
    return whole


class Table:
    """`header` forces or forbids a header row; `columns` names or numbers (from 1) each role's column."""

    def __init__(
        self,
        path: PathLike,
        roles: Sequence[Role],
        columns: Sequence[str] = (),
        header: bool | None = None,
        encoding: str = ENCODING,
    ) -> None:
        self.path, self.roles = path, list(roles)
        needed = sum(not role.optional for role in roles)
        if len(columns) > len(roles):
            raise InputError(
                f"Name at most {len(roles)} columns ({some(role.name for role in roles)}), "
                f"not {some(columns)}."
            )
        for at, column in enumerate(columns):
            self.roles[at] = roles[at]._replace(
                headings=() if column.isdigit() else (re.escape(heading(column)),)
            )
        keys, rest, plain = records(path, encoding, max(needed, 2 * bool(columns)))
        sample = list(islice(rest, SAMPLE))
        if not any(map(_filled, sample)):
            raise InputError(f"{path} has no rows.")
        top = (
            None
            if keys or header is False or (plain and not header)
            else self._header_row(sample, bool(header))
        )
        self.has_header = bool(keys) or top is not None
        self._skipped = 0 if top is None else top + 1
        names = keys or ([] if top is None else [text(cell) for cell in sample[top]])
        body = [record for record in sample[self._skipped :] if _filled(record)]
        widths = Counter(map(len, body))
        self.width = len(names) or max(widths, key=lambda width: (widths[width], -width))
        if suffix(path) == ".xlsx":  # its cells cannot have been split by mistake
            self.width = max([self.width, *widths])
        names += [""] * (self.width - len(names))
        self.chosen = self._choose(names, body, columns)
        self.names = names if self.has_header else self._made_up_names(roles)
        characters = sum(len(text(cell)) + 1 for record in sample for cell in record)
        self._chunk_rows = min(CHUNK_ROWS, CHUNK_CHARACTERS * len(sample) // characters + 1)
        self._records = chain(sample[self._skipped :], rest)

    def _made_up_names(self, roles: Sequence[Role]) -> list[str]:
        known = {at: role.headings[0] for at, role in zip(self.chosen, roles, strict=True)}
        return [known.get(at, f"column{at + 1}") for at in range(self.width)]

    def _header_row(self, sample: list[Record], forced: bool) -> int | None:
        rows = [at for at, record in enumerate(sample) if _filled(record)]
        wanted = [role for role in self.roles if role.headings and not role.optional]
        usual = Counter(_filled(sample[at]) for at in rows).most_common(1)[0][0]
        full = max(usual, sum(not role.optional for role in self.roles))
        for at in rows[:TITLE_LINES]:
            whole = _filled(sample[at]) >= min(usual, 2)
            named = wanted and all(_named(sample[at], role) is not None for role in wanted)
            below = [sample[other] for other in rows if other > at][:50]
            if whole and (named or self._heads_numbers(sample[at], below)):
                return at
            if _filled(sample[at]) >= full and (at > rows[0] or full > 2):
                break  # a full row of data: what follows is no header
        return next(at for at in rows if _filled(sample[at]) >= usual) if forced else None

    @staticmethod
    def _heads_numbers(record: Record, below: list[Record]) -> bool:
        """Whether a row has no numbers, and words over a column that has them from the next row on."""
        if not below or any(number(cell) is not None for cell in record):
            return False
        columns = (
            [number(other[at]) for other in below if at < len(other)]
            for at, cell in enumerate(record)
            if text(cell)
        )
        return len(record) >= len(below[0]) and any(
            c and c[0] is not None and c.count(None) <= len(c) // 5 for c in columns
        )

    def _choose(self, names: list[str], body: list[Record], columns: Sequence[str]) -> list[int | None]:
        listed = some(f"{at + 1} ({name})" if name else at + 1 for at, name in enumerate(names))
        chosen = [_named(names, role) for role in self.roles]
        for at, column in enumerate(columns):
            chosen[at] = int(column) - 1 if column.isdigit() and 0 < int(column) <= self.width else chosen[at]
            if chosen[at] is None:
                raise InputError(f"{self.path} has no column {column!r}. It has: {listed}.")
        cells = [
            [record[at] for record in body if at < len(record) and text(record[at])]
            for at in range(self.width)
        ]
        numeric = [sum(number(cell) is not None for cell in column) > len(column) * 0.7 for column in cells]
        for at, role in enumerate(self.roles):
            if chosen[at] is not None or (role.optional and self.has_header):
                continue
            free = [c for c in range(self.width) if c not in chosen and (cells[c] or not body)]
            likely = [
                c
                for c in free
                if numeric[c] == role.numeric
                and not (self.has_header and _IDENTIFIER.fullmatch(heading(names[c])))
            ]
            if role.numeric and not self.has_header:
                likely = [c for c in likely if c > max(other or 0 for other in chosen)] or likely
            if len(likely) > 1 and (role.numeric or len(self.roles) == 1):
                raise InputError(
                    f"Which column of {self.path} is the {role.name}? It has: {listed}. "
                    "Name it with --column."
                )
            if not (likely or free or role.optional):
                raise InputError(
                    f"{self.path} has no column for the {role.name}. It has: {listed}. "
                    "Separate columns with commas, semicolons or tabs."
                )
            chosen[at] = next(iter(likely or free), None)
            if len(likely) > sum(found is None for found in chosen) + 1:
                say(
                    f"{self.path}: taking column {likely[0] + 1} as the {role.name}; "
                    "--column chooses another."
                )
        return chosen

    def _pieces(self) -> Iterator[Chunk]:
        line = self._skipped + 1
        while rows := list(islice(self._records, min(PIECE_ROWS, self._chunk_rows))):
            yield self._chunk(rows, range(line, line + len(rows)))
            line += len(rows)

    def chunks(self) -> Iterator[Chunk]:
        """The rows that are not empty, many at a time, with text cells stripped of outer spaces."""
        pieces = self._pieces()
        while True:
            with many_records():
                taken = list(islice(pieces, max(1, self._chunk_rows // PIECE_ROWS)))
            if not taken:
                return
            if (chunk := _joined(taken)).lines:
                yield chunk

    def _chunk(self, rows: list[Record], lines: Sequence[int]) -> Chunk:
        long = self._square(rows, lines) if set(map(len, rows)) != {self.width} else {}
        columns, textual = map(list, zip(*(_column(rows, at) for at in range(self.width)), strict=True))
        if all("" in column for column in columns):
            kept = [at for at, first in enumerate(columns[0]) if first != "" or _filled(rows[at])]
            lines, columns = [lines[at] for at in kept], [[column[at] for at in kept] for column in columns]
        texts = [
            [""] * len(lines) if at is None else list(columns[at] if textual[at] else map(text, columns[at]))
            for at in self.chosen
        ]
        problems = {at: long[number] for at, number in enumerate(lines) if number in long} if long else {}
        for at in problems:
            for column in texts:
                column[at] = ""
        return Chunk(list(lines), columns, texts, problems)

    def _square(self, rows: list[Record], lines: Sequence[int]) -> dict[int, str]:
        """Pad short rows. A long row's surplus joins its last cell, and it is a problem."""
        long = {}
        for row, line in zip(rows, lines, strict=True):
            if _filled(row[self.width :]):
                long[line] = (
                    f"it has {len(row)} cells where the others have {self.width}; "
                    "quote text that holds the separator"
                )
                row[self.width - 1] = ",".join(map(text, row[self.width - 1 :]))
            row[self.width :] = []
            row += [""] * (self.width - len(row))
        return long

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's line and texts, for callers that cannot go on past a bad row."""
        for chunk in self._pieces():
            for at, problem in chunk.problems.items():
                raise InputError(f"{self.path}, line {chunk.lines[at]}: {problem}.")
            yield from zip(chunk.lines, zip(*chunk.texts, strict=True), strict=True)


def _column(rows: list[Record], at: int) -> tuple[list[Any], bool]:
    """A column's cells, with text stripped, and whether they are all text."""
    try:
        cells = list(map(str.strip, map(itemgetter(at), rows)))
    except TypeError:
        mixed = (row[at] for row in rows)
        return [c.strip() if isinstance(c, str) else "" if c is None else c for c in mixed], False
    if _GUARDED.search("\0".join(cells)):
        cells = [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]
    return cells, True
