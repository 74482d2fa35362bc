"""What ms_ops_gnn.compat adds to the functions on points and to random_walk, for torch_cluster's signatures."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import INDEX_DTYPES, array, assert_close, ints, raises, reference, to_arrays, to_tensors

from ms_ops_gnn import compat

RNG = np.random.default_rng(0)
X, Y = array(RNG.random((12, 4))), array(RNG.random((5, 4)))
BATCH_X, BATCH_Y = np.repeat([0, 2], [8, 4]), ints([0, 0, 2, 2, 2])
ROW, COL = ints([2, 0, 1, 0, 1]), ints([0, 2, 3, 1, 0])


def run(name, *args, **kwargs):
    return to_arrays(getattr(compat, name)(*to_tensors(args), **to_tensors(kwargs)))


@pytest.mark.eager
def test_arguments_reach_the_searches_and_hints_do_not():
    for name, arguments in (
        ("knn", (X, Y, 2, BATCH_X, BATCH_Y, True)),
        ("knn_graph", (X, 2, BATCH_X, True, "target_to_source", True)),
        ("radius", (X, Y, 0.8, BATCH_X, BATCH_Y, 2)),
        ("radius_graph", (X, 0.8, BATCH_X, True, 2, "target_to_source")),
    ):
        assert_close(run(name, *arguments, 4, 3), getattr(reference, name)(*arguments), label=name)
    assert_close(run("nearest", X, Y, BATCH_X, BATCH_Y), reference.nearest(X, Y, BATCH_X, BATCH_Y))
    assert_close(run("nearest", X, Y, None, BATCH_Y), reference.nearest(X, Y[:2]))


@pytest.mark.eager
def test_fps():
    def expected(first, last, count):
        return first + reference.fps(X[first:last], count=count, random_start=False)

    assert_close(run("fps", X.reshape(12, 2, 2), random_start=False), expected(0, 12, 6))
    assert_close(run("fps", X, BATCH_X, array(0.25), False, 3), np.r_[expected(0, 8, 2), expected(8, 12, 1)])
    assert_close(run("fps", X, BATCH_X, array([0.3, 0.5, 1]), False), np.r_[expected(0, 8, 3), expected(8, 12, 4)])
    for ptr in ([1, 7, 7, 11], ints([1, 7, 7, 11])):
        assert_close(run("fps", X, None, None, False, None, ptr), np.r_[expected(1, 7, 3), expected(7, 11, 2)])
    assert len({run("fps", X)[0] for _ in range(20)}) > 1
    with raises(ValueError, "fps", "ptr[1] = 13"):
        run("fps", X, ptr=[0, 13])
    with raises(ValueError, "fps", "ratio", "batch[8] = 2 is out of range for size 2"):
        run("fps", X, BATCH_X, array([0.5, 0.5]))
    with raises(ValueError, "fps", "ratio = 0.0"):
        run("fps", X, BATCH_X, array([0.5, 0, 0.5]))


@pytest.mark.eager
def test_the_clusters_take_integers():
    assert run("grid_cluster", ints([[0, 0], [11, 9], [2, 8], [8, 3]]), ints([5, 5])).tolist() == [0, 5, 3, 1]
    assert run("graclus_cluster", ints([0, 1, 2]), ints([1, 2, 3]), ints([1, 5, 1]), 5).tolist() == [0, 1, 1, 3, 4]


def assert_walks(walks, taken, row, col, start, coalesced):
    """Each step follows the first edge between its nodes, or stays at a dead end."""
    pairs = list(zip(row.tolist(), col.tolist()))
    pairs = sorted(pairs) if coalesced else pairs
    assert walks[:, 0].tolist() == start.tolist() and taken.shape == (len(start), walks.shape[1] - 1)
    for walk, edges in zip(walks.tolist(), taken.tolist()):
        for origin, goal, edge in zip(walk, walk[1:], edges):
            assert edge == pairs.index((origin, goal)) if origin in row else (goal, edge) == (origin, -1)


@pytest.mark.eager
@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), max_size=12),
    st.lists(st.integers(0, 6), max_size=4),
    st.integers(0, 4),
    st.sampled_from([(1, 1), (0.5, 2.0)]),
    st.booleans(),
    st.sampled_from([None, 7]),
    st.sampled_from(INDEX_DTYPES),
)
def test_any_small_walk(pairs, start, length, bias, coalesced, num_nodes, dtype):
    (row, col), start = np.array(pairs, dtype).reshape(-1, 2).T.copy(), np.array(start, dtype)
    walks, taken = run("random_walk", row, col, start, length, *bias, coalesced, num_nodes, True)
    assert walks.shape == (len(start), length + 1) and walks.dtype == taken.dtype == dtype
    assert_walks(walks, taken, row, col, start, coalesced)


@pytest.mark.eager
def test_p_and_q_reach_the_walk():
    row, col, start = ints([0, 1, 1, 2]), ints([1, 0, 2, 1]), np.zeros(50, np.int64)
    ms.set_seed(0)
    assert run("random_walk", row, col, start, 2, 1e-3, 1e3)[:, 2].tolist() == [0] * 50
    assert run("random_walk", row, col, start, 2, 1e3, 1e-3)[:, 2].tolist() == [2] * 50


@pytest.mark.eager
def test_a_bad_walk():
    for arguments, message in (
        ((ROW, COL, ints([0])), "col[2] = 3 is out of range for size 3"),
        ((-ROW, ROW, ints([0])), "row[0] = -2 is negative"),
        ((ROW, ROW, ints([0, 3])), "start[1] = 3"),
        ((ROW, COL[1:], ints([0])), "row has 5 entries, but col has 4"),
    ):
        with raises(ValueError, "random_walk", message):
            run("random_walk", *arguments, 2, num_nodes=3)


RATIOS = ms.Tensor([0.3, 0.5, 1.0])


def _each_function(x, y, batch, row, col):
    return (
        compat.knn(x, y, 2),
        compat.knn_graph(x, 2, batch),
        compat.radius(x, y, 0.8),
        compat.radius_graph(x, 0.8, batch, batch_size=3),
        compat.nearest(y, x, None, batch),
        compat.fps(x, batch, RATIOS, False),
        compat.fps(x, random_start=False, ptr=[1, 7, 11]),
        compat.grid_cluster(x, 0.5),
        compat.graclus_cluster(row, col, row * 4 + col),
        compat.random_walk(row, col, row, 3, return_edge_indices=True),
    )


def test_in_a_graph():
    arguments = to_tensors((X, Y, BATCH_X, ROW, COL))
    compiled = to_arrays(ms.jit(_each_function, fullgraph=True)(*arguments))
    assert_close(compiled[:-1], to_arrays(_each_function(*arguments))[:-1])
    assert_walks(*compiled[-1], ROW, COL, ROW, True)
