"""ms_ops_gnn.compat. tests/peers compares it with the real torch_scatter and torch_cluster."""

import inspect

import mindspore as ms
import numpy as np
import pytest
from support import array, assert_close, ints, raises, to_arrays, to_tensors

from ms_ops_gnn import compat

EAGER_AND_JIT = pytest.mark.parametrize("wrap", [lambda function: function, ms.jit], ids=["PyNative", "jit"])
SCATTER = "src, index, dim=-1, out=None, dim_size=None"
COO = "src, index, out=None, dim_size=None"
CSR = "src, indptr, out=None"
HINTS = "num_workers=1, batch_size=None"
SIGNATURES = {
    **{f"scatter_{reduce}": SCATTER for reduce in ("sum", "add", "mean", "mul", "min", "max")},
    **{f"segment_{reduce}_coo": COO for reduce in ("sum", "add", "mean", "min", "max")},
    **{f"segment_{reduce}_csr": CSR for reduce in ("sum", "add", "mean", "min", "max")},
    "scatter": f"{SCATTER}, reduce='sum'",
    "segment_coo": f"{COO}, reduce='sum'",
    "segment_csr": f"{CSR}, reduce='sum'",
    "gather_coo": "src, index, out=None",
    "gather_csr": CSR,
    "scatter_std": f"{SCATTER}, unbiased=True",
    "scatter_logsumexp": f"{SCATTER}, eps=1e-12",
    "scatter_softmax": "src, index, dim=-1, dim_size=None",
    "scatter_log_softmax": "src, index, dim=-1, eps=1e-12, dim_size=None",
    "knn": f"x, y, k, batch_x=None, batch_y=None, cosine=False, {HINTS}",
    "knn_graph": f"x, k, batch=None, loop=False, flow='source_to_target', cosine=False, {HINTS}",
    "radius": f"x, y, r, batch_x=None, batch_y=None, max_num_neighbors=32, {HINTS}",
    "radius_graph": f"x, r, batch=None, loop=False, max_num_neighbors=32, flow='source_to_target', {HINTS}",
    "nearest": "x, y, batch_x=None, batch_y=None",
    "fps": "src, batch=None, ratio=None, random_start=True, batch_size=None, ptr=None",
    "grid_cluster": "pos, size, start=None, end=None",
    "graclus_cluster": "row, col, weight=None, num_nodes=None",
    "random_walk": "row, col, start, walk_length, p=1, q=1, coalesced=True, num_nodes=None, return_edge_indices=False",
}


def test_names_and_signatures():
    def signature(name):
        parameters = inspect.signature(getattr(compat, name)).parameters.values()
        return ", ".join(str(parameter.replace(annotation=parameter.empty)) for parameter in parameters)

    assert {name: signature(name) for name in compat.__all__} == SIGNATURES


SRC, INDEX, INDPTR = array([[1, 3, 8]]), ints([[0, 0, 2]]), ints([[0, 2, 2, 3]])
LSE = np.logaddexp(1, 3)
# reduce, result, result from an `out` of twos, arg, arg from that `out`
REDUCTIONS = [
    ("sum", [4, 0, 8], [6, 2, 10], None, None),
    ("add", [4, 0, 8], [6, 2, 10], None, None),
    ("mean", [2, 0, 8], [3, 2, 10], None, None),
    ("min", [1, 0, 8], [1, 2, 2], [0, 3, 2], [0, 3, 3]),
    ("max", [3, 0, 8], [3, 2, 8], [1, 3, 2], [1, 3, 2]),
]
# name, index, options, result, result with an `out` of twos
CASES = [
    ("scatter_mul", INDEX[0], {}, [[3, 1, 8]], [[6, 2, 16]]),
    ("scatter_std", INDEX[0], {"unbiased": False}, [[1, 0, 0]], [[1, 0, 0]]),
    ("scatter_logsumexp", INDEX[0], {}, [[LSE, -np.inf, 8]], [[np.logaddexp(LSE, 2), 2, np.logaddexp(8, 2)]]),
    ("scatter_softmax", INDEX[0], {}, [np.exp([1 - LSE, 3 - LSE, 0]).tolist()], None),
    ("scatter_log_softmax", INDEX[0], {"eps": 1, "dim_size": 4}, [[1 - LSE, 3 - LSE, 0]], None),
    ("gather_coo", INDEX, {}, [[1, 1, 8]], [[1, 1, 8]]),
    ("gather_csr", INDPTR, {}, [[1, 1, 8]], [[1, 1, 8]]),
]
for reduce, plain, started, arg, started_arg in REDUCTIONS:
    for pattern, index in (("scatter{}", INDEX[0]), ("segment{}_coo", INDEX), ("segment{}_csr", INDPTR)):
        values, args = (plain, arg) if index is INDPTR else (started, started_arg)
        pairs = ([plain], [values]) if arg is None else (([plain], ints([arg])), ([values], ints([args])))
        CASES.append((pattern.format(f"_{reduce}"), index, {}, *pairs))
        CASES.append((pattern.format(""), index, {"reduce": reduce}, [plain], [values]))


