"""The store under stress: several processes, signals, a full disk and a read-only home."""

import os
import signal
import subprocess
import time

import pytest
import tiny as tiny_wordnet
from helpers import launch, program, run, wait_for

import graphsim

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


def test_a_read_only_home_still_answers(tiny, tmp_path):
    home = tmp_path / "home"
    other = tiny_wordnet.write(tmp_path / "other", first_offset=500)
    # Root writes anywhere, unless it gives that power up.
    plain = (program("setpriv"), "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    home.chmod(0o555)
    try:
        done = run(home, "compare", "duck", "robin", "-m", "hso", "-m", "dice", prefix=plain)
        assert "5.0000" in done.stdout and "read-only" in done.stderr
        done = run(home, "build", "--wordnet", other, check=False, prefix=plain)
        assert "Cannot write the store" in done.stderr
    finally:
        home.chmod(0o755)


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
