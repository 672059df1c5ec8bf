"""The docs' examples run, their generated parts are current, and the wheel works away from the checkout."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import zipfile

import networkx as nx
import pytest
from helpers import ROOT, environment

import graphsim
from benchmarks.pages import filled
from graphsim.loader.neo4j import sync
from scripts.write_reference import sections

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|pycon|cypher)\n(.*?)^```", re.S | re.M)


@pytest.mark.late
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, request, tmp_path, monkeypatch):
    home, text, names = request.getfixturevalue("g").engine.home, page.read_text(), {}
    if page.name == "explore.md":  # it edits the graph, so it gets a small one of its own
        edges = [("car", "vehicle"), ("bicycle", "vehicle"), ("vehicle", "thing"), ("software", "thing")]
        sync.load(
            request.getfixturevalue("empty"),
            graphsim.from_networkx(nx.DiGraph(edges), home := tmp_path / "home").engine.home,
        )
    else:  # the load must be over before an example adds a corpus
        request.getfixturevalue("served")
    monkeypatch.setenv("GRAPHSIM_HOME", str(home))
    monkeypatch.chdir(tmp_path)
    for kind, code in BLOCK.findall(text):
        if kind == "sh":
            script = f'graphsim() {{ "{sys.executable}" -m graphsim "$@"; }}\n{code}'
            done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
            assert done.returncode == 0 and "No score" not in done.stderr, done.stderr
        elif kind == "cypher":
            with graphsim.connect() as served:
                assert served.query(code) or "CREATE" in code
        else:
            example, report = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0), []
            assert not doctest.DocTestRunner().run(example, out=report.append, clear_globs=False).failed, (
                "".join(report)
            )
            names = example.globs


def test_the_reference_is_current():
    for page, parts in sections().items():
        assert filled(page, parts) == (ROOT / "docs" / page).read_text(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).exists(), target
        assert not anchor or re.search(
            f"^#+ {anchor.replace('-', '.')}$", (page.parent / target).read_text(), re.M | re.I
        ), anchor


def test_the_wheel_is_whole_and_adds_one_name(tiny, tmp_path):
    shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    )
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, tmp_path / "source"],
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert {path.name.split("-")[0] for path in (tmp_path / "site").iterdir()} == {"graphsim"}
    for folder, installed in (("graphsim", ""), ("loader", "loader"), ("queries", "queries")):
        for path in (path for path in (tmp_path / "source" / folder).rglob("*") if path.is_file()):
            assert (
                tmp_path / "site/graphsim" / installed / path.relative_to(tmp_path / "source" / folder)
            ).exists(), path
    code = (
        "import graphsim, graphsim.loader.build as b; print(b.__file__, graphsim.open().similarity('duck', "
        "'dog', 'path'))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code],
        env=environment(tiny.engine.home, PYTHONPATH=str(tmp_path / "site")),
        cwd=tmp_path,
        text=True,
    )
    assert output.split() == [os.fspath(tmp_path / "site/graphsim/loader/build.py"), "0.25"]


def test_the_architecture_page_names_every_module():
    rows = re.findall(r"^\| `([\w/]+)` \| .* \| (.*) \|$", (ROOT / "docs/architecture.md").read_text(), re.M)
    named = {f"{folder}/{module}" for folder, modules in rows for module in re.findall(r"`(\w+)`", modules)}
    files = [*(ROOT / "graphsim").rglob("[!_]*.py"), *(ROOT / "loader").rglob("[!_]*.py")]
    assert named == {str(file.relative_to(ROOT).with_suffix("")).removeprefix("graphsim/") for file in files}
