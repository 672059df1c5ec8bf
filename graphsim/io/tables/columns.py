"""Choose the column for each role: the one that the user names, else by its heading, else by its cells."""

import re
from collections.abc import Sequence

from graphsim.io.errors import InputError, some
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.io.tables.cells import Record, heading, number, text
from graphsim.io.tables.roles import Role

NUMERIC_SHARE = 0.7  # a column is numeric if more than this share of its filled cells are numbers
_IDENTIFIER = re.compile(r"(?:pair|row|product|item)?(?:id|no|nr|number|index|key|sku|code)|(?:unnamed0)?")


def as_asked(roles: Sequence[Role], asked: Sequence[str]) -> list[Role]:
    """The roles, with the user's names in place of their usual headings. A number leaves no heading."""
    if len(asked) > len(roles):
        raise InputError(
            f"Name at most {len(roles)} columns ({some(role.name for role in roles)}), not {some(asked)}."
        )
    renamed = list(roles)
    for at, column in enumerate(asked):
        headings = () if column.isdecimal() else (re.escape(heading(column)),)
        renamed[at] = roles[at]._replace(headings=headings)
    return renamed


class ColumnChooser:
    """`names` has an entry for each column, empty where there is no heading. `body` is the first rows."""

    def __init__(self, path: PathLike, names: list[str], has_header: bool, body: list[Record]) -> None:
        self._path = path
        self._names = names
        self._has_header = has_header
        self._has_rows = bool(body)
        self._filled_cells = [
            [record[at] for record in body if at < len(record) and text(record[at])]
            for at in range(len(names))
        ]

    def choose(self, roles: Sequence[Role], asked: Sequence[str]) -> list[int | None]:
        """Each role's column, or None for an optional role that has none."""
        chosen = [role.column_in(self._names) for role in roles]
        for at, column in enumerate(asked):
            if column.isdecimal() and 0 < int(column) <= len(self._names):
                chosen[at] = int(column) - 1
            if chosen[at] is None:
                raise InputError(f"{self._path} has no column {column!r}. It has: {self._listing()}.")
        for at, role in enumerate(roles):
            # Where there are headings, an optional column must have one of its own.
            if chosen[at] is None and not (role.optional and self._has_header):
                chosen[at] = self._guess(role, chosen)
        return chosen

    def _guess(self, role: Role, chosen: list[int | None]) -> int | None:
        free = [
            column
            for column, cells in enumerate(self._filled_cells)
            if column not in chosen and (cells or not self._has_rows)
        ]
        if not free:
            if role.optional:
                return None
            raise InputError(
                f"{self._path} has no column for the {role.name}. It has: {self._listing()}. "
                "Separate columns with commas, semicolons or tabs."
            )

        likely = [column for column in free if self._suits(role, column)]
        if role.numeric and not self._has_header:
            # Numbers before the texts are likelier to be ids than ratings.
            last_chosen = max(column or 0 for column in chosen)
            likely = [column for column in likely if column > last_chosen] or likely
        if not likely:
            return free[0]

        is_only_role = len(chosen) == 1
        if len(likely) > 1 and (role.numeric or is_only_role):
            raise InputError(
                f"Which column of {self._path} is the {role.name}? It has: {self._listing()}. "
                "Name it with --column."
            )
        roles_left = chosen.count(None)
        if len(likely) > roles_left:
            say(f"{self._path}: taking column {likely[0] + 1} as the {role.name}; --column chooses another.")
        return likely[0]

    def _suits(self, role: Role, column: int) -> bool:
        if self._has_header and _IDENTIFIER.fullmatch(heading(self._names[column])):
            return False
        cells = self._filled_cells[column]
        numbers = sum(number(cell) is not None for cell in cells)
        is_numeric = numbers > len(cells) * NUMERIC_SHARE
        return is_numeric == role.numeric

    def _listing(self) -> str:
        return some(f"{at} ({name})" if name else at for at, name in enumerate(self._names, 1))
