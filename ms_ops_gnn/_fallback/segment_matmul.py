"""One batched product, over blocks of rows. Each segment fills whole blocks, the last of them padded with zeros."""

from __future__ import annotations

from mindspore import Tensor, ops

from .._tensors._shapes import is_empty, shape_of
from .checks import checked_indptr
from .devices import arange, count_up_to, pad_rows, take
from .segments import from_rows, reshape, to_rows
from .tensors import append, as_scalar, filled, replace_by_size


def _owners(starts: Tensor, count: int) -> Tensor:
    """For each of `count` positions, the last of `starts` that it has reached, or the last of all if none."""
    reached = count_up_to(starts, arange(count))
    return replace_by_size(reached == 0, starts.shape[0], reached) - 1


def segment_matmul(x: Tensor, indptr: Tensor, weight: Tensor, caller: str) -> Tensor:
    rows, segments, depth, width = x.shape[0], weight.shape[0], weight.shape[1], weight.shape[2]
    indptr = checked_indptr(caller, indptr, rows, "rows of x")
    if is_empty(shape_of(x)) or is_empty(shape_of(weight)):
        return ops.depend(filled((rows, width), 0, x.dtype), indptr)
    # At this height, neither the padding nor the blocks' copies of weight outgrow the arguments and the result.
    height = depth * width // (depth + width + 1) + 1
    blocks = rows // height + segments + 1
    # Each segment starts one block further on than its rows alone would put it, which leaves room for the padding.
    first_slots = (ops.floor_div(indptr, as_scalar(height)) + arange(segments + 1)) * as_scalar(height)
    shifts = first_slots - indptr

    owner = _owners(first_slots, blocks * height)
    source = arange(blocks * height) - take(shifts, owner)
    source = replace_by_size(source >= take(append(indptr, -(2**62)), owner + 1), rows, source)
    left = reshape(take(to_rows(x, 0), source), (blocks, height, depth))
    right = take(to_rows(weight, 0), take(owner, arange(blocks) * as_scalar(height)))
    products = reshape(ops.bmm(left, reshape(right, (blocks, depth, width))), (blocks * height, width))

    segment = _owners(indptr, rows + 1)
    slot = replace_by_size(segment == segments, blocks * height, arange(rows + 1) + take(shifts, segment))
    return from_rows(take(pad_rows(products, 1), slot), (rows, width), 0, x.dtype)
