"""Buckets, collation and the loader of whole graphs, against loops over the graphs."""

import re

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ms_ops_gnn.data import Buckets, GraphLoader, collate

NAMES = {"node": ["x", "kind"], "edge": ["length"], "graph": ["y", "cell"]}
SIZES = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 7)), min_size=1, max_size=9)


def make(sizes, dtype="int64"):
    """A cell has 3 rows, as a graph may have nodes or edges."""
    rng = np.random.default_rng(0)
    return [
        {
            "x": rng.random((nodes, 2), np.float32) + 1,
            "kind": np.arange(nodes, dtype=np.int8) + 1,
            "edge_index": rng.integers(max(nodes, 1), size=(2, edges * (nodes > 0)), dtype=dtype),
            "length": rng.random(edges * (nodes > 0)) + 1,
            "y": number,
            "cell": rng.random((3, 3)),
            "name": "left out",
        }
        for number, (nodes, edges) in enumerate(sizes)
    ]


def assert_same(batches, expected):
    assert len(batches) == len(expected)
    for batch, other in zip(batches, expected):
        assert len(batch) == len(other)
        for column, values in zip(batch, other):
            np.testing.assert_array_equal(column, values, strict=True)


@given(SIZES, st.sampled_from(["int32", "int64"]), st.booleans())
def test_each_graph_can_be_read_back_and_the_rest_is_padding(sizes, dtype, is_padded):
    graphs = make(sizes, dtype)
    padding = {"buckets": Buckets([(4, 9), (13, 20)]), "num_graphs": 9} if is_padded else {}
    out, node, edge = collate(graphs, **NAMES, **padding), 0, 0
    for number, graph in enumerate(graphs):
        nodes, edges = slice(node, node + len(graph["x"])), slice(edge, edge + len(graph["length"]))
        found = out["x"][nodes], out["kind"][nodes], out["length"][edges], out["y"][number], out["cell"][number]
        assert_same([found], [[graph[name] for name in ("x", "kind", "length", "y", "cell")]])
        assert (out["edge_index"][:, edges] - node).tolist() == graph["edge_index"].tolist()
        assert (out["batch"][nodes] == number).all() and out["ptr"][number] == node
        node, edge = nodes.stop, edges.stop
    rooms = (*padding["buckets"].fit(node, edge), 9) if is_padded else (node, edge, len(graphs))
    for (kind, names), count, room in zip(NAMES.items(), (node, edge, len(graphs)), rooms):
        assert out[f"{kind}_mask"].dtype == bool
        assert out[f"{kind}_mask"].tolist() == [True] * count + [False] * (room - count)
        assert all(len(out[name]) == room and not out[name][count:].any() for name in names)
    assert out["edge_index"][:, edge:].tolist() == [[-1] * (rooms[1] - edge)] * 2
    assert out["batch"][node:].tolist() == [-1] * (rooms[0] - node)
    assert out["ptr"][len(graphs) :].tolist() == [node] * (rooms[2] + 1 - len(graphs))
    assert {out[name].dtype.name for name in ("edge_index", "batch", "ptr")} == {dtype}
    assert " ".join(out) == "x kind edge_index length y cell batch ptr node_mask edge_mask graph_mask"


def test_lists_tensors_and_graphs_with_no_attributes():
    graphs = [{"edge_index": [[0], [1]], "num_nodes": 3}, {"edge_index": ms.Tensor([[1], [0]]), "num_nodes": 2}]
    out = collate(iter(graphs), graph="num_nodes")
    assert [out[name].tolist() for name in ("edge_index", "ptr", "num_nodes")] == [[[0, 4], [1, 3]], [0, 3, 5], [3, 2]]


@pytest.mark.parametrize("nothing", [[[], []], [], np.zeros((2, 0), np.float32)])
def test_empty_lists_take_the_dtype_and_the_shape_of_the_other_graphs(nothing):
    lone = {"edge_index": nothing, "num_nodes": 1, "attr": []}
    pair = {"edge_index": np.int32([[0], [1]]), "num_nodes": 2, "attr": np.float32([[5, 6]])}
    out = collate([lone, pair, lone], edge="attr")
    assert_same([[out["edge_index"], out["attr"]]], [[np.int32([[1], [2]]), pair["attr"]]])
    assert_same([[collate([lone], edge="attr")["edge_index"]]], [[np.zeros((2, 0), np.int64)]])


