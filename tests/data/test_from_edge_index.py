import mindspore as ms
import numpy as np
import pytest
import subgraph_reference as reference
from hypothesis import given
from hypothesis import strategies as st
from subgraph_reference import named, real
from support import bits, raises

from ms_ops_gnn.data import NeighborLoader

EDGES = np.array([[1, 2, 3, 0, 2], [0, 0, 0, 1, 1]])
TIMES = {"edge_time": [5, 3, 9, 1, 7], "input_time": [5, 5, 5, 5]}


def make(**changes):
    arguments = {"edge_index": EDGES, "num_nodes": 4, "num_neighbors": [2, 2], "batch_size": 3, "seed": 0}
    return NeighborLoader.from_edge_index(**arguments | changes)


@given(
    *(reference.multigraphs(), reference.FANOUTS, reference.OPTIONS, reference.TIME_DTYPES, reference.DRAWS),
    st.integers(0, 2),
)
def test_each_seed_sees_all_that_it_may_and_nothing_later(graph, fanouts, options, dtype, draw, buckets):
    edge_index, nodes, rng = graph
    count, x = edge_index.shape[1], rng.random((nodes, 2))
    seeds, attr = rng.integers(nodes, size=11) if dtype else rng.permutation(nodes)[1:], rng.random(count)
    more, is_heavy = reference.draw_options(draw, rng, count, dtype)
    if dtype:
        edge_time, input_time = (reference.times_for(rng, length, dtype) for length in (count, 11))
        more |= {"edge_time": edge_time, "input_time": input_time}
    more["buckets"] = reference.any_buckets(buckets, 2, len(fanouts) * options["layered"])
    arguments = edge_index, nodes, fanouts
    loader = NeighborLoader.from_edge_index(
        *arguments, input_nodes=seeds, node={"x": x}, edge={"a": attr}, **options, **more
    )
    taken = []
    for batch in named(loader):
        own = batch["node_id"][batch["seed_mask"]]
        if dtype:
            items = batch["input_id"][: len(own)]
            assert (batch["input_id"][len(own) :] == -1).all() and batch["batch"][: len(own)].tolist() == [
                *range(len(own))
            ]
            assert (seeds[items] == own).all() and (batch["input_time"][: len(own)] == input_time[items]).all()

        def may_draw(_, seed, batch=batch):
            return is_heavy & (edge_time <= batch["input_time"][seed] if dtype else True)

        latest = {"": edge_time} if "temporal_strategy" in more else None
        reference.check_subgraph(
            batch, {"": edge_index}, {"": fanouts}, may_draw, replace=draw == "replace", latest=latest
        )
        assert (real(batch, "", "x", "node") == x[real(batch, "", "node_id", "node")]).all()
        assert (real(batch, "", "a", "edge") == attr[real(batch, "", "edge_id", "edge")]).all()
        taken += list(items if dtype else own)
    assert sorted(taken) == (list(range(11)) if dtype else sorted(seeds))


def test_without_times_it_is_the_loader_of_the_sorted_graph():
    expected = NeighborLoader(np.array([0, 3, 5, 5, 5]), EDGES[0], [2, 2], 3, seed=0, buckets=1, layered=True)
    for edge_index in (EDGES, EDGES.tolist(), ms.Tensor(EDGES), np.asfortranarray(EDGES)):
        loader = make(edge_index=edge_index, buckets=1, layered=True)
        assert loader.column_names == expected.column_names and bits(loader[0]) == bits(expected[0])
        loader.set_epoch(0), expected.set_epoch(0)
    assert named(make(edge_index=[[], []]))[0]["edge_index"].shape == (2, 0)


@pytest.mark.parametrize("span", [3, 2**59 - 1, 2**59, 2**63 - 1])
def test_times_may_span_all_of_int64(span):
    times = [span, -span, 0, 1, -1, span - 1, 1 - span]
    star = [range(1, 8), [0] * 7]
    batch = named(NeighborLoader.from_edge_index(star, 8, [-1], 7, [0] * 7, edge_time=times, input_time=times))[0]
    assert np.bincount(batch["edge_index"][1]).tolist() == [7, 1, 4, 5, 3, 6, 2]


def test_an_attribute_may_hold_dates():
    days = np.arange(4).astype("datetime64[D]")
    batch = named(make(node={"day": days}, buckets=1))[0]
    assert (batch["day"][batch["node_mask"]] == days[real(batch, "", "node_id", "node")]).all()


def test_times_of_another_dtype_are_taken_if_they_lose_nothing():
    expected = bits(make(**TIMES)[0][:-1])
    assert bits(make(**TIMES | {"edge_time": np.float32(TIMES["edge_time"])})[0][:-1]) == expected
    assert bits(make(**TIMES | {"input_time": [5.0] * 4})[0][:-1]) == expected


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"edge_index": EDGES.T}, ValueError, "edge_index must have shape [2, edges], a row of sources"),
        ({"edge_index": [[0], [0, 1]]}, ValueError, "edge_index is not an array"),
        ({"edge_index": EDGES / 1}, TypeError, "edge_index must hold integers, not float64"),
        ({"num_nodes": 3}, ValueError, "edge_index[0, 2] = 3 is out of range for 3 nodes"),
        ({"num_nodes": 4.0}, TypeError, "num_nodes must be an int"),
        ({"weight": [1.0, 1, 1, -1, 1]}, ValueError, "weight[3] = -1.0 must be finite and not negative"),
        ({"weight": [1] * 5}, TypeError, "weight must hold floats"),
        ({"input_nodes": [1, 1]}, ValueError, "input_nodes[1] = 1 repeats"),
        ({"edge_time": TIMES["edge_time"]}, ValueError, "edge_time needs input_time"),
        ({"input_time": TIMES["input_time"]}, ValueError, "input_time needs edge_time"),
        ({"temporal_strategy": "last"}, ValueError, "temporal_strategy='last' needs edge_time"),
        (TIMES | {"temporal_strategy": "first"}, ValueError, "first"),
        (TIMES | {"edge_time": [1, 2]}, ValueError, "edge_time must have shape (5,), one for each edge, not (2,)"),
        (TIMES | {"input_nodes": [0]}, ValueError, "input_time must have shape (1,), one for each input node"),
        (TIMES | {"edge_time": [1, 2, np.nan, 4, 5]}, ValueError, "edge_time[2] is NaN"),
        (TIMES | {"edge_time": np.zeros(5, "datetime64[D]")}, TypeError, '.astype("int64")'),
        (TIMES | {"input_time": [5, 5, 2.5, 5]}, TypeError, "input_time[2] = 2.5 is float64, and the int64 of"),
        ({"edge_time": np.ones(5, "f4"), "input_time": [0.7] * 4}, TypeError, "Give both in one dtype"),
        ({"edge_time": np.ones(5, "u8"), "input_time": [-1] * 4}, TypeError, "Give both in one dtype"),
        ({"edge_time": np.ones(5), "input_time": [2**53 + 1] * 4}, TypeError, "Give both in one dtype"),
        (TIMES | {"node": {"batch": np.ones(4)}}, ValueError, "node['batch'] needs a name that no other column has"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(changes, kind, words):
    with raises(kind, "NeighborLoader", words):
        make(**changes)
