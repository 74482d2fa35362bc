"""GCN's edge weights, in the order of the sorted edges."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import gather_rows, sddmm_csr, segment_sum_csr
from ms_ops_gnn._functions.transposed import Transposed
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._degrees import inverse_root, weight_dtype
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._arguments import check_per_edge


def loop_weight(add_self_loops: bool, improved: bool) -> int:
    """That of a new loop, or 0 if none are added."""
    return 0 if not add_self_loops else 2 if improved else 1


def needs_weights(weight: Tensor | None, loops: int) -> bool:
    return weight is not None or loops == 2


def _listed(caller: str, weight: Tensor, count: int) -> Tensor:
    check_per_edge(caller, "edge_weight", weight, count)
    if weight.ndim > 2 or (weight.ndim == 2 and differ(weight.shape[1], 1)):
        raise ValueError(f"{caller}: edge_weight has shape {weight.shape}, but there are {count} edges")
    weight = to_dtype(weight, weight_dtype(weight.dtype))
    if weight.ndim == 1 and ops.isconstant(weight.shape[0] + count):
        return weight
    return ops.reshape(weight, (count,))


def sorted_weight(caller: str, weight: Tensor | None, count: int, origin: Tensor, loops: int) -> Tensor:
    """A loop that was there keeps its weight, and a new one gets `loops`. No weight of a dropped edge is read."""
    if weight is None:
        return ops.cast(ops.cast(origin < 0, ms.int32) + 1, ms.float32)
    weight = gather_rows(_listed(caller, weight, count), origin, 0, True)
    if loops == 0:
        return weight
    is_new = ops.cast(origin < 0, weight.dtype)
    return weight + (is_new if loops == 1 else is_new + is_new)


def normalized(
    caller: str, indptr: Tensor, indices: Tensor, weight: Tensor | None, transposed: Transposed, loops: int, dtype: Any
) -> Tensor:
    """Divides each weight by the square root of both ends' in-degrees."""
    if weight is None:
        degree = _stock.row_lengths(indptr, indices.shape[0], dtype)
        scale = ops.rsqrt(degree) if loops != 0 else inverse_root(caller, to_dtype(degree, dtype), False)
        return sddmm_csr(scale, scale, indptr, indices, "dot", transposed)
    weight = to_dtype(weight, dtype)
    scale = ops.reshape(inverse_root(caller, segment_sum_csr(weight, indptr), True), (indptr.shape[0] - 1, 1))
    return weight * sddmm_csr(scale, scale, indptr, indices, "dot", transposed)
