import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_close, bits, raises, run, to_arrays
from support.inputs import Inputs

from ms_ops_gnn.data import Buckets, NeighborLoader
from ms_ops_gnn.nn import Graph, SAGEConv

NODES = 300
GRAPH = Inputs(degrees=np.random.default_rng(0).integers(0, 12, NODES), cols=NODES)


def make(**changes):
    arguments = {"indptr": GRAPH.indptr, "indices": GRAPH.col, "num_neighbors": [3, 2], "batch_size": 16}
    arguments |= {"input_nodes": np.arange(10, 80), "node": {"x": GRAPH.row_features}, "shuffle": True, "seed": 3}
    return NeighborLoader(**arguments | {"edge": {"attr": GRAPH.edge_features}} | changes)


def named(loader):
    return [dict(zip(loader.column_names, batch)) for batch in loader]


def seeds_of(batches):
    return np.concatenate([batch["node_id"][batch["seed_mask"]] for batch in batches]).tolist()


@given(
    fanouts=st.lists(st.integers(-1, 4), max_size=3),
    batch_size=st.integers(10, 90),
    buckets=st.sampled_from([None, 1, 3, Buckets([(5, 5)])]),
    shuffle=st.booleans(),
    seed=st.integers(0, 2**70),
)
def test_any_epoch_is_subgraphs_around_each_input_node_once(fanouts, batch_size, buckets, shuffle, seed):
    batches = named(make(num_neighbors=fanouts, batch_size=batch_size, buckets=buckets, shuffle=shuffle, seed=seed))
    assert sorted(seeds_of(batches)) == list(range(10, 80)) and shuffle != (seeds_of(batches) == list(range(10, 80)))
    for batch in batches:
        is_node, is_edge = batch["node_mask"], batch["edge_mask"]
        node_id, edge_id = batch["node_id"][is_node], batch["edge_id"][is_edge]
        sources, targets = node_id[batch["edge_index"][:, is_edge]]
        assert (sources == GRAPH.col[edge_id]).all() and (targets == GRAPH.sorted_row[edge_id]).all()
        assert (batch["x"][is_node] == GRAPH.row_features[node_id]).all()
        assert (batch["attr"][is_edge] == GRAPH.edge_features[edge_id]).all()
        assert not batch["x"][~is_node].any() and not batch["attr"][~is_edge].any()
        assert {*batch["node_id"][~is_node], *batch["edge_id"][~is_edge], *batch["edge_index"][:, ~is_edge].flat} <= {
            -1
        }
        assert (batch["nodes_per_hop"].sum(), batch["edges_per_hop"].sum()) == (len(node_id), len(edge_id))
        assert len(is_node) >= min(batch_size, 70) if buckets else is_node.all() and is_edge.all()


def test_with_every_neighbour_it_is_neighbor_sample():
    weight = GRAPH.edge_chances
    batch = named(make(num_neighbors=[-1, -1], weight=weight, shuffle=False))[0]
    expected = run("neighbor_sample", GRAPH.indptr, GRAPH.col, np.arange(10, 26), [-1, -1], weight=weight)
    rest = (batch[name] for name in ("node_id", "edge_id", "nodes_per_hop", "edges_per_hop"))
    assert_close((*batch["edge_index"][::-1], *rest), expected)
    repeated = named(make(num_neighbors=[50], replace=True, shuffle=False))[0]
    assert len(repeated["edge_id"]) == 50 * np.count_nonzero(GRAPH.degrees[10:26])


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_seed_repeats_and_each_epoch_differs(shuffle):
    three, one = list(map(bits, make(epochs=3, shuffle=shuffle))), make(shuffle=shuffle)
    assert len({*three, *map(bits, make(seed=4, shuffle=shuffle))}) == 20
    for epoch in (2, 0, 1):
        one.set_epoch(epoch)
        assert [bits(one[i]) for i in range(-5, 0)] == three[5 * epoch :][:5]
    batches = named(make(epochs=2, shuffle=shuffle))
    assert (seeds_of(batches[:5]) != seeds_of(batches[5:])) == shuffle


def test_other_forms_of_the_arguments():
    expected, x = list(map(bits, make())), GRAPH.row_features
    tensors = {"indptr": ms.Tensor(GRAPH.indptr), "indices": ms.Tensor(GRAPH.col), "node": {"x": ms.Tensor(x)}}
    views = {"indices": GRAPH.col.repeat(2)[::2], "node": {"x": np.asfortranarray(x)}}
    for changes in (tensors, views, {"input_nodes": np.isin(np.arange(NODES), range(10, 80))}):
        assert list(map(bits, make(**changes))) == expected
    assert list(map(bits, make(drop_last=True))) == expected[:4]
    assert sorted(seeds_of(named(make(input_nodes=None)))) == list(range(NODES))
    with pytest.raises(IndexError, match="batch 5 is out of range for 5 batches"):
        make()[5]


def test_worker_processes_give_the_same_batches():
    """The parent's pool of threads and MindSpore's own are running when it forks, and a batch is worth threads."""
    options = {"num_neighbors": [900, 9], "replace": True, "weight": GRAPH.edge_chances, "buckets": 2}
    run("neighbor_sample", GRAPH.indptr, GRAPH.col, np.arange(99), [900], True)
    batches = make(**options).dataset(2).create_tuple_iterator(num_epochs=1, output_numpy=True)
    assert [bits(tuple(batch)) for batch in batches] == list(map(bits, make(**options)))


