"""The checkpoints that each release saved load whole, and give the values that it gave."""

import mindspore as ms
import numpy as np
import pytest
from stored_layers import MODELS, outputs_of, path_of


@pytest.mark.parametrize("release", MODELS)
def test_a_released_checkpoint_gives_the_same_values(release):
    model, stored = MODELS[release](), ms.load_checkpoint(path_of(release, "ckpt"))
    assert {name: value.shape for name, value in stored.items()} == {p.name: p.shape for p in model.get_parameters()}
    assert ms.load_param_into_net(model, stored, strict_load=True) == ([], [])
    np.testing.assert_allclose(outputs_of(model), np.load(path_of(release, "npy")), rtol=1e-5, atol=1e-5)
