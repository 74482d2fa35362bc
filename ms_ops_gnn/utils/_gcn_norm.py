"""GCN's edge weights, in the caller's order of edges."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import SUM
from .._functions.arguments import FLOAT_DTYPES, NUMERIC_DTYPES, Size, require_tensor, to_flag
from .._functions.products import sddmm_coo
from .._functions.search import _neighbors_first
from .._tensors import _stock
from .._tensors._degrees import inverse_root, weight_dtype
from .._tensors._dtypes import to_dtype
from ._arguments import as_index, check_edge_index, ends, per_edge, to_optional_size
from ._loops import with_one_loop_each
from ._padding import is_padded, layout_of, real_rows
from ._steps import count_each, implied_size, join, line, reduce_rows


def _checked_weight(caller: str, edge_weight: Tensor, edge_index: Tensor) -> Tensor:
    require_tensor(caller, "edge_weight", edge_weight, NUMERIC_DTYPES, "floats or integers")
    if edge_weight.ndim != 1:
        raise ValueError(f"{caller}: edge_weight must have 1 axis, not shape {edge_weight.shape}")
    return per_edge(caller, "edge_weight", edge_weight, edge_index)


def gcn_norm(
    edge_index: Tensor,
    edge_weight: Tensor | None = None,
    num_nodes: Size = None,
    improved: bool = False,
    add_self_loops: bool = True,
    flow: str = "source_to_target",
    dtype: Any = None,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor]:
    """Divides each edge's weight by the square root of both its ends' degrees. Returns (edge_index, edge_weight).

    Args:
        edge_index: `[2, E]`.
        edge_weight: `[E]`; by default ones.
        num_nodes: By default the largest end + 1.
        improved: Whether a new loop has the weight 2, and not 1.
        add_self_loops: Whether to do as :func:`add_remaining_self_loops` first.
        flow: Which way messages go. A node's degree sums the weights of those that reach it.
        dtype: That of the result, unless `edge_weight` holds floats; by default float32.
        ignore_negative: Whether an edge with a negative end is padding, whose weight is 0.
    """
    caller = "gcn_norm"
    edge_index, padded = as_index(edge_index), is_padded(caller, ignore_negative)
    check_edge_index(caller, edge_index)
    if dtype is not None and dtype not in FLOAT_DTYPES:
        raise TypeError(f"{caller}: dtype must be a type of floats, got {dtype}")
    size = implied_size(edge_index, to_optional_size(caller, "num_nodes", num_nodes))
    has_loops = to_flag(caller, "add_self_loops", add_self_loops)
    fill = 2 if to_flag(caller, "improved", improved) else 1
    weight, result_dtype = None, ms.float32 if dtype is None else dtype
    if edge_weight is not None:
        weight = _checked_weight(caller, edge_weight, edge_index)
        result_dtype = weight.dtype if weight.dtype in FLOAT_DTYPES else result_dtype
        weight = to_dtype(weight, weight_dtype(result_dtype))
    elif has_loops and fill == 2:
        weight = _stock.full((edge_index.shape[1],), 1, weight_dtype(result_dtype))
    if has_loops:
        edge_index, weight = with_one_loop_each(caller, edge_index, weight, fill, size, padded)
        row, col = line(edge_index, 0, caller), line(edge_index, 1, caller)
    else:
        row, col = ends(caller, edge_index, size, size, padded)
    receivers, layout = col if _neighbors_first(caller, flow) else row, layout_of(padded)
    if weight is None:
        degree = to_dtype(count_each(receivers, size, caller, layout), weight_dtype(result_dtype))
    else:
        weight = weight if has_loops else real_rows(weight, row, caller, padded)
        degree = reduce_rows(weight, receivers, None, size, SUM, caller, 0, layout)
    scale = ops.reshape(inverse_root(caller, degree, weight is not None), (degree.shape[0], 1))
    product = sddmm_coo(scale, scale, row, col, "dot", padded)
    edges = join(row, col) if padded and not has_loops else edge_index
    return edges, to_dtype(product if weight is None else weight * product, result_dtype)
