"""The commands that run many measures, and so compile many kernels."""

import json
import xml.etree.ElementTree as ET

import networkx as nx
import pytest


def rows(result):
    return json.loads(result.stdout)


def test_a_bare_compare_says_what_it_leaves_out(call):
    first = call("compare", "duck", "robin", "--format", "json")
    assert len(rows(first)) == 8 and "hso, sr, lesk" in first.stderr
    call("compare", "duck", "robin", "-m", "sr")
    assert "sr" in [row["measure"] for row in rows(call("compare", "duck", "robin", "--format", "json"))]
    assert "similar" in call("compare", "a duck swims", "the dog barks").stdout
    assert "Did you mean 'duck'" in call("compare", "dukc", "robin").stderr


@pytest.mark.parametrize("measure", ["wup", "lesk", "dice", "related", "stasis"])
def test_pictures_and_graph_files(call, tmp_path, measure):
    for name in ("out.svg", "out.png", "out.graphml"):
        assert f"{measure}(" in call("compare", "duck", "bird", "-m", measure, "--explain", "-o", name).stdout
    assert "duck" in "".join(ET.parse(tmp_path / "out.svg").getroot().itertext())
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG") and nx.read_graphml(
        tmp_path / "out.graphml"
    ).number_of_edges() >= 1


def test_matrix_nearest_and_duplicates(call, tmp_path):
    (tmp_path / "words.txt").write_text("duck\n\nrobin\nduck.n.09\n")
    assert (
        call("matrix", "words.txt", "-m", "wup", "--format", "csv").stdout
        == ",duck,robin,duck.n.09\nduck,1.0,0.75,\nrobin,0.75,1.0,\nduck.n.09,,,\n"
    )
    assert rows(call("nearest", "robin", "-k", "1", "-m", "path", "--format", "json")) == [
        {"text": "bird", "score": 0.5}
    ]
    (tmp_path / "shop.csv").write_text(
        'sku,Product name,price\n1,"Bread, baked",2\n2,Robin food,3\n3,baked breads,2\n'
    )
    assert rows(call("duplicates", "shop.csv", "-m", "sts", "--format", "json")) == [
        {"line_a": 2, "line_b": 4, "score": 1, "a": "Bread, baked", "b": "baked breads"}
    ]
    assert (
        rows(call("nearest", "food for birds", "--among", "shop.csv", "-k", "1", "--format", "json"))[0][
            "text"
        ]
        == "Robin food"
    )
    (tmp_path / "two.csv").write_text("x1,x2\nduck,dog\nbread,robin\n")
    assert "Which column" in call("duplicates", "two.csv", ok=False).stderr
