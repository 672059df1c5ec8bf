"""A damaged file is refused or made again. It never gives a score."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from helpers import ROOT, run

import graphsim
from graphsim.arrays import bundles
from graphsim.corpus import mediawiki
from graphsim.io.cache import Cache
from graphsim.io.errors import DamagedError
from graphsim.store.graph import Store

TEXTS = ["the duck ate bread", "a dog and a duck", "the robin sang"]
START_BITS = 8 * len(b'GRAPHSIM........{"format": 2,')


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def flips(path, count, always=()):
    """Put one damaged version of a file after another in its place, and then the whole one."""
    whole = path.read_bytes()
    for bit in [*always, *random.Random(1).sample(range(8 * len(whole)), count)]:
        path.unlink()  # a new file leaves earlier mappings as they were
        path.write_bytes(flipped(whole, bit))
        yield bit
    path.unlink()
    path.write_bytes(whole)


def test_every_flip_in_a_small_file_is_damage(tmp_path):
    path = tmp_path / "small.gsim"
    bundles.write(path, {"a": 1}, {"numbers": np.arange(3), "none": np.zeros(0)})
    for _ in flips(path, 8 * path.stat().st_size):
        with pytest.raises(DamagedError, match="Mend it"):
            bundles.read(path, "Mend it.")
    assert bundles.read(path, "").arrays["numbers"].tolist() == [0, 1, 2]


def test_a_file_of_any_other_length_is_damaged(tmp_path):
    path = tmp_path / "small.gsim"
    bundles.write(path, {}, {"numbers": np.arange(3)})
    whole = path.read_bytes()
    for data in [*(whole[:size] for size in range(len(whole))), whole + b"\0"]:
        path.write_bytes(data)
        with pytest.raises(DamagedError):
            bundles.read(path, "")


def test_a_newer_format_is_not_damage(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bundles, "FORMAT", bundles.FORMAT + 1)
        bundles.write(tmp_path / "new.gsim", {}, {})
    with pytest.raises(graphsim.StoreError, match="newer graphsim") as refusal:
        bundles.read(tmp_path / "new.gsim", "")
    assert not isinstance(refusal.value, DamagedError)


def test_a_damaged_graph_is_refused(tiny):
    home = tiny.engine.home
    for _ in flips(home / "graph.gsim", 300, range(START_BITS)):
        with pytest.raises(DamagedError, match=r"Run `graphsim build` to repair it\.$"):
            Store.open(home)


@pytest.mark.parametrize("measure", ["hso", "lesk"])
def test_a_damaged_index_is_built_again(tiny, measure):
    home, expected = tiny.engine.home, tiny.similarity("duck", "robin", measure)
    (path,) = (home / "indexes").glob(f"{measure}.*")
    whole = path.read_bytes()
    for _ in flips(path, 25):
        graph = graphsim.open(home)
        assert not graph.engine.store.has_index(measure)
        assert graph.similarity("duck", "robin", measure) == expected
        assert path.read_bytes() == whole


def test_a_damaged_index_in_a_read_only_home_is_built_in_memory(tiny, monkeypatch):
    home, expected = tiny.engine.home, tiny.similarity("duck", "robin", "hso")
    (path,) = (home / "indexes").glob("hso.*")
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    for _ in flips(path, 1):
        damaged = path.read_bytes()
        assert graphsim.open(home).similarity("duck", "robin", "hso") == expected
        assert path.read_bytes() == damaged


def test_a_damaged_corpus_is_refused_and_its_remedies_work(tiny, tmp_path, capsys):
    home = tiny.engine.home
    for name in ("bad", "good"):
        tiny.add_corpus(name, texts=TEXTS)
    expected, path = tiny.similarity("duck", "dog", "dice", corpus="good"), home / "corpora" / "bad.gsim"
    for _ in flips(path, 200):
        with pytest.raises(DamagedError, match="graphsim corpus add bad PATH --replace"):
            graphsim.open(home).similarity("duck", "dog", "dice", corpus="bad")
    damaged = flipped(path.read_bytes(), 8 * 1000)
    path.write_bytes(damaged)
    graph = graphsim.open(home)
    assert [about.name for about in graph.engine.corpora()] == ["glosses", "good"]
    assert "bad.gsim is damaged" in capsys.readouterr().err
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    run(home, "corpus", "add", "bad", tmp_path / "texts.txt", "--replace")
    assert graph.similarity("duck", "dog", "dice", corpus="bad") == expected
    path.write_bytes(damaged)
    graph.remove_corpus("bad")
    assert not path.exists()


@pytest.fixture
def old_home(tmp_path):
    return shutil.copytree(ROOT / "tests" / "format1" / "store", tmp_path / "old")


@pytest.mark.parametrize("name", ["graph.gsim", "corpora/notes.gsim"])
def test_a_flip_in_a_format_1_file_is_found_or_changes_no_array(old_home, name):
    path = old_home / name
    whole = bundles.read(path, "")
    unchecked = ("title", "irregular", "name")
    for bit in flips(path, 3000, range(START_BITS)):
        try:
            found = bundles.read(path, "")
        except DamagedError:
            continue
        assert bit >= START_BITS
        assert list(found.arrays) == list(whole.arrays)
        assert all(np.array_equal(found.arrays[key], array) for key, array in whole.arrays.items()), bit
        assert all(found.meta[key] == value for key, value in whole.meta.items() if key not in unchecked)


def test_a_format_1_corpus_gains_a_checksum_and_the_graph_is_left_alone(old_home):
    path, graph_bytes = old_home / "corpora" / "notes.gsim", (old_home / "graph.gsim").read_bytes()
    before, old_format = bundles.read_with_format(path, "")
    assert graphsim.open(old_home).engine.usage("notes").about.tokens == before.meta["tokens"]
    after, new_format = bundles.read_with_format(path, "")
    assert (old_format, new_format) == (1, 2) and after.meta == before.meta
    assert all(np.array_equal(after.arrays[key], array) for key, array in before.arrays.items())
    assert (old_home / "graph.gsim").read_bytes() == graph_bytes


def test_a_format_1_corpus_that_cannot_be_written_still_opens(old_home, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    path = old_home / "corpora" / "notes.gsim"
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert graphsim.open(old_home).engine.usage("notes").about.name == "notes"
    assert path.read_bytes() == before


def test_a_damaged_cache_gives_the_right_value_or_none_and_fills_again(tmp_path):
    values = {f"text {number}": bytes([number]) * 100 for number in range(30)}
    cache = Cache(tmp_path / "cache.sqlite")
    cache.put(values)
    misses = 0
    for _ in flips(cache.path, 150, range(0, 800, 9)):
        found = cache.get(values)
        assert found.items() <= values.items()
        misses += len(found) < len(values)
    assert misses
    assert Cache(cache.path, "another version").get(values) == {}
    cache.path.write_bytes(b"not a database" * 100)
    cache.put(values)
    assert cache.get(values) == values


def test_a_damaged_search_reply_is_fetched_again(tmp_path, monkeypatch):
    fetched = []
    monkeypatch.delenv("GRAPHSIM_OFFLINE", raising=False)
    monkeypatch.setattr(mediawiki.Api, "_fetch", lambda self, asked: fetched.append(asked) or {"hits": 41})
    api = mediawiki.Api("http://127.0.0.1/api.php", tmp_path / "cache.sqlite")
    assert api.query(q="duck") == api.query(q="duck") == {"hits": 41} and len(fetched) == 1
    with closing(sqlite3.connect(api.cache.path)) as connection, connection:
        (value,) = connection.execute("SELECT value FROM checked").fetchone()
        connection.execute("UPDATE checked SET value = ?", [value.replace(b": 41", b": 43")])
    assert api.query(q="duck") == {"hits": 41} and len(fetched) == 2
