"""Compares MLP, TopKPooling and knn_interpolate with the real PyG's, from its state_dict."""

import inspect

import mindspore as ms
import numpy as np
from support import array, assert_close, is_float, to_tensors

from ms_ops_gnn import nn

RNG = np.random.default_rng(0)
X, BATCH = array(RNG.normal(size=(45, 4))), np.repeat([0, 1, 2], [25, 5, 15])
GRAPHS = {"x": X, "edge_index": RNG.integers(0, 45, (2, 90)), "edge_attr": array(RNG.normal(size=90)), "batch": BATCH}
MLPS = [
    {"channel_list": [4, 8, 6, 3]},
    {"channel_list": [4, 8, 3], "norm": None, "act": "leaky_relu", "act_kwargs": {"negative_slope": 0.2}},
    {"channel_list": [4, 8, 3], "plain_last": False, "act": "prelu", "norm_kwargs": {"eps": 0.1}},
    {"in_channels": 4, "hidden_channels": 5, "out_channels": 2, "num_layers": 3, "act_first": True, "bias": False},
]
POOLS = [{}, {"ratio": 0.6, "multiplier": 2.0}, {"ratio": 0.8}, {"ratio": 7}, {"ratio": None, "min_score": 0.1}]
CALLS = [("MLP", options, {"x": X}) for options in MLPS]
CALLS += [("TopKPooling", {"in_channels": 4} | options, GRAPHS) for options in POOLS]


def test_cells(ask_peer):
    outcomes = ask_peer("torch_geometric", [("cell_outcome", *call) for call in CALLS])
    for (name, options, inputs), (before, after, results, gradients) in zip(CALLS, outcomes):
        cell, given, label = getattr(nn, name)(**options).set_train(), to_tensors(inputs), f"{name} {options}"
        cell.load_state_dict(to_tensors(before), strict=True)
        cosines = ms.Tensor(array(np.cos(np.arange(results[0].size)).reshape(results[0].shape)))

        def loss(x, cell=cell, given=given, cosines=cosines):
            out = cell(**given | {"x": x})
            out = out if isinstance(out, tuple) else (out,)
            return (out[0] * cosines).sum(), *out

        weights = {key: value for key, value in cell.parameters_and_names() if value.requires_grad}
        (_, *ours), (for_x, for_weights) = ms.value_and_grad(loss, 0, list(weights.values()), True)(given["x"])
        found = dict(zip(weights, for_weights), x=for_x)
        assert found.keys() == gradients.keys(), label
        pairs = [*zip(ours, results, strict=True), *((found[key], gradients[key]) for key in found)]
        for one, other in pairs + [(value, after[key]) for key, value in cell.parameters_and_names()]:
            assert one.asnumpy().dtype == other.dtype, label
            tolerance = 1e-4 if is_float(other) else 0
            np.testing.assert_allclose(one.asnumpy(), other, tolerance, tolerance, err_msg=label)


def test_knn_interpolate(ask_peer):
    pos = array(RNG.normal(size=(45, 3)))
    clouds = {"x": X[::2], "pos_x": pos[::2], "pos_y": pos}
    calls = [clouds, clouds | {"batch_x": BATCH[::2], "batch_y": BATCH, "k": 4}]
    results = ask_peer("torch_geometric", [("knn_interpolate", call) for call in calls])
    for call, theirs in zip(calls, results):
        assert_close(nn.knn_interpolate(**to_tensors(call)).asnumpy(), theirs)


def test_names_and_defaults(ask_peer):
    ours = {
        "TopKPooling.__init__": nn.TopKPooling.__init__,
        "TopKPooling.forward": nn.TopKPooling.construct,
        "knn_interpolate": nn.knn_interpolate,
        "MLP.__init__": nn.MLP.__init__,
    }
    signatures = ask_peer("torch_geometric", [("signature", f"torch_geometric.nn:{path}") for path in ours])
    for (path, function), signature in zip(ours.items(), signatures):
        own = [(p.name, p.default) for p in inspect.signature(function).parameters.values()]
        theirs = [each[:2] for each in signature if each[2] != inspect.Parameter.VAR_KEYWORD]
        # PyG takes all but the first of an MLP's by keyword.
        assert dict(own) == dict(theirs) if path == "MLP.__init__" else own[: len(theirs)] == theirs
