"""What holds for each call in the catalogue: dtypes, zero sizes, widths, views, and inputs left alone."""

import inspect

import mindspore as ms
import numpy as np
import pytest
from support import DTYPES, FLOATS, INDEX_DTYPES, array, assert_close, bits, is_float, to_arrays, to_tensors
from support.calls import ANY_DTYPE, DIFFERENTIABLE, FUNCTIONS, RECIPES, make_call
from support.inputs import EMPTY, Inputs

import ms_ops_gnn

pytestmark = pytest.mark.eager


def dtypes_of(label):
    return (
        DTYPES
        if label in ANY_DTYPE
        else FLOATS
        if any(map(is_float, make_call(label).arguments.values()))
        else ["float32"]
    )


def test_the_catalogue_covers_every_public_operator():
    public = {name for name in ms_ops_gnn.__all__ if inspect.isfunction(getattr(ms_ops_gnn, name))}
    assert public - {"set_num_threads", "get_num_threads", "instruction_set", "synchronize"} == set(FUNCTIONS)


@pytest.mark.sweep
@pytest.mark.parametrize("label", RECIPES)
def test_every_dtype(label):
    for dtype in dtypes_of(label):
        for index_dtype in INDEX_DTYPES:
            make_call(label, Inputs(dtype, index_dtype, degrees=(2, 0, 37, 1, 0), width=19)).check()


@pytest.mark.parametrize("label", [label for label, recipe in RECIPES.items() if {"indices", "col"} & set(recipe)])
def test_the_two_indices_of_a_graph_may_differ_in_dtype(label):
    for first, second in (INDEX_DTYPES, INDEX_DTYPES[::-1]):
        inputs = Inputs(index_dtype=first)
        inputs.col = inputs.col.astype(second)
        make_call(label, inputs).check()


@pytest.mark.parametrize("label", RECIPES)
def test_the_smallest_inputs(label):
    for sizes in (*EMPTY.values(), {"degrees": (1,), "width": 1, "cols": 1}):
        make_call(label, Inputs(**sizes)).check()


@pytest.mark.sweep
@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_widths_around_the_vector_sizes(label):
    for width in (1, 2, 4, 7, 8, 16, 17, 33, 64, 131, 300):
        make_call(label, Inputs(degrees=(3, 0, 18, 1), width=width)).check()


@pytest.mark.large
@pytest.mark.parametrize(
    "label",
    [
        "segment_sum_csr-start",
        "segment_max_csr-arg",
        "segment_softmax_csr",
        "segment_std_csr",
        "gather_csr-padded",
        "scatter_min-start",
        "spmm_csr-sum-heads",
        "spmm_csr-max-weight",
        "sddmm_csr-dot",
        "gat_attention_csr",
    ],
)
def test_every_width_up_to_300(label):
    dtypes = dtypes_of(label)
    for width in range(1, 301):
        make_call(label, Inputs("float32", "int32", degrees=(3, 0, 5), width=width)).check()
        make_call(label, Inputs(dtypes[width % len(dtypes)], degrees=(3, 0, 5), width=width)).check()


def strided(value):
    return ms.Tensor(np.stack([np.zeros_like(value), value], axis=-1))[..., 1]


def transposed(value):
    return ms.Tensor(value.T.copy()).permute(*reversed(range(value.ndim)))


def offset(value):
    return ms.Tensor(np.concatenate([np.zeros_like(value[:1]), value]))[1:]


@pytest.mark.sweep
@pytest.mark.parametrize("label", RECIPES)
def test_views(label):
    call = make_call(label)
    for view in (strided, transposed, offset):
        views = {key: view(value) for key, value in call.arguments.items() if isinstance(value, np.ndarray)}
        assert_close(call.replace(**views).run(), call.expected(), label=view.__name__)


@pytest.mark.sweep
@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_broadcast_views(label):
    call = make_call(label)
    floats = {key: value for key, value in call.arguments.items() if is_float(value)}
    views = {key: ms.Tensor(value[:1]).broadcast_to(value.shape) for key, value in floats.items()}
    dense = {key: np.broadcast_to(value[:1], value.shape) for key, value in floats.items()}
    assert_close(call.replace(**views).run(), call.replace(**dense).expected())


def test_the_views_are_not_copies():
    value = array([[1, 2, 3], [4, 5, 6]])
    assert not strided(value).is_contiguous() and not transposed(value).is_contiguous()
    assert offset(value).storage_offset() == 3


@pytest.mark.parametrize("label", RECIPES)
def test_inputs_are_neither_modified_nor_shared_with_the_result(label):
    call = make_call(label)
    tensors = to_tensors(call.arguments)
    result = getattr(ms_ops_gnn, call.name)(**tensors)
    for part in result if isinstance(result, tuple) else (result,):
        if part is not None:
            part.copy_(ms.Tensor(np.full(part.shape, 77, part.asnumpy().dtype)))
    for key, value in call.arguments.items():
        if isinstance(value, np.ndarray):
            assert bits(to_arrays(tensors[key])) == bits(value), key


@pytest.mark.parametrize("label", ["segment_max_csr-start", "scatter_softmax", "gat_attention_csr"])
def test_parameters_are_tensors(label):
    call = make_call(label)
    parameters = {key: ms.Parameter(ms.Tensor(call.arguments[key]), name=key) for key in call.floats}
    assert_close(call.replace(**parameters).run(), call.expected())


@pytest.mark.parametrize("label", ["scatter_sum", "gather_csr-padded", "coo_to_csr", "csr_transpose", "ind2ptr"])
def test_a_size_may_be_a_numpy_integer(label):
    call = make_call(label)
    sizes = {key: np.int64(value) for key, value in call.arguments.items() if isinstance(value, int)}
    assert_close(call.replace(**sizes).run(), call.expected())
