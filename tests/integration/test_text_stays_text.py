"""Properties: hostile-looking text is only ever text, on both engines."""

from urllib.parse import parse_qs, urlsplit

import pytest
from awkward import nasty, saveable
from hypothesis import given, settings

import graphsim
from graphsim import queries
from graphsim.engines.neo4j import browser


@pytest.mark.parametrize("name", ["wup", "sr", "lesk", "pmi", "stasis", "sts", None])
@settings(max_examples=25)
@given(text=nasty)
def test_every_call_on_both_engines(g, served, name, text):
    try:
        expected = g.similarity(text, "dog", name)
        assert served.similarity(text, "dog", name) == pytest.approx(expected, abs=1e-5)
    except graphsim.InputError as error:
        assert "sense" in str(error) or "single words" in str(error)
        return
    assert "\x1b" not in str(g.explain(text, "dog", name))
    assert len(g.nearest("dog", 1, name, among=[text, "cat"])) == 1 or name == "pmi"
    assert all(i < j for i, j, _ in g.duplicates([text, "dog", text], 0.5, name))


@given(text=saveable)
def test_cypher_literals_links_and_gloss_search(served, text):
    cypher = f"RETURN {queries.literal(text)} AS text"
    assert served.query(cypher) == [{"text": text}] and not set("&#%+") & set(cypher)
    assert parse_qs(urlsplit(browser.link(served.engine.client.address, cypher)).query)["arg"] == [cypher]
    assert len(served.query(queries.text("explore/gloss-search"), text=text)) <= 10
