"""The rules on who may use what, beyond those on imports that `make lint` checks."""

import ast
import shutil
import subprocess
import sys

from helpers import ROOT


def test_the_command_line_never_touches_an_engine():
    files = sorted((ROOT / "graphsim" / "cli").rglob("*.py"))
    assert files
    for path in files:
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        assert "engine" not in attributes, path


def test_a_unit_test_cannot_ask_for_wordnet(tmp_path):
    shutil.copytree(ROOT / "tests", tmp_path / "tests", ignore=shutil.ignore_patterns("test_*", "format1"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "tests" / "unit" / "test_slow.py").write_text("def test_slow(g): pass\n")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--collect-only"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "test_slow needs WordNet or a server" in done.stderr
