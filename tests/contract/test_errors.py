"""Bad input raises an error that names the function, the argument, the position and the value."""

import inspect

import numpy as np
import pytest
from support import INDEX_DTYPES, array, assert_close, ints, raises, reference, run
from support.calls import DIFFERENTIABLE, FLOAT_ONLY, RECIPES, is_gather, is_sized_by_data, make_call
from support.derivatives import cotangent, gradients
from support.inputs import Input, Inputs

import ms_ops_gnn

pytestmark = pytest.mark.eager

INDEX_ARGUMENTS = {"indptr", "index", "indices", "row", "col", "nodes"}
BOUNDS = {"dim_size", "num_rows", "num_cols", "num_segments"}
SIZE_ARGUMENTS = BOUNDS | {"output_size", "size"}
# It is no count, and may be plain numbers.
VOXEL_SIZE = ("grid_cluster", "size")


def labels_with(*keys):
    return [label for label, recipe in RECIPES.items() if set(keys) & set(recipe)]


def with_entry(index, position, value):
    index = index.copy()
    index[position] = value
    return index


def arrays_of(call):
    return {key: value for key, value in call.arguments.items() if isinstance(value, np.ndarray)}


@pytest.mark.parametrize("label", RECIPES)
def test_not_a_tensor(label):
    call = make_call(label)
    for key, value in arrays_of(call).items():
        for wrong in ("text",) if (label, key) == VOXEL_SIZE else (value.tolist(), 3, "text"):
            call.refuses(TypeError, key, "Tensor", **{key: wrong})
        if inspect.signature(getattr(ms_ops_gnn, call.name)).parameters[key].default is not None:
            call.refuses(TypeError, key, "Tensor", **{key: None})


@pytest.mark.parametrize("label", RECIPES)
def test_unsupported_dtype(label):
    call = make_call(label)
    for key, value in arrays_of(call).items():
        for dtype in ("float32", "int16", "uint8", "bool") if key in INDEX_ARGUMENTS else ("bool", "complex64"):
            call.refuses(TypeError, key, dtype, **{key: value.astype(dtype)})


@pytest.mark.parametrize("label", FLOAT_ONLY)
def test_integers_where_only_floats_go(label):
    call = make_call(label, Inputs("int32"))
    call.refuses(TypeError, next(iter(call.arguments)), "int32")


@pytest.mark.parametrize("label", [label for label in DIFFERENTIABLE if len(make_call(label).floats) > 1])
def test_mixed_dtypes(label):
    call = make_call(label)
    for key in call.floats[1:]:
        call.refuses(TypeError, key, "float16", **{key: call.arguments[key].astype(np.float16)})


@pytest.mark.parametrize("label", [label for label in labels_with(*SIZE_ARGUMENTS) if label != VOXEL_SIZE[0]])
def test_bad_size(label):
    call = make_call(label)
    (key,) = SIZE_ARGUMENTS & set(call.arguments)
    call.refuses(ValueError, key, "-1", **{key: -1})
    for wrong in (2.5, "3"):
        call.refuses(TypeError, key, **{key: wrong})


def zeros(*shape):
    return np.zeros(shape, np.float32)


def index(*shape):
    return np.zeros(shape, np.int64)


