"""What a padded batch needs of nn: MaskedBatchNorm, and pooling that leaves nodes out."""

import re

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layers.layer_reference import normal, tensor
from support import FLOATS, array, assert_close, to_arrays

from ms_ops_gnn import nn
from ms_ops_gnn.nn._batch_norm import batch_norm

WEIGHT, BIAS, MASK = normal(1, 3), normal(2, 3), np.array([1, 0, 1, 1, 0, 1, 1], bool)


def make(**options):
    norm = nn.MaskedBatchNorm(3, **options)
    norm.weight.set_data(tensor(WEIGHT))
    norm.bias.set_data(tensor(BIAS))
    return norm.set_train()


def expected(x, mask, mean=None, variance=None):
    out = np.zeros(x.shape)
    if mask.any():
        mean, variance = (x[mask].mean(0), x[mask].var(0)) if mean is None else (mean, variance)
        out[mask] = (x[mask] - mean) / np.sqrt(variance + 1e-5) * WEIGHT + BIAS
    return out


def with_nans(x, mask):
    return np.where(mask[:, None], x, np.nan)


@settings(max_examples=15)
@given(st.lists(st.booleans(), max_size=8))
def test_only_real_rows_count_in_training_and_after_it(flags):
    mask, norm, x = np.array(flags, bool), make(momentum=0.25), 3 * normal(0, len(flags), 3) + 2
    inputs = tensor(with_nans(x, mask)), ms.Tensor(mask)
    assert_close(norm(*inputs).asnumpy(), expected(x, mask))
    moved = (x[mask].mean(0) / 4, 0.75 + x[mask].var(0, ddof=1) / 4) if mask.sum() > 1 else (np.zeros(3), np.ones(3))
    assert_close(norm.set_train(False)(*inputs).asnumpy(), expected(x, mask, *moved))
    assert_close(to_arrays((norm.running_mean, norm.running_var)), moved)


@pytest.mark.parametrize("dtype", FLOATS)
def test_with_no_mask_every_row_is_real(dtype):
    x = array(300 * normal(0, 7, 3), dtype)
    out, precision = make()(ms.Tensor(x)).asnumpy(), "float32" if dtype == "float64" else dtype
    assert out.dtype == x.dtype
    assert_close(array(out, precision), expected(x.astype(float), np.ones(7, bool)), precision)


def test_first_and_second_derivatives_of_masked_rows():
    norm, x, direction, mask = make(), normal(0, 7, 3), normal(3, 7, 3), ms.Tensor(MASK)
    along = tensor(direction)

    def loss(x):
        out = norm(x, mask)
        return (out * out * along).sum()

    def slope(x):
        return (ms.grad(loss)(x) * along).sum()

    def true_gradient(x):
        steps = 1e-5 * np.eye(x.size).reshape(-1, *x.shape)
        changes = [
            ((expected(x + step, MASK) ** 2 - expected(x - step, MASK) ** 2) * direction).sum() for step in steps
        ]
        return np.reshape(changes, x.shape) / 2e-5

    first, second = to_arrays((ms.grad(loss)(tensor(with_nans(x, MASK))), ms.grad(slope)(tensor(with_nans(x, MASK)))))
    np.testing.assert_allclose(first, true_gradient(x), 1e-4, 1e-4)
    change = true_gradient(x + 1e-4 * direction) - true_gradient(x - 1e-4 * direction)
    np.testing.assert_allclose(second, change / 2e-4, 1e-3, 1e-3)
    assert not first[~MASK].any() and not second[~MASK].any()


@pytest.mark.parametrize("width", [1, 21])
def test_many_rows_far_from_zero(width):
    x, mask = array(normal(0, 700, width) + 1e4, "float32").astype(float), normal(1, 700) > -1
    mask[128:256] = False
    out = nn.MaskedBatchNorm(width).set_train()(tensor(with_nans(x, mask)), ms.Tensor(mask)).asnumpy()
    np.testing.assert_allclose(out[mask], (x[mask] - x[mask].mean(0)) / np.sqrt(x[mask].var(0) + 1e-5), atol=2e-3)


@pytest.mark.parametrize(
    ("is_training", "order", "wrap"),
    [pytest.param(True, 2, ms.jit, marks=pytest.mark.legacy_kernels("Assign")), (False, 2, None), (True, 3, None)],
    ids=["compiled", "frozen", "third"],
)
def test_higher_derivatives_for_rows_and_parameters_together(is_training, order, wrap):
    """Along a line through all three, whose derivatives are those of a polynomial fitted to NumPy's values."""
    x, statistics = normal(0, 7, 3), (normal(4, 3), normal(5, 3) ** 2 + 1)
    starts, slopes = (with_nans(x, MASK), WEIGHT, BIAS), (normal(6, 7, 3), normal(7, 3), normal(8, 3))
    running, mask = tuple(ms.Parameter(tensor(values), requires_grad=False) for values in statistics), ms.Tensor(MASK)
    (x0, weight0, bias0), (x1, weight1, bias1) = ([tensor(part) for part in parts] for parts in (starts, slopes))
    real = tensor(np.ones((7, 3)) * MASK[:, None]) > 0

    def loss(t):
        rows = ms.ops.select(real, x1 * t, x1) + x0
        out = batch_norm(rows, mask, weight0 + weight1 * t, bias0 + bias1 * t, running, 1e-5, 0.0, is_training)
        return (out * out * x1).sum()

    def true_loss(t):
        rows, weight, bias = (start + t * slope for start, slope in zip(starts, slopes))
        mean, variance = (rows[MASK].mean(0), rows[MASK].var(0)) if is_training else statistics
        return ((((rows - mean) / np.sqrt(variance + 1e-5) * weight + bias) ** 2) * slopes[0])[MASK].sum()

    steps, derivative = np.linspace(-0.02, 0.02, 11), loss
    for _ in range(order):
        derivative = ms.grad(derivative)
    curve = np.polynomial.Polynomial.fit(steps, list(map(true_loss, steps)), 8)
    found = (wrap(derivative) if wrap else derivative)(tensor(np.zeros(1)))
    np.testing.assert_allclose(found.asnumpy(), curve.deriv(order)(0), 2e-3)


