"""The rows of all examples are sorted by the matrix that they meet, with those outside indptr first."""

from __future__ import annotations

from .._generated import primitives
from .._gradients.dtypes import reshape
from .._tensors import _stock
from .axes import batch_at, merged
from .graphs import numbers, reordered, spread
from .rule import Mapped, Run


def segment_matmul(
    batch: int, run: Run, x: Mapped, indptr: Mapped, weight: Mapped, transpose_x: bool, caller: str
) -> Mapped:
    offsets, left = batch_at(indptr, 0, batch), batch_at(x, 0, batch)
    rows, segments = left.shape[1], offsets.shape[1] - 1
    if weight[1] is None and not transpose_x:
        matrices, right, table = segments, weight[0], batch_at((numbers(1, segments), None), 0, batch)
    else:
        matrices, right = batch * segments, merged(batch_at(weight, 0, batch), 0)
        table = numbers(1, matrices).reshape(batch, segments)
    keys = merged(spread(table, offsets, rows, caller), 0)
    joint, _, order = primitives.coo_to_csr(keys, keys, matrices + 1, caller)
    joint, left = _stock.narrow(joint, 1, matrices + 1), reordered(merged(left, 0), order, caller)
    out = run(left, joint, reordered(right, order, caller) if transpose_x else right, transpose_x)
    if transpose_x:
        return reshape(out, (batch, segments) + out.shape[1:]), 0
    back = primitives.coo_to_csr(order, order, batch * rows, caller)[2]
    return reshape(reordered(out, back, caller), (batch, rows, out.shape[1])), 0
