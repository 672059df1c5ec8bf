"""Properties: hostile-looking text is only ever text, and our parsers fail only with our own errors."""

import contextlib
import csv
import io
import json
import xml.etree.ElementTree as ET

import networkx as nx
import openpyxl
import pytest
import tiny as tiny_wordnet
from awkward import nasty, saveable
from hypothesis import example, given, settings
from hypothesis import strategies as st

import graphsim
from graphsim.arrays import bundles
from graphsim.io.tables import writing
from graphsim.io.tables.reading import FIRST, SECOND, Table
from graphsim.loader import sources, taxonomy
from graphsim.store.assemble import assemble


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(texts=st.lists(saveable, min_size=2, max_size=2))
def test_output_formats_give_the_text_back(folder, texts):
    for ending in ("csv", "tsv", "json", "jsonl", "xlsx"):
        writing.write(["a", "b"], [[texts[:1], texts[1:]]], None, folder / f"out.{ending}")
    assert json.loads((folder / "out.json").read_text()) == [dict(zip("ab", texts, strict=True))]
    for ending, separator in (("csv", ","), ("tsv", "\t")):
        (_, row) = csv.reader(
            io.StringIO((folder / f"out.{ending}").read_bytes().decode(), newline=""), delimiter=separator
        )
        assert all(
            cell in (text, f"'{text}") and not cell.startswith(tuple("=+@"))
            for cell, text in zip(row, texts, strict=True)
        )
    assert all(
        cell.data_type != "f" for row in openpyxl.load_workbook(folder / "out.xlsx").active for cell in row
    )


@settings(max_examples=15)
@given(text=nasty)
def test_pictures_and_graph_files_are_well_formed(folder, text):
    explanation = graphsim.from_networkx(nx.DiGraph([(f"x{text}x", "top"), ("y", "top")])).explain(
        f"x{text}x", "y", "path"
    )
    assert explanation.score == 1 / 3
    for name in ("out.svg", "out.graphml"):
        explanation.save(folder / name)
        assert not any(element.tag.endswith("script") for element in ET.parse(folder / name).iter())


@settings(max_examples=300)
@given(
    content=st.lists(
        st.sampled_from([*',;\t"\n\n\r []{}:', "a", "b", "1", "parent", '{"a":', "sep=;", "null", "\ufeff"]),
        max_size=30,
    ).map("".join),
    name=st.sampled_from(["in.csv", "in.tsv", "in.txt", "in.jsonl", "in.json", "in.xlsx", "in.obo"]),
)
def test_fuzzed_tables(folder, content, name):
    (folder / name).write_text(content)
    with contextlib.suppress(graphsim.InputError):
        table = Table(folder / name, [FIRST, SECOND])
        assert all(len(chunk.columns) == len(table.names) for chunk in table.chunks())
    with contextlib.suppress(graphsim.InputError):
        assert taxonomy.read(folder / name).title == name


@settings(max_examples=150)
@example(at=2450, byte=ord("0"), name="data.adj")  # in place of a part of speech
@given(
    at=st.integers(0, 3000),
    byte=st.sampled_from(b" 0|9fn\n\xff"),
    name=st.sampled_from(["data.noun", "data.adj", "index.noun", "verb.exc"]),
)
def test_fuzzed_wordnets_and_store_headers(folder, at, byte, name):
    def spoil(path):
        content = bytearray(path.read_bytes())
        content[at % len(content)] = byte
        path.write_bytes(content)

    spoil(tiny_wordnet.write(folder / "dict") / name)
    with contextlib.suppress(graphsim.InputError):
        assert assemble(sources.read_wordnet(folder / "dict")).meta["words"] > 0
    bundles.write(
        folder / "small.gsim",
        {},
        {"numbers": assemble(sources.read_wordnet(tiny_wordnet.write(folder / "dict"))).arrays["depth"]},
    )
    spoil(folder / "small.gsim")
    with contextlib.suppress(graphsim.StoreError):
        assert len(bundles.read(folder / "small.gsim", "").arrays) == 1
