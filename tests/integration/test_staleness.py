"""Derived data follows what it was made from: code, corpora, IC files and encoders."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from helpers import ROOT, run
from onnx import helper, numpy_helper

import graphsim
from graphsim.arrays.bundles import Bundle
from graphsim.measures.fitted import encoder
from graphsim.store import indexes
from graphsim.store.graph import Store


def numbered(number):
    return lambda store: Bundle({"number": number}, {"numbers": np.arange(number)})


def test_an_index_follows_its_code_and_the_irregular_forms(tiny, monkeypatch):
    home = tiny.engine.home
    assert Store.open(home).index("mine", numbered(1)).meta == {"number": 1}
    assert Store.open(home).has_index("mine")
    assert Store.open(home).index("mine", numbered(2)).meta == {"number": 1}
    monkeypatch.setattr(indexes, "module_version", lambda module: "later")
    assert not Store.open(home).has_index("mine")
    assert Store.open(home).index("mine", numbered(3)).meta == {"number": 3}
    meta, arrays = Store.open(home).bundle
    other = Store(Bundle(meta | {"irregular": {}}, arrays), home)
    assert other.index("mine", numbered(4)).meta == {"number": 4}
    assert len(list((home / "indexes").glob("mine.*"))) == 1


def test_an_index_under_another_name_is_not_used(tiny):
    home, store = tiny.engine.home, tiny.engine.store
    store.index("one", numbered(1))
    store.index("two", numbered(2))
    (one,), (two,) = ((home / "indexes").glob(f"{name}.*") for name in ("one", "two"))
    one.replace(two)
    assert not Store.open(home).has_index("two")
    assert Store.open(home).index("two", numbered(2)).meta == {"number": 2}


def test_indexes_of_other_graphs_are_kept_until_dropped(tiny):
    home, store = tiny.engine.home, tiny.engine.store
    store.index("mine", numbered(1))
    assert store.index("mine", numbered(2), graph="abc").meta == {"number": 2}
    assert Store.open(home).has_index("mine")
    store.drop_indexes({"abc"})
    assert not store.has_index("mine") and Store.open(home).has_index("mine", graph="abc")


def test_a_kernel_and_its_version_follow_a_helper_two_imports_away(tmp_path):
    package = shutil.copytree(ROOT / "graphsim", tmp_path / "graphsim", ignore=lambda *_: ["__pycache__"])
    (package / "__init__.py").write_text("")
    (package / "near.py").write_text(
        "from graphsim import (\n    far,  # a constant\n    jit,\n)\n"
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


def test_a_corpus_replaced_or_removed_by_another_process(tiny, tmp_path):
    home = tiny.engine.home
    tiny.add_corpus("c", texts=["duck dog", "robin"])
    graphs = tiny, pickle.loads(pickle.dumps(tiny))

    def answers(graph):
        return (
            graph.similarity("duck", "dog", "dice", corpus="c"),
            graph.nearest("duck", 1, "dice", among=["dog", "robin"], corpus="c"),
            graph.similarity("duck", "robin", "res", ic="c"),
        )

    before = answers(tiny)
    assert before[:2] == (1, [("dog", 1)]) and answers(graphs[1]) == before
    (tmp_path / "new.txt").write_text("duck robin\ndog\ndog\n")
    run(home, "corpus", "add", "c", tmp_path / "new.txt", "--replace")
    after = answers(graphsim.open(home))
    assert after[:2] == (0, [("robin", 1)]) and after[2] != before[2]
    assert [answers(graph) for graph in graphs] == [after, after]
    run(home, "corpus", "remove", "c")
    for graph in graphs:
        with pytest.raises(graphsim.InputError, match="no corpus 'c'"):
            answers(graph)


def write_ic(folder, birds):
    folder.mkdir(exist_ok=True)
    (folder / "counts.dat").write_text(f"100n 80 ROOT\n110n 60\n130n {birds}\n150n 5\n160n 5\n")


def test_an_ic_file_that_is_edited_or_found_in_another_folder(tiny, tmp_path, monkeypatch):
    copy = pickle.loads(pickle.dumps(tiny))
    for folder, birds in (("a", 10), ("a", 20), ("a", 40), ("b", 10), ("a", 40)):
        write_ic(tmp_path / folder, birds)
        monkeypatch.chdir(tmp_path / folder)
        for graph in (tiny, copy):
            for ic in ("counts.dat", tmp_path / folder / "counts.dat"):
                assert graph.similarity("duck", "robin", "res", ic=ic) == pytest.approx(np.log(80 / birds))


def test_a_scorer_is_kept_while_its_file_stays_the_same(tiny, tmp_path):
    write_ic(tmp_path, 10)
    ic = tmp_path / "counts.dat"
    assert tiny.engine.scorer("res", ic=ic) is tiny.engine.scorer("res", ic=ic)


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
