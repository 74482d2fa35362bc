"""The edge convolution of Wang et al. (2019)."""

from __future__ import annotations

from functools import cache
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from ms_ops_gnn import _C, gather_rows, sddmm_csr, segment_csr
from ms_ops_gnn._tensors._dtypes import to_dtype, working_dtype
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn import _networks
from ms_ops_gnn.nn._arguments import to_aggr
from ms_ops_gnn.nn._dense import matmul
from ms_ops_gnn.nn._edge_features import targets_from_one
from ms_ops_gnn.nn._graph import Graph, as_graph
from ms_ops_gnn.nn._layer import Layer, Sides, enter, leave
from ms_ops_gnn.nn._modes import uncast


@ops.constexpr
@cache
def _columns(width: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The two halves of 2 * `width` columns; then `width` columns, padded to be the first half and the second."""
    first, padding = np.arange(width, dtype=np.int32), np.full(width, -1, np.int32)
    return Tensor(first), Tensor(first + width), Tensor(np.r_[first, padding]), Tensor(np.r_[padding, first])


@ops.constexpr(reuse_result=False)
def _has_wider_type(dtype: Any) -> bool:
    return _C.device() == "CPU" and dtype != ms.float64


def _sums(by_target: Tensor, by_source: Tensor, graph: Any) -> Tensor:
    """Each edge's two ends, added. With no edges there is one row, outside indptr."""
    transposed = None if _networks.may_be_empty(graph.indices) else graph.sound_transposed
    indices = _networks.at_least_one(graph.indices)
    return sddmm_csr(to_dtype(by_target, by_source.dtype), by_source, graph.indptr, indices, "add", transposed)


def _pairs(x_src: Tensor, x_dst: Tensor, graph: Any) -> Tensor:
    """[x_i, x_j - x_i] is [x_i, -x_i] + [0, x_j], exactly."""
    if not ops.isconstant(x_src.shape[1]):
        raise ValueError("EdgeConv: a graph must know the number of features while it compiles")
    _, _, first, second = _columns(x_src.shape[1])
    by_target = ops.sub(gather_rows(x_dst, first, 1, True), gather_rows(x_dst, second, 1, True))
    return _sums(by_target, gather_rows(x_src, second, 1, True), graph)


def _mapped_pairs(x_src: Tensor, x_dst: Tensor, graph: Any, weight: Tensor, bias: Tensor | None) -> Tensor:
    """[A, B] @ [x_i, x_j - x_i] is (A - B) @ x_i + B @ x_j. In float64, since those two cancel far from the origin."""
    first, second, _, _ = _columns(weight.shape[1] // 2)
    wide = to_dtype(weight, ms.float64)
    of_target, of_gap = gather_rows(wide, first, 1), gather_rows(wide, second, 1)
    by_target = matmul(to_dtype(x_dst, ms.float64), ops.sub(of_target, of_gap), bias)
    return to_dtype(_sums(by_target, matmul(to_dtype(x_src, ms.float64), of_gap), graph), working_dtype(x_src.dtype))


def _real_edges(graph: Any) -> Tensor | None:
    if graph.has_loops:
        _networks.require_node_mask("EdgeConv", graph)
    if graph.node_mask is None:
        return targets_from_one(graph) > 0 if graph.is_padded or graph.has_loops else None
    return gather_rows(ops.cast(graph.node_mask, ms.int32), targets_from_one(graph) - 1, 0, True) > 0


class EdgeConv(Layer):
    """Aggregates `nn([x_i, x_j - x_i])` over each node i's neighbours j. Called as `conv(x, edge_index)`.

    Args:
        nn: A Cell or a function, from [E, 2 * features] to [E, anything].
        aggr: "max", "min", "mean" or "add" (or "sum").
    """

    def __init__(self, nn: Any, aggr: str = "max") -> None:
        super().__init__()
        _networks.check_network("EdgeConv", nn)
        self.nn, self._aggr, self._probe = nn, to_aggr("EdgeConv", aggr), _networks.Probe(self)

    def reset_parameters(self) -> None:
        """Gives the parameters of `nn` new initial values."""
        _networks.reset_network("EdgeConv", self.nn)

    def construct(self, x: Sides, edge_index: Tensor | Graph) -> Tensor:
        x_src, x_dst = enter("EdgeConv", x, None)
        graph = as_graph("EdgeConv", edge_index, x_src.shape[0], x_dst.shape[0])
        plan, has_norm = self._probe.plan
        dense = _networks.first_dense(self.nn, plan)
        if dense is not None and differ(2 * x_src.shape[1], dense.weight.shape[1]):
            raise ValueError(f"EdgeConv: nn takes {dense.weight.shape[1]} features, not twice those of x {x_src.shape}")
        if dense is not None and _has_wider_type(x_src.dtype):
            messages = leave(uncast(_mapped_pairs, x_src, x_dst, graph, dense.weight, dense.bias), x)
            messages = messages if dense.activation is None else dense.activation(messages)
            plan = _networks.skipping(plan, 1)
        else:
            messages = leave(_pairs(x_src, x_dst, graph), x)
        real, count = _real_edges(graph) if has_norm else None, graph.indices.shape[0]
        messages = _networks.run_network("EdgeConv", self.nn, plan, messages, real, count)
        return segment_csr(messages, graph.indptr, None, self._aggr)
