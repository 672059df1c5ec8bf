"""The Cypher that graphsim ships: a file for each measure, and `explore/` for people.

Each file stands alone. Those with a template in scripts/query_templates/ are written by
scripts/write_queries.py, so change the template.
"""

import re
from functools import cache
from importlib.resources import files

_OPTIONS = re.compile(r"\{[^{}]*\} AS options")


@cache
def text(name: str) -> str:
    return (files(__name__) / f"{name}.cypher").read_text("utf-8")


def names(folder: str = "") -> list[str]:
    found = (files(__name__) / folder).iterdir()
    return sorted(file.name.removesuffix(".cypher") for file in found if file.name.endswith(".cypher"))


@cache
def batched(measure: str) -> str:
    """A measure's own text, run for each of `$pairs` with `$options` in place of its defaults.

    It gives one row, with a list of answers; or none, unless all `$parts` are whole and as fingerprinted.
    """
    body = _OPTIONS.sub("$options AS options", text(measure))
    body = body.replace("$a", "pair[0]").replace("$b", "pair[1]")
    return (
        "UNWIND $parts AS wanted "
        "MATCH (:Graphsim {part: wanted[0], fingerprint: wanted[1], complete: true})\n"
        "WITH count(*) AS whole WHERE whole = size($parts)\n"
        f"RETURN COLLECT {{ UNWIND $pairs AS pair CALL (pair) {{\n{body}\n}} RETURN score }} AS answers"
    )


def literal(value: str) -> str:
    """A Cypher string for a query that has to travel in a link, where there are no parameters."""

    def escaped(character: str) -> str:
        if character in "\\'":
            return f"\\{character}"
        if character.isalnum() or character in " ._-":
            return character
        units = character.encode("utf-16-be", "replace").hex()
        return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))

    return f"'{''.join(map(escaped, value))}'"
