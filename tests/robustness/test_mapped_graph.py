"""Sampling from files of more than 2^31 edges and nodes. They are sparse, so only the pages that are written exist."""

import re
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest
from support import assert_close, ints, reference, to_arrays

import ms_ops_gnn
from ms_ops_gnn.data import NeighborLoader

EDGES = 2**32 + 50


def mebibytes():
    return int(re.search(r"VmRSS:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


@pytest.fixture
def mapped(tmp_path):
    """Makes a read-only array that is 0 but for `entries`. The test may not have read much of it."""

    def make(name, dtype, length, entries):
        values = np.memmap(tmp_path / name, dtype, "w+", shape=length)
        values[list(entries)] = list(entries.values())
        return np.memmap(tmp_path / name, dtype, "r")

    ms_ops_gnn.neighbor_sample(ms.Tensor([0, 1]), ms.Tensor([0]), ms.Tensor([0]), [1], seed=0)
    before = mebibytes()
    yield make
    growth = mebibytes() - before
    for path in tmp_path.iterdir():
        path.unlink()
    assert growth < 256


def test_more_than_two_to_the_32_edges(mapped):
    """Node 0 has all but the last 50 of them."""
    last = range(EDGES - 50, EDGES)
    indptr = ints([0, EDGES - 50, EDGES - 30, EDGES])
    indices = mapped("indices", np.int32, EDGES, {edge: edge % 3 for edge in last})
    weight = mapped("weight", np.float16, EDGES, {edge: edge % 4 for edge in last})
    graph, nodes = (ms.Tensor(indptr), ms.Tensor.from_numpy(indices)), ints([2, 0, 1])

    sample = to_arrays(ms_ops_gnn.sample_neighbors_csr(*graph, ms.Tensor(nodes), 8, seed=1))
    assert_close(sample, reference.sample_neighbors_csr(indptr, indices, nodes, 8, seed=1))
    assert sample[2][8:16].min() < 2**31 < sample[2][8:16].max()
    sample = to_arrays(ms_ops_gnn.neighbor_sample(*graph, ms.Tensor([2]), [8, 5], seed=1))
    assert_close(sample, reference.neighbor_sample(indptr, indices, [2], [8, 5], seed=1))
    sample = to_arrays(
        ms_ops_gnn.neighbor_sample(*graph, ms.Tensor([2, 1]), [8], True, ms.Tensor.from_numpy(weight), 1)
    )
    assert_close(sample, reference.neighbor_sample(indptr, indices, [2, 1], [8], True, weight, 1))

    (_, drawn, _, edge_id, *_), *_ = NeighborLoader(indptr, indices, [8, 5], 1, [2], edge={"weight": weight})
    assert edge_id.max() > 2**32 and (drawn == weight[edge_id]).all()


def test_more_than_two_to_the_32_nodes(mapped):
    """The last node's neighbours are itself, and a node that is the same in its low 32 bits."""
    last = 2**32 + 5
    indptr, indices = mapped("indptr", np.int64, last + 2, {last + 1: 3}), ints([5, last, 2**31])
    arguments = ms.Tensor(indices), ms.Tensor([last]), [-1, -1]
    _, col, node_id, *_ = to_arrays(ms_ops_gnn.neighbor_sample(ms.Tensor.from_numpy(indptr), *arguments, seed=0))
    assert (col.tolist(), node_id.tolist()) == ([1, 0, 2], [last, 5, 2**31])
    assert NeighborLoader(indptr, indices, [-1, -1], 1, [last])[0][1].tolist() == [last, 5, 2**31]
    with pytest.raises(ValueError, match="neighbor_sample: indices must be int64"):
        ms_ops_gnn.neighbor_sample(ms.Tensor.from_numpy(indptr), ms.Tensor([0], ms.int32), *arguments[1:], seed=0)
