"""Derived data follows what it was made from: code, corpora, IC files and encoders."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from helpers import ROOT
from onnx import helper, numpy_helper

import graphsim
from graphsim.measures.fitted import encoder


def test_a_kernel_and_its_version_follow_a_helper_two_imports_away(tmp_path):
    package = shutil.copytree(ROOT / "graphsim", tmp_path / "graphsim", ignore=lambda *_: ["__pycache__"])
    (package / "__init__.py").write_text("")
    (package / "near.py").write_text(
        "from graphsim import (\n    far,  # a constant\n    arrays,\n)\nfrom graphsim.arrays import jit\n"
        "@jit.helper\ndef added(x):\n    return x + far.STEP\n"
    )
    (package / "top.py").write_text(
        "from graphsim.arrays.jit import kernel\nfrom graphsim.near import added\n"
        "@kernel\ndef answer(x):\n    return added(x)\n"
    )
    code = (
        "from graphsim.io.versions import code_version; from graphsim.top import answer; "
        "print(answer(1), len(answer.compiled.stats.cache_hits), code_version(answer.function))"
    )

    def outcome(step, unrelated):
        (package / "far.py").write_text(f"STEP = {step}\n")
        (package / "unrelated.py").write_text(f"STEP = {unrelated}\n")
        return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, text=True).split()

    first, same, changed = outcome(1, 1), outcome(1, 2), outcome(2, 2)
    assert [first[:2], same[:2], changed[:2]] == [["2", "0"], ["2", "1"], ["3", "0"]]
    assert first[2] == same[2] != changed[2]


def write_encoder(folder, seed):
    """A table of word vectors, with its weights in a file of their own. Only the weights vary."""
    words = ["[UNK]", "duck", "robin", "bird", "a", "with", "water", "small"]
    table = np.random.default_rng(seed).normal(size=(len(words), 8)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["vectors"])],
        "table",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("vectors", onnx.TensorProto.FLOAT, [None, None, 8])],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    onnx.save(
        model, folder / "model.onnx", save_as_external_data=True, location="model.onnx_data", size_threshold=0
    )
    write_tokenizer(folder, words)
    return words


def write_tokenizer(folder, words):
    unknown = {"SpecialToken": {"id": "[UNK]", "type_id": 0}}
    text = {"Sequence": {"id": "A", "type_id": 0}}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [unknown, text],
            "pair": [unknown, text, {"Sequence": {"id": "B", "type_id": 0}}],
            "special_tokens": {"[UNK]": {"id": "[UNK]", "ids": [0], "tokens": ["[UNK]"]}},
        },
        "model": {
            "type": "WordPiece",
            "vocab": {word: number for number, word in enumerate(words)},
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


def test_an_encoder_whose_files_change(tiny, tmp_path):
    folder, home = tmp_path / "model", tiny.engine.home
    copy = pickle.loads(pickle.dumps(tiny))

    def agreed_score():
        scores = [graph.similarity("duck", "robin", "similar", encoder=folder) for graph in (tiny, copy)]
        (home / "embeddings").rename(tmp_path / "aside")
        encoder._loaded.cache_clear()
        fresh = graphsim.open(home).similarity("duck", "robin", "similar", encoder=folder)
        shutil.rmtree(home / "embeddings")
        (tmp_path / "aside").rename(home / "embeddings")
        assert scores == pytest.approx([fresh, fresh], abs=1e-6)
        return round(fresh, 5)

    words = write_encoder(folder, 1)
    first = agreed_score()
    write_encoder(folder, 2)
    second = agreed_score()
    write_tokenizer(folder, [words[0], *reversed(words[1:])])
    assert len({first, second, agreed_score()}) == 3
