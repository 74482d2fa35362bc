"""Particular ways to reach a Tensor method in compiled code. Each gives the right result, or says what to write."""

import mindspore as ms
import numpy as np
import pytest
from support import raises

import ms_ops_gnn

X, PTR = ms.Tensor([1.0, 2.0, 6.0]), ms.Tensor([0, 3])


def numbers(results):
    return [result.tolist() for result in results]


def by_keyword(x, p):
    return x.segment_csr(p, reduce="sum"), x.segment_csr(p, reduce="max"), x.segment_csr(p, reduce="mean")


def by_position(x, p):
    return x.segment_csr(p, None, "sum"), x.segment_csr(p, None, "max"), x.segment_csr(p, None, "mean")


def in_a_comprehension(x, p):
    return [x.segment_csr(p, reduce=reduce) for reduce in ("sum", "max", "mean")]


def unpacked(x, p):
    return [x.segment_csr(*(p,), **options) for options in ({}, {"reduce": "max"}, {"reduce": "mean"})]


def by_computed_name(x, p):
    return [getattr(x, "segment_" + reduce + "_csr")(p) for reduce in ("sum", "max", "mean")]


def apply(method, p, reduce):
    return method(p, None, reduce)


def handed_on(x, p):
    method = x.segment_csr
    return apply(method, p, "sum"), apply(method, p, "max"), apply(method, p, "mean")


def bound_with_equal_keywords(x, p):
    method = x.segment_csr
    return method(p), method(p, reduce="max"), method(p * 1, reduce="max") / 2


@pytest.mark.parametrize(
    "function",
    [by_keyword, by_position, in_a_comprehension, unpacked, by_computed_name, handed_on, bound_with_equal_keywords],
)
def test_each_call_keeps_its_own_options(function):
    assert numbers(ms.jit(function)(X, PTR)) == numbers(function(X, PTR)) == [[9], [6], [3]]


class Reduce(ms.nn.Cell):
    def __init__(self, reduce):
        super().__init__()
        self.reduce, self.constant, self.weight = reduce, X, ms.Parameter(X, name=reduce)

    def construct(self, x, p):
        return x.segment_csr(p, reduce=self.reduce) * self.weight.segment_max_csr(p) + self.constant.segment_min_csr(p)


class Both(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.first, self.second = Reduce("sum"), Reduce("max")

    def construct(self, x, p):
        return self.first(x, p), self.second(x, p)


def test_cells_that_differ_in_an_option(graph_mode):
    net = Both()
    outputs, gradients = ms.value_and_grad(net, None, net.trainable_params())(X, PTR)
    assert numbers(outputs) == [[55], [37]]
    assert numbers(gradients) == [[0, 0, 9], [0, 0, 6]]


def on_self(self, p):
    return self.segment_max_csr(p)


def in_a_while_loop(x, p):
    method, total, turn = x.segment_csr, x[:1] * 0, ms.Tensor(0)
    while turn < p[1] - 2:
        total, turn = total + method(p, reduce="max"), turn + 1
    return total


@pytest.mark.parametrize("function", [on_self, in_a_while_loop])
def test_the_gradient(function):
    assert ms.jit(ms.grad(function))(X, PTR).tolist() == [0, 0, 1]


def different_values(x, p):
    method = x.segment_csr
    return method(p, reduce="sum"), method(p, reduce="max")


def different_names(x, p):
    method = x.segment_csr
    return method(p, optional_out=x[:1]), method(p, reduce="max")


def different_constants(x, p):
    method = x.segment_csr
    return method(indptr=PTR), method(indptr=ms.Tensor([0, 2]))


def with_and_without_keywords(x, p):
    method = x.segment_csr
    return method(indptr=p, optional_out=None, reduce="max") + method(p, None, "sum")


@pytest.mark.parametrize(
    "function", [different_values, different_names, different_constants, with_and_without_keywords]
)
def test_what_the_compiler_would_get_wrong_is_refused(function):
    with raises(TypeError, "segment_csr", "Write tensor.segment_csr(...) at each call"):
        ms.jit(function)(X, PTR)


def scaled(x, p):
    method = x.segment_csr
    return method(p, None, "max") + 3 * method(p, None, "mean")


def test_what_the_compiler_fails_on_raises():
    with pytest.raises(ValueError, match="not callable"):
        ms.jit(scaled)(X, PTR)


def after_numpy(weight, p):
    x = ms.Tensor(np.ones((3, 1), np.float32) * p.asnumpy()[1])
    return x.spmm_csr(p, ms.Tensor([0, 1, 2]), weight)


def index_from_numpy(x, p):
    return ms_ops_gnn.segment_sum_csr(x, ms.Tensor(p.asnumpy()))


def test_a_tensor_that_numpy_made_in_the_graph_is_refused():
    with raises(RuntimeError, "spmm_csr", "make it outside"):
        ms.jit(ms.grad(after_numpy))(X, PTR).asnumpy()
    with raises(TypeError, "segment_sum_csr", "Compute it outside the compiled function"):
        ms.jit(ms.grad(index_from_numpy))(X, PTR).asnumpy()


def by_a_shared_name(x, p):
    return x.segment_mean_csr(p)


def test_a_method_whose_name_a_subclass_has_says_what_to_write():
    subclass = type("Subclass", (ms.Tensor,), {"segment_mean_csr": None})
    try:
        with pytest.raises((RuntimeError, AttributeError), match=r"\.segment_mean_csr\(tensor, \.\.\.\)"):
            ms.jit(ms.grad(by_a_shared_name))(X, PTR).asnumpy()
    finally:
        del subclass.segment_mean_csr


def test_the_class_holds_the_function_itself():
    assert ms.Tensor.gnn_scatter is ms_ops_gnn.scatter
