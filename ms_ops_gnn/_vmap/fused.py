"""On a shared graph the batch becomes more heads. A batch of graphs becomes one graph."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._enums import SCATTER, SUM
from .._generated import primitives
from .._gradients.dtypes import reshape
from .axes import batch_at, by_example, example_shape, in_turn, merged, second_axis
from .graphs import is_shared, join, own_edges, reordered
from .rule import Mapped, Run


def _head_weights(weight: Mapped, x: Tensor, batch: int) -> Any:
    """The weights for `x`, which is [N, batch, F] or [N, batch, H, F]."""
    if weight[0] is None or (weight[1] is None and weight[0].ndim == 1):
        return weight[0]
    weights = batch_at(weight, 1, batch)
    if x.ndim == 3:
        return weights
    return merged(weights if weights.ndim > 2 else batch_at((weights, None), 2, x.shape[2]), 1)


def spmm(
    batch: int,
    run: Run,
    x: Mapped,
    indptr: Mapped,
    indices: Mapped,
    weight: Mapped,
    transpose_to: Any,
    with_arg: bool,
    caller: str,
) -> Any:
    if is_shared(indptr, indices):
        nodes = batch_at(x, 1, batch)
        heads = merged(nodes, 1) if nodes.ndim == 4 else nodes
        out, arg = run(heads, indptr[0], indices[0], _head_weights(weight, nodes, batch), transpose_to, with_arg)
        shape = (out.shape[0],) + nodes.shape[1:]
        return second_axis(reshape(out, shape), batch), (reshape(arg, shape), 1) if with_arg else (arg, None)

    columns, size = (example_shape(x)[0], None) if transpose_to is None else (transpose_to, batch * transpose_to)
    offsets, sources, order = join(batch, indptr, indices, columns, caller)
    nodes, weights = in_turn(x, batch), reordered(in_turn(weight, batch), order, caller)
    out, arg = run(nodes, offsets, sources, weights, size, with_arg)
    return by_example(out, batch), own_edges(arg, order if with_arg else None, batch, indptr[0].dtype, caller)


def sddmm(
    batch: int, run: Run, a: Mapped, b: Mapped, indptr: Mapped, indices: Mapped, edge_scale: Mapped, caller: str
) -> Mapped:
    if is_shared(indptr, indices):
        left, right, scale = batch_at(a, 1, batch), batch_at(b, 1, batch), batch_at(edge_scale, 1, batch)
        return second_axis(run(left, right, indptr[0], indices[0], scale), batch)

    offsets, sources, order = join(batch, indptr, indices, example_shape(b)[0], caller)
    left, right, scale = in_turn(a, batch), in_turn(b, batch), reordered(in_turn(edge_scale, batch), order, caller)
    out = run(left, right, offsets, sources, scale)
    return by_example(
        primitives.segment_reduce(out, order, None, SCATTER, 0, order.shape[0], SUM, False, caller)[0], batch
    )


def gat_attention(
    batch: int,
    run: Run,
    x: Mapped,
    score_src: Mapped,
    score_dst: Mapped,
    indptr: Mapped,
    indices: Mapped,
    edge_scale: Mapped,
    caller: str,
) -> Mapped:
    offsets, sources, axis = indptr[0], indices[0], 1 if is_shared(indptr, indices) else 0
    x_all, src, dst, scale = [merged(batch_at(one, axis, batch), axis) for one in (x, score_src, score_dst, edge_scale)]
    if axis == 0:
        offsets, sources, order = join(batch, indptr, indices, example_shape(x)[0], caller)
        scale = reordered(scale, order, caller)
    out = run(x_all, src, dst, offsets, sources, scale)
    if axis == 0:
        return by_example(out, batch)
    return second_axis(reshape(out, (out.shape[0], batch, out.shape[1] // batch, out.shape[2])), batch)
