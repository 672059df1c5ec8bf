"""The store through rebuilds, a kill and damage."""

import os
import signal
import subprocess
import sys

import pytest
import tiny as tiny_wordnet
from helpers import run

import graphsim
from graphsim.arrays import bundles

# A build that is killed when the new copy of one file is written, and about to take the old one's place.
BUILD_AND_DIE = """
import os, signal, sys
import graphsim

home, wordnet, file = sys.argv[1:]

def die_before_renaming(event, arguments):
    if event == "os.rename" and os.path.basename(arguments[1]) == file:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die_before_renaming)
graphsim.build(home, wordnet=wordnet)
"""


def test_a_reader_keeps_its_version_through_a_rebuild(tiny, tmp_path):
    other = tiny_wordnet.write(tmp_path / "other", nouns={"duck": ([], ""), "robin": (["duck"], "")})
    assert graphsim.build(tmp_path / "home", wordnet=other).similarity("duck", "robin", "path") == 1 / 2
    assert tiny.similarity("duck", "robin", "path") == 1 / 3 and tiny.similarity("duck", "robin", "hso") == 5


@pytest.mark.parametrize("file", ["spare.gsim", "graph.gsim"])
def test_a_killed_build_leaves_the_old_store(tiny, tmp_path, file):
    home = tmp_path / "home"
    before = (home / "graph.gsim").read_bytes()
    other = tiny_wordnet.write(tmp_path / "other", nouns={"duck": ([], ""), "robin": (["duck"], "")})
    build = subprocess.run([sys.executable, "-c", BUILD_AND_DIE, home, other, file], capture_output=True)
    assert build.returncode == -signal.SIGKILL, build.stderr
    assert any(home.glob(f".{file}.*.partial"))
    assert (home / "graph.gsim").read_bytes() == before
    assert graphsim.open(home).similarity("duck", "robin", "path") == 1 / 3

    assert graphsim.build(home, wordnet=other).similarity("duck", "robin", "path") == 1 / 2
    assert not any(home.glob(".*.partial"))


@pytest.mark.parametrize("kept", [0, 5, 100, -64])
def test_a_truncated_store_says_so_and_can_be_rebuilt(tiny, tmp_path, kept):
    path = tmp_path / "home" / "graph.gsim"
    content = path.read_bytes()
    path.unlink()
    path.write_bytes(content[:kept])
    with pytest.raises(graphsim.StoreError, match=r"damaged.*graphsim build"):
        graphsim.open(path.parent)
    assert graphsim.build(path.parent).similarity("duck", "robin", "path") == 1 / 3


def test_a_truncated_index_is_built_again(tiny, tmp_path):
    run(tmp_path / "home", "compare", "duck", "robin", "-m", "hso")
    (index,) = (tmp_path / "home" / "indexes").glob("hso*")
    os.truncate(index, 300)
    assert tiny.similarity("duck", "robin", "hso") == 5


def test_a_newer_store_is_neither_read_nor_replaced(tiny, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bundles, "FORMAT", bundles.FORMAT + 1)
        bundles.write(tmp_path / "home" / "graph.gsim", *tiny.engine.store.bundle)
    for call in (graphsim.open, lambda home: graphsim.build(home, wordnet=tmp_path / "dict")):
        with pytest.raises(graphsim.StoreError, match="newer graphsim"):
            call(tmp_path / "home")


def test_offline_forbids_downloads(tmp_path):
    done = run(
        tmp_path / "home",
        "compare",
        "a",
        "b",
        check=False,
        GRAPHSIM_OFFLINE="1",
        HOME=str(tmp_path),
        NLTK_DATA="",
    )
    assert done.returncode == 1 and "GRAPHSIM_OFFLINE" in done.stderr
