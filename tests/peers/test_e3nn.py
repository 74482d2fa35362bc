"""spherical_harmonics and TensorProductConv give e3nn's numbers."""

import itertools
from types import SimpleNamespace

import numpy as np
from support import assert_close, to_arrays, to_tensors
from support.tensor_products import inputs_for

from ms_ops_gnn import nn, utils
from ms_ops_gnn.utils._coupling import coupling


def test_harmonics_and_couplings(ask_peer):
    vectors = np.r_[np.random.default_rng(0).standard_normal((9, 3)), np.eye(3), np.zeros((1, 3))]
    options = list(itertools.product([True, False], ["component", "norm", "integral"]))
    degrees = [ls for ls in itertools.product(range(6), repeat=3) if 2 * max(ls) <= sum(ls)]
    arguments = [{"l": list(range(9)), "x": vectors, "normalize": a, "normalization": b} for a, b in options]
    calls = [("call", "e3nn.o3:spherical_harmonics", each) for each in arguments]
    calls += [("call", "e3nn.o3:wigner_3j", dict(zip(("l1", "l2", "l3"), ls))) for ls in degrees]
    theirs = ask_peer("e3nn", calls)
    for option, values in zip(options, theirs):
        assert_close(to_arrays(utils.spherical_harmonics(to_tensors(vectors), 8, *option)), values, "float64")
    for ls, table in zip(degrees, theirs[len(options) :]):
        np.testing.assert_allclose(coupling(*ls), table, atol=1e-6, err_msg=str(ls))


def test_the_layer_is_nequips_product(ask_peer):
    every = "+".join(f"2x{degree}{parity}" for degree in range(4) for parity in "eo")
    cases = [(every, "0e+1o+2e+3o", every), ("5x1o+3x0e+2x2e", "2x1o+3x0e", "2e+1o+1e+0e")]
    layers = [nn.TensorProductConv(*irreps) for irreps in cases]
    inputs = [inputs_for(conv, np.random.default_rng(0)) for conv in layers]
    calls = [("e3nn_product", irreps, None, {}, given) for irreps, given in zip(cases, inputs)]
    for conv, given, (attributes, out) in zip(layers, inputs, ask_peer("e3nn", calls)):
        assert conv.irreps_out == attributes["irreps_out"]
        assert_close(to_arrays(conv(*to_tensors(given))), out)


def test_from_e3_with_other_instructions_and_normalisations(ask_peer):
    irreps = "3x1o+2x2e", "2x1o+1x0e", "2x1o+1x3e+3x1o+3x1e+1x0o"
    listed = [(1, 0, 0, "uvu", True, 0.3), (0, 0, 3, "uvu", True), (0, 1, 2, "uvu", True), (0, 1, 2, "uvu", True, 2.0)]
    rng = np.random.default_rng(0)
    x, edge_attr, weight = (rng.standard_normal(shape, np.float32) for shape in ((4, 19), (7, 7), (7, 16)))
    given = x, rng.integers(0, 4, (2, 7)), edge_attr, weight
    options = [{}, {"irrep_normalization": "norm", "path_normalization": "path", "out_var": [2, 1, 3, 1, 1]}]
    for attributes, out in ask_peer("e3nn", [("e3nn_product", irreps, listed, each, given) for each in options]):
        conv = nn.TensorProductConv.from_e3(SimpleNamespace(**attributes, named_buffers=attributes["buffers"].copy))
        assert_close(to_arrays(conv(*to_tensors(given))), out)
