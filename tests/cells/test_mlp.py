"""nn.MLP against NumPy, alone and as the network of a layer."""

import math

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import EDGES, NODES, normal, parameters_of, tensor
from support import array, assert_close, raises, to_arrays

from ms_ops_gnn import nn

X = normal(0, NODES, 4)
ACTS = {
    None: lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "LeakyReLU": lambda x: np.where(x > 0, x, 0.01 * x),
    "prelu": lambda x: np.where(x > 0, x, 0.25 * x),
    "elu": lambda x: np.where(x > 0, x, np.expm1(x)),
    "gelu": lambda x: x * (1 + np.vectorize(math.erf)(x / 2**0.5)) / 2,
    "silu": lambda x: x / (1 + np.exp(-x)),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    ms.ops.abs: np.abs,
}


def reference(p, x, act="relu", plain_last=True, act_first=False, training=True, **_):
    count = sum(name.startswith("lins") and name.endswith("weight") for name in p)
    for i in range(count):
        x = x @ p[f"lins.{i}.weight"].T + p.get(f"lins.{i}.bias", 0)
        if plain_last and i == count - 1:
            break
        x, norm = ACTS[act](x) if act_first else x, f"norms.{i}.module."
        if norm + "weight" in p:
            mean, variance = (x.mean(0), x.var(0)) if training else (p[norm + "running_mean"], p[norm + "running_var"])
            x = (x - mean) / np.sqrt(variance + 1e-5) * p[norm + "weight"] + p[norm + "bias"]
        x = x if act_first else ACTS[act](x)
    return x


OPTIONS = [{}, {"norm": None}, {"plain_last": False}, {"act_first": True, "bias": [False, True, False]}]


@pytest.mark.parametrize("options", OPTIONS + [{"act": act} for act in ACTS], ids=str)
def test_values_in_training_and_then_in_evaluation(options):
    ms.set_seed(0)
    mlp = nn.MLP([4, 3, 6, 2], **options)
    for training in (True, False):
        expected = reference(parameters_of(mlp), X, **options, training=training)
        np.testing.assert_allclose(mlp.set_train(training)(tensor(X)).asnumpy(), expected, 1e-3, 1e-3)


def test_pygs_state_loads_strictly():
    mlp = nn.MLP(in_channels=4, hidden_channels=3, out_channels=2, num_layers=2)
    state = {f"norms.0.module.{name}": normal(1, 3) ** 2 for name in ("weight", "bias", "running_mean", "running_var")}
    state |= {"lins.0.weight": normal(2, 3, 4), "lins.0.bias": normal(3, 3)}
    state |= {"lins.1.weight": normal(4, 2, 3), "lins.1.bias": normal(5, 2)}
    assert {parameter.name for parameter in mlp.get_parameters()} == set(state)
    counter = {"norms.0.module.num_batches_tracked": ms.Tensor(7)}
    mlp.load_state_dict({name: tensor(value) for name, value in state.items()} | counter, strict=True)
    assert_close(mlp(tensor(X)).asnumpy(), reference(state, X, training=False))
    mlp.reset_parameters()
    new = parameters_of(mlp)
    assert (new["norms.0.module.running_var"] == 1).all() and 0 < np.abs(new["lins.0.weight"]).max() <= 0.5


def test_dropout_spares_a_plain_last_layer_and_evaluation():
    x, mlp = tensor(np.ones((2000, 2))), nn.MLP([2, 2], 0.25, None, None, False)
    whole, dropped = mlp(x).asnumpy(), mlp.set_train()(x).asnumpy()
    assert abs((dropped == 0).mean() - 0.25) < 0.04
    assert_close(dropped, whole * (dropped != 0) / 0.75)
    assert nn.MLP([2, 2], 0.5).set_train()(x).asnumpy().all()
    assert not nn.MLP([2, 2], [0.5]).set_train()(x).asnumpy().all()


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_the_result_has_the_dtype_of_x(dtype):
    mlp, x = nn.MLP([4, 3, 2], 0.5, "elu"), ms.Tensor(array(X, dtype))
    expected = reference(parameters_of(mlp), x.asnumpy().astype(float), "elu", training=False)
    assert_close(mlp(x).asnumpy(), expected, dtype)
    assert nn.GINConv(mlp).set_train()(x, ms.Tensor(EDGES)).dtype == x.dtype


def test_more_axes_other_norms_and_no_rows():
    mlp = nn.MLP([4, 3, 2], norm=None)
    assert_close(mlp(tensor(normal(1, 2, 5, 4))).asnumpy(), reference(parameters_of(mlp), normal(1, 2, 5, 4)))
    out = nn.MLP([4, 3], 0.0, None, lambda width: ms.nn.LayerNorm([width]), False)(tensor(X)).asnumpy()
    assert np.abs(out.mean(1)).max() < 1e-5
    mlp = nn.MLP([4, 3, 2], act="tanh").set_train()
    out, gradients = ms.value_and_grad(mlp, None, mlp.trainable_params())(tensor(X[:0]))
    assert out.shape == (0, 2) and not any(each.any() for each in to_arrays(gradients))


