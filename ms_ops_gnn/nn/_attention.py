"""What the attention layers share."""

from __future__ import annotations

from typing import Any

from mindspore import Parameter, Tensor, ops

from ms_ops_gnn import csr_transpose, gather_rows, ptr2ind, segment_mean_csr
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import restored
from ms_ops_gnn.nn import _dropout
from ms_ops_gnn.nn._arguments import to_size, to_sizes
from ms_ops_gnn.nn._edge_features import edge_list, in_callers_order, to_fill
from ms_ops_gnn.nn._graph import as_graph
from ms_ops_gnn.nn._layer import Layer, Sides, enter, is_pair, leave


class Attention(Layer):
    def __init__(
        self,
        caller: str,
        in_channels: int | tuple[int, int],
        out_channels: int,
        heads: int,
        concat: bool,
        dropout: float,
        edge_dim: int | None,
        add_self_loops: bool = False,
        fill_value: Any = "mean",
    ) -> None:
        super().__init__()
        self._caller, self._concat, self._add_self_loops = caller, bool(concat), bool(add_self_loops)
        self.in_channels, self._channels = in_channels, to_sizes(caller, "in_channels", in_channels)
        self.out_channels, self.heads = to_size(caller, "out_channels", out_channels), to_size(caller, "heads", heads)
        self._width = self.heads * self.out_channels
        self._result_width = self._width if concat else self.out_channels
        self._dropout = _dropout.to_chance(caller, dropout)
        self.edge_dim: Any = None if edge_dim is None else to_size(caller, "edge_dim", edge_dim)
        self.fill_value: Any = to_fill(caller, fill_value, self.edge_dim)
        self._initial_fill = fill_value.asnumpy().copy() if isinstance(fill_value, Parameter) else None

    def _reset_fill(self) -> None:
        if self._initial_fill is not None:
            self.fill_value.set_data(Tensor(self._initial_fill, self.fill_value.dtype))


def begin(layer: Attention, x: Sides, edge_index: Any, edge_attr: Any, size: Any = None) -> tuple[Any, Any, Any]:
    """The sources' features, the targets' and the graph."""
    x_src, x_dst = enter(layer._caller, x, layer._channels, size, False, True)
    # A Graph's edge_attr may be meant for other layers, but one that is passed to this layer is meant for it.
    if layer.edge_dim is None and edge_attr is not None:
        raise ValueError(f"{layer._caller}: edge_attr was given, but the layer was built without edge_dim")
    return x_src, x_dst, as_graph(layer._caller, edge_index, x_src.shape[0], x_dst.shape[0], layer._add_self_loops)


def dropout_scale(layer: Attention, graph: Any, dtype: Any) -> Tensor | None:
    if layer._dropout == 0 or not layer.training:
        return None
    return _dropout.dropout_scale(layer._caller, (graph.indices.shape[0], layer.heads), dtype, layer._dropout)


def by_head(rows: Tensor, heads: int) -> Tensor:
    return ops.reshape(rows, (rows.shape[0], heads, rows.shape[1] // heads))


def joined(out: Tensor, concat: bool) -> Tensor:
    targets, heads, width = out.shape
    if concat or heads == 1:
        return ops.reshape(out, (targets, heads * width))
    return segment_mean_csr(ops.reshape(out, (targets * heads, width)), _stock.arange(0, targets + 1) * heads)


def finish(out: Tensor, x: Sides, graph: Any, weights: Tensor | None) -> Any:
    """With weights, also (edge_index, weights) in the caller's order. Replaced loops go, unless there is padding."""
    if weights is None:
        return leave(out, x)
    edge_index, weights = edge_list(graph), in_callers_order(graph, weights)
    if graph.has_loops and not graph.is_padded:
        # As columns, the numbers of the edges within indptr have one entry each, and the others have none.
        kept = ptr2ind(csr_transpose(graph.indptr, graph.perm, graph.perm.shape[0])[0])
        edge_index, weights = gather_rows(edge_index, kept, 1), gather_rows(weights, kept)
    return leave(out, x), (edge_index, restored(weights, (x[1] if is_pair(x) else x).dtype))
