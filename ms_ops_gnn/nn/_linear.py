"""The layers' linear maps, parameters and node features."""

from __future__ import annotations

import math
from typing import Union

from mindspore import CSRTensor, Parameter, Tensor, nn, ops
from mindspore.common.initializer import Uniform, initializer

from ms_ops_gnn import spmm_csr

Features = Union[Tensor, CSRTensor]


def uniform(bound: float, *shape: int) -> Parameter:
    return Parameter(initializer(Uniform(bound), shape).init_data())


def glorot(*shape: int) -> Parameter:
    return uniform(math.sqrt(6 / (shape[-2] + shape[-1])), *shape)


def zeros(size: int) -> Parameter:
    return Parameter(initializer("zeros", (size,)).init_data())


def check_sizes(caller: str, **sizes: int) -> None:
    for name, size in sizes.items():
        if size < 1:
            raise ValueError(f"{caller}: {name} must be at least 1, not {size} (sizes are not inferred from the input)")


def check_features(caller: str, x: Features, channels: int) -> None:
    if not isinstance(x, (Tensor, CSRTensor)):
        raise TypeError(f"{caller}: x must be a Tensor or a CSRTensor, not {type(x)}")
    if len(x.shape) != 2 or x.shape[1] != channels:
        raise ValueError(f"{caller}: x must have shape [nodes, {channels}], not {x.shape}")


def sources_and_targets(
    caller: str, x: Features | tuple[Features, Features], channels: tuple[int, int]
) -> tuple[Features, Features]:
    if isinstance(x, tuple):
        x_src, x_dst = x
    else:
        x_src, x_dst = x, x
    check_features(caller, x_src, channels[0])
    check_features(caller, x_dst, channels[1])
    return x_src, x_dst


def add_bias(x: Tensor, bias: Tensor | None) -> Tensor:
    # On CPU, bias_add is several times faster than a broadcast `+`.
    if bias is None:
        return x
    return ops.bias_add(x, bias)


class Linear(nn.Cell):
    """`x @ weight.T + bias` for dense or sparse x, initialised as PyG's is."""

    def __init__(self, in_channels: int, out_channels: int, bias: bool = False, use_glorot: bool = False) -> None:
        super().__init__()
        bound = 1 / math.sqrt(in_channels)
        self.weight = glorot(out_channels, in_channels) if use_glorot else uniform(bound, out_channels, in_channels)
        self.bias = uniform(bound, out_channels) if bias else None
        self._matmul = ops.MatMul(transpose_b=True)

    def product(self, x: Features) -> Tensor:
        if isinstance(x, CSRTensor):
            return spmm_csr(ops.transpose(self.weight, (1, 0)), x.indptr, x.indices, x.values)
        return self._matmul(x, self.weight)

    def construct(self, x: Features) -> Tensor:
        return add_bias(self.product(x), self.bias)
