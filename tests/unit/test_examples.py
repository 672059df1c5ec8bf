"""The examples in the package's docstrings give what they show."""

import doctest
import importlib

import pytest
from helpers import ROOT

PACKAGES = {"graphsim": "graphsim", "loader": "graphsim.loader", "queries": "graphsim.queries"}
NEEDS_WORDNET = "graphsim"  # the integration tests run its example


def modules_with_examples():
    for folder, package in PACKAGES.items():
        for path in sorted((ROOT / folder).rglob("*.py")):
            parts = path.relative_to(ROOT / folder).with_suffix("").parts
            name = ".".join([package, *parts]).removesuffix(".__init__")
            source = path.read_text("utf-8")
            if name != NEEDS_WORDNET and any(line.lstrip().startswith(">>>") for line in source.splitlines()):
                yield name


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_examples(name):
    results = doctest.testmod(importlib.import_module(name), verbose=False)
    assert results.attempted > 0
    assert results.failed == 0
