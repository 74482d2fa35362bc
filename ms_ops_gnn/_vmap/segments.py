"""The segment primitives take leading axes as they are, so the batch becomes one more."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import CSR, PADDED_SCATTER, SCATTER
from .._generated import primitives
from .axes import batch_at, example_shape
from .rule import Mapped, batching


def _grouping(batch: int, data: Tensor, index: Mapped, layout: Mapped, dim: Mapped) -> tuple[Tensor, int]:
    """The index and dim for `data`, whose first axis is the batch."""
    axis = dim[0] % (data.ndim - 1) + 1
    is_along_dim = layout[0] in (SCATTER, PADDED_SCATTER) and len(example_shape(index)) == 1
    if index[1] is None:
        return index[0] if is_along_dim else ops.expand_dims(index[0], 0), axis
    indices = batch_at(index, 0, batch)
    if is_along_dim:
        indices = ops.reshape(indices, (batch,) + (1,) * (axis - 1) + (indices.shape[1],))
    return indices, axis


@batching("segment_reduce")
def segment_reduce(
    batch: int,
    src: Mapped,
    index: Mapped,
    optional_out: Mapped,
    layout: Mapped,
    dim: Mapped,
    size: Mapped,
    reduce: Mapped,
    with_arg: Mapped,
    caller: Mapped,
) -> Any:
    rows, start = batch_at(src, 0, batch), batch_at(optional_out, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    out, arg = primitives.segment_reduce(
        rows, indices, start, layout[0], axis, size[0], reduce[0], with_arg[0], caller[0]
    )
    return (out, 0), (arg, 0 if with_arg[0] else None)


@batching("segment_gather")
def segment_gather(
    batch: int,
    src: Mapped,
    index: Mapped,
    arg: Mapped,
    layout: Mapped,
    dim: Mapped,
    size: Mapped,
    mean: Mapped,
    caller: Mapped,
) -> Mapped:
    rows, winners = batch_at(src, 0, batch), batch_at(arg, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    return primitives.segment_gather(rows, indices, winners, layout[0], axis, size[0], mean[0], caller[0]), 0


@batching("segment_statistic")
def segment_statistic(
    batch: int, src: Mapped, index: Mapped, layout: Mapped, dim: Mapped, size: Mapped, kind: Mapped, caller: Mapped
) -> Mapped:
    rows = batch_at(src, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    return primitives.segment_statistic(rows, indices, layout[0], axis, size[0], kind[0], caller[0]), 0


@batching("segment_statistic_grad")
def segment_statistic_grad(
    batch: int,
    grad: Mapped,
    saved: Mapped,
    index: Mapped,
    layout: Mapped,
    dim: Mapped,
    size: Mapped,
    kind: Mapped,
    caller: Mapped,
) -> Mapped:
    grads, rows = batch_at(grad, 0, batch), batch_at(saved, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    return primitives.segment_statistic_grad(grads, rows, indices, layout[0], axis, size[0], kind[0], caller[0]), 0


@batching("index_size")
def index_size(batch: int, index: Mapped, layout: Mapped, caller: Mapped) -> Mapped:
    """The largest size in the batch serves a softmax, whose result does not show it."""
    if caller[0] not in ("scatter_softmax", "scatter_log_softmax"):
        name = "output_size" if layout[0] == CSR else "dim_size"
        raise ValueError(f"{caller[0]}: under vmap a batched index needs {name}, so that all results have one shape")
    return primitives.index_size(index[0], layout[0], caller[0]), None
