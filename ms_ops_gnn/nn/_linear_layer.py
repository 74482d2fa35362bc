"""The linear map for a user's own layers."""

from __future__ import annotations

import math

from mindspore import Tensor, ops

from ms_ops_gnn._functions.arguments import FLOAT_DTYPES, require_tensor
from ms_ops_gnn._tensors._dtypes import restored, working
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._arguments import to_size
from ms_ops_gnn.nn._dense import matmul
from ms_ops_gnn.nn._layer import Layer
from ms_ops_gnn.nn._linear import fill, fill_glorot, fill_uniform, zeros


class Linear(Layer):
    """`x @ weight.T + bias` along the last axis, as `torch_geometric.nn.Linear`. On CPU it runs on our kernels.

    Args:
        in_channels: Features of each input row.
        out_channels: Features of each output row.
        bias: Adds a learned bias.
        weight_initializer: "glorot", or "uniform", "kaiming_uniform" or None for PyTorch's initial values.
        bias_initializer: "zeros", or None for PyTorch's.
    """

    # A layer's network treats it as it does a stock Dense.
    activation = None

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        bias: bool = True,
        weight_initializer: str | None = None,
        bias_initializer: str | None = None,
    ) -> None:
        super().__init__()
        if weight_initializer not in ("glorot", "uniform", "kaiming_uniform", None):
            raise ValueError(
                f"Linear: weight_initializer must be 'glorot', 'uniform', 'kaiming_uniform' or None, "
                f"not {weight_initializer!r}"
            )
        if bias_initializer not in ("zeros", None):
            raise ValueError(f"Linear: bias_initializer must be 'zeros' or None, not {bias_initializer!r}")
        self.in_channels = to_size("Linear", "in_channels", in_channels)
        self.out_channels = to_size("Linear", "out_channels", out_channels)
        self.weight_initializer, self.bias_initializer = weight_initializer, bias_initializer
        self.weight = zeros(self.out_channels, self.in_channels)
        self.bias = zeros(self.out_channels) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        bound = 1 / math.sqrt(self.in_channels)
        fill_glorot(self.weight) if self.weight_initializer == "glorot" else fill_uniform(self.weight, bound)
        fill(self.bias, 0) if self.bias_initializer == "zeros" else fill_uniform(self.bias, bound)

    def construct(self, x: Tensor) -> Tensor:
        require_tensor("Linear", "x", x, FLOAT_DTYPES, "floats")
        if x.ndim == 0 or differ(x.shape[-1], self.in_channels):
            raise ValueError(f"Linear: x must have shape [..., {self.in_channels}], not {x.shape}")
        if x.ndim == 2:
            return restored(matmul(working(x), self.weight, self.bias), x.dtype)
        count = 1
        for length in x.shape[:-1]:
            count = count * length
        out = matmul(ops.reshape(working(x), (count, self.in_channels)), self.weight, self.bias)
        return restored(ops.reshape(out, x.shape[:-1] + (self.out_channels,)), x.dtype)