def test_hooks_and_subclasses_are_called_inside_a_layer():
    class Doubled(nn.MLP):
        def construct(self, x, mask=None):
            return 2 * super().construct(x, mask)

    doubled, calls, no_edges = Doubled([4, 3, 2]).set_train(), [], ms.Tensor(EDGES[:, :0])
    doubled.lins[0].register_forward_hook(lambda *_: calls.append(1))
    assert_close(nn.GINConv(doubled)(tensor(X), no_edges).asnumpy(), 2 * reference(parameters_of(doubled), X))
    assert calls == [1]


ATTR, IS_REAL = normal(1, EDGES.shape[1], 4), np.arange(NODES + 2) < NODES
PADDED = np.r_[X, normal(2, 2, 4) + 9], np.c_[EDGES, [-1, -1]], np.r_[ATTR, ATTR[:1]]


class Model(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.gin, self.gine = nn.GINConv(nn.MLP([4, 3, 4])), nn.GINEConv(nn.MLP([4, 5, 4], act="leaky_relu"))
        self.edge, self.head = nn.EdgeConv(nn.MLP([8, 3], plain_last=False), "add"), nn.MLP([3, 3, 1])

    def construct(self, x, edges, attr, mask):
        graph = nn.Graph(edges, x.shape[0], ignore_negative=True, node_mask=mask)
        out = self.head(self.edge(self.gine(self.gin(x, graph), graph, attr), graph), mask)
        return (out * out * mask.astype(ms.float32).reshape(-1, 1)).sum()


def model_reference(p):
    def run(prefix, rows, **options):
        return reference({k[len(prefix) :]: v for k, v in p.items() if k.startswith(prefix)}, rows, **options)

    sources, targets, to_nodes = *EDGES, np.eye(NODES)[EDGES[1]].T
    x = run("gin.nn.", X + to_nodes @ X[sources])
    x = run("gine.nn.", x + to_nodes @ np.maximum(x[sources] + ATTR, 0), act="LeakyReLU")
    x = to_nodes @ run("edge.nn.", np.c_[x[targets], x[sources] - x[targets]], plain_last=False)
    return (run("head.", x) ** 2).sum()


@pytest.mark.parametrize("mode", ["eager", "jit"])
def test_padding_reaches_no_loss_or_gradient(mode):
    ms.set_seed(0)
    model = Model().set_train()
    p, names = parameters_of(model), [name for name, each in model.parameters_and_names() if each.requires_grad]
    function = ms.value_and_grad(model, None, model.trainable_params())

    def step(*given):
        return function(*given)

    given = tensor(PADDED[0]), ms.Tensor(PADDED[1]), tensor(PADDED[2]), ms.Tensor(IS_REAL)
    loss, gradients = to_arrays((ms.jit(step) if mode == "jit" else step)(*given))
    np.testing.assert_allclose(loss, model_reference(p), 1e-4)
    for name, gradient in zip(names, gradients):
        way = normal(3, *gradient.shape)
        ahead, behind = (model_reference(p | {name: p[name] + h * way}) for h in (1e-6, -1e-6))
        np.testing.assert_allclose((gradient * way).sum(), (ahead - behind) / 2e-6, 2e-3, 2e-3, err_msg=name)


def test_one_graph_serves_any_number_of_rows(graph_mode):
    mlp = nn.MLP([4, 3, 2], [1e-9, 0]).set_train()
    mlp.set_inputs(ms.Tensor(shape=[None, 4], dtype=ms.float32), ms.Tensor(shape=[None], dtype=ms.bool_))
    out = mlp(tensor(PADDED[0]), ms.Tensor(IS_REAL)).asnumpy()
    np.testing.assert_allclose(out[:NODES], reference(parameters_of(mlp), X), 1e-4, 1e-4)
    assert mlp(tensor(X[:0]), ms.Tensor(IS_REAL[:0])).shape == (0, 2) and len(mlp.compile_cache) == 1


ERRORS = [
    (lambda: nn.MLP([-1, 2]), ValueError, "channel_list[0] must be at least 1, not -1"),
    (lambda: nn.MLP([4]), ValueError, "at least two sizes"),
    (lambda: nn.MLP(4, out_channels=2), TypeError, "num_layers must be an int, not None"),
    (lambda: nn.MLP([4, 2], out_channels=3), ValueError, "give channel_list, or in_channels"),
    (lambda: nn.MLP([4, 3, 2], 1.5), ValueError, "dropout must be at least 0 and below 1, not 1.5"),
    (lambda: nn.MLP([4, 3, 2], [0.5]), ValueError, "dropout has 1 entries, but there are 2 layers"),
    (lambda: nn.MLP([4, 3, 2], act="bent"), ValueError, "unknown act 'bent'"),
    (lambda: nn.MLP([4, 3, 2], act_kwargs={"slope": 1}), TypeError, "does not take act_kwargs={'slope': 1}"),
    (lambda: nn.MLP([4, 3, 2], norm="graph_norm"), ValueError, "not 'graph_norm'"),
    (lambda: nn.MLP([3, 2])(tensor(X)), ValueError, "x must have shape [nodes, 3]"),
    (lambda: nn.MLP([4, 3, 2])(tensor(X[None])), ValueError, "with no batch axis"),
    (lambda: nn.MLP([4, 2])(tensor(X), ms.Tensor([0] * NODES)), TypeError, "mask must be a Tensor of bools"),
]


@pytest.mark.parametrize(("call", "kind", "words"), ERRORS, ids=range(len(ERRORS)))
def test_bad_input(call, kind, words):
    with raises(kind, "MLP", words):
        call()
