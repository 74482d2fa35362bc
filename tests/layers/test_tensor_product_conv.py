"""TensorProductConv on every device. tests/equivariant has the rest."""

import mindspore as ms
import numpy as np
from support import assert_close, to_arrays, to_tensors
from support.tensor_products import convolve, inputs_for

from ms_ops_gnn import nn


def test_values_and_gradients_with_padding():
    irreps, rng = ("3x0e+2x1o", "2x0e+1o", "0e+1o+1e"), np.random.default_rng(0)
    conv = nn.TensorProductConv(*irreps)
    x, edge_index, edge_attr, weight = inputs_for(conv, rng)
    edge_index[0, 2], edge_attr[2], weight[2] = -1, np.nan, np.nan
    graph, floats = nn.Graph(ms.Tensor(edge_index), 4, ignore_negative=True), (x, edge_attr, weight)

    def call(x, edge_attr, weight):
        return conv(x, graph, edge_attr, weight)

    def expected(x, edge_attr, weight):
        return convolve(irreps, x, edge_index, edge_attr, weight)

    assert_close(to_arrays(call(*to_tensors(floats))), expected(*floats))
    cotangent = rng.standard_normal(expected(*floats).shape, np.float32)
    gradients = ms.ops.GradOperation(get_all=True, sens_param=True)(call)(*to_tensors((*floats, cotangent)))
    for n, gradient in enumerate(to_arrays(gradients)):
        other = rng.standard_normal(gradient.shape)  # The layer is linear in each.
        change = (expected(*floats[:n], other, *floats[n + 1 :]) * cotangent).sum()
        np.testing.assert_allclose((gradient * other).sum(), change, 1e-4)
