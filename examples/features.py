"""Node features as the layers take them."""

from __future__ import annotations

import mindspore as ms
import numpy as np

from examples.dataset import Dataset


def node_features(data: Dataset, nodes: range | None = None) -> ms.Tensor | ms.CSRTensor:
    """The features of `nodes` (default: all), sparse where most are zero. Nodes past the last one get zeros.

    Counts, such as Cora's words, are scaled to sum to 1 for each node, as in the papers. A graph with no features gets
    one-hot ones, so that the first layer learns a vector for each node.
    """
    nodes = range(data.num_nodes) if nodes is None else nodes
    if data.x is None:
        col = np.arange(data.num_nodes)[nodes.start : nodes.stop]
        row, values, width = col - nodes.start, np.ones(len(col), np.float32), data.num_nodes
    else:
        x = data.x[nodes.start : nodes.stop]
        if (data.x >= 0).all() and (data.x == np.rint(data.x)).all():
            x = x / x.sum(1, keepdims=True).clip(1)
        if np.count_nonzero(data.x) > data.x.size // 10:
            return ms.Tensor(np.pad(x, [(0, len(nodes) - len(x)), (0, 0)]))
        row, col = np.nonzero(x)
        values, width = x[row, col], x.shape[1]
    indptr = np.searchsorted(row, np.arange(len(nodes) + 1))
    return ms.CSRTensor(ms.Tensor(indptr, ms.int32), ms.Tensor(col, ms.int32), ms.Tensor(values), (len(nodes), width))
