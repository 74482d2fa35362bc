"""Coupling coefficients, and what TensorProductConv makes of them."""

import itertools
from types import SimpleNamespace

import mindspore as ms
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FLOATS, array, assert_close, raises, rotations, to_arrays, to_tensors
from support.tensor_products import blocks, convolve, inputs_for, width

from ms_ops_gnn import nn, utils
from ms_ops_gnn.utils._coupling import coupling

IRREPS = ("3x0e+2x1o+2e", "0e+1o+2e", "0e+1o+1e+2e")
TERMS = st.builds("{}x{}{}".format, st.integers(1, 3), st.integers(0, 4), st.sampled_from("eo"))
ANY_IRREPS = st.lists(TERMS, min_size=1, max_size=3).map("+".join)


def call(conv, *inputs):
    return to_arrays(conv(*to_tensors(inputs)))


def test_no_rotation_changes_a_coupling():
    matrix = rotations.random_orthogonal(np.random.default_rng(0), 1)
    actions = [rotations.action(f"{degree}e", matrix) for degree in range(11)]
    for l1, l2 in itertools.product(range(6), repeat=2):
        for l3 in range(abs(l1 - l2), l1 + l2 + 1):
            table = coupling(l1, l2, l3)
            turned = np.einsum("ijk,ia,jb,kc->abc", table, actions[l1], actions[l2], actions[l3], optimize=True)
            np.testing.assert_allclose(turned, table, atol=1e-10)
            np.testing.assert_allclose(np.linalg.norm(table), 1)


def test_two_vectors_give_their_dot_and_cross_products():
    conv, a, b = nn.TensorProductConv("1o", "1o", "1e+0e"), array([1, 2, 3]), array([-2, 0, 5])
    assert (conv.irreps_out, conv.weight_numel) == ("1x0e+1x1e", 2)
    out = call(conv, a[None], np.zeros((2, 1), int), b[None], array([[1, 2]]))
    assert_close(out[0], np.r_[a @ b / 3**0.5, 2 * np.cross(a, b) / 2**0.5])


@pytest.mark.parametrize("determinant", [1, -1])
def test_a_crystal_that_is_turned_or_inverted_gives_features_that_are(determinant):
    rng, irreps = np.random.default_rng(0), "2x0e+0o+1e+3x1o+2e+2o+3e+2x3o+4e"
    conv = nn.TensorProductConv(irreps, "0e+1o+2e+3o+4e", irreps)
    x, edge_index, _, weight = inputs_for(conv, rng, dtype=np.float64)
    pos, cell, shifts = rng.standard_normal((4, 3)), rng.standard_normal((3, 3)), rng.choice([-1, 1], (7, 3))

    def features(x, pos, cell):
        harmonics = utils.spherical_harmonics(utils.edge_vectors(*to_tensors((pos, edge_index, shifts, cell))), 4)
        return call(conv, x, edge_index, harmonics, weight)

    before = features(x, pos, cell)
    assert np.abs(before).max(0).min() > 1e-4
    for matrix in (determinant * np.eye(3), *(rotations.random_orthogonal(rng, determinant) for _ in range(2))):
        after = features(x @ rotations.action(irreps, matrix), pos @ matrix + 1.5, cell @ matrix)
        np.testing.assert_allclose(after, before @ rotations.action(conv.irreps_out, matrix), atol=1e-9)


@settings(max_examples=30)
@given(irreps=st.tuples(ANY_IRREPS, ANY_IRREPS, ANY_IRREPS), nodes=st.integers(0, 4), edges=st.integers(0, 6))
def test_any_irreps_on_any_small_graph(irreps, nodes, edges):
    kinds = itertools.product(*map(blocks, irreps))
    assume(any(abs(a[1] - b[1]) <= c[1] <= a[1] + b[1] and a[2] * b[2] == c[2] for a, b, c in kinds))
    conv = nn.TensorProductConv(*irreps)
    inputs = inputs_for(conv, np.random.default_rng(0), nodes, edges if nodes else 0)
    out = call(conv, *inputs)
    assert_close(out, convolve(irreps, *inputs))
    assert out.shape == (nodes, width(conv.irreps_out))


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_result_has_the_dtype_of_x(dtype):
    conv = nn.TensorProductConv(*IRREPS)
    x, *others = inputs_for(conv, np.random.default_rng(0))
    x, others = x.round(1).astype(float), [np.rint(values).astype(values.dtype) for values in others]
    assert_close(call(conv, array(x, dtype), *others), convolve(IRREPS, array(x, dtype).astype(float), *others), dtype)


def test_two_sets_of_nodes_and_a_graph_that_holds_edge_attr():
    conv = nn.TensorProductConv(*IRREPS)
    x, edge_index, edge_attr, weight = inputs = inputs_for(conv, np.random.default_rng(0))
    graph = nn.Graph(ms.Tensor(edge_index), (4, 6), edge_attr=ms.Tensor(edge_attr))
    for edges in ((edge_index, edge_attr), (graph, None)):
        assert_close(call(conv, (x, np.zeros((6, 1), np.float32)), *edges, weight), convolve(IRREPS, *inputs, 6))


