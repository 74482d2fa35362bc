"""Finds the arguments of a MessagePassing layer's methods, and brings the nodes' values to the edges.

The edges keep the caller's order. Padding joins one extra source to one extra target, and holds copies of a real edge's
values. So a method sees valid indices, and computes nothing there that is not finite for that edge too: zeros would not
do, since 0 / 0 on the way to a dropped message still makes a parameter's gradient NaN.
"""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, ops

from ms_ops_gnn import gather_rows, scatter_max, scatter_sum
from ms_ops_gnn._enums import ROW
from ms_ops_gnn._functions.arguments import FLOAT_DTYPES
from ms_ops_gnn._functions.products import by_edge
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import float_type, restored, to_dtype, working
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._edge_features import edge_list, in_callers_order, refuse_loops
from ms_ops_gnn.nn._graph import weight_of
from ms_ops_gnn.nn._layer import is_pair
from ms_ops_gnn.nn._methods import Argument, Method
from ms_ops_gnn.utils._steps import join, line

# (the layer's name, edge_index, the Graph or None, the row of edge_index that messages go to, node_dim, the keywords)
Call = tuple[str, Tensor, Any, int, int, dict[str, Any]]
# (each row of edge_index, the nodes that each counts, the Padding or None)
Edges = tuple[tuple[Tensor, Tensor], tuple[Any, Any], Any]
# (each edge's position or -1, that of the edge which it copies, the rows of each side's table, 1 if no edge is real)
Padding = tuple[Tensor, Tensor, tuple[Tensor, Tensor], Tensor]

# With no real edge to copy, padding holds these, which differ, and are neither 0 nor 1.
_BLANKS = (0.75, 0.25, 0.5)


def words(caller: str, side: int) -> str:
    return caller + (": edge_index[0, {}] = {}" if side == 0 else ": edge_index[1, {}] = {}")


def side_of(call: Call, role: str) -> int:
    return call[3] if role == "i" else 1 - call[3]


def on_side(value: Any, side: int) -> Any:
    return value[side] if is_pair(value) else value


def _counted(call: Call, key: str, value: Any, count: Any) -> Any:
    if not isinstance(value, Tensor):
        return count
    caller, node_dim = call[0], call[4]
    if not -value.ndim <= node_dim < value.ndim:
        raise ValueError(
            f"{caller}: {key} has shape {value.shape}, with no axis node_dim={node_dim}. "
            "Give it an axis of features, or build the layer with node_dim=0"
        )
    if count is not None and differ(count, value.shape[node_dim]):
        raise ValueError(
            f"{caller}: {key} has shape {value.shape}, but there are {count} nodes along node_dim={node_dim}. "
            "Between two sets of nodes, pass a pair, (sources, targets)"
        )
    return value.shape[node_dim] if count is None else count


def node_counts(call: Call, size: Any, arguments: tuple[Argument, ...]) -> tuple[Any, Any]:
    """For each row of edge_index. A side that nothing tells of is as large as the other, or None."""
    caller, graph, kwargs = call[0], call[2], call[5]
    if size is not None and (not is_pair(size) or len(size) != 2):
        raise TypeError(f"{caller}: size must be a pair, (sources, targets), not {size}")
    first, second = (None, None) if size is None else size
    if graph is not None:
        sources, targets = graph.num_sources, graph.num_targets
        if (first is not None and differ(first, sources)) or (second is not None and differ(second, targets)):
            raise ValueError(f"{caller}: size is {size}, but the Graph has {sources} sources and {targets} targets")
        first, second = sources, targets
    for _, key, role, _, _ in arguments:
        if role in ("i", "j") and key in kwargs:
            value = kwargs[key]
            if is_pair(value) and len(value) != 2:
                raise ValueError(f"{caller}: {key} must be a Tensor or a pair, not {len(value)} of them")
            if is_pair(value) or side_of(call, role) == 0:
                first = _counted(call, key, on_side(value, 0), first)
            if is_pair(value) or side_of(call, role) == 1:
                second = _counted(call, key, on_side(value, 1), second)
    return second if first is None else first, first if second is None else second


