import random
import shutil

import pytest
import tiny as tiny_wordnet

import graphsim
from graphsim.store.assemble import assemble


@pytest.fixture(scope="module")
def source(g):
    return g.engine.store.source()


def test_a_zip_gives_the_same_store_as_its_folder(tmp_path, tiny, tiny_folder):
    archive = shutil.make_archive(tmp_path / "packed", "zip", tiny_folder.parent, tiny_folder.name)
    assert (
        graphsim.build(tmp_path / "other", wordnet=archive).engine.store.fingerprint
        == tiny.engine.store.fingerprint
    )


def test_record_order_does_not_matter(tiny):
    source = tiny.engine.store.source()
    for records in (source.synsets, source.senses, source.links):
        random.Random(1).shuffle(records)
    assert assemble(source).meta["fingerprint"] == tiny.engine.store.fingerprint


def test_a_wordnets_loop_is_broken_and_reported(tmp_path, capsys):
    verbs = {"control": ([], ""), "restrain": (["inhibit"], ""), "inhibit": (["restrain", "control"], "")}
    graph = graphsim.build(tmp_path / "home", wordnet=tiny_wordnet.write(tmp_path / "loop", verbs=verbs))
    assert "dropping the link from inhibit.v.01 to restrain.v.01" in capsys.readouterr().err
    assert graph.similarity("restrain", "control", "path") == 1 / 3


def test_a_damaged_wordnet_is_named(tmp_path, tiny_folder):
    data = tiny_folder / "data.noun"
    data.write_text(data.read_text()[:125])
    with pytest.raises(graphsim.InputError, match=r"data\.noun, line"):
        graphsim.build(tmp_path / "home", wordnet=tiny_folder)
    with pytest.raises(graphsim.InputError, match="no wordnet at"):
        graphsim.build(tmp_path / "home", wordnet=tmp_path / "nowhere")
