"""Markdown tables, and putting them between the markers of a docs page."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def filled(page: str, sections: dict[str, str]) -> str:
    """The page with each section's text between `<!-- name -->` and `<!-- end -->`."""
    text = (DOCS / page).read_text("utf-8")
    for name, content in sections.items():
        (old,) = re.findall(rf"<!-- {name} -->\n.*?<!-- end -->", text, re.S)
        text = text.replace(old, f"<!-- {name} -->\n{content}\n<!-- end -->")
    return text


def fill(page: str, sections: dict[str, str]) -> None:
    (DOCS / page).write_text(filled(page, sections), "utf-8")
