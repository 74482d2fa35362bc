"""The stock ops that differ by device. All others that the route uses are the same everywhere.

CPU and GPU have MindSpore's older ops, in every dtype. On Ascend those are compiled at run time and lack the 64-bit
types, so the ops of CANN's aclnn interface, which no other device has, take their place wherever one exists.
"""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops
from mindspore.ops import auto_generate as aclnn

from .. import _C
from .._tensors._compiling import is_compiling
from .._tensors._shapes import is_empty
from .tensors import HIGHEST, LOWEST, append, as_scalar, filled, floor_divide, remainder, replace, words

_range = ops.Range(maxlen=2**62)
_sort = ops.Sort()
_sum = ops.UnsortedSegmentSum()
_max = ops.UnsortedSegmentMax()
_count_below = ops.SearchSorted(right=False)
count_up_to = ops.SearchSorted(right=True)

_ROWS_PER_TABLE, _MOST_TABLES = 64, 4096
_HALF_WORD = 2**31
_INTEGER_RANGES = (
    (ms.int8, -(2**7), 2**8),
    (ms.uint8, 0, 2**8),
    (ms.int16, -(2**15), 2**16),
    (ms.int32, -(2**31), 2**32),
)


@ops.constexpr(reuse_result=False)
def on_ascend() -> bool:
    return _C.device() == "Ascend"


def widen(data: Tensor) -> Tensor:
    """Stock segment ops add one row at a time, which only a wider type makes accurate."""
    if not data.is_floating_point():
        return data.astype(ms.int64)
    return data.astype(ms.float32 if on_ascend() and data.dtype != ms.float64 else ms.float64)


def narrow(data: Tensor, dtype: ms.Type) -> Tensor:
    """Undoes `widen`. Integers wrap, which CANN's cast does not promise."""
    if on_ascend():
        for integer, lowest, span in _INTEGER_RANGES:
            if dtype == integer:
                data = data - floor_divide(data - as_scalar(lowest), as_scalar(span)) * as_scalar(span)
    return data.astype(dtype)


def arange(count: int) -> Tensor:
    if not on_ascend():
        return _range(0, count, 1)
    return filled((0,), 0, ms.int64) if is_empty((count,)) else aclnn.arange_op(0, count, 1, ms.int64)


class _IndexSelect(ms.nn.Cell):
    """The stock gradient adds in place, which a graph cannot differentiate again."""

    def construct(self, rows: Tensor, positions: Tensor) -> Tensor:
        return aclnn.index_select_op(rows, 0, positions)

    def bprop(self, rows: Tensor, positions: Tensor, out: Tensor, dout: Tensor) -> tuple[Tensor, Tensor]:
        zeros = aclnn.zeros_like_ext_op(rows, None)
        return aclnn.index_add_ext_op(zeros, 0, positions, dout, 1), aclnn.zeros_like_ext_op(positions, None)


_index_select = _IndexSelect()


def take(rows: Tensor, positions: Tensor) -> Tensor:
    if not on_ascend():
        return ops.gather(rows, positions, 0)
    if is_compiling() and rows.is_floating_point():
        return _index_select(rows, positions)
    return aclnn.index_select_op(rows, 0, positions)


def _index_add(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    return aclnn.index_add_ext_op(filled((count, rows.shape[1]), 0, rows.dtype), 0, ids, rows, 1)


def unsorted_sum(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    if not on_ascend():
        # The stock op takes a count that a graph leaves open only as a Tensor.
        return _sum(rows, ids, count if ops.isconstant(count) else as_scalar(count))
    # With no float64, long sums are shortened: rows take turns among tables, which together are about as large as they.
    length = rows.shape[0]
    tables = length // (count + _ROWS_PER_TABLE + length // _MOST_TABLES) + 1
    if not rows.is_floating_point() or (ops.isconstant(tables) and tables == 1):
        return _index_add(rows, ids, count)
    parts = _index_add(rows, remainder(arange(length), tables) * as_scalar(count) + ids, tables * count)
    return _index_add(parts, remainder(arange(tables * count), count), count)


def _stock_max(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    """UnsortedSegmentMax takes no open count at all. What does is deprecated, and says so."""
    if ops.isconstant(count):
        return _max(rows, ids.astype(ms.int32) if on_ascend() else ids, count)
    lowest = float("-inf") if rows.is_floating_point() else LOWEST
    return ops.TensorScatterMax()(filled((count, rows.shape[1]), lowest, rows.dtype), ids.reshape((-1, 1)), rows)


def _max_by_sorting(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    values, order = aclnn.sort_ext_op(rows, 0, False, True)
    by_segment = aclnn.sort_ext_op(take(ids, order.reshape(-1)).reshape(rows.shape), 0, False, True)[1]
    last = count_up_to(sort(ids), arange(count)) - 1
    return ops.gather_d(values, 0, take(by_segment, replace(last < 0, 0, last)))


def unsorted_max(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    """Has no gradient. What it gives for a NaN, for only -inf and for an empty segment depends on the device."""
    rows = ops.stop_gradient(rows)
    if on_ascend() and not ops.isconstant(count):
        return _max_by_sorting(rows, ids, count)
    if rows.dtype != ms.int64 or not on_ascend():
        return _stock_max(rows, ids, count)
    high, low = words(rows)
    best_high = _stock_max(high.astype(ms.int32), ids, count).astype(ms.int64)
    low = replace(high != take(best_high, ids), 0, low) - as_scalar(_HALF_WORD)
    best_low = _stock_max(low.astype(ms.int32), ids, count).astype(ms.int64) + as_scalar(_HALF_WORD)
    return best_high * as_scalar(2 * _HALF_WORD) + best_low


def pad_rows(matrix: Tensor, count: int, at_start: bool = False) -> Tensor:
    """Adds one or more rows of zeros. In a CPU graph, the gradient of ops.pad loses one more row on every run."""
    length = matrix.shape[0]
    if is_empty(matrix.shape):
        return filled((count, matrix.shape[1]), 0, matrix.dtype)
    if on_ascend():
        return _index_add(matrix, arange(length) + as_scalar(count) if at_start else arange(length), length + count)
    zeros = filled((count, matrix.shape[1]), 0, matrix.dtype)
    return ops.concat((zeros, matrix) if at_start else (matrix, zeros))


def without_last(rows: Tensor) -> Tensor:
    return take(rows, arange(rows.shape[0] - 1)) if on_ascend() else rows[:-1]


def count_below(ordered: Tensor, values: Tensor) -> Tensor:
    """CANN does not say what a search of nothing gives."""
    return _count_below(append(ordered, HIGHEST) if on_ascend() and ordered.ndim == 1 else ordered, values)


def sort(keys: Tensor) -> Tensor:
    return (aclnn.sort_ext_op(keys, -1, False, True) if on_ascend() else _sort(keys))[0]


def rank(keys: Tensor) -> Tensor:
    """How many keys of its last axis are below each: the same order, in numbers small enough to combine."""
    return count_below(sort(keys), keys)


def stable_order(keys: Tensor) -> Tensor:
    if on_ascend():
        return aclnn.sort_ext_op(keys, -1, False, True)[1]
    # Sort does not promise to be stable, so the keys are made distinct.
    count = keys.shape[0]
    return _sort(rank(keys) * count + arange(count))[1].astype(ms.int64)
