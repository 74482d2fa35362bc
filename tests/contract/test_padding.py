"""With ignore_negative, a position whose index is negative is left out. Also gather_rows, which takes it too."""

import inspect

import mindspore as ms
import numpy as np
import pytest
from numpy import inf, nan
from support import INDEX_DTYPES, REDUCTIONS, array, assert_equal, bits, ints, raises, run, to_arrays, to_tensors
from support.calls import RECIPES, Call, make_call
from support.derivatives import (
    as_function,
    check_gradients,
    check_second_gradients,
    cotangent,
    directions,
    float_result,
)

import ms_ops_gnn
from ms_ops_gnn import nn

pytestmark = pytest.mark.eager

PER_POSITION = ["softmax", "log_softmax"]
KINDS = [*REDUCTIONS, *PER_POSITION, "logsumexp", "std"]
INDEX = ints([-1, 2, 0, -7, 2, 2, 0, -1])
IS_PADDING = INDEX < 0


def padded_call(kind, width=2, index=INDEX, **options):
    rows = 4 if kind == "gather" else len(index)
    src = array(np.random.default_rng(0).uniform(0.5, 2, (rows, width)))
    name = "gather_rows" if kind == "gather" else f"scatter_{kind}"
    return Call(name, {"src": src, "index": index, "ignore_negative": True, **options})


def poisoned(values, poison, where=IS_PADDING):
    return np.where(where[:, None], np.float32(poison), values)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("scatter", {"reduce": "mean"}, [5, 0, 3]),
        ("scatter_sum", {}, [10, 0, 9]),
        ("scatter_add", {"optional_out": array([1, 1, 1, 1])}, [11, 1, 10, 1]),
        ("scatter_mul", {}, [24, 1, 15]),
        ("scatter_min", {}, [4, 0, 1]),
        ("scatter_std", {"unbiased": False, "dim_size": 4}, [1, 0, (8 / 3) ** 0.5, 0]),
    ],
)
def test_literal_reductions(name, options, expected):
    actual = run(name, array([nan, 1, 4, inf, 5, 3, 6, -inf]), INDEX, ignore_negative=True, **options)
    np.testing.assert_allclose(actual, expected, 1e-6)


def test_arg_counts_the_padding_among_the_positions():
    values, arg = run("scatter_max", array([9, 1, 4, nan, 5, 3, 6, 9]), INDEX, return_arg=True, ignore_negative=True)
    assert_equal(values, [6, 0, 5])
    assert_equal(arg, [6, 8, 4])


def test_literal_gathers():
    grid = array([[nan, 2, 3], [4, 5, 6]])
    assert_equal(run("gather_rows", grid, ints([1, 0, 1])), [[4, 5, 6], [nan, 2, 3], [4, 5, 6]])
    assert_equal(run("gather_rows", grid, ints([-1, 1]), ignore_negative=True), [[0, 0, 0], [4, 5, 6]])
    assert_equal(run("gather_rows", grid, ints([2, -3]), -1, True), [[3, 0], [6, 0]])
    assert_equal(run("gather_rows", grid, ints([1])), [[4, 5, 6]])


def both_derivatives(call, weights, along):
    """Of sum(weights * result) for src, then of sum(along * that) for src and for weights."""
    function, differentiate = as_function(call), ms.ops.GradOperation(get_all=True)
    src, weights, along = to_tensors((call.arguments["src"], weights, along))

    def slope(x, w):
        return ms.ops.GradOperation(sens_param=True)(lambda inner: function(inner * 1))(x, w * 1)

    return to_arrays((slope(src, weights), *differentiate(lambda x, w: (slope(x, w) * along).sum())(src, weights)))


@pytest.mark.parametrize("kind", [*KINDS, "gather"])
def test_what_padding_holds_changes_no_bit_of_a_result_or_a_derivative(kind):
    call = padded_call(kind)
    check_gradients(call)
    check_second_gradients(call)
    src, weights, (along,) = call.arguments["src"], cotangent(call), directions(call)
    expected = (call.run(), *both_derivatives(call, weights, along))
    for poison in (nan, inf, -inf, 1e30):
        dirty, dirty_along = call, along
        if kind != "gather":
            dirty, dirty_along = call.replace(src=poisoned(src, poison)), poisoned(along, poison)
        dirty_weights = poisoned(weights, poison) if kind in (*PER_POSITION, "gather") else weights
        for actual, wanted in zip((dirty.run(), *both_derivatives(dirty, dirty_weights, dirty_along)), expected):
            assert_equal(actual, wanted)