def test_clouds_need_no_edge_index():
    clouds = [{"pos": np.full((count, 3), count, np.float32)} for count in (2, 0, 3)]
    out = collate(clouds, "pos", buckets=Buckets([(6,)]))
    assert (out["pos"][:, 0].tolist(), out["batch"].tolist()) == ([2, 2, 3, 3, 3, 0], [0, 0, 2, 2, 2, -1])
    assert (out["edge_index"].shape, out["edge_mask"].shape, out["ptr"].tolist()) == ((2, 0), (0,), [0, 2, 2, 5])
    mixed = collate([clouds[0], clouds[2] | {"edge_index": np.int32([[0], [2]])}], "pos")
    assert_same([[mixed["edge_index"]]], [[np.int32([[2], [4]])]])
    for buckets in (None, 1, Buckets([(6,)])):
        loader = GraphLoader(clouds, 2, "pos", buckets=buckets)
        batches = list(loader.dataset().create_dict_iterator(num_epochs=1, output_numpy=True))
        assert [batch["pos"][batch["node_mask"], 0].tolist() for batch in batches] == [[2, 2], [3, 3, 3]]
        assert not any(batch["edge_mask"].any() for batch in batches)


def second(**changes):
    graphs = make([(2, 1), (3, 2), (4, 0)])
    graphs[1] = {name: value for name, value in (graphs[1] | changes).items() if value is not None}
    return lambda: collate(graphs, **NAMES)


GOOD, HUGE = make([(2, 1), (3, 2)]), {"edge_index": np.zeros((2, 0), np.int32), "num_nodes": 2**30}
ERRORS = [
    (
        second(edge_index=[[0, 1], [2, 3]]),
        ValueError,
        "collate: graphs[1]['edge_index'][1, 1] = 3 is out of range for 3",
    ),
    (second(edge_index=[[-1, 1], [2, 0]]), ValueError, "graphs[1]['edge_index'][0, 0] = -1 is out of range"),
    (second(edge_index=[[0, 1, 2]]), ValueError, "graphs[1]['edge_index'] must have shape [2, edges], not (1, 3)"),
    (second(edge_index=np.zeros((2, 2))), TypeError, "graphs[1]['edge_index'] must be int32 or int64, not float64"),
    (second(edge_index=np.zeros((2, 2), np.int32)), TypeError, "['edge_index'] is int32, but int64 in graphs[0]"),
    (second(edge_index=None), ValueError, "graphs[1]['length'] has shape (2,), but that graph has 0 edges"),
    (second(length=None), ValueError, "graphs[1] has no 'length', only ['x', "),
    (second(length=np.ones(3)), ValueError, "graphs[1]['length'] has shape (3,), but that graph has 2 edges"),
    (second(num_nodes=4), ValueError, "graphs[1]['x'] has shape (3, 2), but that graph has 4 nodes"),
    (second(num_nodes=3.0), TypeError, "graphs[1]['num_nodes'] must be an int, not 3.0"),
    (second(x=1.0), ValueError, "graphs[1]['x'] = 1.0 has no row for each node"),
    (second(x=np.ones((3, 5), np.float32)), ValueError, "(3, 5), which does not go with (2, 2) in graphs[0]"),
    (second(x=np.ones((3, 2))), TypeError, "graphs[1]['x'] is float64, but float32 in graphs[0]"),
    (second(y=[1]), ValueError, "graphs[1]['y'] has shape (1,), which does not go with () in graphs[0]"),
    (second(y="one"), TypeError, "graphs[1]['y'] must hold numbers"),
    (lambda: collate([]), ValueError, "collate: graphs is empty"),
    (lambda: collate(GOOD[0]), TypeError, "graphs must be a list of dicts, not dict"),
    (lambda: collate([(1, 2)]), TypeError, "graphs[0] must be a dict of arrays, not tuple"),
    (lambda: collate(GOOD), ValueError, "graphs[0] needs a 'num_nodes'"),
    (lambda: collate([HUGE, HUGE]), ValueError, "2147483648 nodes are too many for an edge_index of int32"),
    (lambda: collate(GOOD, ["x"], ["x"]), ValueError, "edge[0] = 'x' is already a column"),
    (lambda: collate(GOOD, ["x", "batch"]), ValueError, "node[1] = 'batch' is already a column"),
    (lambda: collate(GOOD, 3), TypeError, "node[0] must be an attribute's name, not 3"),
    (lambda: collate(GOOD, "x", num_graphs=1), ValueError, "num_graphs must be at least 2, not 1"),
    (lambda: collate(GOOD, "x", buckets=[(9, 9)]), TypeError, "buckets must be a Buckets"),
    (lambda: collate(GOOD, "x", buckets=Buckets([(9,)])), ValueError, "must be (nodes, edges), not (9,)"),
    (lambda: Buckets([]), ValueError, "Buckets: sizes is empty"),
    (lambda: Buckets([8, 16]), TypeError, "sizes[0] must be a tuple such as (nodes, edges), not 8"),
    (lambda: Buckets([(8, 0)]), ValueError, "sizes[0][1] must be at least 1, not 0"),
    (lambda: Buckets([(8, 9), (16, 8)]), ValueError, "sizes[1] = (16, 8) must hold the size before it, (8, 9)"),
    (lambda: Buckets([(8, 9)]).fit(1), ValueError, "got 1 lengths, but a size has 2"),
    (lambda: Buckets.from_samples([1, 2]), ValueError, "a row of lengths for each batch, not shape (2,)"),
    (lambda: Buckets.from_samples([[1.5]]), TypeError, "samples must hold integers, not float64"),
    (lambda: Buckets.from_samples([[1, -2]]), ValueError, "samples[0, 1] = -2 is negative"),
    (lambda: GraphLoader(iter(GOOD), 1), TypeError, "GraphLoader: graphs must be a list of dicts"),
    (lambda: GraphLoader(GOOD, 0), ValueError, "batch_size must be at least 1, not 0"),
    (lambda: GraphLoader(GOOD, 3, drop_last=True), ValueError, "2 graphs make no batch of 3"),
    (lambda: GraphLoader(GOOD, 1, shuffle="no"), TypeError, "shuffle must be a bool, not 'no'"),
    (lambda: GraphLoader(GOOD, 1, buckets=True), TypeError, "buckets must be an int, not True"),
    (lambda: GraphLoader(GOOD, 1)[2], IndexError, "batch 2 is out of range for 2 batches"),
    (lambda: GraphLoader([*GOOD, {}], 1, "x")[2], ValueError, "GraphLoader: graphs[2] has no 'x'"),
]


