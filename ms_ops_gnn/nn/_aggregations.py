"""What `aggr` of a MessagePassing layer may name. Each is called as PyG's: `(x, index, ptr, dim_size, dim)`."""

from __future__ import annotations

import inspect
from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from ms_ops_gnn import gather_rows, scatter_mean, scatter_softmax, scatter_std, scatter_sum
from ms_ops_gnn._enums import SCATTER
from ms_ops_gnn._functions.arguments import FLOAT_DTYPES, Size, to_enum
from ms_ops_gnn._functions.indexed import reduce_by_index
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn.nn._arguments import to_size
from ms_ops_gnn.nn._dense import add
from ms_ops_gnn.nn._linear import fill, zeros

_LEAST_STD = 1e-5**0.5


def reduce(words: str, name: str, x: Tensor, index: Tensor, dim_size: Size, dim: int) -> Tensor:
    values = ops.cast(x, ms.float32) if name == "mean" and x.dtype not in FLOAT_DTYPES else x
    return reduce_by_index(words, SCATTER, values, index, dim, None, dim_size, to_enum(words, "reduce", name), False)


def combine(parts: tuple[Tensor, ...], mode: str) -> Tensor:
    """Of tensors of one shape: "sum", "mean", "min", "max", "mul", or "cat" along the last axis."""
    if mode == "cat":
        return ops.cat(parts, -1) if len(parts) > 1 else parts[0]
    out = parts[0]
    for part in parts[1:]:
        if mode in ("min", "max"):
            out = ops.select(ops.logical_or(part > out if mode == "max" else part < out, part != part), part, out)
        else:
            out = out * part if mode == "mul" else add(out, part)
    return out / len(parts) if mode == "mean" and len(parts) > 1 else out


class Reduction(nn.Cell):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.reduction = name

    def construct(self, x: Tensor, index: Tensor, ptr: Any = None, dim_size: Size = None, dim: int = -2) -> Tensor:
        if self.reduction == "std":
            out = scatter_std(x, index, dim, dim_size, False)
            return out * ops.cast(out > _LEAST_STD, out.dtype)
        if self.reduction == "var":
            centered = x - gather_rows(scatter_mean(x, index, dim, None, dim_size), index, dim)
            return scatter_mean(centered * centered, index, dim, None, dim_size)
        return reduce("aggregate", self.reduction, x, index, dim_size, dim)


class Softmax(nn.Cell):
    """The mean of the messages, weighted by the softmax of `t` times them (Li et al., 2020)."""

    def __init__(self, t: float = 1.0, learn: bool = False, semi_grad: bool = False, channels: int = 1) -> None:
        super().__init__()
        self._start, self._learns, self._semi_grad = float(t), bool(learn), bool(semi_grad and not learn)
        self.t = zeros(to_size("softmax", "channels", channels)) if learn else self._start
        self.reset_parameters()

    def reset_parameters(self) -> None:
        fill(self.t if self._learns else None, self._start)

    def construct(self, x: Tensor, index: Tensor, ptr: Any = None, dim_size: Size = None, dim: int = -2) -> Tensor:
        weights = scatter_softmax(x * (to_dtype(self.t, x.dtype) if self._learns else self.t), index, dim, dim_size)
        return scatter_sum(x * (ops.stop_gradient(weights) if self._semi_grad else weights), index, dim, None, dim_size)


class Several(nn.Cell):
    def __init__(self, caller: str, names: Any, aggrs_kwargs: Any = None, mode: str = "cat") -> None:
        super().__init__()
        options = [None] * len(names) if aggrs_kwargs is None else aggrs_kwargs
        if not names or len(options) != len(names):
            raise ValueError(f"{caller}: aggr is {names}. It needs an entry, and aggrs_kwargs one for each of them")
        if mode not in ("cat", "sum", "mean", "min", "max"):
            raise ValueError(f"{caller}: mode must be 'cat', 'sum', 'mean', 'min' or 'max', not {mode!r}")
        self.aggrs, self.mode = nn.CellList([to_aggregation(caller, *pair) for pair in zip(names, options)]), mode

    def reset_parameters(self) -> None:
        for aggregation in self.aggrs:
            reset_aggregation(aggregation)

    def construct(self, x: Tensor, index: Tensor, ptr: Any = None, dim_size: Size = None, dim: int = -2) -> Tensor:
        parts: tuple[Tensor, ...] = ()
        for aggregation in self.aggrs:
            parts += (aggregation(x, index, ptr=ptr, dim_size=dim_size, dim=dim),)
        return combine(parts, self.mode)


def reset_aggregation(aggregation: Any) -> None:
    if hasattr(aggregation, "reset_parameters"):
        aggregation.reset_parameters()


def to_aggregation(caller: str, aggr: Any, options: dict[str, Any] | None) -> nn.Cell:
    if isinstance(aggr, nn.Cell):
        return aggr
    kind: Any
    arguments: tuple[Any, ...]
    if isinstance(aggr, (list, tuple)):
        kind, arguments = Several, (caller, aggr)
    elif aggr in ("add", "sum", "mean", "min", "max", "mul", "std", "var"):
        kind, arguments = Reduction, (aggr,)
    elif aggr == "softmax":
        kind, arguments = Softmax, ()
    else:
        raise ValueError(
            f"{caller}: aggr must be 'add', 'sum', 'mean', 'min', 'max', 'mul', 'std', 'var', 'softmax', a Cell or a "
            f"list of those, not {aggr!r}. For another, pass aggr=None and define aggregate(self, inputs, index, ...)"
        )
    known = list(inspect.signature(kind.__init__).parameters)[1 + len(arguments) :]
    if unknown := [name for name in options or {} if name not in known]:
        raise TypeError(f"{caller}: aggr_kwargs has {unknown[0]!r}, but aggr={aggr!r} takes {known or 'none'}")
    return kind(*arguments, **options or {})