@pytest.mark.parametrize("kind", KINDS)
def test_only_padding_implies_no_segments(kind):
    for index_dtype in INDEX_DTYPES:
        call = padded_call(kind, index=np.array([-1, -2, np.iinfo(index_dtype).min], index_dtype))
        assert_equal(call.run(), np.zeros((3 if kind in PER_POSITION else 0, 2)))
        check_gradients(call)
        call.replace(dim_size=2).check()


def test_padding_is_gathered_from_nothing():
    call = Call("gather_rows", {"src": array(np.zeros((0, 3))), "index": ints([-1, -1]), "ignore_negative": True})
    assert_equal(call.run(), np.zeros((2, 3)))
    check_gradients(call)
    with raises(ValueError, "gather_rows", "index[1] = 0 is out of range for size 0"):
        call.replace(index=ints([-1, 0])).run()


@pytest.mark.parametrize("kind", PER_POSITION)
def test_padding_among_segments_far_apart(kind):
    call = padded_call(kind)
    far = call.replace(index=INDEX * 2**40)
    np.testing.assert_allclose(far.run(), call.expected(), 1e-5)
    assert_equal(far.replace(index=np.full(8, -1), dim_size=2**50).run(), np.zeros((8, 2)))


@pytest.mark.parametrize("kind", [*KINDS, "gather"])
def test_errors(kind):
    call = padded_call(kind, **({} if kind == "gather" else {"dim_size": 4}))
    with raises(ValueError, call.name, "index[0] = -1 is negative"):
        call.replace(ignore_negative=False).run()
    with raises(ValueError, call.name, "index[4] = 4 is out of range for size 4"):
        call.replace(index=ints([-1, 2, 0, -7, 4, 9, 0, -1])).run()
    with raises(TypeError, call.name, "ignore_negative must be a bool", "yes"):
        call.replace(ignore_negative="yes").run()


def test_an_error_in_an_index_of_full_shape_passes_over_the_padding():
    with raises(ValueError, "scatter_sum", "index[1, 1] = 3 is out of range for size 3"):
        run("scatter_sum", array(np.ones((2, 2))), ints([[-1, 1], [-1, 3]]), dim_size=3, ignore_negative=True)


def test_gather_rows_takes_an_index_of_one_axis():
    for shape in ((), (2, 2)):
        with raises(ValueError, "gather_rows", f"index must have 1 axis, got {len(shape)}"):
            run("gather_rows", array(np.ones((2, 2))), np.zeros(shape, np.int64))
    with raises(ValueError, "gather_rows", "dim = 2 is out of range"):
        run("gather_rows", array(np.ones((2, 2))), ints([0]), 2)


@pytest.mark.large
@pytest.mark.parametrize("width", [1, 4, 64, 200])
def test_many_rows(width):
    rng = np.random.default_rng(width)
    index = np.r_[rng.integers(-20, 100, 20_000), np.full(3000, -1)]
    for kind in ("sum", "max", "softmax", "std"):
        call = padded_call(kind, width, index)
        call.check()
        dirty = call.replace(src=poisoned(call.arguments["src"], inf, index < 0))
        assert bits(float_result(dirty.run())) == bits(float_result(call.run()))


def test_the_error_for_padding_says_how_to_pad_wherever_that_can_be_done():
    seen = set()
    for call in map(make_call, RECIPES):
        takes_padding = "ignore_negative" in inspect.signature(getattr(ms_ops_gnn, call.name)).parameters
        key = next((key for key in ("index", "row", "edge_index", "indices") if key in call.arguments), None)
        if key and call.name not in seen and not call.arguments.get("ignore_negative"):
            seen.add(call.name)
            with pytest.raises(ValueError, match="= -1 is negative") as error:
                call.replace(**{key: np.full_like(call.arguments[key], -1)}).run()
            assert ("ignore_negative=True" in str(error.value)) == takes_padding, call.name
    assert len(seen) > 30

    x, edge_index = ms.ops.ones((2, 1)), ms.Tensor([[0], [-1]])
    with raises(ValueError, "GCNConv", "give the layer a Graph(..., ignore_negative=True)"):
        nn.GCNConv(1, 1)(x, edge_index).asnumpy()
    with raises(ValueError, "Graph", "pass ignore_negative=True"):
        nn.GCNConv(1, 1)(x, nn.Graph(edge_index, 2)).asnumpy()
    with raises(ValueError, "global_add_pool", "pass ignore_negative=True"):
        nn.global_add_pool(x, ms.Tensor([0, -1]), 1).asnumpy()
