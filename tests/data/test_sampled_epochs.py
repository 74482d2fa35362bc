"""The loaders of links, types and times as datasets, and whole training loops on them."""

import pickle
import tracemalloc

import mindspore as ms
import numpy as np
import pytest
from subgraph_reference import named
from support import bits

import ms_ops_gnn as gnn
from ms_ops_gnn.data import HeteroNeighborLoader, LinkNeighborLoader, NeighborLoader

# For each kind of loader, the columns of its items' numbers and of their mask.
KINDS = {
    "timed nodes": ("input_id", "seed_mask"),
    "links": ("input_id", "label_mask"),
    "timed links": ("input_id", "label_mask"),
    "types": ("b.node_id", "b.seed_mask"),
}


def make(kind, nodes=60, **options):
    """Its items are 0 to 49, in 5 batches."""
    rng, options = np.random.default_rng(0), {"batch_size": 11, "shuffle": True, "seed": 1} | options
    edges, times, x = rng.integers(nodes, size=(2, 8 * nodes)), rng.random(8 * nodes), rng.random((nodes, 1), "f")
    if kind == "types":
        relations, counts = {("a", "to", "b"): edges, ("b", "to", "a"): edges[::-1]}, {"a": nodes, "b": nodes}
        return HeteroNeighborLoader(relations, counts, [2, 2], input_nodes=("b", range(50)), **options)
    options |= {"node": {"x": x}} | ({"edge_time": times} if "timed" in kind else {})
    if kind == "timed nodes":
        return NeighborLoader.from_edge_index(
            edges, nodes, [2, 2], input_nodes=range(50), input_time=times[:50], **options
        )
    options |= {"edge_label_time": times[:50]} if "timed" in kind else {}
    return LinkNeighborLoader(edges, nodes, [2, 2], edge_label_index=edges[:, :50], neg_ratio=1, **options)


@pytest.mark.parametrize(("kind", "buckets"), list(zip(KINDS, (2, 2, None, 2))))
def test_workers_and_shards_give_the_epochs_of_a_plain_loop(kind, buckets):
    plain = make(kind, buckets=buckets)
    epochs, (numbers, mask) = [list(plain), list(plain)], map(plain.column_names.index, KINDS[kind])
    assert len({bits(batch) for epoch in epochs for batch in epoch}) == 10
    assert list(map(bits, pickle.loads(pickle.dumps(plain)))) == list(map(bits, plain))
    items = []
    for shard, workers in enumerate((1, 2)):
        iterator = (
            make(kind, buckets=buckets)
            .dataset(workers, 2, shard)
            .create_tuple_iterator(num_epochs=2, output_numpy=True)
        )
        for epoch in epochs:
            batches = list(map(tuple, iterator))
            assert len(batches) == 3 and list(map(bits, batches[: 3 - shard])) == list(map(bits, epoch[shard::2]))
            items += [item for batch in batches for item in batch[numbers][np.flatnonzero(batch[mask])] if item >= 0]
    assert sorted(items) == sorted([*range(50)] * 2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_run_has_few_shapes(kind):
    assert len({tuple(column.shape for column in batch) for batch in make(kind, buckets=2, epochs=30)}) <= 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_batch_makes_no_array_that_is_as_long_as_the_graph(kind):
    nodes = 40_000
    loader = make(kind, nodes, batch_size=2)
    tracemalloc.start()
    try:
        next(iter(loader))
        assert tracemalloc.get_traced_memory()[1] < nodes
    finally:
        tracemalloc.stop()


class LinkRegression(ms.nn.Cell):
    """Fits a link's label by a weight times the product of its ends' summed neighbours."""

    def __init__(self):
        super().__init__()
        self.weight = ms.Parameter(ms.Tensor(0.5))

    def construct(self, x, edge_index, edge_label_index, edge_label, label_mask):
        h = gnn.spmm_coo(x, edge_index[1], edge_index[0], dim_size=x.shape[0], ignore_negative=True)
        scores = gnn.sddmm_coo(h, h, edge_label_index[0], edge_label_index[1], ignore_negative=True).reshape(-1)
        is_real = label_mask.astype(ms.float32)
        return ((self.weight * scores - edge_label) ** 2 * is_real).sum() / is_real.sum().clip(1)


def test_training_on_padded_links_in_a_shard_gives_the_losses_of_numpy_on_plain_ones():
    plain, weight, expected = make("timed links"), 0.5, []
    for _ in range(2):
        for batch in named(plain)[1::2]:
            h = np.bincount(batch["edge_index"][1], batch["x"][batch["edge_index"][0], 0], len(batch["x"]))
            scores = h[batch["edge_label_index"]].prod(0)
            errors = weight * scores - batch["edge_label"]
            weight, expected = weight - 0.1 * 2 * (errors * scores).mean(), [*expected, (errors**2).mean()]
        expected.append(0)
    net, losses = LinkRegression(), []
    columns = ["x", "edge_index", "edge_label_index", "edge_label", "label_mask"]
    note = ms.train.LambdaCallback(on_train_step_end=lambda c: losses.append(float(c.original_args().net_outputs)))
    model = ms.train.Model(net, optimizer=ms.nn.SGD(net.trainable_params(), 0.1))
    model.train(2, make("timed links", buckets=1).dataset(1, 2, 1).project(columns), [note])
    np.testing.assert_allclose([*losses, float(net.weight)], [*expected, weight], 1e-4)