def test_a_long_run_has_few_shapes():
    def shapes(buckets):
        return {tuple(part.shape for part in batch) for batch in make(epochs=60, buckets=buckets)}

    assert len(shapes(None)) > 100 and len(shapes(3)) <= 4 and len(shapes(1)) <= 2


def test_padding_changes_no_loss_and_no_gradient_and_every_neighbour_gives_those_of_the_whole_graph():
    first, second = SAGEConv(3, 4), SAGEConv(4, 1)

    def loss(x, edge_index, counted):
        graph = Graph(edge_index, x.shape[0], ignore_negative=True)
        return (second(ms.ops.relu(first(x, graph)), graph).reshape(-1) * counted).sum()

    def outcome(x, edge_index, seed_mask, **_):
        differentiate = ms.value_and_grad(loss, None, first.trainable_params() + second.trainable_params())
        return to_arrays(differentiate(ms.Tensor(x), ms.Tensor(edge_index), ms.Tensor(seed_mask, ms.float32)))

    plain, padded = (named(make(num_neighbors=[-1, -1], buckets=size))[4] for size in (None, Buckets([(400, 900)])))
    edge_index = np.stack([GRAPH.col, GRAPH.sorted_row])
    whole = outcome(GRAPH.row_features, edge_index, np.isin(np.arange(NODES), seeds_of([plain])))
    assert_close(outcome(**plain), whole)
    assert_close(outcome(**padded), whole)


@pytest.mark.parametrize("buckets", [None, 2, Buckets([(20, 30, 10, 20, 5, 5)])], ids=["plain", "planned", "doubled"])
def test_layers_that_compute_only_their_targets_give_the_seeds_the_same_rows(buckets):
    def layer(x, edge_index, targets):
        sources, rows = edge_index[:, edge_index[0] >= 0]
        out = x[:targets].copy()
        np.add.at(out, rows, np.sin(x[sources]))
        return out

    batches = named(make(num_neighbors=[3, 2, 2], buckets=buckets, layered=True, epochs=4))
    for batch in batches:
        whole = few = batch["x"]
        for k in range(3):
            is_target = batch[f"target_mask_{k}"]
            whole = layer(whole, batch["edge_index"], len(whole))
            few = layer(few, batch[f"edge_index_{k}"], len(is_target))
            assert is_target.sum() == batch["nodes_per_hop"][: 3 - k].sum() and len(few) == len(is_target)
            assert bits(few[is_target]) == bits(whole[: is_target.sum()])
        assert len(few) == (16 if buckets else batch["seed_mask"].sum())
    assert buckets is None or len({tuple(part.shape for part in batch.values()) for batch in batches}) <= 3


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"indptr": GRAPH.indptr.astype(np.uint32)}, TypeError, "int32 or int64, got uint32"),
        ({"indices": GRAPH.col.astype(">i8")}, TypeError, "int32 or int64, got >i8"),
        ({"indices": GRAPH.col[None]}, ValueError, "indices must be 1-D"),
        ({"indices": GRAPH.col + NODES}, ValueError, f"is out of range for size {NODES}"),
        ({"weight": np.ones(3)}, ValueError, "weight must have shape"),
        ({"num_neighbors": [3, -2]}, ValueError, "num_neighbors[1] = -2 is negative"),
        ({"num_neighbors": 3}, TypeError, "num_neighbors must be a list"),
        ({"batch_size": 0}, ValueError, "batch_size must be at least 1, not 0"),
        ({"batch_size": 71, "drop_last": True}, ValueError, "70 input nodes make no batch of 71"),
        ({"input_nodes": []}, ValueError, "0 input nodes make no batch"),
        ({"input_nodes": [4, 300]}, ValueError, "input_nodes[1] = 300 is out of range for 300 nodes"),
        ({"input_nodes": [4, 9, 4]}, ValueError, "input_nodes[2] = 4 repeats"),
        ({"input_nodes": [True]}, ValueError, "a mask of 300 nodes, not of shape (1,)"),
        ({"input_nodes": [0.5]}, TypeError, "input_nodes must hold integers or booleans"),
        ({"node": GRAPH.row_features}, TypeError, "node must be a dict"),
        ({"node": {"y": np.zeros(7)}}, ValueError, "node['y'] has shape (7,), but there are 300 nodes"),
        ({"node": {"y": ["a"] * NODES}}, TypeError, "node['y'] must hold numbers"),
        ({"edge": {"x": GRAPH.edge_weights}}, ValueError, "edge['x'] needs a name that no other column has"),
        ({"shuffle": "yes"}, TypeError, "shuffle must be a bool"),
        ({"seed": 1.5}, TypeError, "seed must be an int"),
        ({"buckets": [(9, 9)]}, TypeError, "buckets must be a Buckets"),
        ({"buckets": Buckets([(9, 9)]), "layered": True}, ValueError, "(nodes, edges) for each of 2 layers"),
        (
            {"buckets": Buckets([(9, 9, 10, 9)]), "layered": True},
            ValueError,
            "from the largest down, not (9, 9, 10, 9)",
        ),
        ({"buckets": Buckets([(9,)])}, ValueError, "each size of buckets must be (nodes, edges)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(changes, kind, words):
    with raises(kind, "NeighborLoader", words):
        make(**changes)[0]