@pytest.mark.parametrize(("call", "kind", "words"), ERRORS, ids=range(len(ERRORS)))
def test_bad_input(call, kind, words):
    with pytest.raises(kind, match=re.escape(words)):
        call()


def test_a_batch_takes_the_first_size_that_holds_it_or_the_last_doubled():
    buckets = Buckets([(4, 10), (8, 12)])
    fits = [buckets.fit(*lengths) for lengths in [(0, 0), (4, 10), (5, 1), (1, 11), (9, 1), (1, 25)]]
    assert fits == [(4, 10), (4, 10), (8, 12), (8, 12), (16, 24), (32, 48)]


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 999)), min_size=1), st.integers(1, 4))
def test_chosen_sizes_are_few_and_hold_their_samples(samples, count):
    buckets = Buckets.from_samples(samples, count)
    assert len(buckets.sizes) <= count and all(buckets.fit(*sample) in buckets.sizes for sample in samples)


def test_sizes_follow_the_samples():
    assert Buckets.from_samples([(10, 30)] * 9 + [(100, 200)] * 5).sizes == ((10, 30), (105, 210))
    assert len(Buckets.from_samples([(nodes, 2 * nodes) for nodes in range(1000, 1030)]).sizes) == 1


@given(SIZES, st.integers(1, 4), st.booleans(), st.booleans(), st.sampled_from([None, 1, 2, 3]))
def test_an_epoch_has_each_graph_once_in_at_most_that_many_shapes(sizes, batch_size, shuffle, drop_last, buckets):
    graphs, drop_last = make(sizes), drop_last and batch_size <= len(sizes)
    loader = GraphLoader(graphs, batch_size, **NAMES, shuffle=shuffle, buckets=buckets, drop_last=drop_last, epochs=3)
    batches = [dict(zip(loader.column_names, batch)) for batch in loader]
    numbers = [batch["y"][batch["graph_mask"]] for batch in batches]
    for epoch in np.concatenate(numbers).reshape(3, -1).tolist():
        assert len(set(epoch)) == len(epoch) == len(graphs) - drop_last * (len(graphs) % batch_size)
        assert shuffle or epoch == list(range(len(epoch)))
    padding = {"buckets": loader.buckets, "num_graphs": batch_size} if buckets else {}
    loader.set_epoch(0)
    assert_same(loader, [collate([graphs[i] for i in part], **NAMES, **padding).values() for part in numbers])
    assert not buckets or len({tuple(column.shape for column in batch) for batch in loader}) <= buckets


def test_the_sizes_hold_the_unluckiest_batch_and_waste_little_on_the_others():
    sizes = np.random.default_rng(0).integers(5, 50, 2000)
    loader = GraphLoader(make(zip(sizes, 2 * sizes)), 100, "x", shuffle=True, buckets=3)
    assert loader.buckets.sizes[-1] == (np.sort(sizes)[-100:].sum(), 2 * np.sort(sizes)[-100:].sum())
    assert sum(len(batch[0]) for batch in loader) < 1.15 * sizes.sum()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_dataset_carries_batches_with_no_edges_or_no_nodes(workers):
    loader = GraphLoader(make([(0, 0), (3, 0), (2, 5)]), 1, **NAMES)
    assert_same(list(loader.dataset(workers).create_tuple_iterator(num_epochs=1, output_numpy=True)), list(loader))
