"""One small use of each path of MessagePassing and HeteroConv, for every device and route."""

import mindspore as ms
import numpy as np
import pytest
from support import assert_close

from ms_ops_gnn import nn

EDGES, X = np.array([[0, 1, -1, 2], [1, 0, -1, 1]]), np.float32([[1, 2], [3, 5], [4, 9]])
W = np.float32([2, 3, np.nan, 4])


class Scaled(nn.MessagePassing):
    def construct(self, x, edge_index, w):
        return self.propagate(edge_index, x=x, w=w)

    def message(self, x_j, w):
        return w.reshape(-1, 1) * x_j


class Gaps(Scaled):
    def message(self, x_i, x_j, w):
        return w.reshape(-1, 1) * (x_j - x_i)


@pytest.mark.legacy_kernels("UnsortedSegmentMax")  # The maximum of the py_method route.
@pytest.mark.parametrize("compile", [lambda function: function, ms.jit], ids=["eager", "jit"])
def test_a_padded_graph(compile):
    one, other = ("a", "scaled", "a"), ("a", "gaps", "a")
    conv = nn.HeteroConv({one: Scaled(), other: Gaps()})

    def forward(x, edge_index, w):
        graph = nn.Graph(edge_index, 3, ignore_negative=True)
        return conv({"a": x}, {one: graph, other: graph}, {one: w, other: w})["a"]

    def both(*given):
        return ms.value_and_grad(forward)(*given)

    out, gradient = compile(both)(ms.Tensor(X), ms.Tensor(EDGES), ms.Tensor(W))
    matrix = 2 * np.array([[0, 3, 0], [2, 0, 4], [0, 0, 0]]) - np.diag([3, 6, 0])
    assert_close(out.asnumpy(), matrix @ X)
    assert_close(gradient.asnumpy(), matrix.T @ np.ones((3, 2)))
