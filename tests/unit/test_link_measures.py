import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csgraph, csr_array

from graphsim.arrays.rows import Ragged
from graphsim.measures.links import hub_labels, lesk


def test_xsim_by_hand(tiny):
    # Duck and robin share entity, animal and bird, out of those and food, duck and robin.
    assert tiny.similarity("duck", "robin", "xsim") == 3 / 6
    assert tiny.similarity("hot", "cold", "xsim") == 1 / 3


def test_lesk_by_hand(tiny):
    assert tiny.similarity("hot", "cold", "lesk") == 1
    assert tiny.similarity("hot", "cold", "lesk", stopwords=False) == 2


def test_lesk_compares_88_couples_of_fields():
    assert sum(bits.bit_count() for bits in lesk.COMPARED.tolist()) == 88


def test_sr_by_hand(tiny):
    weight = 18 / 20  # 9 is-a links counted from both ends, and 2 antonym pointers
    assert tiny.similarity("duck", "robin", "sr") == pytest.approx((weight * (2 * 3 * 4 / 7) / 4) ** 2)
    assert tiny.similarity("duck", "hot", "sr") == 0


def test_hso_by_hand(tiny):
    assert tiny.similarity("duck", "robin", "hso") == 8 - 2 - 1
    assert tiny.similarity("robin", "entity", "hso") == 8 - 3
    assert tiny.similarity("hot", "cold", "hso") == 16
    assert tiny.similarity("duck", "hot", "hso") == 0


def test_hub_labels_give_exact_distances_when_their_pool_must_grow(monkeypatch):
    monkeypatch.setattr(hub_labels, "FIRST_ROOM", 1)
    size = 40
    chance = np.random.default_rng(0)
    upper = np.triu(chance.random((size, size)) * (chance.random((size, size)) < 0.1), 1)
    matrix = csr_array(upper + upper.T)
    hubs, costs = hub_labels.label(Ragged(matrix.indptr.astype(np.int64), matrix.indices), matrix.data)
    to_hub = np.full((size, size), np.inf)
    to_hub[np.repeat(np.arange(size), np.diff(hubs.ptr)), hubs.items] = costs
    through_best_hub = (to_hub[:, np.newaxis] + to_hub).min(axis=2)
    assert_allclose(through_best_hub, csgraph.dijkstra(matrix))
