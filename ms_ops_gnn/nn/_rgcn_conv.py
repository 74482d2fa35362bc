"""The relational graph convolution of Schlichtkrull et al. (2018)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from ms_ops_gnn import gather_rows, ind2ptr, scatter_max, scatter_sum, segment_matmul, segment_sum_csr, spmm_coo
from ms_ops_gnn._functions.arguments import INDEX_DTYPES
from ms_ops_gnn._generated import routes
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype, working_dtype
from ms_ops_gnn.nn._arguments import check_per_edge, to_aggr, to_size, to_sizes
from ms_ops_gnn.nn._dense import add, add_bias, matmul
from ms_ops_gnn.nn._edge_features import refuse_loops, targets_from_one, without_padding
from ms_ops_gnn.nn._graph import Graph, as_graph
from ms_ops_gnn.nn._layer import Layer, enter, leave
from ms_ops_gnn.nn._linear import fill, fill_glorot, zeros

# The target, the source and the relation of each sorted edge, as int64. Padding has the target and the source -1.
Triples = tuple[Tensor, Tensor, Tensor]

# What is assumed when a graph leaves the sizes open.
_EDGES_PER_NODE = 8


def _triples(edges: Any, sources: int, targets: int, edge_type: Any, relations: int) -> Triples:
    graph = as_graph("RGCNConv", edges, sources, targets)
    refuse_loops("RGCNConv", graph, "edge_type")
    check_per_edge("RGCNConv", "edge_type", edge_type, graph.edge_index.shape[1])
    if edge_type.dtype not in INDEX_DTYPES or edge_type.ndim != 1:
        raise TypeError(f"RGCNConv: edge_type must be 1-D and int32 or int64, not {edge_type.dtype} {edge_type.shape}")
    kinds = _stock.take(_stock.arange(0, relations), without_padding(graph, edge_type), "RGCNConv: edge_type[{}] = {}")
    ends = to_dtype(targets_from_one(graph), ms.int64) - 1, to_dtype(graph.indices, ms.int64)
    return ends + (gather_rows(kinds, graph.perm),)


def _of_mapped(table: Tensor, rows: Tensor, triples: Triples, targets: int, relations: int, aggr: str) -> Tensor:
    """Aggregates messages that are mapped already: each edge's is table[rows[e]]."""
    if aggr in ("add", "sum"):
        return spmm_coo(table, triples[0], rows, None, targets, aggr, "mul", True)
    pairs = spmm_coo(table, triples[0] * relations + triples[2], rows, None, targets * relations, aggr, "mul", True)
    return segment_sum_csr(pairs, _stock.arange(0, targets + 1) * relations)


def _mapping_first(x: Tensor, weight: Tensor, triples: Triples, targets: int, aggr: str) -> Tensor:
    relations, depth, width = weight.shape
    mapped = matmul(x, ops.reshape(ops.transpose(weight, (0, 2, 1)), (relations * width, depth)))
    table = ops.reshape(mapped, (x.shape[0] * relations, width))
    return _of_mapped(table, triples[1] * relations + triples[2], triples, targets, relations, aggr)


def _by_every_pair(x: Tensor, weight: Tensor, triples: Triples, targets: int, aggr: str) -> Tensor:
    relations, depth, width = weight.shape
    pairs = spmm_coo(x, triples[0] * relations + triples[2], triples[1], None, targets * relations, aggr, "mul", True)
    stacked = ops.transpose(ops.reshape(weight, (relations * depth, width)), (1, 0))
    return matmul(ops.reshape(pairs, (targets, relations * depth)), stacked)


def _by_occurring_pair(x: Tensor, weight: Tensor, triples: Triples, targets: int, aggr: str) -> Tensor:
    """The pairs are numbered by relation, then by target. There is room for one per edge, and the rest stays unused."""
    relations, count = weight.shape[0], triples[0].shape[0]
    pair = routes.edge_rank("RGCNConv", triples[2], triples[0] + 1)
    rows = spmm_coo(x, pair, triples[1], None, count, aggr, "mul", True)
    # An unused pair's maximum is 0, which gives it the target -1, and a relation after the last.
    target_of = scatter_max(triples[0] + 1, pair, 0, None, count) - 1
    relation_of = scatter_max(triples[2] - relations, pair, 0, None, count) + relations
    offsets = _stock.narrow(ind2ptr(relation_of, relations + 1), 0, relations + 1)
    return scatter_sum(segment_matmul(rows, offsets, weight), target_of, 0, None, targets, True)


def _is_smaller_by_node(nodes: int, node_width: int, edges: int, edge_width: int) -> bool:
    if ops.isconstant(nodes) and ops.isconstant(edges):
        return nodes * node_width <= edges * edge_width
    return node_width <= _EDGES_PER_NODE * edge_width


def _messages(x: Tensor, weight: Tensor, triples: Triples, targets: int, aggr: str) -> Tensor:
    """Takes the way that multiplies the fewest rows, unless mapping first makes them so narrow that traffic decides."""
    (relations, depth, width), edges = weight.shape, triples[0].shape[0]
    is_narrowed = width < depth and aggr not in ("min", "max")
    edge_width = depth if 4 * width <= depth else width
    if is_narrowed and _is_smaller_by_node(x.shape[0] + targets, relations * width, edges, 2 * edge_width):
        return _mapping_first(x, weight, triples, targets, aggr)
    if _is_smaller_by_node(targets, relations, edges, 1):
        return _by_every_pair(x, weight, triples, targets, aggr)
    return _by_occurring_pair(x, weight, triples, targets, aggr)