def has_padding(call: Call) -> bool:
    """A Graph drops the loops that its own replace. With no edges, a stock Dense leaves its gradient unwritten."""
    if call[2] is not None and (call[2].is_padded or call[2].has_loops):
        return True
    return ops.isconstant(call[1].shape[1]) and call[1].shape[1] == 0


def _padded(ends: tuple[Tensor, Tensor], counts: tuple[Any, Any]) -> Edges:
    dtype = ends[0].dtype
    if ops.isconstant(ends[0].shape[0]) and ends[0].shape[0] == 0:
        ends = _stock.arange(-1, 0, dtype), _stock.arange(-1, 0, dtype)
    kept = ops.cast(ends[0] >= 0, dtype) * ops.cast(ends[1] >= 0, dtype)
    numbers = _stock.arange(1, kept.shape[0] + 1, dtype) * kept
    last = scatter_max(numbers, kept - 1, 0, None, 1, False, True)
    own = numbers - 1
    copied = own + gather_rows(last, -kept, 0, True)
    rows: tuple[Any, ...] = ()
    moved: tuple[Any, ...] = ()
    for side in (0, 1):
        extra = _stock.arange(counts[side], counts[side] + 1, dtype)
        original = gather_rows(ends[side] + 1, last - 1, 0, True) - 1
        rows += (scatter_sum(original - extra, extra, 0, _stock.arange(0, counts[side] + 1, dtype)),)
        moved += (ends[side] * kept + gather_rows(extra, -kept, 0, True),)
    return moved, (counts[0] + 1, counts[1] + 1), (own, copied, rows, 1 - ops.cast(last > 0, dtype))


def list_edges(call: Call, counts: tuple[Any, Any]) -> Edges:
    caller, graph = call[0], call[2]
    edge_index = edge_list(graph) if graph is not None and graph.has_loops else call[1]
    ends = line(edge_index, 0, caller), line(edge_index, 1, caller)
    return _padded(ends, counts) if has_padding(call) and counts[0] is not None else (ends, counts, None)


def _with_copies(values: Tensor, positions: Tensor, axis: int, padding: Padding, blank: float) -> Tensor:
    if values.dtype == ms.bool_:
        return gather_rows(ops.cast(values, ms.int32), positions, axis, True) > 0
    rows = gather_rows(values, positions, axis, True)
    if values.dtype not in FLOAT_DTYPES:
        return rows
    wide = working(rows)
    return restored(wide + to_dtype(ops.cast(padding[3], ms.float32) * blank, wide.dtype), values.dtype)


def _with_extra_node(call: Call, padding: Any, values: Tensor, side: int) -> Tensor:
    return values if padding is None else _with_copies(values, padding[2][side], call[4], padding, _BLANKS[side])


def lift(call: Call, edges: Edges, values: Tensor, side: int) -> Tensor:
    table = _with_extra_node(call, edges[2], values, side)
    return _stock.take(table, edges[0][side], words(call[0], side), call[4] % values.ndim)


def may_equal(one: Any, other: Any) -> bool:
    """Two open lengths may, but an open one is not taken for a constant."""
    return not differ(one, other) and ops.isconstant(one) == ops.isconstant(other)


def axis_of(values: Tensor, node_dim: int, count: Any) -> int | None:
    if -values.ndim <= node_dim < values.ndim and may_equal(values.shape[node_dim], count):
        return node_dim % values.ndim
    return 0 if values.ndim > 0 and may_equal(values.shape[0], count) else None


def edge_count(call: Call) -> Any:
    return call[1].shape[1] if call[2] is None else call[2].indices.shape[0]


@ops.constexpr
def _names_edges(name: str) -> bool:
    return name.startswith("edge")


def _is_a_coincidence(call: Call, method: Method, name: str, values: Tensor, count: Any) -> bool:
    """Whether a value that is as long as the edges may be something else, such as a scale for each feature."""
    if _names_edges(name) or not ops.isconstant(count) or count == 0:
        return False
    for _, key, role, _, _ in method[1]:
        nodes = on_side(call[5][key], side_of(call, role)) if role in ("i", "j") and key in call[5] else None
        # Padding often makes as many edges as nodes, and a method can use a value of each node only as a table.
        shape = nodes.shape if isinstance(nodes, Tensor) else ()
        for axis in range(len(shape)):
            if axis != call[4] % len(shape) and may_equal(shape[axis], count):
                return True
    return isinstance(values, Parameter) or count == 1


