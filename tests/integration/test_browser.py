import html
import os
import re
from urllib.parse import urlsplit

import pytest
from helpers import ROOT, program, run
from playwright.sync_api import sync_playwright

import graphsim
from graphsim.engines.neo4j import browser
from graphsim.engines.server.process import LocalServer

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def test_a_link_draws_the_explanation_and_nothing_leaves_the_machine(served, home, tmp_path):
    link, leaving = run(home, "db", "browse", "car", "bicycle", "-m", "sr", "--no-open").stdout.strip(), []

    def guard(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            return route.continue_()
        leaving.append(route.request.url)
        return route.abort()

    with sync_playwright() as playwright:
        flags = [*QUIET, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        page = playwright.chromium.launch(executable_path=program("chromium"), args=flags).new_page(
            viewport={"width": 1200, "height": 900}
        )
        page.context.route("**/*", guard)
        page.on(
            "websocket",
            lambda socket: urlsplit(socket.url).hostname == "127.0.0.1" or leaving.append(socket.url),
        )
        page.set_default_timeout(60_000)
        page.goto(link)
        page.fill("[data-testid=password]", LocalServer(home).password())
        page.click("[data-testid=connect]")
        page.get_by_text("WordNet in graphsim").wait_for()
        page.click("[data-testid=editor-Run]")
        page.wait_for_selector("g.node")
        page.wait_for_timeout(3000)
        page.screenshot(path=os.environ.get("GRAPHSIM_SCREENSHOT", tmp_path / "browser.png"))
        explanation = served.explain("car", "bicycle", "sr")
        captions = {"".join(text.split()) for text in page.locator("g.node").all_text_contents()}
        assert (
            page.locator("g.node").count() == len(explanation.graph)
            and {"car", "bicycle", "bicycle.n.01"} <= captions
        )
        assert page.locator("g.relationship").count() == explanation.graph.number_of_edges()
        assert {circle.get_attribute("fill") for circle in page.locator("g.node circle.b-outline").all()} == {
            "#ffd596",
            "#bcdaf5",
        }
    assert leaving == []


@pytest.mark.parametrize(
    "name", [name for name, measure in graphsim.MEASURES.items() if "words" in measure.compares]
)
def test_any_word_measure_can_be_drawn(g, served, name):
    cypher = browser.query(g.explain("Car", "vehicle", name))
    (row,) = served.query(cypher)
    assert len(row["nodes"]) >= 2 and not set("&#") & set(cypher)


def test_the_guides_examples_run(served):
    examples = re.findall(r'runnable">(.*?)</pre>', (ROOT / "queries/browser/guide.html").read_text(), re.S)
    assert len(examples) == 5 and all(served.query(html.unescape(example)) for example in examples)
