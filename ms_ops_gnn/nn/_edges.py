"""A layer's edges in CSR form with a row per target, from an `edge_index` or a Graph.

They are plain tuples for the reason that _graph.py gives.
"""

from __future__ import annotations

from typing import Any, Optional

from mindspore import Tensor, ops

from ms_ops_gnn import _stock, csr_transpose, gather_csr, gather_rows
from ms_ops_gnn._compiling import is_compiling
from ms_ops_gnn._enums import SUM
from ms_ops_gnn._functions.transposed import Transposed
from ms_ops_gnn._mindspore import jit_context
from ms_ops_gnn.nn._checked import check_per_edge, scatter, sort_edges
from ms_ops_gnn.nn._graph import Graph, is_record
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._weights import needs_weights, normalized, sorted_weight

# indptr, indices, perm, transposed, the number of edges that the caller gave, edge_attr, has_loops, is_padded
Edges = tuple[Tensor, Tensor, Tensor, Transposed, int, Optional[Tensor], bool, bool]
# indptr, indices, weight, transposed
WeightedEdges = tuple[Tensor, Tensor, Optional[Tensor], Transposed]


def _is_prepared(graph: Any) -> bool:
    return not isinstance(graph, Tensor) and (is_record(graph) or isinstance(graph, Graph))


def _structure(caller: str, graph: Any, sources: int, targets: int) -> tuple[Tensor, Tensor, Tensor, Any, Any]:
    """A Graph's indptr, indices, perm, transposed and options, if it has that many nodes."""
    if is_record(graph):
        indptr, indices, perm, transposed, options = graph[1], graph[2], graph[3], graph[4], graph[7]
    else:
        indptr, indices, perm, transposed = graph.indptr, graph.indices, graph.perm, graph.transposed
        options = graph._options
    own_sources, own_targets = transposed[0].shape[0] - 1, indptr.shape[0] - 1
    if is_compiling() and not ops.isconstant(own_sources + own_targets):
        # A comparison would put a branch in the graph. Whatever takes `transposed` checks the sources.
        indptr = ops.reshape(indptr, (targets + 1,))
    elif own_sources != sources or own_targets != targets:
        raise ValueError(
            f"{caller}: the Graph has {own_sources} sources and {own_targets} targets, "
            f"but x has {sources} and {targets}"
        )
    return indptr, indices, perm, transposed, options


def _rows_from_one(indptr: Tensor, count: int) -> Tensor:
    """One more than the row of each sorted edge, or 0 for one that was dropped."""
    return gather_csr(_stock.arange(1, indptr.shape[0], indptr.dtype), indptr, count)


def _unsorted(values: Tensor, perm: Tensor, length: int) -> Tensor:
    """The first `length` in the caller's order, less one."""
    values = scatter(values, perm, 0, perm.shape[0], SUM, "Graph")
    return _stock.narrow(values, 0, length) - ops.ones((length,), values.dtype)


def edge_list(indptr: Tensor, indices: Tensor, perm: Tensor) -> Tensor:
    """The edge_index of sorted edges, in the caller's order and with new loops last. A dropped edge's ends are -1."""
    count = indices.shape[0]
    rows = _rows_from_one(indptr, count)
    columns = (indices + ops.ones((count,), indices.dtype)) * ops.cast(rows > 0, indices.dtype)
    return ops.reshape(ops.cat((_unsorted(columns, perm, count), _unsorted(rows, perm, count))), (2, count))


def without_padding(edge_attr: Tensor, indptr: Tensor, perm: Tensor) -> Tensor:
    """Zeroes the rows of dropped edges. A NaN there would reach the gradient of whatever multiplies it."""
    is_kept = ops.cast(_rows_from_one(indptr, perm.shape[0]) > 0, perm.dtype)
    return gather_rows(edge_attr, _unsorted(perm * is_kept + is_kept, perm, edge_attr.shape[0]), 0, True)