def _where_not_finite(values: Tensor, axis: int, padding: Padding) -> Tensor:
    """Positions that copy a real edge only over rows that nothing could use."""
    own = _stock.arange(0, values.shape[axis], padding[1].dtype)
    others = tuple([other for other in range(values.ndim) if other != axis])
    is_bad = ops.cast(ops.logical_not(ops.isfinite(working(values))), ms.float32)
    is_bad = ops.sum(is_bad, others) if others else is_bad
    return own + (padding[1] - own) * ops.cast(is_bad > 0, own.dtype)


def _refuse_too_few(call: Call, name: str, values: Any) -> None:
    graph = call[2]
    if graph is not None and isinstance(values, Tensor) and axis_of(values, call[4], edge_count(call)) is None:
        if axis_of(values, call[4], call[1].shape[1]) is not None and differ(call[1].shape[1], 1):
            refuse_loops(call[0], graph, name)


def _over_padding(call: Call, padding: Padding, method: Method, name: str, values: Tensor) -> Tensor:
    _refuse_too_few(call, name, values)
    count = edge_count(call)
    axis = axis_of(values, call[4], count)
    if axis is None:
        return values
    if not _is_a_coincidence(call, method, name, values, count):
        return _with_copies(values, padding[1], axis, padding, _BLANKS[2])
    if values.dtype not in FLOAT_DTYPES:
        return values
    return _with_copies(values, _where_not_finite(values, axis, padding), axis, padding, _BLANKS[2])


def without_padding(call: Call, padding: Padding, values: Any, keeps_rows: bool) -> Any:
    """Zeros in the rows of padding, through which no gradient passes. Unless `keeps_rows`, as many as were given."""
    if is_pair(values):
        parts: tuple[Any, ...] = ()
        for part in values:
            parts += (without_padding(call, padding, part, keeps_rows),)
        return parts
    axis = axis_of(values, call[4], padding[0].shape[0]) if isinstance(values, Tensor) else None
    if axis is None:
        return values
    own = _stock.arange(0, 0) if not keeps_rows and differ(edge_count(call), padding[0].shape[0]) else padding[0]
    if values.dtype == ms.bool_:
        return gather_rows(ops.cast(values, ms.int32), own, axis, True) > 0
    return gather_rows(values, own, axis, True)


def _of_the_graph(call: Call, edges: Edges, name: str) -> Any:
    (ends, counts, padding), i = edges, call[3]
    if name in ("index", "edge_index_i", "edge_index_j"):
        return ends[1 - i if name == "edge_index_j" else i]
    if name in ("dim_size", "size_i", "size_j"):
        return counts[1 - i if name == "size_j" else i]
    if name == "edge_index":
        return call[1] if padding is None else join(ends[0], ends[1])
    return counts if name == "size" else None


def is_the_graphs(call: Call, key: str) -> bool:
    """Whether the call leaves this value to its Graph."""
    caller, graph, kwargs = call[0], call[2], call[5]
    if graph is None or key not in ("edge_weight", "edge_attr"):
        return False
    if (graph.edge_attr if key == "edge_attr" else weight_of(graph)) is None:
        return False
    if key in kwargs and kwargs[key] is not None:
        if key == "edge_attr":
            return False
        raise ValueError(f"{caller}: give edge_weight to the Graph or to the layer, not to both")
    return True


@ops.constexpr
def _missing(caller: str, method: str, name: str, key: str) -> str:
    entry = "edge_updater" if method == "edge_update" else "propagate"
    return f"{caller}: {method} takes {name}, but {entry} got no {key}. Write self.{entry}(edge_index, {key}=...)"


