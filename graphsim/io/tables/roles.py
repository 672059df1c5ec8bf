"""The columns that callers ask for, and the headings that people give them."""

import re
from typing import NamedTuple

from graphsim.io.tables.cells import Record, heading


class Role(NamedTuple):
    """A column that a caller wants. `headings` are patterns for what `heading` gives, best first."""

    name: str
    headings: tuple[str, ...]
    numeric: bool = False
    optional: bool = False

    def column_in(self, header: Record) -> int | None:
        """The position of the column whose heading fits best.

        >>> SECOND.column_in(["id", "Word 1", "Word 2"])
        2
        """
        names = [heading(cell) for cell in header]
        for pattern in self.headings:
            for at, name in enumerate(names):
                if re.fullmatch(pattern, name):
                    return at
        return None


_TEXT = "word|term|text|sentence|sent|phrase|question|string|name|product|item|concept|lemma|title|w|s"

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
