"""The eager CPU path of utils' functions on edges, with enough edges for several threads."""

import numpy as np
import pytest
from support import INDEX_DTYPES, array, raises
from support.utils_calls import assert_same, check, run

import ms_ops_gnn

COUNT = 60_000


@pytest.fixture(autouse=True)
def three_threads(restore_threads):
    ms_ops_gnn.set_num_threads(3)


# An edge and its position fit 64 bits, then 128, and then only the primitives take them.
@pytest.mark.parametrize(("scale", "dtype"), [(1, "int32"), (2**25, "int32"), (2**26, "int64"), (2**40, "int64")])
def test_sorting_and_merging(scale, dtype):
    rng = np.random.default_rng(0)
    edges, weight = rng.integers(0, 64, (2, COUNT), dtype) * scale + (scale - 1) // 2, array(rng.integers(0, 9, COUNT))
    edges = edges.astype(dtype)
    check("sort_edge_index", edges)
    check("sort_edge_index", edges, weight, None, False)
    for name, listed in (("coalesce", edges), ("to_undirected", np.c_[edges, edges[::-1]])):
        distinct, groups = np.unique(listed, return_inverse=True, axis=1)
        sums = array(np.bincount(groups.ravel(), np.resize(weight, listed.shape[1])))
        assert_same(run(name, edges, weight), (distinct, sums))
        assert_same(run(name, edges), distinct)


@pytest.mark.parametrize("dtype", INDEX_DTYPES)
def test_a_thread_that_keeps_nothing_and_one_that_finds_a_bad_end(dtype):
    edges = np.random.default_rng(0).integers(0, 50, (2, COUNT), dtype)
    edges[:, COUNT // 4 : -COUNT // 4] = 7
    check("remove_self_loops", edges, array(np.arange(COUNT)))
    check("add_remaining_self_loops", edges)
    check("subgraph", list(range(8, 40)), edges, None, True)
    for bad in (50, np.iinfo(dtype).min):
        edges[1, -1] = bad
        for name, before in (("add_self_loops", ()), ("coalesce", ()), ("subgraph", ([1],))):
            with raises(ValueError, name, f"edge_index[1, {COUNT - 1}] = {bad}"):
                run(name, *before, edges, num_nodes=50)
