"""TensorProduct's `out`. Each edge's M[i, k] = sum over j of C[i, j, k] * y[j] is formed first.

Paths with the same U, I and K then share one batched product.
"""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from .._tensors._shapes import is_empty
from .checks import checked_size
from .devices import take, unsorted_sum, widen
from .products import by_head, listed_ids
from .segments import clear_outside, combine, from_rows, reshape, spread, to_rows
from .tensors import filled


def _joined(parts: list[tuple[Any, ...]]) -> tuple[Tensor, ...]:
    return tuple(Tensor(np.concatenate(column), ms.int64) for column in zip(*parts))


@ops.constexpr(reuse_result=False)
def _tables(paths: tuple[int, ...]) -> tuple[Any, ...]:
    """Each coefficient's column of y and of M, the widths of M and of the result, and the groups of paths.

    A group is (paths, U, I, K) and its columns of x, weight, M and the result.
    """
    by_coefficient, groups, w, m, width = [], {}, 0, 0, 0  # type: ignore[var-annotated]
    for a, x_dim, b, y_dim, o, out_dim, channels in np.reshape(paths, (-1, 7)).tolist():
        i, j, k = np.indices((x_dim, y_dim, out_dim)).reshape(3, -1)
        by_coefficient.append((b + j, m + i * out_dim + k))
        spans = ((a, channels * x_dim), (w, channels), (m, x_dim * out_dim), (o, channels * out_dim))
        groups.setdefault((channels, x_dim, out_dim), []).append(tuple(start + np.arange(n) for start, n in spans))
        w, m, width = w + channels, m + x_dim * out_dim, max(width, o + channels * out_dim)
    listed = tuple((len(members), *sizes, *_joined(members)) for sizes, members in groups.items())
    return (*_joined(by_coefficient), m, width, listed)


def _turned(matrix: Tensor) -> Tensor:
    return ops.transpose(matrix, (1, 0))


def tensor_product(
    caller: str,
    x: Tensor,
    y: Tensor,
    weight: Tensor,
    row: Tensor,
    col: Tensor,
    coefficients: Tensor,
    paths: tuple[int, ...],
    size: Any,
    ignore_negative: bool,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    rows = checked_size(caller, "dim_size", size)
    row, col = listed_ids(caller, row, col, rows, x.shape[0], ignore_negative)
    y_of, m_of, m_width, width, groups = _tables(paths)
    absent = filled((0,), 0, x.dtype)
    if is_empty((rows, x.shape[0], y.shape[0])):
        return ops.depend(filled((rows, width), 0, x.dtype), (row, col)), absent, absent, absent
    # Turned, because only rows can be taken and summed on every device.
    nodes, edges = _turned(to_rows(x, 0)), row.shape[0]
    weights = _turned(clear_outside(to_rows(weight, 0), row, rows))
    factors = ops.stop_gradient(widen(coefficients)).reshape((-1, 1))
    matrices = unsorted_sum(take(_turned(clear_outside(to_rows(y, 0), row, rows)), y_of) * factors, m_of, m_width)
    total: Any = None
    for count, channels, x_dim, out_dim, x_at, weight_at, m_at, out_at in groups:
        sent = by_head(ops.mul, spread(_turned(take(nodes, x_at)), col), _turned(take(weights, weight_at)))
        left = reshape(sent, (edges * count, channels, x_dim))
        right = reshape(_turned(take(matrices, m_at)), (edges * count, x_dim, out_dim))
        sums = combine(unsorted_sum, reshape(ops.bmm(left, right), (edges, count * channels * out_dim)), row, rows)
        placed = unsorted_sum(_turned(sums), out_at, width)
        total = placed if total is None else total + placed
    return from_rows(_turned(total), (rows, width), 0, x.dtype), absent, absent, absent
