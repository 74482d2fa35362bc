from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .arguments import Size, checked_size, to_flag


def segment_topk_csr(
    src: Tensor, indptr: Tensor, k: int | Tensor, largest: bool = True, size: Size = None
) -> tuple[Tensor, Tensor]:
    """Where each segment's `min(k, length)` best values are, the best first. Returns (indptr, positions).

    Ties go to the lower position, -0.0 ties with 0.0, and NaN is above every number.

    Args:
        src: The values, 1-D, of floats or integers. The result's positions index it.
        indptr: The segments' offsets.
        k: An int, or an integer Tensor with an entry for each segment or one for all.
        largest: Whether the best are the largest, or the smallest.
        size: A fixed length for `positions`, which then ends in -1.
    """
    caller = "segment_topk_csr"
    is_largest, length = to_flag(caller, "largest", largest), checked_size(caller, "size", size)
    if isinstance(k, Tensor):
        return routes.segment_topk(caller, src, indptr, k, 0, length, largest=is_largest)
    if k is None or isinstance(k, (bool, float, str, tuple, list)):
        raise TypeError(f"{caller}: k must be an int or an integer Tensor, got {k}")
    return routes.segment_topk(caller, src, indptr, None, k, length, largest=is_largest)