# label, the changed arguments, what the message must quote. The graph has 5 rows, 4 columns, 7 edges and 3 features.
MISFITS = [
    ("segment_sum_csr", {"indptr": index()}, ["indptr"]),
    ("segment_sum_csr", {"indptr": index(0)}, ["indptr"]),
    ("segment_sum_csr", {"indptr": index(7, 0)}, ["indptr"]),
    ("segment_sum_csr", {"indptr": index(7, 3, 2)}, ["indptr", "src"]),
    ("segment_sum_csr", {"indptr": index(2, 2)}, ["indptr", "src"]),
    ("segment_sum_csr", {"src": zeros()}, ["src"]),
    ("segment_sum_csr", {"src": zeros(1, 3), "indptr": index(2, 2)}, ["indptr", "src"]),
    ("segment_sum_csr-start", {"optional_out": zeros(4, 3)}, ["optional_out", "[4, 3]"]),
    ("segment_max_csr-start", {"optional_out": zeros(5, 1)}, ["optional_out", "[5, 1]"]),
    ("segment_mul_csr-start", {"optional_out": zeros(15)}, ["optional_out"]),
    ("segment_mean_csr-start", {"optional_out": zeros(0)}, ["optional_out"]),
    ("segment_csr", {"reduce": "median"}, ["reduce", "median"]),
    ("segment_softmax_csr", {"indptr": index(0)}, ["indptr"]),
    ("segment_std_csr", {"indptr": index(2, 2)}, ["indptr", "src"]),
    ("gather_csr", {"indptr": index(3)}, ["indptr", "src"]),
    ("gather_csr", {"indptr": index(0)}, ["indptr"]),
    ("gather_coo", {"index": index(2, 2)}, ["index", "src"]),
    ("gather_coo", {"index": index()}, ["index"]),
    ("segment_sum_coo", {"index": index(6)}, ["index", "src"]),
    ("segment_sum_coo", {"index": index(7, 2)}, ["index", "src"]),
    ("segment_sum_coo", {"index": index()}, ["index"]),
    ("segment_min_coo-start", {"optional_out": zeros(5, 2)}, ["optional_out", "[5, 2]"]),
    ("segment_coo", {"reduce": "Sum"}, ["reduce", "Sum"]),
    ("scatter_sum", {"index": index(6)}, ["index", "src"]),
    ("scatter_sum", {"index": index(7, 2)}, ["index", "src"]),
    ("scatter_sum", {"index": index(7, 3, 1)}, ["index", "src"]),
    ("scatter_sum", {"dim": 1}, ["index", "src"]),
    ("scatter_sum", {"dim": 2}, ["dim", "2"]),
    ("scatter_max", {"dim": -3}, ["dim", "-3"]),
    ("scatter_sum-start", {"dim": 2}, ["dim", "2"]),
    ("scatter_sum-start", {"optional_out": zeros(5, 2)}, ["optional_out", "[5, 2]"]),
    ("scatter_sum-start", {"optional_out": zeros()}, ["optional_out"]),
    ("scatter", {"reduce": ""}, ["reduce"]),
    ("scatter_softmax", {"dim": 2}, ["dim", "2"]),
    ("scatter_logsumexp", {"index": index(8)}, ["index", "src"]),
    ("spmm_csr-sum", {"x": zeros(4)}, ["x"]),
    ("spmm_csr-sum", {"x": zeros(4, 1, 1, 1)}, ["x"]),
    ("spmm_csr-sum", {"indptr": index(1, 6)}, ["indptr"]),
    ("spmm_csr-sum", {"indptr": index(0)}, ["indptr"]),
    ("spmm_csr-sum", {"indices": index(7, 1)}, ["indices"]),
    ("spmm_csr-sum", {"weight": zeros(6)}, ["weight", "[6]"]),
    ("spmm_csr-sum", {"weight": zeros(7, 2)}, ["weight"]),
    ("spmm_csr-sum-heads", {"weight": zeros(7, 3)}, ["weight", "[7, 3]"]),
    ("spmm_csr-sum", {"reduce": "mul"}, ["reduce", "mul"]),
    ("sddmm_csr-dot", {"a": zeros(4, 3)}, ["a", "4"]),
    ("sddmm_csr-add", {"b": zeros(4, 2)}, ["b", "2"]),
    ("sddmm_csr-dot", {"b": zeros(4, 3, 1)}, ["b"]),
    ("sddmm_csr-dot", {"op": "pow"}, ["op", "pow"]),
    ("gat_attention_csr", {"x": zeros(4, 2)}, ["x"]),
    ("gat_attention_csr", {"score_src": zeros(5, 2)}, ["score_src", "[5, 2]"]),
    ("gat_attention_csr", {"score_dst": zeros(4, 2)}, ["score_dst", "[4, 2]"]),
    ("gat_attention_csr", {"score_dst": zeros(5, 1)}, ["score_dst", "[5, 1]"]),
    ("gat_attention_csr", {"edge_scale": zeros(7)}, ["edge_scale"]),
    ("coo_to_csr", {"col": index(6)}, ["col"]),
    ("coo_to_csr", {"row": index(7, 1)}, ["row"]),
    ("csr_transpose", {"indptr": index(0)}, ["indptr"]),
    ("csr_transpose", {"indices": index(1, 7)}, ["indices"]),
    ("ind2ptr", {"index": index(1, 7)}, ["index"]),
    ("ptr2ind", {"indptr": index(0)}, ["indptr"]),
    ("ptr2ind", {"indptr": index(1, 3)}, ["indptr"]),
    ("coalesce_edges", {"col": index(6)}, ["col"]),
    ("coalesce_edges", {"reduce": "median"}, ["reduce", "median"]),
    ("coalesce_edges-weight", {"weight": zeros(6)}, ["weight"]),
    ("add_sample", {"src2": zeros(7, 1)}, ["src2", "[7, 1]"]),
    ("add_sample", {"src2": zeros(21)}, ["src2"]),
]


