"""What tests share: data from beside the checkout, and running the command line."""

import csv
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "graphsim"]


def missing(reason):
    """Skip, except in CI, where everything must be there."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(name):
    if not (SHARED / name).exists():
        missing(f"../shared/{name} is not beside the checkout")
    return SHARED / name


def program(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def shared_rows(name):
    with shared(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def rated(name):
    rows = shared_rows(f"data/{name}.tsv")
    return [row["a"] for row in rows], [row["b"] for row in rows], [float(row["score"]) for row in rows]


def environment(home, **more):
    return {**os.environ, "GRAPHSIM_HOME": str(home), **more}


def run(home, *arguments, check=True, input=None, prefix=(), **more):
    """The command line, in a process of its own."""
    command = [*prefix, *COMMAND, *map(str, arguments)]
    done = subprocess.run(
        command, env=environment(home, **more), capture_output=True, text=True, input=input, timeout=900
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def launch(home, *arguments, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment(home), text=True, **options)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
