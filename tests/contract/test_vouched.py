"""A transpose that the package has made is trusted: it changes no bit, and a wrong one reads nothing out of bounds."""

import mindspore as ms
import numpy as np
import pytest
from support import array, assert_close, bits, ints, raises, reference, to_arrays, to_tensors
from support.calls import make_call
from support.derivatives import cotangent, directions, gradients, second_gradients
from support.inputs import Inputs

from ms_ops_gnn import csr_transpose, spmm_csr
from ms_ops_gnn._functions.transposed import vouched, with_weights

LABELS = [
    "spmm_csr-sum-weight",
    "spmm_csr-mean-heads",
    "spmm_csr-max-heads",
    "sddmm_csr-dot",
    "gat_attention_csr",
    "gatv2_attention_csr",
    "dot_attention_csr",
]
INDPTR, INDICES, X = ints([0, 2, 3]), ints([1, 0, 1]), array([[1], [2]])


def sound_for(call, inputs):
    sound = vouched(csr_transpose(*to_tensors((inputs.indptr, inputs.col)), inputs.cols))
    weight = call.arguments.get("weight")
    return to_arrays(sound if weight is None else with_weights(sound, ms.Tensor(weight)))


@pytest.mark.eager
@pytest.mark.parametrize("label", LABELS)
def test_it_changes_no_bit(label):
    inputs = Inputs(degrees=(9, 0, 14, 1))
    inputs.indptr = np.clip(inputs.indptr, 1, inputs.edges - 1)
    plain = make_call(label, inputs)
    given = plain.replace(transposed=sound_for(plain, inputs))
    weights, along = cotangent(plain), directions(plain)
    assert bits(gradients(given, weights)) == bits(gradients(plain, weights))
    assert bits(second_gradients(given, weights, along)) == bits(second_gradients(plain, weights, along))


@pytest.mark.parametrize("label", LABELS)
def test_an_entry_out_of_range_is_never_followed(label):
    inputs = Inputs()
    call = make_call(label, inputs)
    weights, sound = cotangent(call), sound_for(call, inputs)
    right = gradients(call, weights)
    for part, value in ((0, 99), (1, -1), (1, 2**40), (2, 2**40)):
        wrong = [np.array(tensor) for tensor in sound]
        wrong[part].flat[1] = value
        try:
            actual = gradients(call.replace(transposed=tuple(wrong)), weights)
        except ValueError as error:
            assert f"= {value} " in str(error) or f"{call.name}: transposed" in str(error)
            continue
        if ms.get_context("device_target") == "Ascend":  # which clamps, on a model that stops at any stray access
            assert all(np.isfinite(grad).all() for grad in actual)
        else:
            assert_close(actual, right)


def slope(weight, transposed):
    x, indptr, indices = to_tensors((X, INDPTR, INDICES))
    return to_arrays(ms.grad(lambda x: spmm_csr(x, indptr, indices, weight, "sum", transposed).sum())(x))


def test_kernels_take_it_as_it_is_and_a_callers_only_if_it_fits():
    other = to_tensors(reference.csr_transpose(INDPTR, ints([0, 0, 1]), 2))
    assert_close(slope(None, vouched(other)), [[2], [1]])
    with raises(ValueError, "spmm_csr", "transposed"):
        slope(None, other)
    with raises(ValueError, "spmm_csr", "transposed[1] must have 1 axis"):
        slope(None, vouched(other)[:3])


def test_the_backward_pass_reads_the_stored_weights():
    sound, ones = vouched(to_tensors(reference.csr_transpose(INDPTR, INDICES, 2))), ms.Tensor(array([1, 1, 1]))
    assert_close(slope(ones, with_weights(sound, ms.Tensor(array([1, 20, 300])))), [[20], [301]])
    with raises(ValueError, "spmm_csr", "transposed[2] must have shape [3]"):
        slope(ones, (*sound[:3], ms.Tensor(array([1, 1]))))


def squares(x, weight, indptr, indices):
    both = with_weights(vouched(csr_transpose(indptr, indices, x.shape[0])), weight)
    out = spmm_csr(x, indptr, indices, weight, "sum", both)
    return (out * out).sum()


@pytest.mark.parametrize("is_batched", [False, True])
def test_a_learned_weight_in_a_graph(is_batched):
    floats, function = (X, array([1, 2, 3])), ms.grad(squares, (0, 1))
    expected = array([[16], [44]]), array([16, 8, 24])
    if is_batched:
        floats, expected = (tuple(np.stack([part, part]) for part in parts) for parts in (floats, expected))
        function = ms.vmap(function, (0, 0, None, None))
    assert_close(to_arrays(ms.jit(function)(*to_tensors((*floats, INDPTR, INDICES)))), expected)
