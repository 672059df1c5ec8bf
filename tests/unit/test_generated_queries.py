"""The committed queries are what their templates and the measures' constants give."""

import pytest
from helpers import ROOT

from scripts import write_queries

GENERATED = write_queries.generated()


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.stem)
def test_a_query_is_what_its_template_gives(path):
    assert path.read_text("utf-8") == GENERATED[path], (
        f"{path.relative_to(ROOT)} is out of date. Make any change in scripts/query_templates/, "
        "then run `python scripts/write_queries.py`."
    )


def test_a_constant_reaches_the_queries_through_their_fragments(monkeypatch):
    monkeypatch.setitem(write_queries.CONSTANTS, "uses_power", 0.123)
    changed = {path.stem for path, text in write_queries.generated().items() if text != GENERATED[path]}
    assert changed == {"related", "similar"}


def test_a_misspelt_marker_is_an_error():
    with pytest.raises(ValueError, match="<<clmb>> has no value in the template of path"):
        write_queries.filled("<<clmb>>", write_queries.values_for("path"))