def _block_positions(blocks: int, depth: int, width: int) -> Tensor:
    """For each element of a block-diagonal matrix, its position among the blocks' elements, or -1."""
    positions = np.full((blocks, depth, blocks, width), -1, np.int32)
    positions[np.arange(blocks), :, np.arange(blocks)] = np.arange(blocks * depth * width).reshape(blocks, depth, width)
    return Tensor(positions.reshape(-1))


class RGCNConv(Layer):
    """`x @ root`, plus `aggr(neighbours) @ weight[r]` for each relation r. Called as `conv(x, edge_index, edge_type)`.

    `x` may be a pair. For nodes without features it is None, or their numbers below `in_channels`.

    Args:
        in_channels: Features of each input node, or of (sources, targets). Without features, the number of nodes.
        out_channels: Features of each output node.
        num_relations: The number of edge types.
        num_bases: Makes each relation's matrix a learned mix, `comp`, of this many.
        num_blocks: Makes each relation's matrix block-diagonal.
        aggr: "mean", "add" (or "sum"), "min" or "max".
        root_weight: Adds `root` of the target's own features.
        is_sorted: Has no effect: the edges may come in any order.
        bias: Adds a learned bias.
    """

    def __init__(
        self,
        in_channels: int | tuple[int, int],
        out_channels: int,
        num_relations: int,
        num_bases: int | None = None,
        num_blocks: int | None = None,
        aggr: str = "mean",
        root_weight: bool = True,
        is_sorted: bool = False,
        bias: bool = True,
    ) -> None:
        super().__init__()
        source, target = self._channels = to_sizes("RGCNConv", "in_channels", in_channels)
        self.in_channels, self._aggr = in_channels, to_aggr("RGCNConv", aggr)
        width = self.out_channels = to_size("RGCNConv", "out_channels", out_channels)
        relations = self.num_relations = to_size("RGCNConv", "num_relations", num_relations)
        self._blocks = None
        if num_blocks is not None:
            blocks = to_size("RGCNConv", "num_blocks", num_blocks)
            if num_bases is not None or source % blocks or width % blocks:
                raise ValueError("RGCNConv: num_blocks must divide both channels, and excludes num_bases")
            self.weight = zeros(relations, blocks, source // blocks, width // blocks)
            self._blocks = _block_positions(*self.weight.shape[1:])
        else:
            count = relations if num_bases is None else to_size("RGCNConv", "num_bases", num_bases)
            self.weight = zeros(count, source, width)
        self.comp = None if num_bases is None else zeros(relations, self.weight.shape[0])
        self.root = zeros(target, width) if root_weight else None
        self.bias = zeros(width) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        for parameter in self.weight, self.comp, self.root:
            if parameter is not None:
                fill_glorot(parameter)
        fill(self.bias, 0)

    def _matrices(self, dtype: Any) -> Tensor:
        """[relations, in_channels, out_channels]"""
        weight = to_dtype(self.weight, dtype)
        if self.comp is None and self._blocks is None:
            return weight
        flat = ops.reshape(weight, (weight.shape[0], -1))
        if self.comp is None:
            flat = gather_rows(flat, self._blocks, 1, True)
        else:
            flat = to_dtype(matmul(to_dtype(self.comp, dtype), ops.transpose(flat, (1, 0))), dtype)
        return ops.reshape(flat, (self.num_relations, self._channels[0], self.out_channels))

    def _numbers(self, x: Tensor | None, side: int) -> Tensor:
        every = _stock.arange(0, self._channels[side])
        if x is not None and (not isinstance(x, Tensor) or x.dtype not in INDEX_DTYPES or x.ndim != 1):
            raise TypeError("RGCNConv: x must be features on both sides, or on both None or 1-D node numbers")
        return every if x is None else _stock.take(every, x, "RGCNConv: x[{}] = {}")

    def _without_features(self, x_src: Any, x_dst: Any, edge_index: Tensor | Graph, edge_type: Any) -> Tensor:
        sources, targets, (nodes, _) = self._numbers(x_src, 0), self._numbers(x_dst, 1), self._channels
        triples = _triples(edge_index, sources.shape[0], targets.shape[0], edge_type, self.num_relations)
        dtype = working_dtype(self.weight.dtype)
        table = ops.reshape(self._matrices(dtype), (self.num_relations * nodes, self.out_channels))
        rows = triples[2] * nodes + gather_rows(sources, triples[1], 0, True)
        out = _of_mapped(table, rows, triples, targets.shape[0], self.num_relations, self._aggr)
        if self.root is not None:
            out = add(out, gather_rows(to_dtype(self.root, dtype), targets))
        return to_dtype(add_bias(out, self.bias), self.weight.dtype)

    def construct(self, x: Any, edge_index: Tensor | Graph, edge_type: Tensor | None = None) -> Tensor:
        sides = x if isinstance(x, (tuple, list)) and len(x) == 2 else (x, x)
        if sides[0] is None or (isinstance(sides[0], Tensor) and sides[0].dtype in INDEX_DTYPES):
            return self._without_features(sides[0], sides[1], edge_index, edge_type)
        x_src, x_dst = enter("RGCNConv", x, self._channels)
        triples = _triples(edge_index, x_src.shape[0], x_dst.shape[0], edge_type, self.num_relations)
        out = _messages(x_src, self._matrices(x_src.dtype), triples, x_dst.shape[0], self._aggr)
        if self.root is not None:
            out = add(out, matmul(x_dst, ops.transpose(to_dtype(self.root, x_src.dtype), (1, 0))))
        return leave(add_bias(out, self.bias), x)
