"""The convolution of equivariant models."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from mindspore import Tensor, ops

from .._enums import SCATTER
from .._generated import routes
from .._tensors._degrees import weight_dtype
from .._tensors._dtypes import to_dtype
from .arguments import FLOAT_DTYPES, INDEX_DTYPES, Size, require_tensor, size_or_implied, to_flag


def _checked_path(caller: str, number: int, path: Any) -> tuple[int, ...]:
    expected = f"{caller}: paths[{number}] must be the 7 ints (a, I, b, J, o, K, U), and constant in a graph; got"
    try:
        fields = tuple(map(operator.index, path))
    except TypeError:
        raise TypeError(f"{expected} {path!r}") from None
    if len(fields) != 7 or max(map(abs, fields)) >= 2**63:
        raise ValueError(f"{expected} {path!r}")
    return fields


@ops.constexpr(reuse_result=False)
def _flat_paths(caller: str, paths: Any) -> tuple[int, ...]:
    if not isinstance(paths, (tuple, list)):
        raise TypeError(f"{caller}: paths must be a tuple of tuples of ints, and constant in a graph; got {paths!r}")
    return tuple(field for number, path in enumerate(paths) for field in _checked_path(caller, number, path))


def tensor_product_coo(
    x: Tensor,
    y: Tensor,
    weight: Tensor,
    row: Tensor,
    col: Tensor,
    paths: Sequence[Sequence[int]],
    coefficients: Tensor,
    dim_size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Sums into each row the weighted tensor products of its neighbours' `x` with its edges' `y`, channel by channel:

        out[row[e], o + u*K + k] += weight[e, w + u] * C[i, j, k] * x[col[e], a + u*I + i] * y[e, b + j]

    for each path, u < U, i < I, j < J and k < K. That is the layout of e3nn's mode "uvu".

    Args:
        x: [N, X].
        y: [E, Y].
        weight: [E, the sum of the paths' U].
        row: Each edge's row of the result, in any order.
        col: Each edge's row of `x`.
        paths: A constant (a, I, b, J, o, K, U) for each path. Its w is the sum of the earlier U.
            I, J and K are at most 32.
        coefficients: Each path's C[I, J, K], flattened and joined, in any float dtype. It gets no gradient.
        dim_size: The result's rows. By default, one more than the largest of `row`.
        ignore_negative: Whether an edge with a negative end is padding, and not an error.
    """
    caller = "tensor_product_coo"
    require_tensor(caller, "x", x, FLOAT_DTYPES, "floats")
    require_tensor(caller, "row", row, INDEX_DTYPES, "int32 or int64")
    require_tensor(caller, "coefficients", coefficients, FLOAT_DTYPES, "floats")
    flat, is_padded = _flat_paths(caller, paths), to_flag(caller, "ignore_negative", ignore_negative)
    size = size_or_implied(caller, "dim_size", dim_size, row, SCATTER)
    wide = to_dtype(coefficients, weight_dtype(x.dtype))
    return routes.tensor_product(
        caller, x, y, weight, None, row, col, wide, flat, size, ignore_negative=is_padded, with_out=True
    )[0]