def _add_loops(indptr: Tensor, indices: Tensor, perm: Tensor, sources: int, is_padded: bool) -> tuple[Any, ...]:
    """(indptr, indices, perm, origin, transposed), where `origin` numbers the edges as they were sorted before."""
    targets, count, dtype = indptr.shape[0] - 1, indices.shape[0], indices.dtype
    rows = _rows_from_one(indptr, count) - ops.ones((count,), dtype)
    edge_index = ops.reshape(ops.cat((indices, rows)), (2, count))
    indptr, indices, order, origin = sort_edges("Graph", edge_index, sources, targets, True, is_padded, True)
    perm = _stock.take(ops.cat((perm, _stock.arange(count, order.shape[0], dtype))), order)
    return indptr, indices, perm, origin, csr_transpose(indptr, indices, sources)


def _kept_loops(graph: Any, *structure: Any) -> tuple[Any, ...]:
    if is_record(graph) or jit_context() is not None:
        return _add_loops(*structure)
    if graph._looped is None:
        graph._looped = _add_loops(*structure)
    return graph._looped


def _looped(graph: Any, indptr: Tensor, indices: Tensor, perm: Tensor, sources: int, is_padded: bool) -> Any:
    """All the layers that add loops to a Graph share the work: a compiler merges their identical calls."""
    if is_compiling():
        return _add_loops(indptr, indices, perm, sources, is_padded)
    return _kept_loops(graph, indptr, indices, perm, sources, is_padded)


def edges_of(
    caller: str, graph: Any, sources: int, targets: int, add_self_loops: bool = False, edge_attr: Tensor | None = None
) -> Edges:
    """As `edge_index_to_csr` sorts them. A Graph that was built with loops has them whatever the layer asks for.

    The edge_attr that is returned is the layer's own or the Graph's, in the caller's order.
    """
    if _is_prepared(graph):
        indptr, indices, perm, transposed, options = _structure(caller, graph, sources, targets)
        count, has_loops, is_padded = indices.shape[0], options[0] != 0, options[2]
        if has_loops:
            # Less the smaller of the two: `min` of open lengths would run as Python.
            count = count - sources + (sources - targets) * (sources > targets)
        elif add_self_loops:
            indptr, indices, perm, _, transposed = _looped(graph, indptr, indices, perm, sources, is_padded)
        own = graph[6] if is_record(graph) else graph.edge_attr
        if own is not None and edge_attr is not None:
            raise ValueError(f"{caller}: give edge_attr to the Graph or to the layer, not to both")
        edge_attr = edge_attr if own is None else own
    else:
        indptr, indices, perm, _ = sort_edges(caller, graph, sources, targets, add_self_loops, False, False)
        transposed, count, has_loops, is_padded = None, graph.shape[1], False, False
    if edge_attr is not None:
        check_per_edge(caller, "edge_attr", edge_attr, count)
    return indptr, indices, perm, transposed, count, edge_attr, has_loops or add_self_loops, is_padded


def weighted_edges_of(
    caller: str, graph: Any, nodes: int, weight: Tensor | None, loops: int, normalize: bool, dtype: Any
) -> WeightedEdges:
    """GCN's, with new loops of weight `loops` unless that is 0."""
    if _is_prepared(graph):
        if weight is not None:
            raise ValueError(f"{caller}: give edge_weight to the Graph when it is built, not to the layer")
        indptr, indices, perm, transposed, options = _structure(caller, graph, nodes, nodes)
        own_loops, is_normalized, is_padded = options
        weight, count = graph[5] if is_record(graph) else graph.weight, indices.shape[0]
        if normalize and own_loops != loops and (is_normalized or own_loops != 0):
            raise ValueError(f"{caller}: the Graph was built with another add_self_loops or improved than this layer")
        if own_loops == 0 and loops != 0:
            indptr, indices, _, origin, transposed = _looped(graph, indptr, indices, perm, nodes, is_padded)
            if needs_weights(weight, loops):
                weight = uncast(sorted_weight, caller, weight, count, origin, loops)
    else:
        has_weights, transposed, is_normalized = needs_weights(weight, loops), None, False
        indptr, indices, _, origin = sort_edges(caller, graph, nodes, nodes, loops != 0, False, has_weights)
        if has_weights:
            weight = uncast(sorted_weight, caller, weight, graph.shape[1], origin, loops)
    if normalize and not is_normalized:
        weight = uncast(normalized, caller, indptr, indices, weight, transposed, loops, dtype)
    return indptr, indices, weight, transposed
