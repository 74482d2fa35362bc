"""A small graph, two layers, and an aggregation in NumPy."""

import numpy as np
from support import array

from ms_ops_gnn.nn import MessagePassing

EDGES = np.array([[0, 1, 2, 3, 3, 4, 2], [1, 0, 1, 2, 1, 0, 2]])
PADDED = np.insert(EDGES, [0, 3], [[-1, 2], [1, -1]], 1)


def normal(*shape):
    return array(np.random.default_rng(sum(shape)).standard_normal(shape))


X, W = normal(5, 3), normal(7)


def reduced(messages, index, size, function=np.sum):
    return np.array([function(messages[index == i], 0) if i in index else 0 * messages[0] for i in range(size)])


class Plain(MessagePassing):
    def forward(self, edge_index, size=None, **kwargs):
        return self.propagate(edge_index, size, **kwargs)


class Difference(Plain):
    def message(self, x_i, x_j, w=None, *, shift=0.0):
        return (x_j - x_i + shift) * (1 if w is None else w.view(-1, 1))

    def update(self, aggr_out, scale=1):
        return aggr_out * scale
