"""A model of each release's layers. `python stored_layers.py 0_2`, run at that release, wrote its files for good."""

import sys
from pathlib import Path

import mindspore as ms
import numpy as np

from ms_ops_gnn import nn

X = ms.Tensor(np.sin(np.arange(20.0)).reshape(5, 4), ms.float32)
EDGES = ms.Tensor([[0, 1, 2, 3, 3, 0], [1, 2, 2, 0, 1, 4]])
ATTR, TYPES = ms.Tensor(np.cos(np.arange(12.0)).reshape(6, 2), ms.float32), ms.Tensor([0, 1, 1, 0, 1, 0])


def network(inputs):
    return ms.nn.SequentialCell(ms.nn.Dense(inputs, 3), ms.nn.BatchNorm1d(3), ms.nn.ReLU())


class First(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.gcn, self.sage, self.gat = nn.GCNConv(4, 3), nn.SAGEConv(4, 3, project=True), nn.GATConv(4, 3, 2)

    def construct(self, x, edges, attr, types):
        return self.gcn(x, edges), self.sage(x, edges), self.gat(x, edges)


class Second(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.first, self.norm, self.listed = First(), nn.MaskedBatchNorm(4), ms.nn.CellList()
        self.gin, self.edge_conv = nn.GINConv(network(4), train_eps=True), nn.EdgeConv(network(8))
        self.rgcn = nn.RGCNConv(4, 3, 2, num_bases=2)
        self.listed.append(nn.GINEConv(network(4), edge_dim=2))
        self.listed.append(nn.GATConv((4, 4), 3, edge_dim=2, fill_value=0.5, residual=True))
        self.listed.append(nn.GATv2Conv(4, 3, edge_dim=2, share_weights=True))
        self.listed.append(nn.TransformerConv(4, 3, beta=True, edge_dim=2))

    def construct(self, x, edges, attr, types):
        outputs = self.norm(x), self.gin(x, edges), self.edge_conv(x, edges), self.rgcn(x, edges, types)
        for layer in self.listed:
            outputs += (layer(x, edges, attr),)
        return self.first(x, edges, attr, types) + outputs


MODELS = {"0_1": First, "0_2": Second}


def path_of(release, suffix):
    return str(Path(__file__).with_name(f"layers_{release}.{suffix}"))


def outputs_of(model):
    return np.hstack([out.asnumpy() for out in model(X, EDGES, ATTR, TYPES)])


if __name__ == "__main__":
    release, model = sys.argv[1], MODELS[sys.argv[1]]()
    for parameter in model.get_parameters():
        values = np.random.uniform(0.1 if "var" in parameter.name else -1, 1, parameter.shape)
        parameter.set_data(ms.Tensor(values, ms.float32))
    ms.save_checkpoint(model, path_of(release, "ckpt"))
    np.save(path_of(release, "npy"), outputs_of(model))
