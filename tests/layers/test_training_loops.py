"""Whole training loops in drawn combinations, against the plainest form of each, and against NumPy once trained."""

import itertools
import random

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import CHANNELS, EDGES, NODES, X, gat, gcn, normal, parameters_of, sage, tensor

from ms_ops_gnn import nn

Y, EXTRA = normal(7, NODES, 3), 2
LAYERS = {
    "gcn": (lambda: nn.GCNConv(CHANNELS, 3), lambda p, x: gcn(p, x)),
    "sage": (lambda: nn.SAGEConv(CHANNELS, 3), lambda p, x: sage(p, x, x, EDGES)),
    "gat": (lambda: nn.GATConv(CHANNELS, 3), lambda p, x: gat(p, x, x, EDGES)),
    "gin": (lambda: nn.GINConv(ms.nn.SequentialCell(ms.nn.Dense(CHANNELS, 3), ms.nn.BatchNorm1d(3))), None),
}
MODES, FORMS = ["eager", "jitted model", "jitted step"], ["edge_index", "kept", "built", "padded"]


class Model(ms.nn.Cell):
    """Its lists are filled as PyG's examples fill theirs."""

    def __init__(self, kind, form):
        super().__init__()
        self.convs, self.norms = ms.nn.CellList(), ms.nn.CellList()
        self.convs.append(LAYERS[kind][0]())
        self.norms.append(nn.MaskedBatchNorm(3))
        self.form, self.graph = form, nn.Graph(ms.Tensor(EDGES), NODES)

    def construct(self, x, edges, mask):
        graph = self.graph if self.form == "kept" else edges
        if self.form in ("built", "padded"):
            graph = nn.Graph(edges, x.shape[0], ignore_negative=self.form == "padded", node_mask=mask)
        return self.norms[0](self.convs[0](x, graph), mask)

    def reset_parameters(self):
        for cell in *self.convs, *self.norms:
            cell.reset_parameters()


def history(kind, mode, form, folder):
    """What a user sees: two folds of training, with an evaluation after each, and one of the first's checkpoint."""
    model, extra = Model(kind, form), EXTRA if form == "padded" else 0
    x, y = (tensor(np.pad(values, ((0, extra), (0, 0)))) for values in (X, Y))
    given = x, ms.Tensor(np.pad(EDGES, ((0, 0), (0, extra)), constant_values=-1)), ms.Tensor(np.arange(len(x)) < NODES)
    network, optimizer = ms.jit(model) if mode == "jitted model" else model, ms.nn.SGD(model.trainable_params(), 0.02)

    def loss(*given):
        error = network(*given) - y
        return (error * error).sum()

    differentiate = ms.value_and_grad(loss, None, optimizer.parameters)

    def step(*given):
        value, gradients = differentiate(*given)
        optimizer(gradients)
        return value

    def predict(*given):
        return network(*given)

    step, predict = (ms.jit(step), ms.jit(predict)) if mode == "jitted step" else (step, predict)
    seen, path = [], str(folder / f"{mode}.ckpt")
    for fold in range(2):
        ms.set_seed(fold)
        model.reset_parameters()
        model.set_train()
        predict(*given)
        seen += [step(*given).asnumpy() for _ in range(3)]
        model.set_train(False)
        seen.append(predict(*given).asnumpy()[:NODES])
        if fold == 0:
            ms.save_checkpoint(model, path)
    assert ms.load_param_into_net(model, ms.load_checkpoint(path)) == ([], [])
    return model, [*seen, predict(*given).asnumpy()[:NODES]]


def drawn_cases():
    """Each layer in each mode, and each form in each mode."""
    draw = random.Random(20)
    return [case for mode in MODES for case in zip(LAYERS, itertools.repeat(mode), draw.sample(FORMS, len(FORMS)))]


@pytest.mark.needs_cann("stock optimiser")
@pytest.mark.parametrize(("kind", "mode", "form"), drawn_cases())
def test_train_reset_save_load_and_evaluate(kind, mode, form, tmp_path):
    model, seen = history(kind, mode, form, tmp_path)
    for actual, plain in zip(seen, history(kind, "eager", "edge_index", tmp_path)[1]):
        np.testing.assert_allclose(actual, plain, rtol=1e-3, atol=1e-3)
    assert seen[2] < seen[0] != seen[4]
    np.testing.assert_array_equal(seen[-1], seen[3])
    if reference := LAYERS[kind][1]:
        rows, norm = reference(parameters_of(model.convs[0]), X), parameters_of(model.norms[0])
        rows = (rows - norm["running_mean"]) / np.sqrt(norm["running_var"] + 1e-5)
        np.testing.assert_allclose(seen[-1], rows * norm["weight"] + norm["bias"], atol=1e-4)


def test_names_that_were_distinct_stay():
    model = Model("sage", "kept")
    assert [parameter.name for parameter in model.trainable_params()][::3] == ["0.lin_l.weight", "0.weight"]
    assert next(iter(Model("gcn", "kept").parameters_dict())) == "convs.0.bias"


@pytest.mark.legacy_kernels
def test_a_compiled_wrapper_trains_on_after_its_network_is_evaluated(graph_mode):
    norm = nn.MaskedBatchNorm(CHANNELS)
    wrapper = ms.nn.SequentialCell([norm]).set_train()
    first = wrapper(tensor(X)).asnumpy()
    norm.set_train(False)
    np.testing.assert_array_equal(wrapper(tensor(X)).asnumpy(), first)
