"""On a shared graph the batch becomes more heads. A batch of graphs becomes one graph."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import SCATTER, SUM
from .._generated import primitives
from .._gradients.dtypes import reshape
from .axes import batch_at, by_example, example_shape, in_turn, merged, second_axis
from .graphs import is_shared, join, own_edges, reordered, shared_transposed
from .rule import Mapped, batching


def _as_heads(mapped: Mapped, batch: int) -> Any:
    """[N, H, ...] for each example, as [N, batch * H, ...]."""
    return merged(batch_at(mapped, 1, batch), 1)


def _by_head(joint: Tensor, batch: int) -> Mapped:
    return second_axis(reshape(joint, (joint.shape[0], batch, joint.shape[1] // batch, joint.shape[2])), batch)


def _head_weights(weight: Mapped, x: Tensor, batch: int) -> Any:
    """The weights for `x`, which is [N, batch, F] or [N, batch, H, F]."""
    if weight[0] is None or (weight[1] is None and weight[0].ndim == 1):
        return weight[0]
    weights = batch_at(weight, 1, batch)
    if x.ndim == 3:
        return weights
    return merged(weights if weights.ndim > 2 else batch_at((weights, None), 2, x.shape[2]), 1)


@batching("spmm")
def spmm(
    batch: int,
    x: Mapped,
    indptr: Mapped,
    indices: Mapped,
    weight: Mapped,
    t_indptr: Mapped,
    t_indices: Mapped,
    t_perm: Mapped,
    transpose_to: Mapped,
    reduce: Mapped,
    with_arg: Mapped,
    caller: Mapped,
) -> Any:
    name, columns = caller[0], transpose_to[0]
    options = (reduce[0], with_arg[0], name)
    if is_shared(indptr, indices):
        nodes, transposed = batch_at(x, 1, batch), shared_transposed(t_indptr, t_indices, t_perm)
        heads, weights = merged(nodes, 1) if nodes.ndim == 4 else nodes, _head_weights(weight, nodes, batch)
        out, arg = primitives.spmm(heads, indptr[0], indices[0], weights, *transposed, columns, *options)
        shape = (out.shape[0],) + nodes.shape[1:]
        return second_axis(reshape(out, shape), batch), (reshape(arg, shape), 1) if with_arg[0] else (arg, None)

    offsets, sources, order = join(batch, indptr, indices, example_shape(x)[0] if columns is None else columns, name)
    weights, size = reordered(in_turn(weight, batch), order, name), None if columns is None else batch * columns
    out, arg = primitives.spmm(in_turn(x, batch), offsets, sources, weights, None, None, None, size, *options)
    if with_arg[0]:
        return by_example(out, batch), by_example(ops.cast(own_edges(arg, order, batch, name), indptr[0].dtype), batch)
    return by_example(out, batch), (ops.cast(arg, indptr[0].dtype), None)


@batching("sddmm")
def sddmm(
    batch: int,
    a: Mapped,
    b: Mapped,
    indptr: Mapped,
    indices: Mapped,
    edge_scale: Mapped,
    t_indptr: Mapped,
    t_indices: Mapped,
    t_perm: Mapped,
    op: Mapped,
    negative_slope: Mapped,
    caller: Mapped,
) -> Mapped:
    name = caller[0]
    options = (op[0], negative_slope[0], name)
    if is_shared(indptr, indices):
        left, right, scale = batch_at(a, 1, batch), batch_at(b, 1, batch), batch_at(edge_scale, 1, batch)
        transposed = shared_transposed(t_indptr, t_indices, t_perm)
        return second_axis(primitives.sddmm(left, right, indptr[0], indices[0], scale, *transposed, *options), batch)

    offsets, sources, order = join(batch, indptr, indices, example_shape(b)[0], name)
    left, right, scale = in_turn(a, batch), in_turn(b, batch), reordered(in_turn(edge_scale, batch), order, name)
    out = primitives.sddmm(left, right, offsets, sources, scale, None, None, None, *options)
    restored = primitives.segment_reduce(out, order, None, SCATTER, 0, order.shape[0], SUM, False, name)[0]
    return by_example(restored, batch)


@batching("gat_attention")
def gat_attention(
    batch: int,
    x: Mapped,
    score_src: Mapped,
    score_dst: Mapped,
    indptr: Mapped,
    indices: Mapped,
    edge_scale: Mapped,
    t_indptr: Mapped,
    t_indices: Mapped,
    t_perm: Mapped,
    negative_slope: Mapped,
    caller: Mapped,
) -> Mapped:
    name, slope = caller[0], negative_slope[0]
    if is_shared(indptr, indices):
        nodes = (_as_heads(x, batch), _as_heads(score_src, batch), _as_heads(score_dst, batch))
        scale, transposed = _as_heads(edge_scale, batch), shared_transposed(t_indptr, t_indices, t_perm)
        return _by_head(primitives.gat_attention(*nodes, indptr[0], indices[0], scale, *transposed, slope, name), batch)

    offsets, sources, order = join(batch, indptr, indices, example_shape(x)[0], name)
    nodes = (in_turn(x, batch), in_turn(score_src, batch), in_turn(score_dst, batch))
    scale = reordered(in_turn(edge_scale, batch), order, name)
    return by_example(primitives.gat_attention(*nodes, offsets, sources, scale, None, None, None, slope, name), batch)
