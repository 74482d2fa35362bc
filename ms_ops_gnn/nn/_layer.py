"""What every layer does around its maths: the checks, the dtype and the layout of its features."""

from __future__ import annotations

import inspect
from typing import Any, Union

from mindspore import CSRTensor, Tensor, nn, ops

from ms_ops_gnn._functions.arguments import FLOAT_DTYPES
from ms_ops_gnn._hooks import guards, leaves, names
from ms_ops_gnn._tensors._dtypes import restored, working
from ms_ops_gnn._tensors._shapes import differ

Features = Union[Tensor, CSRTensor]
Sides = Any  # Features, or a pair of them for sources and targets


_STAGES = ("message", "aggregate", "message_and_aggregate", "edge_update", "update")


def _refuse_unused(kind: type, name: str, method: Any) -> None:
    """PyG's layers call these methods. Ours are fused kernels, so only a subclass's own code could."""
    if str(getattr(method, "__module__", "")).startswith("ms_ops_gnn."):
        return
    if name == "update" and not {"inputs", "aggr_out"} & set(inspect.signature(method).parameters):
        return
    classes = [each for each in kind.__mro__ if not each.__module__.startswith(("ms_ops_gnn.", "mindspore."))]
    others = [inspect.unwrap(value) for each in classes for key, value in vars(each).items() if key != name]
    if not any(inspect.isfunction(other) and name in other.__code__.co_names for other in others):
        base = next(each for each in kind.__mro__ if each not in classes).__name__
        raise TypeError(
            f"{kind.__name__}: {base} runs fused kernels, and would never call {name}. "
            "Derive the layer from ms_ops_gnn.nn.MessagePassing instead"
        )


class Layer(nn.Cell):
    _calls_message = False

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _STAGES and callable(value) and not self._calls_message:
            _refuse_unused(type(self), name, value)
        super().__setattr__(name, value)

    def __init__(self) -> None:
        super().__init__()
        for name in () if self._calls_message else _STAGES:
            if callable(method := getattr(type(self), name, None)):
                _refuse_unused(type(self), name, method)
        guards.install()
        leaves.install()
        names.install()


def is_pair(x: Any) -> bool:
    return isinstance(x, (tuple, list))


def check_features(caller: str, x: Features, channels: int | None, batches: bool, sparse: bool) -> None:
    if not isinstance(x, (Tensor, CSRTensor)):
        raise TypeError(f"{caller}: x must be a Tensor{' or a CSRTensor' if sparse else ''}, not {type(x)}")
    if isinstance(x, CSRTensor) and not sparse:
        raise TypeError(f"{caller}: x must be dense, not a CSRTensor")
    if x.dtype not in FLOAT_DTYPES:
        raise TypeError(f"{caller}: x must hold floats, not {x.dtype}")
    width = "features" if channels is None else channels
    if len(x.shape) < 2 or (channels is not None and differ(x.shape[-1], channels)):
        raise ValueError(f"{caller}: x must have shape [nodes, {width}], not {x.shape}")
    if len(x.shape) > 2 and not (batches and isinstance(x, Tensor)):
        raise ValueError(f"{caller}: x must have shape [nodes, {width}], with no batch axis, not {x.shape}")


def _check_size(caller: str, size: Any, sources: int, targets: int) -> None:
    """PyG's `size`, which can only repeat what the features say."""
    if not is_pair(size) or len(size) != 2:
        raise TypeError(f"{caller}: size must be a pair, (sources, targets), not {size}")
    if (size[0] is not None and differ(size[0], sources)) or (size[1] is not None and differ(size[1], targets)):
        raise ValueError(f"{caller}: size is {size}, but x has {sources} sources and {targets} targets")


def _nodes_first(x: Features) -> Features:
    rows = working(x)
    if len(x.shape) == 2:
        return rows
    signals = 1
    for length in x.shape[:-2]:
        signals = signals * length
    return ops.transpose(ops.reshape(rows, (signals, x.shape[-2], x.shape[-1])), (1, 0, 2))


def enter(
    caller: str,
    x: Sides,
    channels: tuple[int, int] | None,
    size: Any = None,
    batches: bool = False,
    sparse: bool = False,
) -> tuple[Any, Any]:
    """The sources' and the targets' features in the working dtype, as [N, F], or [N, signals, F] for a batch.

    With no `channels`, any number will do that both sides share.
    """
    if is_pair(x) and len(x) != 2:
        raise ValueError(f"{caller}: x must be a Tensor or a pair, not {len(x)} of them")
    x_src, x_dst = x if is_pair(x) else (x, x)
    check_features(caller, x_src, None if channels is None else channels[0], batches, sparse)
    if is_pair(x) or (channels is not None and channels[0] != channels[1]):
        check_features(caller, x_dst, x_src.shape[-1] if channels is None else channels[1], batches, sparse)
        if x_src.dtype != x_dst.dtype:
            raise TypeError(f"{caller}: the sources' features are {x_src.dtype}, and the targets' {x_dst.dtype}")
        if len(x_src.shape) != len(x_dst.shape) or differ(x_src.shape[:-2], x_dst.shape[:-2]):
            raise ValueError(f"{caller}: sources of shape {x_src.shape} and {x_dst.shape} differ in their batch")
    if size is not None:
        _check_size(caller, size, x_src.shape[-2], x_dst.shape[-2])
    rows = _nodes_first(x_src)
    return rows, _nodes_first(x_dst) if is_pair(x) else rows


def leave(out: Tensor, x: Sides) -> Tensor:
    """Undoes `enter`."""
    like = x[1] if is_pair(x) else x
    if len(like.shape) > 2:
        out = ops.reshape(ops.transpose(out, (1, 0, 2)), like.shape[:-1] + (out.shape[2],))
    return restored(out, like.dtype)