def test_vmap_normalises_each_example_under_its_own_mask():
    x, masks = normal(0, 2, 7, 3), np.stack([MASK, ~MASK])
    out = ms.vmap(make().set_train(False))(tensor(x), ms.Tensor(masks)).asnumpy()
    assert_close(out, np.stack([expected(rows, mask, 0, 1) for rows, mask in zip(x, masks)]))


@pytest.mark.legacy_kernels("Assign")
def test_one_compilation_trains_on_batches_of_every_length(graph_mode):
    norm, variance = make(momentum=0.5), np.ones(3)
    norm.set_inputs(ms.Tensor(shape=[None, 3], dtype=ms.float32), ms.Tensor(shape=[None], dtype=ms.bool_))
    for rows in (7, 4):
        x, mask = normal(rows, rows, 3), MASK[:rows]
        assert_close(norm(tensor(with_nans(x, mask)), ms.Tensor(mask)).asnumpy(), expected(x, mask))
        variance = (variance + x[mask].var(0, ddof=1)) / 2
    assert_close(norm.running_var.asnumpy(), variance)
    assert len(norm.compile_cache) == 1


@pytest.mark.legacy_kernels("Assign")
def test_a_compiled_gradient_moves_the_statistics_once():
    norm, x = make(momentum=0.5), normal(0, 7, 3)
    by_weight, by_bias = ms.jit(ms.grad(norm, None, norm.trainable_params()))(tensor(x), ms.Tensor(MASK))
    assert_close(to_arrays((by_weight, by_bias)), (np.zeros(3), np.full(3, 5.0)))
    assert_close(norm.running_mean.asnumpy(), x[MASK].mean(0) / 2)


def test_to_float_leaves_the_statistics_in_float32():
    norm, x = make(momentum=1).to_float(ms.float16), array(300 * normal(0, 7, 3), "float16").astype(float)
    assert_close(norm(ms.Tensor(x, ms.float16), ms.Tensor(MASK)).asnumpy(), expected(x, MASK), "float16")
    assert_close(norm.running_var.asnumpy(), x[MASK].var(0, ddof=1))


def test_a_reset_forgets_everything():
    norm = make()
    norm(tensor(normal(0, 7, 3)))
    norm.reset_parameters()
    found = {name: parameter.asnumpy().tolist() for name, parameter in norm.parameters_and_names()}
    assert found == {"weight": [1] * 3, "bias": [0] * 3, "running_mean": [0] * 3, "running_var": [1] * 3}
    assert len(norm.trainable_params()) == 2


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: make()(tensor(np.ones((7, 2)))), ValueError, "x must have shape [nodes, 3], not (7, 2)"),
        (
            lambda: make()(tensor(np.ones((6, 3))), ms.Tensor(MASK)),
            ValueError,
            "mask has shape (7,), but there are 6 rows",
        ),
        (lambda: make()(tensor(np.ones((7, 3))), tensor(MASK)), TypeError, "mask must be a Tensor of bools"),
        (lambda: make(momentum=2), ValueError, "momentum must be from 0 to 1, not 2"),
        (lambda: make(momentum=None), TypeError, "momentum must be a number, not None"),
        (lambda: make(eps=0), ValueError, "eps must be above 0"),
    ],
)
def test_wrong_arguments(call, kind, words):
    with pytest.raises(kind, match=re.escape(f"MaskedBatchNorm: {words}")):
        call()


@pytest.mark.parametrize(
    ("pool", "reduce"), [(nn.global_add_pool, np.sum), (nn.global_mean_pool, np.mean), (nn.global_max_pool, np.max)]
)
def test_pooling_leaves_padding_out(pool, reduce):
    x, batch = normal(0, 7, 3), np.where(MASK, [0, 0, 0, 1, 1, 1, 1], -1)
    rows = [reduce(x[batch == graph], 0) for graph in range(2)]
    inputs = tensor(with_nans(x, MASK)), ms.Tensor(batch)
    assert_close(pool(*inputs, ignore_negative=True).asnumpy(), np.array(rows))
    assert_close(pool(*inputs, 3, True).asnumpy(), np.array([*rows, np.zeros(3)]))
