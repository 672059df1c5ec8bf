"""A file as a table: its header, the columns that are meant, and its rows as a stream.

A caller imports `Table` and the roles from here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TypedDict

from graphsim.io.errors import InputError
from graphsim.io.files import ENCODING, suffix
from graphsim.io.settings import PathLike
from graphsim.io.tables.cells import Record, count_filled, number, text
from graphsim.io.tables.chunks import Chunk, joined, to_chunk
from graphsim.io.tables.columns import ColumnChooser, as_asked
from graphsim.io.tables.header import find_header
from graphsim.io.tables.records import read_records
from graphsim.io.tables.roles import FIRST, RATING, SECOND, TEXT, Role

__all__ = ["FIRST", "RATING", "SECOND", "TEXT", "Chunk", "Layout", "Role", "Table", "number", "text"]

SAMPLE_ROWS = 200  # the header and the columns are told from these
CHUNK_CHARACTERS = 1 << 23
CHUNK_ROWS = 1 << 18
PIECE_ROWS = 512  # few enough to stay in the processor's cache while they are turned into columns


class Layout(TypedDict, total=False):
    """What a user can say about a file, as the arguments of `Table`."""

    columns: Sequence[str]
    header: bool | None
    encoding: str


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
        self.path = path
        asked_roles = as_asked(roles, columns)
        required = sum(not role.optional for role in roles)
        single_column = required <= 1 and not columns  # to name a column is to say that there are several
        source = read_records(path, encoding, single_column)
        sample = list(islice(source.records, SAMPLE_ROWS))
        if not any(map(count_filled, sample)):
            raise InputError(f"{path} has no rows.")

        names = source.keys
        self._rows_above_body = 0
        may_have_header = not source.is_plain_text if header is None else header
        if may_have_header and not source.keys:
            header_row = find_header(sample, asked_roles, forced=bool(header))
            if header_row is not None:
                names = [text(cell) for cell in sample[header_row]]
                self._rows_above_body = header_row + 1
        self.has_header = bool(names)

        body = sample[self._rows_above_body :]
        filled_body = [record for record in body if count_filled(record)]
        self.width = _width(path, names, filled_body)
        names = names + [""] * (self.width - len(names))
        self.chosen = ColumnChooser(path, names, self.has_header, filled_body).choose(asked_roles, columns)
        self.names = names if self.has_header else self._made_up_names(roles)
        self._chunk_rows = _rows_in_a_chunk(sample)
        self._records = chain(body, source.records)

    def _made_up_names(self, roles: Sequence[Role]) -> list[str]:
        known = {at: role.headings[0] for at, role in zip(self.chosen, roles, strict=True)}
        return [known.get(at, f"column{at + 1}") for at in range(self.width)]

    def _pieces(self) -> Iterator[Chunk]:
        line = self._rows_above_body + 1
        while rows := list(islice(self._records, min(PIECE_ROWS, self._chunk_rows))):
            yield to_chunk(rows, line, self.width, self.chosen)
            line += len(rows)

    def chunks(self) -> Iterator[Chunk]:
        """The rows that are not empty, many at a time, with text cells stripped of outer spaces."""
        pieces = self._pieces()
        pieces_in_a_chunk = max(1, self._chunk_rows // PIECE_ROWS)
        while taken := list(islice(pieces, pieces_in_a_chunk)):
            chunk = joined(taken)
            if chunk.lines:
                yield chunk

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's line and texts, for callers that cannot go on past a bad row."""
        for piece in self._pieces():
            if piece.problems:
                first = min(piece.problems)
                raise InputError(f"{self.path}, line {piece.lines[first]}: {piece.problems[first]}.")
            yield from zip(piece.lines, zip(*piece.texts, strict=True), strict=True)


def _width(path: PathLike, names: list[str], body: list[Record]) -> int:
    """How many columns there are: as many as the header has, or else as most rows have."""
    widths = Counter(map(len, body))
    if suffix(path) == ".xlsx":  # its cells cannot have been split by mistake, so no row is too long
        return max([len(names), *widths])
    return len(names) or max(widths, key=lambda width: (widths[width], -width))


def _rows_in_a_chunk(sample: list[Record]) -> int:
    characters = sum(len(text(cell)) + 1 for record in sample for cell in record)
    return min(CHUNK_ROWS, CHUNK_CHARACTERS * len(sample) // characters + 1)