@pytest.mark.parametrize(("label", "changes", "parts"), MISFITS, ids=[misfit[0] for misfit in MISFITS])
def test_misfit(label, changes, parts):
    make_call(label).refuses(ValueError, *parts, **changes)


@pytest.mark.parametrize("label", labels_with("indptr"))
def test_bad_indptr(label):
    for index_dtype, width in zip(INDEX_DTYPES, (3, 0)):
        call = make_call(label, Inputs(index_dtype=index_dtype, width=width))
        indptr = call.arguments["indptr"]
        call.refuses(ValueError, "indptr[0] = -1 is negative", indptr=with_entry(indptr, 0, -1))
        call.refuses(ValueError, "indptr[2] = 1 is below the 2 before it", indptr=with_entry(indptr, 2, 1))
        if "indices" in call.arguments or not is_sized_by_data(label):
            length = call.arguments.get("output_size", 7)
            for value in (length + 1, np.iinfo(index_dtype).max):
                call.refuses(
                    ValueError, f"indptr[5] = {value} is past the {length}", indptr=with_entry(indptr, 5, value)
                )
        call.check()


@pytest.mark.parametrize("label", labels_with("index", "indices", "row"))
def test_index_out_of_range(label):
    for index_dtype, width in zip(INDEX_DTYPES, (3, 0)):
        call = make_call(label, Inputs(index_dtype=index_dtype, width=width))
        for key in sorted(INDEX_ARGUMENTS - {"indptr"} & set(call.arguments)):
            values, limits = call.arguments[key], np.iinfo(index_dtype)
            for value in () if call.arguments.get("ignore_negative") else (-1, limits.min):
                call.refuses(ValueError, f"{key}[0] = {value} is negative", **{key: with_entry(values, 0, value)})
            is_looked_up = is_gather(label) or (key == "indices" and call.floats)
            bounded = is_looked_up or (BOUNDS | {"optional_out"}) & set(call.arguments)
            if bounded and key != "col":
                size = 4 if key == "indices" else 5
                # The middle one looks valid when cut to 32 bits.
                for value in (size, min(2**32 + 3, limits.max), limits.max):
                    message = f"{key}[6] = {value} is out of range for size {size}"
                    call.refuses(ValueError, message, **{key: with_entry(values, 6, value)})
        call.check()


@pytest.mark.parametrize("label", [label for label in RECIPES if RECIPES[label].get("index") == Input("sorted_row")])
def test_unsorted_coo_index(label):
    make_call(label).refuses(ValueError, "index[4] = 1 is below the 2 before it", index=ints([0, 0, 2, 2, 1, 2, 3]))


def test_the_message_is_whole():
    with pytest.raises(ValueError, match=r"^segment_max_csr: indptr\[3\] = 9 is past the 7 rows of src"):
        run("segment_max_csr", zeros(7, 2), ints([0, 1, 2, 9]))


