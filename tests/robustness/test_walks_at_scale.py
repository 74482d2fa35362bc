"""Walks and negative samples on the CPU, at sizes where a wrong method would not end or not fit."""

from functools import partial

import mindspore as ms
import numpy as np
import pytest
from ops.random_walk import walks_on
from support import at_any_thread_count, ints, run

import ms_ops_gnn


def test_a_mapped_graph_of_more_than_2_to_the_31_edges(tmp_path):
    """The file is sparse. Node 0 has nearly all its edges, as loops, and the other rows lie past them."""
    rows, first = {1: [2, 3, 2], 2: [3, 1], 3: [1, 3, 2]}, 2**31 + 5
    indices = np.memmap(tmp_path / "indices", np.int32, "w+", shape=first + 8)
    indices[first:] = [node for row in rows.values() for node in row]
    graph, start = (
        (ms.Tensor(ints([0, first, first + 3, first + 5, first + 8])), ms.Tensor.from_numpy(indices)),
        ints([1, 2, 3]),
    )
    for p, q in ((1, 1), (0.01, 2)):
        walks = ms_ops_gnn.random_walk(*graph, ms.Tensor(start), 9, p, q, seed=0)
        assert walks.tolist() == walks_on(rows.get, start, 9, p, q, 0)
    assert ms_ops_gnn.random_walk(*graph, ms.Tensor([0]), 9, seed=0).tolist() == [[0] * 10]
    with open("/proc/self/smaps") as maps:
        fields = maps.read().partition(str(tmp_path / "indices"))[2].split()
    assert int(fields[fields.index("Rss:") + 1]) < 2**18, "kibibytes of the file were read"


@pytest.mark.parametrize(
    ("p", "q", "returns"), [(1e-30, 1, True), (1, 1e30, True), (1e30, 1, False), (1, 1e-30, False)]
)
def test_extreme_biases_at_a_hub(p, q, returns):
    """A pass over the hub's row for each step would be 10^11 reads."""
    leaves = np.random.default_rng(0).permutation(500_000) + 1
    indptr, indices = np.r_[0, len(leaves) + np.arange(len(leaves) + 1)], np.r_[leaves, leaves * 0]
    walks = run("random_walk", indptr, indices, leaves[:20_000], 20, p, q, seed=0)
    assert not walks[:, 1::2].any() and ((walks[:, :-2:2] == walks[:, 2::2]) == returns).all()


def test_any_thread_count():
    """Threads race to build the tables of long rows, and to claim the slots of repeated draws."""
    edge_index = np.random.default_rng(0).integers(0, 1000, (2, 50_000))
    walk = "random_walk", np.arange(0, 50_001, 50), edge_index[1], np.arange(1000), 30, 0.1, 9.0
    for arguments in (walk, *(("negative_sampling", edge_index, 1000, wanted) for wanted in (150_000, 300_000))):
        at_any_thread_count(partial(run, *arguments, seed=0), (1, 2, 8))
