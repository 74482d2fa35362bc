"""Trains a two-layer GCN on a graph split by target node over several workers. Start it with msrun.

Each worker holds a range of nodes: their features, their activations and the edges that point at them.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import communication, nn, ops
from tqdm import tqdm

from examples import dataset
from examples.features import node_features
from ms_ops_gnn import spmm_csr
from ms_ops_gnn.nn import GCNConv, Graph

HIDDEN = 16


class GatherRows(nn.Cell):
    """Joins every worker's rows. MindSpore's own gradient for AllGather needs ReduceScatter, which CPUs lack."""

    def __init__(self, mine: range) -> None:
        super().__init__()
        self.start, self.stop = mine.start, mine.stop
        self.all_gather, self.all_reduce = ops.AllGather(), ops.AllReduce()

    def construct(self, rows: ms.Tensor) -> ms.Tensor:
        return self.all_gather(rows)

    def bprop(self, rows: ms.Tensor, out: ms.Tensor, dout: ms.Tensor) -> tuple[ms.Tensor]:
        return (self.all_reduce(dout.contiguous())[self.start : self.stop].contiguous(),)


def my_graph(data: dataset.Dataset, mine: range, gather: GatherRows) -> Graph:
    """The edges into this worker's nodes, with one loop each and GCN's weights, from all nodes to these."""
    source, target = data.edge_index
    keep, loops = (target >= mine.start) & (target < mine.stop) & (source != target), np.array(mine, np.int32)
    source, target = np.hstack([data.edge_index[:, keep], [loops, loops]])
    scale = gather(ms.Tensor(np.bincount(target - mine.start) ** -0.5, ms.float32)).asnumpy()
    edges = ms.Tensor(np.stack([source, target - mine.start]))
    return Graph(edges, (len(scale), len(mine)), ms.Tensor(scale[source] * scale[target]))


class SplitGCN(nn.Cell):
    def __init__(self, inputs: int, classes: int, graph: Graph, gather: GatherRows) -> None:
        super().__init__()
        self.first, self.second = GCNConv(inputs, HIDDEN, bias=False).lin, GCNConv(HIDDEN, classes, bias=False).lin
        self.graph, self.gather = graph, gather

    def propagate(self, rows: ms.Tensor) -> ms.Tensor:
        graph = self.graph
        return spmm_csr(self.gather(rows), graph.indptr, graph.indices, graph.weight, transposed=graph.transposed)

    def construct(self, x: ms.Tensor | ms.CSRTensor) -> ms.Tensor:
        # Each linear map comes first, so that only its narrow output crosses the network.
        return self.propagate(self.second(ops.relu(self.propagate(self.first(x)))))


def main() -> None:
    parser = argparse.ArgumentParser(prog="msrun ... python -m examples.distributed", description=__doc__)
    dataset.add_arguments(parser, labelled=True)
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--save", type=Path, metavar="NPZ", help="write each epoch's weights, loss and gradients")
    arguments = parser.parse_args()
    data = dataset.from_arguments(arguments)
    assert data.y is not None
    if "MS_ROLE" not in os.environ:
        parser.error("start this with msrun, as `make distributed` does")
    ms.set_device("CPU")
    communication.init("mccl")
    rank, workers = communication.get_rank(), communication.get_group_size()

    share = -(-data.num_nodes // workers)  # AllGather needs equal shares, so the last is padded with isolated nodes.
    mine, (train_nodes, _, test_nodes) = range(rank * share, (rank + 1) * share), data.split()
    gather, all_reduce, classes = GatherRows(mine), ops.AllReduce(), int(data.y.max()) + 1
    x, labels = node_features(data, mine), np.pad(data.y, (0, share * workers - data.num_nodes))[mine]
    ms.set_seed(1)  # Every worker starts from the same weights.
    model = SplitGCN(x.shape[1], classes, my_graph(data, mine, gather), gather)
    weights = model.trainable_params()
    optimizer, cross_entropy = nn.Adam(weights, 0.01, weight_decay=5e-4), nn.SoftmaxCrossEntropyWithLogits(sparse=True)
    # Weights rather than a selection, because a worker may own no training node.
    targets, counted = ms.Tensor(labels.clip(0)), ms.Tensor(np.isin(mine, train_nodes) / len(train_nodes), ms.float32)
    my_part = ms.value_and_grad(lambda: ops.mul(cross_entropy(model(x), targets), counted).sum(), None, weights)

    history = []
    for _ in (progress := tqdm(range(arguments.epochs), unit="epoch", disable=rank != 0)):
        loss, gradients = my_part()
        loss, *gradients = (all_reduce(tensor.contiguous()) for tensor in (loss.reshape(1), *gradients))
        if arguments.save:
            history.append([tensor.asnumpy().copy() for tensor in (loss, *weights, *gradients)])
        optimizer(tuple(gradients))
        progress.set_postfix_str(f"loss {loss.asnumpy()[0]:.4f}", refresh=False)

    right = (model(x).asnumpy().argmax(1) == labels) & np.isin(mine, test_nodes)
    accuracy = all_reduce(ms.Tensor([right.sum() / len(test_nodes)], ms.float32)).asnumpy()[0]
    if rank == 0:
        print(f"{data}; {workers} workers with {share:,} nodes each; test accuracy {accuracy:.1%}", flush=True)
        if arguments.save:
            names = "loss", "first", "second", "first_gradient", "second_gradient"
            np.savez(arguments.save, **dict(zip(names, map(np.stack, zip(*history)))))


if __name__ == "__main__":
    main()
