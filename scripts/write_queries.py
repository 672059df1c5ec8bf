"""Write the files in queries/ from their templates in scripts/query_templates/.

In a template, `<<name>>` stands for one of these:

- a file in `fragments/`, which may have such markers of its own;
- one of the `CONSTANTS`, which come from the Python code of the measures;
- `measure`, the query's name, or `default.OPTION`, the default of one of that measure's options.

A query without a template is written by hand, and is left alone.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from graphsim.measures.fitted import bags, embedding
from graphsim.measures.fitted.space import RELATED, SIMILAR
from graphsim.measures.links import hso_shapes
from graphsim.measures.registry import MEASURES
from graphsim.measures.taxonomy.formulas import JCN_TOP
from graphsim.store.schema import LINK_NAMES, PART_LINKS

TEMPLATES = Path(__file__).parent / "query_templates"
FRAGMENTS = TEMPLATES / "fragments"
QUERIES = Path(__file__).parent.parent / "queries"
MARKER = re.compile(r"<<([\w.]+)>>")
TYPES_A_LINE = 9


def any_of(types: Iterable[str]) -> str:
    """Link types as a pattern takes them."""
    names = list(types)
    lines = ["|".join(names[at : at + TYPES_A_LINE]) for at in range(0, len(names), TYPES_A_LINE)]
    return "\n      |".join(lines)


def list_of(types: Iterable[str]) -> str:
    return "[" + ", ".join(f"'{name}'" for name in types) + "]"


def scientific(number: float) -> str:
    return np.format_float_scientific(number, trim="-", exp_digits=1).replace("+", "")


CONSTANTS: dict[str, object] = {
    "all_links": any_of(LINK_NAMES),
    "part_links": any_of(PART_LINKS),
    "near_links": any_of(embedding.NEAR_LINKS),
    "uses_power": bags.POWER,
    "inflected_weight": bags.INFLECTED,
    "rare_sense_power": bags.RARE_SENSE_POWER,
    "hso_up": any_of(hso_shapes.UP),
    "hso_down": any_of(hso_shapes.DOWN),
    "hso_sideways": any_of(hso_shapes.SIDEWAYS),
    "hso_sideways_list": list_of(hso_shapes.SIDEWAYS),
    "hso_one_way_list": list_of(name for name in hso_shapes.SIDEWAYS if name not in hso_shapes.BOTH_WAYS),
    "hso_strong": float(hso_shapes.STRONG),
    "hso_strong_short": f"{hso_shapes.STRONG:g}",
    "hso_longest": hso_shapes.LONGEST,
    "hso_longest_but_one": hso_shapes.LONGEST - 1,
    "jcn_top": scientific(JCN_TOP),
    "jcn_least_distance": scientific(1 / JCN_TOP),
}


def values_for(query: str) -> dict[str, object]:
    """What each marker stands for in this query."""
    values = CONSTANTS | {"measure": query}
    for fragment in FRAGMENTS.glob("*.cypher"):
        values[fragment.stem] = fragment.read_text("utf-8").rstrip("\n")
    if query in MEASURES:
        values |= {f"default.{option.name}": option.default for option in MEASURES[query].options}
    for aim in (RELATED, SIMILAR):
        if aim.name == query:
            values["vector"] = aim.vectors
    return values


def filled(template: str, values: Mapping[str, object]) -> str:
    def replacement(marker: re.Match[str]) -> str:
        value = values.get(marker[1])
        if value is None:
            raise ValueError(f"{marker[0]} has no value in the template of {values['measure']}.")
        return str(value).lower() if isinstance(value, bool) else filled(str(value), values)

    return MARKER.sub(replacement, template)


def generated() -> dict[Path, str]:
    """The text that each generated file should have."""
    texts = {}
    for template in sorted(TEMPLATES.rglob("*.cypher")):
        if template.parent != FRAGMENTS:
            path = QUERIES / template.relative_to(TEMPLATES)
            texts[path] = filled(template.read_text("utf-8"), values_for(template.stem))
    return texts


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
