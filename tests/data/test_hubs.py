"""Weighted draws from long rows: their chances, and that a row is not read again for each."""

import itertools
from collections import Counter

import mindspore as ms
import numpy as np
import pytest
from scipy.stats import chisquare
from support import raises

import ms_ops_gnn as gnn
from ms_ops_gnn.data import NeighborLoader

LENGTH, PLACES = 3001, [0, 31, 32, 1500, 3000]


def star(weight, fanout, **options):
    """Each batch is one leaf, then the hub, then a draw of the hub's edges, which are the first."""
    count = len(weight) // 2
    indptr, indices = np.r_[0, count + np.arange(count + 1)], np.r_[1 : count + 1, np.zeros(count, int)]
    return NeighborLoader(indptr, indices, [1, fanout], 1, np.arange(1, count + 1), weight=weight, seed=1, **options)


def drawn(batch):
    return tuple(batch[2][1:].tolist())


def weights(values, dtype=np.float32):
    weight = np.r_[np.zeros(LENGTH), np.ones(LENGTH)].astype(dtype)
    weight[PLACES] = values
    return weight


@pytest.mark.parametrize("replace", [False, True])
def test_each_draw_takes_an_edge_by_its_share_of_what_is_left(replace):
    shares, chances = dict(zip(PLACES, np.array([1, 2, 3, 4, 6]) / 16)), Counter()
    for a, b in itertools.product(PLACES, repeat=2):
        if replace or a != b:
            chances[(a, b) if replace else (min(a, b), max(a, b))] += shares[a] * shares[b] / (replace or 1 - shares[a])
    counts = Counter(map(drawn, star(weights(list(shares.values())), 2, replace=replace)))
    assert set(counts) <= set(chances)
    assert chisquare([counts[pair] for pair in chances], [LENGTH * chance for chance in chances.values()])[1] > 1e-3


@pytest.mark.parametrize(
    ("dtype", "values"),
    [("f2", [6e4, 0, 6e-8, 6e-8, 0]), ("f4", [3e38, 0, 1e-45, 1e-45, 0]), ("f8", [1e308, 0, 1e-200, 1e-200, 0])],
)
def test_light_edges_keep_their_chances_behind_a_heavy_one_and_zero_has_none(dtype, values):
    counts = Counter(map(drawn, itertools.islice(star(weights(values, dtype), 2), 400)))
    assert set(counts) == {(0, 32), (0, 1500)} and min(counts.values()) > 150
    assert drawn(star(weights(values, dtype), -1)[0]) == drawn(star(weights(values, dtype), 9)[0]) == (0, 32, 1500)


def test_a_hub_is_read_once_in_each_epoch():
    """A weight that is spoilt after the first batch is seen only if the row is read again."""
    weight = weights([1, 1, 0, 0, 0])
    loader = star(weight, 1)
    batches = iter(loader)
    next(batches)
    weight[2000] = -1
    assert set(map(drawn, itertools.islice(batches, 50))) == {(0,), (31,)}
    with raises(ValueError, "NeighborLoader", "weight[2000] = -1"):
        next(iter(loader))
    weight[2000], batches = 0, iter(loader)
    next(batches)
    weight[:32] = 0
    with raises(ValueError, "NeighborLoader", "weight was changed during an epoch"):
        next(batches)


def test_all_the_edges_of_a_hub_that_is_named_very_often_are_refused():
    """To count the row each time would read 10^12 weights."""
    count = 10**6
    graph = ms.Tensor([0, count]), ms.Tensor(np.zeros(count, int))
    with raises(ValueError, "sample_neighbors_csr", f"an output of size [{count**2}]"):
        gnn.sample_neighbors_csr(*graph, graph[1], -1, weight=ms.Tensor(np.ones(count)), seed=0)[0].asnumpy()
