"""Results never take the place of a store's files, and keep their numbers in a spreadsheet."""

import json

import openpyxl
import pytest
from helpers import run

import graphsim
from graphsim.io.tables import writing


def write(path):
    writing.write(["a"], [[["b"]]], "csv", path)


def test_a_store_s_own_files_are_refused(tiny, tmp_path):
    home = tiny.engine.home
    before = (home / "graph.gsim").read_bytes()
    (tmp_path / "outside").mkdir()
    (home / "backups").symlink_to(tmp_path / "outside")
    (tmp_path / "alias").symlink_to(home)
    (tmp_path / "link.csv").symlink_to("alias/backups/new.csv")
    (tmp_path / "copy.csv").write_bytes(before)
    own = ["graph.gsim", "spare.gsim", "corpora/new.gsim", "indexes/a", "embeddings/a", "neo4j/conf/a"]
    others = ["alias/spare.gsim", "link.csv", "copy.csv", "outside/../home/backups/a", "home/backups/a"]
    for path in [*(home / name for name in own), *(tmp_path / name for name in others)]:
        with pytest.raises(graphsim.InputError, match="Write the result to another file"):
            write(path)
    (tmp_path / "picture.graphml").symlink_to(home / "graph.gsim")
    with pytest.raises(graphsim.InputError, match="belongs to the store"):
        tiny.explain("duck", "robin", "wup").save(tmp_path / "picture.graphml")
    done = run(home, "compare", "duck", "robin", "-m", "wup", "-o", home / "graph.gsim", check=False)
    assert done.returncode and "belongs to the store" in done.stderr
    assert (home / "graph.gsim").read_bytes() == before


def test_other_files_are_allowed(tiny, tmp_path):
    (tmp_path / "corpora").mkdir()
    (tmp_path / "notes.csv").write_text("GRAPHSIM results, to be replaced")
    for path in (tiny.engine.home / "out.csv", tmp_path / "corpora" / "out.csv", tmp_path / "notes.csv"):
        write(path)
        assert path.read_text() == "a\nb\n"


def test_xlsx_keeps_every_number_exactly(tiny, tmp_path):
    as_text = [1580661436132757506, -(10**15) - 1, 10**400, 9007199254740994.0, float("inf")]
    as_numbers = [10**15 - 1, 0.1 + 0.2, 1e20, True]
    rows = [json.dumps({"id": value, "a": "duck", "b": "robin"}) for value in as_text + as_numbers]
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    run(tiny.engine.home, "score", tmp_path / "in.jsonl", "-m", "wup", "-o", tmp_path / "out.xlsx")
    _, *written = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [row[0] for row in written] == [*map(str, as_text), *as_numbers]
    assert written[0][-1] == tiny.similarity("duck", "robin", "wup")
