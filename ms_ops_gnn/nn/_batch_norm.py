"""Batch normalisation that padding does not reach."""

from __future__ import annotations

import numbers
from typing import Any

import mindspore as ms
from mindspore import Parameter, Tensor, ops

from ms_ops_gnn import gather_rows, scatter_mean, scatter_sum
from ms_ops_gnn._generated import routes
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._compiling import is_compiling
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn.nn._arguments import check_mask, to_size
from ms_ops_gnn.nn._dense import add, takes_own_kernels
from ms_ops_gnn.nn._layer import Layer, check_features
from ms_ops_gnn.nn._linear import fill, zeros
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._weights import weight_dtype


def _to_share(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"MaskedBatchNorm: {name} must be a number, not {value!r}")
    if not 0 <= value <= 1:
        raise ValueError(f"MaskedBatchNorm: {name} must be from 0 to 1, not {value}")
    return float(value)


def _row(vector: Tensor, dtype: ms.Type) -> Tensor:
    return ops.reshape(to_dtype(vector, dtype), (1,) + vector.shape)


def _spread(row: Tensor, group: Tensor) -> Tensor:
    """`row` for each real row, and zeros for padding. A stock broadcast would be several times slower."""
    return gather_rows(row, group, 0, True)


def _centered(rows: Tensor, mean: Tensor, group: Tensor, real: Tensor) -> Tensor:
    """Padding is not read, so it may hold anything."""
    positions = _stock.arange(1, rows.shape[0] + 1) * real - 1
    return add(gather_rows(rows, positions, 0, True), _spread(-mean, group))


def _normalized(
    x: Tensor, mask: Tensor | None, weight: Tensor, bias: Tensor, running: tuple[Tensor, Tensor] | None, eps: float
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The result; the mean and the variance that it used, each `[1, F]`; and the number of real rows, `[1]`."""
    dtype = weight_dtype(x.dtype)
    rows, real = to_dtype(x, dtype), ops.ones((x.shape[0],), ms.int64) if mask is None else ops.cast(mask, ms.int64)
    group = real - 1
    mean = scatter_mean(rows, group, 0, None, 1, True) if running is None else _row(running[0], dtype)
    centered = _centered(rows, mean, group, real)
    variance = (
        scatter_mean(centered * centered, group, 0, None, 1, True) if running is None else _row(running[1], dtype)
    )
    scale = _row(weight, dtype) * _stock.rsqrt(variance + eps)
    out = add(centered * _spread(scale, group), _spread(_row(bias, dtype), group))
    return to_dtype(out, x.dtype), mean, variance, scatter_sum(real, group, 0, None, 1, True)


def _write(running: Parameter, value: Tensor) -> None:
    # On Ascend `assign` is a legacy kernel, but a compiled `copy_` leaves the parameter as it was.
    if is_compiling():
        ops.assign(running, value)
    else:
        running.copy_(value)


def _move(running: Parameter, towards: Tensor, share: Tensor) -> None:
    target = ops.reshape(to_dtype(ops.stop_gradient(towards), running.dtype), running.shape)
    _write(running, running + to_dtype(share, running.dtype) * (target - running))


def _track(
    running: tuple[Parameter, Parameter], mean: Tensor, variance: Tensor, count: Tensor, momentum: float
) -> None:
    """Fewer than two rows have no variance, and move nothing."""
    has_two, rows = ops.cast(count > 1, mean.dtype), ops.cast(count, mean.dtype)
    _move(running[0], mean, has_two * momentum)
    _move(running[1], variance * (rows / (has_two * (rows - 2) + 1)), has_two * momentum)


def _in_one_kernel(
    x: Tensor,
    mask: Tensor | None,
    weight: Tensor,
    bias: Tensor,
    running: tuple[Parameter, Parameter],
    eps: float,
    momentum: float,
    is_training: bool,
) -> Tensor:
    dtype = weight_dtype(x.dtype)
    weight, bias = to_dtype(weight, dtype), to_dtype(bias, dtype)
    mean, variance = to_dtype(running[0], dtype), to_dtype(running[1], dtype)
    out, mean, variance = routes.masked_norm(
        "MaskedBatchNorm",
        to_dtype(x, dtype),
        mask,
        weight,
        bias,
        mean,
        variance,
        eps,
        momentum,
        is_training=is_training,
    )
    if is_training:
        _write(running[0], to_dtype(ops.stop_gradient(mean), running[0].dtype))
        _write(running[1], to_dtype(ops.stop_gradient(variance), running[1].dtype))
    return to_dtype(out, x.dtype)


def batch_norm(
    x: Tensor,
    mask: Tensor | None,
    weight: Tensor,
    bias: Tensor,
    running: tuple[Parameter, Parameter],
    eps: float,
    momentum: float,
    is_training: bool,
) -> Tensor:
    # Any other device or route composes it of the segment operators.
    if takes_own_kernels():
        return uncast(_in_one_kernel, x, mask, weight, bias, running, eps, momentum, is_training)
    out, mean, variance, count = uncast(_normalized, x, mask, weight, bias, None if is_training else running, eps)
    if is_training:
        uncast(_track, running, mean, variance, count, momentum)
    return out


class MaskedBatchNorm(Layer):
    """PyTorch's `BatchNorm1d` over the rows where `mask` is True, called as `norm(x, mask=None)`. The others give 0.

    Args:
        in_channels: The features of `x`, which is `[N, in_channels]`.
        eps: Added to the variance.
        momentum: The new batch's share in `running_mean` and `running_var`, which only training mode updates.
    """

    def __init__(self, in_channels: int, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__()
        self.in_channels = to_size("MaskedBatchNorm", "in_channels", in_channels)
        self.eps, self.momentum = _to_share("eps", eps), _to_share("momentum", momentum)
        if self.eps == 0:
            raise ValueError("MaskedBatchNorm: eps must be above 0, not 0")
        self.weight, self.bias, self.running_mean, self.running_var = (zeros(self.in_channels) for _ in range(4))
        self.running_mean.requires_grad = self.running_var.requires_grad = False
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Sets the parameters and the running statistics back."""
        for parameter, value in ((self.weight, 1), (self.bias, 0), (self.running_mean, 0), (self.running_var, 1)):
            fill(parameter, value)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        # PyTorch stores this count, and reads it only with no momentum.
        state_dict.pop(prefix + "num_batches_tracked", None)
        super()._load_from_state_dict(state_dict, prefix, *args)

    def construct(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        check_features("MaskedBatchNorm", x, self.in_channels, False, False)
        if mask is not None:
            check_mask("MaskedBatchNorm", "mask", mask, x.shape[0], "rows")
        running = self.running_mean, self.running_var
        return batch_norm(x, mask, self.weight, self.bias, running, self.eps, self.momentum, self.training)


class BatchNorm(Layer):
    """PyG's keeps its parameters in `module`."""

    def __init__(self, in_channels: int, **options: float) -> None:
        super().__init__()
        self.module = MaskedBatchNorm(in_channels, **options)

    def construct(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.module(x, mask)
