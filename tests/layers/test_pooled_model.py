"""What is composed of stock operators and ours, on each device. tests/cells and tests/utilities have the details."""

import mindspore as ms
import numpy as np
import pytest
from cells.test_mlp import reference
from cells.test_pooling import clouds, interpolated, top_k
from layers.layer_reference import parameters_of
from support import padded, to_arrays, to_tensors, utils_reference

from ms_ops_gnn import gather_rows, nn, sddmm_coo, utils

pytestmark = pytest.mark.legacy_kernels("Assign", "BiasAdd", "BiasAddGrad")


class Model(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.mlp, self.pool = nn.MLP([3, 4, 3]), nn.TopKPooling(3)

    def construct(self, x, edges, batch, pos):
        edges = utils.to_undirected(edges, ignore_negative=True)
        edges, weight = utils.gcn_norm(edges, None, x.shape[0], ignore_negative=True)
        x, edges, weight, _, perm, _ = self.pool(self.mlp(x), edges, weight, batch, None, True)
        dense = utils.to_dense_adj(edges, None, weight, x.shape[0], None, True)
        kept, up = gather_rows(pos, perm, 0, True), nn.knn_interpolate(x, pos, pos, batch, batch)
        return up, dense, sddmm_coo(kept, pos, perm, perm, "div", True)


def expected(p, x, edges, batch, pos):
    edges, weight = utils_reference.gcn_norm(utils_reference.to_undirected(edges), None, len(x))
    x = reference({k[4:]: v for k, v in p.items() if k.startswith("mlp.")}, x, training=False)
    x, edges, weight, _, perm, _ = top_k(p["pool.select.weight"], x, edges, weight, batch)
    x, kept, ratios = padded(x.T, len(pos), 0).T, padded(pos[perm].T, len(pos), 0).T, np.zeros(pos.shape)
    ratios[: len(perm)] = kept[perm] / pos[perm]
    return interpolated(x, pos, pos, batch, batch), utils_reference.to_dense_adj(edges, None, weight, len(x)), ratios


@pytest.mark.parametrize("mode", ["eager", "compiled"])
def test_a_padded_model(mode):
    ms.set_seed(0)
    model, (x, edges, _, batch, pos) = Model(), clouds(7)

    def call(*given):
        return model(*given)

    results = (ms.jit(call) if mode == "compiled" else call)(*to_tensors((x, padded(edges, 23), batch, pos)))
    for found, wanted in zip(to_arrays(results), expected(parameters_of(model), x, edges, batch, pos)):
        np.testing.assert_allclose(found, wanted, 1e-4, 1e-5)