@pytest.mark.parametrize(("name", "index", "options", "plain", "with_out"), CASES, ids=[case[0] for case in CASES])
def test_results(name, index, options, plain, with_out):
    function, arguments = getattr(compat, name), to_tensors((SRC, index))
    assert_close(to_arrays(function(*arguments, **options)), plain)
    if with_out is None:
        return
    out = ms.Tensor(array([[2, 2, 2]]))
    result = function(*arguments, out=out, **options)
    assert (result[0] if isinstance(result, tuple) else result) is out
    assert_close(to_arrays(result), with_out)
    with raises(TypeError, name, "out", "Tensor"):
        function(*arguments, out=[[2, 2, 2]], **options)
    with raises(TypeError, name, "out", "16"):
        to_arrays(function(*arguments, out=out.half(), **options))
    with raises(ValueError, name, "out"):
        to_arrays(function(*arguments, out=ms.Tensor(array([[2, 2, 2]] * 2)), **options))


def test_out_sets_the_length_of_gather_csr():
    out = ms.Tensor(array([9, 9, 9, 9]))
    assert_close(to_arrays(compat.gather_csr(ms.Tensor([1.0, 2.0]), ms.Tensor([0, 1, 3]), out)), [1, 2, 2, 0])


# As MindSpore writes it, and as NumPy does if that differs.
VIEWS = {
    **dict.fromkeys(["x[1]", "x[:, 1]", "x.reshape(-1)", "x.reshape(-1)[:4:2]", "x.reshape(3, 2)[:, 1]"]),
    **dict.fromkeys(["x.T", "x.T[1:]"]),
    "x.narrow(1, 0, 2)": "x[:, :2]",
    "x.narrow(0, 0, 1)": "x[:1]",
    "x.narrow(1, 1, 2)[1]": "x[1, 1:]",
    "x.select(1, 2)": "x[:, 2]",
}


@pytest.mark.parametrize("dtype", ["float32", "float16", "int64"])
@pytest.mark.parametrize("view", VIEWS)
def test_out_may_be_a_view(view, dtype):
    expected = array([[1, 2, 3], [4, 5, 6]], dtype)
    base, part = to_tensors(expected.copy()), eval(VIEWS[view] or view, {"x": expected})
    out, src = eval(view, {"x": base}), array(np.arange(part.size).reshape(part.shape) + 10, dtype)
    assert compat.scatter_sum(*to_tensors((src, np.arange(part.shape[-1]))), out=out) is out
    part += src
    assert (base.asnumpy() == expected).all() and (out.asnumpy() == part).all()


def test_a_gradient_reaches_the_base_of_a_view_or_is_refused():
    def total(src, start, view):
        base = start * 1
        compat.scatter_mul(src, ms.Tensor([1, 0]), out=eval(view, {"x": base}))
        return (base * ms.Tensor([[1.0, 2], [3, 4]])).sum()

    arguments = ms.Tensor([5.0, 7.0]), ms.ops.ones((2, 2))
    assert_close(to_arrays(ms.grad(total, (0, 1))(*arguments, "x[0]")), ([2, 1], [[7, 10], [3, 4]]))
    for view in "x.select(1, 0)", "x.reshape(-1)", "x.reshape(-1)[:2]":
        with raises(ValueError, "scatter_mul", "must come from indexing"):
            ms.grad(total, (0, 1))(*arguments, view)


def test_a_gradient_passes_through_a_view_of_zeros_or_is_refused():
    def total(src, view):
        base = ms.ops.zeros((1, 2))
        out = compat.scatter_sum(src, ms.Tensor([1, 0]), out=eval(view, {"x": base}))
        return (base * ms.Tensor([1.0, 2])).sum() + 10 * out.sum()

    assert_close(to_arrays(ms.value_and_grad(total)(ms.Tensor([5.0, 7.0]), "x[0]")), (137, [12, 11]))
    for view in "x.reshape(-1)", "x.reshape(-1)[:2]":
        with raises(ValueError, "scatter_sum", "must come from indexing"):
            ms.grad(total)(ms.Tensor([5.0, 7.0]), view)


def _constant_by_position(src, index):
    out = ms.ops.zeros(2)
    compat.scatter_add(src, index, -1, out)
    return out