def given(call: Call, method: Method, argument: Argument) -> Any:
    name, key, _, is_required, default = argument
    if key in call[5]:
        return call[5][key]
    if is_required:
        raise TypeError(_missing(call[0], method[0], name, key))
    return default


def unlifted(call: Call, method: Method, argument: Argument) -> Any:
    graph, key = call[2], argument[1]
    if is_the_graphs(call, key):
        return graph.edge_attr if key == "edge_attr" else in_callers_order(graph, weight_of(graph))
    return None if key == "edge_mask" and key not in call[5] else given(call, method, argument)


def _value(call: Call, edges: Edges, method: Method, argument: Argument) -> Any:
    (name, _, role, _, _), padding = argument, edges[2]
    if role == "graph":
        return _of_the_graph(call, edges, name)
    if name == "edge_mask" and name not in call[5]:
        return None if padding is None else padding[0] >= 0
    if role in ("i", "j"):
        values = on_side(given(call, method, argument), side_of(call, role))
        return lift(call, edges, values, side_of(call, role)) if isinstance(values, Tensor) else values
    values = unlifted(call, method, argument)
    if padding is None or role == "table":
        return values
    if is_pair(values):
        parts: tuple[Any, ...] = ()
        for part in values:
            parts += (_over_padding(call, padding, method, name, part) if isinstance(part, Tensor) else part,)
        return parts
    return _over_padding(call, padding, method, name, values) if isinstance(values, Tensor) else values


@ops.constexpr
def unit(rank: int, dtype: Any) -> Tensor:
    return Tensor(np.ones((1,) * rank, np.float32), dtype)


def _dots(call: Call, edges: Edges, method: Method) -> Tensor | None:
    """The method's dot product, with a last axis of 1, if a fused kernel takes its factors."""
    if not method[3]:
        return None
    (ends, _, padding), i = edges, call[3]
    a = on_side(given(call, method, method[1][method[3][0]]), i)
    b = on_side(given(call, method, method[1][method[3][1]]), 1 - i)
    if not (isinstance(a, Tensor) and isinstance(b, Tensor) and a.dtype == b.dtype and a.dtype in FLOAT_DTYPES):
        return None
    if a.ndim != b.ndim or a.ndim < 2 or call[4] % a.ndim != 0:
        return None
    for axis in range(1, a.ndim):
        if not may_equal(a.shape[axis], b.shape[axis]):
            return None
    factors = _with_extra_node(call, padding, a, i), None, _with_extra_node(call, padding, b, 1 - i), None, ""
    listed = ends[i], ends[1 - i], None, None, None, None, False, False
    dots = by_edge(call[0] + ": edge_index", listed, factors, float_type(a), ROW, -1)
    return ops.reshape(dots, dots.shape + (1,))


def collect(call: Call, edges: Edges, method: Method, replaced: str = "", replacement: Any = None) -> tuple[Any, ...]:
    values: tuple[Any, ...] = ()
    dots = _dots(call, edges, method)
    for position in range(len(method[1])):
        argument = method[1][position]
        if dots is not None and position in method[3]:
            # The method's own product and sum then leave it as it is.
            values += (dots if position == method[3][0] else unit(dots.ndim, dots.dtype),)
        else:
            values += (replacement if argument[0] == replaced else _value(call, edges, method, argument),)
    return values


def collect_for_nodes(call: Call, counts: tuple[Any, Any], method: Method) -> tuple[Any, ...]:
    """For `update`, which sees no extra node."""
    for name, _, role, _, _ in method[1]:
        if role in ("i", "j") or name in ("index", "edge_index", "edge_index_i", "edge_index_j"):
            if call[2] is not None and has_padding(call):
                raise ValueError(f"{call[0]}: update cannot take {name} on a Graph with padding or new loops")
            return collect(call, ((line(call[1], 0, call[0]), line(call[1], 1, call[0])), counts, None), method)
    return collect(call, ((None, None), counts, None), method)


def invoke(function: Any, method: Method, values: tuple[Any, ...]) -> Any:
    names = method[2]
    if not names:
        return function(*values)
    start = len(values) - len(names)
    return function(*values[:start], **{names[k]: values[start + k] for k in range(len(names))})
