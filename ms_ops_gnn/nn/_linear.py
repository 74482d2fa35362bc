"""The layers' linear maps and parameters."""

from __future__ import annotations

import math

from mindspore import CSRTensor, Parameter, Tensor, nn, ops
from mindspore.common.initializer import Uniform, initializer

from ms_ops_gnn import spmm_csr
from ms_ops_gnn._tensors._dtypes import restored, to_dtype, working
from ms_ops_gnn.nn._dense import add_bias, matmul
from ms_ops_gnn.nn._layer import Features


def zeros(*shape: int) -> Parameter:
    return Parameter(initializer("zeros", shape).init_data())


def fill(parameter: Parameter | None, value: float) -> None:
    """The parameter stays the object that an optimiser holds."""
    if parameter is not None:
        parameter.set_data(to_dtype(initializer(value, parameter.shape).init_data(), parameter.dtype))


def fill_uniform(parameter: Parameter | None, bound: float) -> None:
    if parameter is not None:
        parameter.set_data(to_dtype(initializer(Uniform(bound), parameter.shape).init_data(), parameter.dtype))


def fill_glorot(parameter: Parameter) -> None:
    fill_uniform(parameter, math.sqrt(6 / (parameter.shape[-2] + parameter.shape[-1])))


def reset(*maps: Linear | None) -> None:
    for linear in maps:
        if linear is not None:
            linear.reset_parameters()


class Linear(nn.Cell):
    """`x @ weight.T + bias` for dense or sparse x. It holds zeros until its layer resets it to PyG's initial values."""

    def __init__(self, in_channels: int, out_channels: int, bias: bool = False, use_glorot: bool = False) -> None:
        super().__init__()
        self._use_glorot = use_glorot
        self.weight = zeros(out_channels, in_channels)
        self.bias = zeros(out_channels) if bias else None

    def reset_parameters(self) -> None:
        bound = 1 / math.sqrt(self.weight.shape[1])
        fill_glorot(self.weight) if self._use_glorot else fill_uniform(self.weight, bound)
        fill_uniform(self.bias, bound)

    def product(self, x: Features, bias: Tensor | None = None) -> Tensor:
        if isinstance(x, CSRTensor):
            values = working(x.values)
            table = ops.transpose(to_dtype(self.weight, values.dtype), (1, 0))
            return add_bias(spmm_csr(table, x.indptr, x.indices, values), bias)
        return matmul(working(x), self.weight, bias)

    def construct(self, x: Features) -> Tensor:
        """In the working dtype, and rounded as `x` is, which ms.amp may have cast."""
        return working(restored(self.product(x, self.bias), x.dtype))