def _constant_by_keyword(src, index):
    out = ms.ops.zeros(2)
    compat.scatter_add(src, index, out=out)
    return out


def test_a_constant_out_is_written_or_refused():
    arguments = ms.Tensor([1.0, 2, 4]), ms.Tensor([0, 0, 1])
    for function in _constant_by_keyword, ms.jit(_constant_by_position):
        assert_close(to_arrays(ms.value_and_grad(function)(*arguments)), ([3, 4], [1, 1, 1]))
    with raises(TypeError, "scatter_add", "Pass out by position"):
        ms.jit(_constant_by_keyword)(*arguments)


def _product(src, start, index):
    out = start * 1
    compat.scatter_mul(src, index, out=out)
    return out.sum() + compat.segment_max_coo(src, index, dim_size=2)[0].sum(), out


@EAGER_AND_JIT
def test_gradients_pass_through_out(wrap):
    function = wrap(ms.value_and_grad(_product, (0, 1), has_aux=True))
    (_, out), slopes = function(ms.Tensor([2.0, 3.0, 4.0]), ms.Tensor([5.0, 7.0]), ms.Tensor([0, 0, 1]))
    assert_close(to_arrays((out, *slopes)), ([30, 28], [15, 11, 8], [6, 4]))


def _each_kind_of_out(src, index, indptr, outs):
    compat.segment_max_csr(src, indptr, outs[0])
    compat.gather_csr(src, indptr, outs[1])
    compat.scatter_std(src, index, -1, outs[2])
    compat.scatter_logsumexp(src, index, -1, outs[3])
    return outs


def test_out_is_written_in_a_graph():
    def outcome(function):
        return to_arrays(function(*to_tensors((SRC, INDEX, INDPTR, (array([[2, 2, 2]]),) * 4))))

    assert_close(outcome(ms.jit(_each_kind_of_out)), outcome(_each_kind_of_out))


def _sums_of_bools(src, index, out):
    compat.scatter_sum(src, index, out=out)
    return compat.scatter_add(src, index), compat.scatter(src, index, dim_size=5, reduce="add"), out


@EAGER_AND_JIT
def test_the_sum_of_bools_is_their_or(wrap):
    # A count of 256 would wrap to 0 in a byte.
    src, index = np.r_[[True] * 256, False, False, True], np.r_[[0] * 256, 1, 1, 3]
    results = wrap(_sums_of_bools)(*to_tensors((src, index, np.array([False, True, False, False]))))
    expected = [1, 0, 0, 1], [1, 0, 0, 1, 0], [1, 1, 0, 1]
    assert_close(to_arrays(results), tuple(np.array(flags, bool) for flags in expected))


def test_bools_are_refused_wherever_torch_scatter_refuses_them():
    src = ms.Tensor([[True, False, True]])
    for name, index, options, *_ in CASES:
        if name not in ("scatter_sum", "scatter_add") and not (
            name == "scatter" and options["reduce"] in ("sum", "add")
        ):
            with raises(TypeError, name, "src", "bool"):
                getattr(compat, name)(src, ms.Tensor(index), **options)
    with raises(TypeError, "scatter_sum", "out", "Bool"):
        compat.scatter_sum(src, ms.Tensor(INDEX), out=ms.Tensor(SRC))


@pytest.mark.parametrize("name", [name for name in compat.__all__ if name.endswith("csr")])
@pytest.mark.parametrize(("src", "indptr"), [((0, 0, 0, 16), (0,)), ((2, 0, 3), (2, 0)), ((2, 0), (1, 0))], ids=str)
def test_an_indptr_with_no_entries_has_no_segments(name, src, indptr):
    expected = np.zeros(src, np.float32)
    arguments = to_tensors((expected, np.zeros(indptr, np.int32)))
    if "min" in name or "max" in name:
        expected = expected, np.zeros(src, np.int32)
    assert_close(to_arrays(getattr(compat, name)(*arguments)), expected)
    assert_close(to_arrays(getattr(compat, name)(*arguments, out=arguments[0].copy())), expected)


class _SumAndRepeat(ms.nn.Cell):
    def construct(self, src, indptr):
        return compat.gather_csr(compat.segment_csr(src, indptr), indptr)


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
def test_an_indptr_with_no_entries_in_a_graph(graph_mode, dynamic):
    net = _SumAndRepeat()
    if dynamic:
        net.set_inputs(ms.Tensor(shape=[None], dtype=ms.float32), ms.Tensor(shape=[None], dtype=ms.int64))
    assert_close(to_arrays(net(*to_tensors((array([1, 2, 4]), ints([0, 2, 3]))))), [3, 3, 4])
    assert_close(to_arrays(net(*to_tensors((array([1, 2, 4]), ints([]))))), [])