def test_a_position_in_a_batched_index_has_every_coordinate():
    with raises(ValueError, "segment_sum_csr", "indptr[1, 2] = 5 is past the 4 rows"):
        run("segment_sum_csr", zeros(2, 4), ints([[0, 1, 4], [0, 1, 5]]))
    with raises(ValueError, "segment_sum_coo", "index[1, 1] = 0 is below the 1 before it"):
        run("segment_sum_coo", zeros(2, 2), ints([[1, 1], [1, 0]]))
    with raises(ValueError, "scatter_sum", "index[1, 0] = 3 is out of range for size 3"):
        run("scatter_sum", zeros(2, 2), ints([[0, 1], [3, 0]]), dim_size=3)


def test_an_index_is_checked_even_if_there_is_nothing_to_compute():
    with raises(ValueError, "segment_sum_csr", "indptr[0] = 3 is past the 2 rows"):
        run("segment_sum_csr", zeros(2), ints([3]))
    with raises(ValueError, "segment_sum_csr", "indptr[1] = 1 is past the 0 rows"):
        run("segment_sum_csr", zeros(0), ints([0, 1]))
    with raises(ValueError, "scatter_sum", "index[0] = 0 is out of range for size 0"):
        run("scatter_sum", zeros(1), ints([0]), dim_size=0)
    with raises(ValueError, "scatter_sum", "index[0] = -2 is negative"):
        run("scatter_sum", zeros(1), ints([-2]))
    with raises(ValueError, "gather_coo", "index[0] = 0 is out of range for size 0"):
        run("gather_coo", zeros(0, 2), ints([0]))
    with raises(ValueError, "spmm_csr", "indices[0] = 0 is out of range for size 0"):
        run("spmm_csr", zeros(0, 2), ints([0, 1]), ints([0]))


def test_optional_out_sets_the_size_before_dim_size():
    assert_close(run("scatter_sum", array([1, 2]), ints([0, 0]), optional_out=array([1, 1, 1]), dim_size=9), [4, 1, 1])


@pytest.mark.large
@pytest.mark.parametrize(
    "label", ["segment_sum_coo", "scatter_max", "scatter_softmax", "spmm_csr-sum", "sddmm_csr-dot"]
)
def test_the_first_of_several_faults_deep_in_a_large_index_is_reported(label):
    call = make_call(label, Inputs(degrees=(100,) * 1000, width=8))
    key = "index" if "index" in call.arguments else "indices"
    wrong = with_entry(call.arguments[key], [61_234, 61_300, 99_999], 5000)
    call.refuses(ValueError, f"{key}[61234] = 5000 is out of range", **{key: wrong})


FUSED = ["spmm_csr-sum-weight", "spmm_csr-mean", "sddmm_csr-dot", "gat_attention_csr"]


@pytest.mark.parametrize("label", FUSED)
def test_a_malformed_transpose(label):
    inputs = Inputs()
    call = make_call(label, inputs)
    indptr, indices, perm = reference.csr_transpose(inputs.indptr, inputs.col, inputs.cols)
    call.refuses((TypeError, ValueError), "transposed", transposed=(indptr, indices))
    call.refuses(TypeError, "transposed", transposed=(indptr, indices, array(perm)))
    call.refuses(ValueError, "transposed", transposed=(indptr[1:], indices, perm))
    call.refuses(ValueError, "transposed", transposed=(indptr, indices, perm[1:]))


@pytest.mark.parametrize("label", FUSED)
def test_the_transpose_of_another_graph_never_gives_a_wrong_gradient(label):
    inputs = Inputs()
    call = make_call(label, inputs)
    weights = cotangent(call)
    right = gradients(call, weights)
    indptr, indices, perm = reference.csr_transpose(inputs.indptr, inputs.col, inputs.cols)
    for wrong in (
        reference.csr_transpose(inputs.indptr, (inputs.col + 1) % inputs.cols, inputs.cols),
        reference.csr_transpose(ints([0, 1, 3, 3, 5, 7]), inputs.col, inputs.cols),
        (indptr, indices, with_entry(perm, 3, 2**40)),
        (indptr, with_entry(indices, 3, -1), perm),
        (with_entry(indptr, 1, 99), indices, perm),
        (np.zeros_like(indptr), indices, perm),
    ):
        try:
            actual = gradients(call.replace(transposed=wrong), weights)
        except ValueError as error:
            assert f"{call.name}: transposed" in str(error)
        else:
            assert_close(actual, right)