class Padded(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.TensorProductConv(*IRREPS)

    def construct(self, x, edge_index, pos, weight):
        harmonics = utils.spherical_harmonics(utils.edge_vectors(pos, edge_index, ignore_negative=True), 2)
        return self.conv(x, nn.Graph(edge_index, x.shape[0], ignore_negative=True), harmonics, weight)

    def case(self, nodes, edges, seed=0):
        """Its inputs, of which the first edge is padding, and its result."""
        rng = np.random.default_rng(seed)
        (x, edge_index, _, weight), pos = inputs_for(self.conv, rng, nodes, edges), array(rng.random((nodes, 3)))
        edge_index[1] = (edge_index[0] + rng.integers(1, nodes, edges)) % nodes
        harmonics = rotations.harmonics(pos[edge_index[0]] - pos[edge_index[1]], 2)
        edge_index[:, :1] = -1
        return (x, edge_index, pos, weight), convolve(IRREPS, x, edge_index, harmonics, weight)


def test_one_exported_graph_serves_every_size(graph_mode, tmp_path):
    model = Padded()
    shapes = [None, 14], [2, None], [None, 3], [None, model.conv.weight_numel]
    blanks = [ms.Tensor(shape=shape, dtype=ms.float32 if shape[1] else ms.int64) for shape in shapes]
    ms.export(model, *blanks, file_name=str(tmp_path / "model"), file_format="MINDIR")
    loaded = ms.nn.GraphCell(ms.load(str(tmp_path / "model.mindir")))
    for inputs, expected in (model.case(4, 7), model.case(3, 2), model.case(2, 0)):
        assert_close(call(loaded, *inputs), expected)


def test_vmap():
    model = Padded()
    inputs, expected = zip(model.case(4, 7), model.case(4, 7, 1))
    assert_close(call(ms.vmap(model), *map(np.stack, zip(*inputs))), np.stack(expected))


def test_mixed_precision():
    inputs, expected = Padded().case(4, 7)
    out = call(ms.amp.auto_mixed_precision(Padded(), "O2"), *inputs)
    assert np.linalg.norm(out - expected) < 0.01 * np.linalg.norm(expected)


def like_e3nn(instructions, shared_weights=False, buffers=()):
    """The attributes that are read. tests/peers has the real one."""
    irreps = {"irreps_in1": "2x1o", "irreps_in2": "1x1o+1x0e", "irreps_out": "1x0o+2x1o+2x0e+1x2e"}
    return SimpleNamespace(
        **irreps, instructions=instructions, shared_weights=shared_weights, named_buffers=lambda: buffers
    )


def test_from_e3_keeps_order_scales_shared_blocks_and_blocks_with_no_path():
    listed = [(0, 0, 2, "uvu", True, 3.0), (0, 1, 1, "uvu", True, 0.5), (0, 0, 2, "uvu", True, 1.0)]
    conv = nn.TensorProductConv.from_e3(like_e3nn(listed))
    x, _, y, w = inputs_for(conv, np.random.default_rng(0), 1, 1)
    vectors, w = x.reshape(2, 3), w.reshape(3, 2)
    parts = [0], 0.5 * (vectors * w[1, :, None] * y[0, 3]).ravel(), vectors @ y[0, :3] * (3 * w[0] + w[2]), [0] * 5
    assert_close(call(conv, x, np.zeros((2, 1), int), y, w.reshape(1, 6))[0], np.concatenate(parts) / 3**0.5)


def test_from_e3_follows_the_signs_that_the_product_holds():
    listed, buffers = [(0, 0, 2, "uvu", True, 1.0)], [("_compiled_main_left_right._w3j_1_1_0", -coupling(1, 1, 0))]
    usual, other = (nn.TensorProductConv.from_e3(like_e3nn(listed, False, held)) for held in ((), buffers))
    inputs = inputs_for(usual, np.random.default_rng(0))
    assert_close(call(other, *inputs), -call(usual, *inputs))


def test_bad_irreps_and_products():
    for kind, irreps, word in [
        (ValueError, ("3x1", "0e", "0e"), "irreps_in must be irreps such as '64x0e+32x1o', not '3x1'"),
        (TypeError, ("0e", 2, "0e"), "irreps_edge"),
        (ValueError, ("0e", "0e", "0e+999e"), "irreps_out has degree 999"),
        (ValueError, ("1o", "1o", "1o"), "no product"),
    ]:
        with raises(kind, "TensorProductConv", word):
            nn.TensorProductConv(*irreps)
    for kind, tp, word in [
        (TypeError, "0e", "not str"),
        (ValueError, like_e3nn([(0, 0, 2, "uvw", True, 1.0)]), "mode 'uvw'"),
        (ValueError, like_e3nn([(0, 0, 2, "uvu", False, 1.0)]), "no weight"),
        (ValueError, like_e3nn([(0, 0, 2, "uvu", True, 1.0)], True), "shared_weights=False"),
        (ValueError, like_e3nn([]), "no path"),
    ]:
        with raises(kind, "TensorProductConv.from_e3", word):
            nn.TensorProductConv.from_e3(tp)


def test_bad_calls():
    conv = nn.TensorProductConv(*IRREPS)
    x, edge_index, edge_attr, weight = inputs = inputs_for(conv, np.random.default_rng(0))
    for kind, position, value, word in [
        (ValueError, 0, np.hstack([x, x]), "x must have shape [nodes, 14]"),
        (ValueError, 1, edge_index.T, "edge_index must have shape"),
        (ValueError, 1, edge_index * 0 + [[4], [0]], "edge_index[0, 0] = 4"),
        (ValueError, 1, edge_index * 0 - [[0], [1]], "edge_index[1, 0] = -1"),
        (ValueError, 1, nn.Graph(ms.Tensor(edge_index), 4, add_self_loops=True), "add_self_loops"),
        (ValueError, 2, np.hstack([edge_attr, edge_attr]), "edge_attr must have shape [7, 9]"),
        (TypeError, 2, None, "edge_attr"),
        (ValueError, 3, weight[:1], f"weight must have shape [7, {conv.weight_numel}]"),
        (TypeError, 3, weight.astype(int), "weight"),
    ]:
        with raises(kind, "TensorProductConv", word):
            call(conv, *inputs[:position], value, *inputs[position + 1 :])
