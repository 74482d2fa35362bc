"""Compares layers on MessagePassing with those that PyG ships, from one state_dict."""

from pathlib import Path

import mindspore as ms
import numpy as np
import pytest
from support import to_tensors

from benchmarks.own_layers import models, ours

NODES, WIDTH = 13, 8
EDGES = np.random.default_rng(0).integers(NODES - 1, size=(2, 50))
GIVEN = {name: models.inputs(name, WIDTH, EDGES, NODES) for name in models.LAYERS}


@pytest.fixture(scope="module")
def outcomes(ask_peer):
    calls = [("call", "benchmarks.own_layers.pyg:outcome", {"name": name, **given}) for name, given in GIVEN.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        return dict(zip(GIVEN, ask_peer("torch_geometric", calls)))


@pytest.mark.parametrize("name", models.LAYERS)
def test_the_result_and_the_gradients_are_pygs(name, outcomes):
    (state, expected, gradients), layer = outcomes[name], ours.layer(name, WIDTH)
    named, (x, *rest) = dict(layer.parameters_and_names()), to_tensors(tuple(GIVEN[name].values()))
    assert set(dict(state)) - set(named) <= {"kernel_size", "is_open_spline"}
    assert ms.load_param_into_net(layer, {key: ms.Parameter(value) for key, value in state})[0] == []
    np.testing.assert_allclose(layer(x, *rest).asnumpy(), expected, 1e-4, 1e-5)
    found = ms.grad(lambda x: ms.ops.square(layer(x, *rest)).sum(), 0, list(named.values()) or None)(x)
    found = dict(zip(("x", *named), (found[0], *found[1]) if named else (found,)))
    for key, gradient in gradients:
        np.testing.assert_allclose(found[key].asnumpy(), gradient, 1e-3, 1e-4, err_msg=key)
