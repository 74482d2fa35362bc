"""The rows of all examples are sorted by the matrix that they meet, with those outside indptr first."""

from __future__ import annotations

from .. import _stock
from .._generated import primitives
from .._gradients.dtypes import reshape
from .axes import batch_at, merged
from .graphs import numbers, reordered, spread
from .rule import Mapped, batching


@batching("segment_matmul")
def segment_matmul(
    batch: int, x: Mapped, indptr: Mapped, weight: Mapped, transpose_x: Mapped, transpose_weight: Mapped, name: Mapped
) -> Mapped:
    caller, offsets, left = name[0], batch_at(indptr, 0, batch), batch_at(x, 0, batch)
    rows, segments = left.shape[1], offsets.shape[1] - 1
    if weight[1] is None and not transpose_x[0]:
        matrices, right, table = segments, weight[0], batch_at((numbers(1, segments), None), 0, batch)
    else:
        matrices, right = batch * segments, merged(batch_at(weight, 0, batch), 0)
        table = numbers(1, matrices).reshape(batch, segments)
    keys = merged(spread(table, offsets, rows, caller), 0)
    joint, _, order = primitives.coo_to_csr(keys, keys, matrices + 1, caller)
    joint, left = _stock.narrow(joint, 1, matrices + 1), reordered(merged(left, 0), order, caller)
    if transpose_x[0]:
        out = primitives.segment_matmul(left, joint, reordered(right, order, caller), True, False, caller)
        return reshape(out, (batch, segments) + out.shape[1:]), 0
    out = primitives.segment_matmul(left, joint, right, False, transpose_weight[0], caller)
    back = primitives.coo_to_csr(order, order, batch * rows, caller)[2]
    return reshape(reordered(out, back, caller), (batch, rows, out.shape[1])), 0
