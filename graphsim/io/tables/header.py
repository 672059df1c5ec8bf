"""Find a table's header row, which may lie under a title or be absent."""

from collections import Counter
from collections.abc import Sequence

from graphsim.io.tables.cells import Record, count_filled, number, text
from graphsim.io.tables.roles import Role

MOST_TITLE_ROWS = 20
ROWS_CHECKED_FOR_NUMBERS = 50
ROWS_PER_STRAY_CELL = 5  # a column of numbers may hold something else in one row of this many


def find_header(sample: list[Record], roles: Sequence[Role], forced: bool) -> int | None:
    """The header's position among a file's first records. If `forced`, there is always one."""
    filled = {at: count for at, record in enumerate(sample) if (count := count_filled(record))}
    rows = list(filled)
    usual_cells = Counter(filled.values()).most_common(1)[0][0]
    required = [role for role in roles if not role.optional]
    full_row_cells = max(usual_cells, len(required))

    for rank, at in enumerate(rows[:MOST_TITLE_ROWS]):
        below = [sample[later] for later in rows[rank + 1 :][:ROWS_CHECKED_FOR_NUMBERS]]
        wide_enough = filled[at] >= min(usual_cells, 2)
        if wide_enough and (_names_all(sample[at], required) or _heads_numbers(sample[at], below)):
            return at
        # A first row of one or two cells may be a title. Any other full row is data: no header follows it.
        may_be_title = rank == 0 and full_row_cells <= 2
        if filled[at] >= full_row_cells and not may_be_title:
            break
    if forced:
        return next(at for at in rows if filled[at] >= usual_cells)
    return None


def _names_all(record: Record, roles: Sequence[Role]) -> bool:
    """Whether a row has a heading for each role that goes by one."""
    named = [role for role in roles if role.headings]
    return bool(named) and all(role.column_in(record) is not None for role in named)


def _heads_numbers(record: Record, below: list[Record]) -> bool:
    """Whether a row has no numbers, and words over a column that has them from the next row on."""
    if not below or len(record) < len(below[0]):
        return False
    if any(number(cell) is not None for cell in record):
        return False
    return any(_holds_numbers(below, column) for column, cell in enumerate(record) if text(cell))


def _holds_numbers(rows: list[Record], column: int) -> bool:
    numbers = [number(row[column]) for row in rows if column < len(row)]
    if not numbers or numbers[0] is None:
        return False
    return numbers.count(None) <= len(numbers) // ROWS_PER_STRAY_CELL
