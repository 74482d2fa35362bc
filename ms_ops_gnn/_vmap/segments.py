"""The segment primitives take leading axes as they are, so the batch becomes one more."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import CSR, PADDED_SCATTER, SCATTER
from .axes import batch_at, example_shape
from .rule import Mapped, Run


def _grouping(batch: int, data: Tensor, index: Mapped, layout: int, dim: int) -> tuple[Tensor, int]:
    """The index and dim for `data`, whose first axis is the batch."""
    axis = dim % (data.ndim - 1) + 1
    is_along_dim = layout in (SCATTER, PADDED_SCATTER) and len(example_shape(index)) == 1
    if index[1] is None:
        return index[0] if is_along_dim else ops.expand_dims(index[0], 0), axis
    indices = batch_at(index, 0, batch)
    if is_along_dim:
        indices = ops.reshape(indices, (batch,) + (1,) * (axis - 1) + (indices.shape[1],))
    return indices, axis


def add_sample(batch: int, run: Run, src1: Mapped, src2: Mapped) -> Mapped:
    return run(batch_at(src1, 0, batch), batch_at(src2, 0, batch)), 0


def segment_reduce(
    batch: int, run: Run, src: Mapped, index: Mapped, optional_out: Mapped, layout: int, dim: int, with_arg: bool
) -> Any:
    rows = batch_at(src, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    out, arg = run(rows, indices, batch_at(optional_out, 0, batch), layout, axis, with_arg)
    return (out, 0), (arg, 0 if with_arg else None)


def segment_gather(batch: int, run: Run, src: Mapped, index: Mapped, arg: Mapped, layout: int, dim: int) -> Mapped:
    rows = batch_at(src, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    return run(rows, indices, batch_at(arg, 0, batch), layout, axis), 0


def segment_statistic(batch: int, run: Run, src: Mapped, index: Mapped, layout: int, dim: int) -> Mapped:
    rows = batch_at(src, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    return run(rows, indices, layout, axis), 0


def segment_statistic_grad(
    batch: int, run: Run, grad: Mapped, saved: Mapped, index: Mapped, layout: int, dim: int
) -> Mapped:
    rows = batch_at(saved, 0, batch)
    indices, axis = _grouping(batch, rows, index, layout, dim)
    return run(batch_at(grad, 0, batch), rows, indices, layout, axis), 0


def index_size(batch: int, run: Run, index: Mapped, layout: int, caller: str) -> Mapped:
    """The largest size in the batch serves a softmax, whose result does not show it."""
    if caller not in ("scatter_softmax", "scatter_log_softmax"):
        name = "output_size" if layout == CSR else "dim_size"
        raise ValueError(f"{caller}: under vmap a batched index needs {name}, so that all results have one shape")
    return run(index[0], layout), None
