"""With NUMBA_DISABLE_JIT=1 kernels run as plain Python, so a debugger can step through them."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import tiny as tiny_wordnet
from helpers import ROOT

import graphsim
from graphsim.measures.registry import MEASURES

WORDS = ["duck", "robin", "dogs", "bread", "water bird", "walk", "think", "hot", "cold", "xyzzy"]
SENTENCES = ["The duck ate bread.", "A small robin walks.", "Dogs do not think.", "A hot bird", "xyzzy"]


def answers(graph, name):
    texts = SENTENCES if MEASURES[name].compares == "sentences" else WORDS
    if MEASURES[name].compares == "words and sentences":
        texts = WORDS + SENTENCES
    rankings = [graph.nearest(texts[0], len(texts), name, among=texts[1:])]
    if MEASURES[name].nearest:
        rankings.append(graph.nearest("bird", 5, name))
    return {
        "pairs": graph.pairs(texts, texts[1:] + texts[:1], name).tolist(),
        "matrix": graph.matrix(texts, texts, name).tolist(),
        "nearest": [found[1] for ranking in rankings for found in ranking],
    }


def build(folder):
    """The tiny graph, with enough synonyms in its glosses for `semsim` to learn from."""
    nouns = dict(tiny_wordnet.NOUNS)
    for number in range(20):
        nouns[f"loaf{number} bun{number}"] = (["bread"], "a small bread")
    for shop in range(4):
        nouns[f"shop{shop}"] = (["entity"], " and ".join(f"loaf{n} or bun{n}" for n in range(20)))
    return graphsim.build(folder / "home", wordnet=tiny_wordnet.write(folder / "dict", nouns))


@pytest.fixture(scope="module")
def interpreted(tmp_path_factory):
    """Each measure's answers from a process that also builds its own graph and indexes."""
    code = (
        "import json, pathlib, sys; from test_without_jit import MEASURES, answers, build; "
        "graph = build(pathlib.Path(sys.argv[1])); "
        "print(json.dumps({name: answers(graph, name) for name in MEASURES}))"
    )
    folders = os.pathsep.join(str(ROOT / folder) for folder in (".", "tests", "tests/unit"))
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", code, tmp_path_factory.mktemp("interpreted")],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": folders},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return build(tmp_path_factory.mktemp("compiled"))


@pytest.mark.parametrize("name", MEASURES)
def test_scores_are_the_same_without_compiling(interpreted, compiled, name):
    expected = answers(compiled, name)
    assert not np.isnan(expected["matrix"]).all()
    for call, scores in expected.items():
        np.testing.assert_allclose(interpreted[name][call], scores, rtol=1e-4, atol=1e-4, err_msg=call)
