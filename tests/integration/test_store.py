"""The store under stress: several processes, kills, damage, a full disk and a read-only home."""

import os
import signal
import subprocess
import time

import pytest
import tiny as tiny_wordnet
from helpers import launch, program, run, wait_for

import graphsim
from graphsim.arrays import bundles

LIMITED = ("bash", "-c", 'ulimit -f 2; exec "$@"', "-")  # writes fail past 2 kB, as on a full disk


def test_two_first_uses_build_one_store(tmp_path, tiny_folder):
    data = tmp_path / "nltk" / "corpora"
    data.mkdir(parents=True)
    tiny_folder.rename(data / "wordnet")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLTK_DATA", str(data.parent))
        both = [
            launch(tmp_path / "home", "compare", "duck", "robin", "-m", "sr", stdout=subprocess.PIPE)
            for _ in range(2)
        ]
    outputs = [process.communicate() for process in both]
    assert outputs[0][0] == outputs[1][0] and "0.5951" in outputs[0][0]
    for message in ("Building the store", "Building the index"):
        assert sum(errors.count(message) for _, errors in outputs) == 1


def test_a_reader_keeps_its_version_through_a_rebuild(tiny, tmp_path):
    other = tiny_wordnet.write(tmp_path / "other", nouns={"duck": ([], ""), "robin": (["duck"], "")})
    assert graphsim.build(tmp_path / "home", wordnet=other).similarity("duck", "robin", "path") == 1 / 2
    assert tiny.similarity("duck", "robin", "path") == 1 / 3 and tiny.similarity("duck", "robin", "hso") == 5


def test_a_killed_build_leaves_the_old_store(tiny, tmp_path):
    home = tmp_path / "home"
    process = launch(home, "build", "--wordnet", "wordnet")
    wait_for(lambda: any(home.glob(".*.partial")) or process.poll() is not None)
    process.kill()
    process.communicate()
    assert graphsim.open(home).engine.store.size in (13, 117_659)
    graphsim.build(home, wordnet=tmp_path / "dict")
    assert not any(home.glob(".*.partial"))


def test_a_killed_corpus_is_not_there(tiny, tmp_path):
    home = tmp_path / "home"
    process = launch(home, "corpus", "add", "mine", "-", stdin=subprocess.PIPE)
    process.stdin.write("a duck and a robin\n" * 1000)
    process.stdin.flush()
    wait_for(lambda: any(home.glob("corpora/.mine.scratch*")))
    process.kill()
    process.communicate()
    assert [about.name for about in tiny.corpora()] == ["glosses"]
    run(home, "corpus", "add", "mine", "-", input="a duck and a robin\n")
    assert [path.name for path in (home / "corpora").iterdir() if path.suffix != ".lock"] == ["mine.gsim"]


def test_a_full_disk_loses_nothing(tiny, tmp_path):
    home, out = tmp_path / "home", tmp_path / "out.csv"
    out.write_text("precious")
    (tmp_path / "pairs.csv").write_text("duck,robin\n" * 2000)
    for arguments in (
        ("build", "--wordnet", tiny_wordnet.write(tmp_path / "other", first_offset=500)),
        ("score", tmp_path / "pairs.csv", "-m", "path", "-o", out),
        ("corpus", "add", "c", tmp_path / "pairs.csv", "--column", "1"),
    ):
        done = run(home, *arguments, check=False, prefix=LIMITED)
        assert done.returncode == 1 and "File too large" in done.stderr
    assert out.read_text() == "precious" and not [*tmp_path.rglob("*.partial"), *tmp_path.rglob("c.gsim")]
    assert graphsim.open(home).similarity("duck", "robin", "path") == 1 / 3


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


def test_a_read_only_home_still_answers(tiny, tmp_path):
    home = tmp_path / "home"
    plain = (
        (program("setpriv"), "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    )  # root writes anywhere
    home.chmod(0o555)
    try:
        done = run(home, "compare", "duck", "robin", "-m", "hso", "-m", "dice", prefix=plain)
        assert "5.0000" in done.stdout and "read-only" in done.stderr
        assert (
            "Cannot write the store"
            in run(home, "build", "--wordnet", tmp_path / "dict", check=False, prefix=plain).stderr
        )
    finally:
        home.chmod(0o755)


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


def test_ctrl_c_ends_a_long_kernel(g, home, tmp_path):
    g.pairs(["run"], ["break"], "lesk", stopwords=False)
    (tmp_path / "pairs.csv").write_text("a,b\n" + "run,break\n" * 200_000)
    process = launch(
        home,
        "score",
        tmp_path / "pairs.csv",
        "-m",
        "lesk",
        "--no-stopwords",
        "-o",
        tmp_path / "out.csv",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: any(tmp_path.glob(".*.partial")))
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    assert "Aborted" in process.communicate(timeout=20)[1] and [path.name for path in tmp_path.iterdir()] == [
        "pairs.csv"
    ]


def test_a_closed_pipe_ends_quietly(tiny, tmp_path):
    (tmp_path / "pairs.csv").write_text("duck,robin\n" * 400_000)
    process = launch(tmp_path / "home", "score", tmp_path / "pairs.csv", "-m", "path", stdout=subprocess.PIPE)
    assert process.stdout.readline() == "a\tb\tpath\n"
    process.stdout.close()
    assert "Error" not in process.stderr.read() and process.wait(60) in (0, 1)
