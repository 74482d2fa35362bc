"""The edge convolution of Wang et al. (2019)."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from mindspore import Tensor, nn, ops

from ms_ops_gnn import gather_rows, sddmm_csr, segment_csr
from ms_ops_gnn.nn._arguments import dense_sides, differ, to_aggr
from ms_ops_gnn.nn._dense import add_bias, guarded, matmul, result, to_dtype, working
from ms_ops_gnn.nn._edges import Edges, edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._networks import (
    Probe,
    at_least_one,
    check_network,
    first_cell,
    may_be_empty,
    reset_network,
    run_from,
)


@ops.constexpr
@cache
def _columns(width: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The two halves of 2 * `width` columns; then `width` columns, padded to be the first half and the second."""
    first, padding = np.arange(width, dtype=np.int32), np.full(width, -1, np.int32)
    return Tensor(first), Tensor(first + width), Tensor(np.r_[first, padding]), Tensor(np.r_[padding, first])


def _sums(by_target: Tensor, by_source: Tensor, edges: Edges) -> Tensor:
    """Each edge's two ends, added. With no edges there is one row, outside indptr."""
    indices, transposed = (at_least_one(edges[1]), None) if may_be_empty(edges[1]) else (edges[1], edges[3])
    return sddmm_csr(to_dtype(by_target, by_source.dtype), by_source, edges[0], indices, "add", transposed)


class EdgeConv(nn.Cell):
    """Aggregates `nn([x_i, x_j - x_i])` over each node i's neighbours j. Called as `conv(x, edge_index)`.

    If `nn` is a Dense, or a SequentialCell that starts with one, that Dense is applied to each node and not each edge.

    Args:
        nn: A Cell or a function, from [E, 2 * features] to [E, anything].
        aggr: "max", "min", "mean" or "add" (or "sum").
    """

    def __init__(self, nn: Any, aggr: str = "max") -> None:
        super().__init__()
        check_network("EdgeConv", nn)
        self.nn, self._aggr = nn, to_aggr("EdgeConv", aggr)
        self._probe, self._is_sequence = Probe(self), first_cell(nn) is not nn

    def reset_parameters(self) -> None:
        """Resets the parts of `nn` that have a `reset_parameters`."""
        reset_network(self.nn)

    def _split_messages(self, x_src: Tensor, x_dst: Tensor, edges: Edges) -> Tensor:
        """[A, B] @ [x_i, x_j - x_i] is (A - B) @ x_i + B @ x_j."""
        dense = self.nn[0] if self._is_sequence else self.nn
        width = dense.weight.shape[1] // 2
        if differ(2 * x_src.shape[1], dense.weight.shape[1]):
            raise ValueError(f"EdgeConv: nn takes {dense.weight.shape[1]} features, not twice those of x {x_src.shape}")
        rows, halves = working(x_src), _columns(width)
        weight = to_dtype(dense.weight, rows.dtype)
        of_target, of_gap = gather_rows(weight, halves[0], 1), gather_rows(weight, halves[1], 1)
        by_source = matmul(rows, of_gap)
        by_target = add_bias(matmul(working(x_dst), ops.sub(of_target, of_gap)), dense.bias)
        messages = result(_sums(by_target, by_source, edges), x_dst)
        if dense.activation is not None:
            messages = dense.activation(messages)
        if self._is_sequence:
            messages = run_from(1, self.nn, self._probe.plain_maps, messages)
        return messages

    def _messages(self, x_src: Tensor, x_dst: Tensor, edges: Edges) -> Tensor:
        """[x_i, x_j - x_i] is [x_i, -x_i] + [0, x_j], exactly."""
        if not ops.isconstant(x_src.shape[1]):
            raise ValueError("EdgeConv: a graph must know the number of features while it compiles")
        halves, own = _columns(x_src.shape[1]), working(x_dst)
        by_target = ops.sub(gather_rows(own, halves[2], 1, True), gather_rows(own, halves[3], 1, True))
        by_source = gather_rows(working(x_src), halves[3], 1, True)
        return self.nn(result(_sums(by_target, by_source, edges), x_dst))

    def construct(self, x: Tensor | tuple[Tensor, Tensor], edge_index: Tensor | Graph) -> Tensor:
        x_src, x_dst = dense_sides("EdgeConv", x)
        edges = edges_of("EdgeConv", edge_index, x_src.shape[0], x_dst.shape[0])
        if self._probe.plain_maps[:1] == (True,):
            messages = self._split_messages(x_src, x_dst, edges)
        else:
            messages = self._messages(x_src, x_dst, edges)
        return guarded(segment_csr(messages, edges[0], None, self._aggr))
