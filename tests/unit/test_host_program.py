"""The library inside someone's program: it reports through logging, and changes nothing process-wide."""

import csv
import subprocess
import sys

import pytest

from graphsim.io.tables.reading import FIRST, SECOND, Table

REPORT = """
import logging, sys
from graphsim.io import progress

{setup}
progress.QUIET_SECONDS = -1
progress.say("Fetching 100% of it.")
assert list(progress.track(range(3), "Counting", 3)) == [0, 1, 2]
"""
USE_AND_COMPARE = """
import csv, gc, logging, os, sys

def state():
    loggers = logging.getLogger(), logging.getLogger("graphsim")
    logging_state = [(logger.level, logger.propagate, list(logger.handlers)) for logger in loggers]
    return csv.field_size_limit(), dict(os.environ), logging_state

def refuse(*_):
    raise AssertionError("the collector was touched")

before = state()
gc.disable = gc.freeze = gc.set_threshold = refuse

import graphsim
from graphsim.io.tables.reading import FIRST, SECOND, Table

home, wordnet, pairs = sys.argv[1:]
graph = graphsim.build(home, wordnet=wordnet)
for chunk in Table(pairs, [FIRST, SECOND]).chunks():
    assert list(graph.pairs(*chunk.texts, "path")) == [1 / 3]
    assert state() == before
assert state() == before
"""


def python(program, *arguments):
    """A process of its own, where pytest has set nothing up."""
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_without_logging_messages_and_bars_go_to_standard_error():
    done = python(REPORT.format(setup=""))
    assert done.stderr.startswith("Fetching 100% of it.\n")
    assert "Counting" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("call", ["setLevel(logging.ERROR)", "addHandler(logging.NullHandler())"])
def test_the_logger_silences_messages_and_bars(call):
    done = python(REPORT.format(setup=f"logging.getLogger('graphsim').{call}"))
    assert done.stdout == done.stderr == ""


def test_a_handler_gets_messages_and_progress():
    done = python(REPORT.format(setup="logging.basicConfig(stream=sys.stdout, level=logging.INFO)"))
    assert done.stdout == "WARNING:graphsim:Fetching 100% of it.\nINFO:graphsim:Counting: 1 of 3 steps\n"
    assert done.stderr == ""


def test_building_reading_and_scoring_change_nothing_process_wide(tmp_path, tiny_folder):
    (tmp_path / "pairs.csv").write_text("a,b\nduck,robin\n")
    python(USE_AND_COMPARE, tmp_path / "home", tiny_folder, tmp_path / "pairs.csv")


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_cell_may_be_longer_than_the_limit_of_csv(tmp_path, separator):
    limit = csv.field_size_limit()
    long_text = "x" * (limit + 1)
    rows = [("a", "b"), ("duck", "robin"), ("duck", f'"{long_text}"')]
    (tmp_path / "pairs.txt").write_text("".join(separator.join(row) + "\n" for row in rows))
    (chunk,) = Table(tmp_path / "pairs.txt", [FIRST, SECOND]).chunks()
    assert chunk.texts == [["duck", "duck"], ["robin", long_text]]
    assert csv.field_size_limit() == limit
