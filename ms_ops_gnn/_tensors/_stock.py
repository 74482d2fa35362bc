"""Stock operations for which no one spelling suits both the CPU and Ascend.

The CPU lacks most `mint` kernels. On Ascend the `ops` spellings here are legacy kernels, forward or backward, which
are compiled at run time, start the graph engine and cannot be captured. Floats are moved by our own operators,
because the stock gradients of a gather, a slice and a cat fail on empty tensors or have no gradient themselves.
On CPU an eager range, fill, zeros_like, ones_like or bias_add keeps 30 to 45 kB for ever for each new shape.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, mint, ops
from mindspore.ops.primitive import constexpr

from .. import _C
from .._enums import CSR, SCATTER
from .._functions.arguments import FLOAT_DTYPES
from .._generated import routes
from .._tensors._compiling import is_compiling


@constexpr(reuse_result=False)
def _on_ascend() -> bool:
    return _C.device() == "Ascend"


@cache
def _numpy(dtype: Any) -> Any:
    return ops.zeros((1,), dtype).asnumpy().dtype


def zeros_like(tensor: Tensor) -> Tensor:
    if _on_ascend():
        return mint.zeros_like(tensor)
    return ops.zeros_like(tensor) if is_compiling() else full(tensor.shape, 0, tensor.dtype)


def ones_like(tensor: Tensor) -> Tensor:
    if _on_ascend():
        return mint.ones_like(tensor)
    return ops.ones_like(tensor) if is_compiling() else full(tensor.shape, 1, tensor.dtype)


def full(shape: tuple[int, ...], value: float, dtype: Any) -> Tensor:
    if _on_ascend():
        return mint.full(shape, value, dtype=dtype)
    return ops.fill(dtype, shape, value) if is_compiling() else Tensor.from_numpy(np.full(shape, value, _numpy(dtype)))


def arange(start: int, stop: int, dtype: Any = ms.int64) -> Tensor:
    """start, start + 1, ... up to but without `stop`, which may equal `start`."""
    if _on_ascend():
        return mint.arange(start, stop, 1, dtype=dtype)
    if not is_compiling():
        return Tensor.from_numpy(np.arange(start, stop, dtype=_numpy(dtype)))
    # The CPU's range cannot be empty, and its last argument bounds a length that a graph leaves open.
    numbers = ops.slice(ops.range(start, stop + 1, 1, 1 << 40), (0,), (stop - start,))
    return numbers if dtype == ms.int64 else ops.cast(numbers, dtype)


def take(table: Tensor, index: Tensor, caller: str = "gather_rows", dim: int = 0, layout: int = SCATTER) -> Tensor:
    """The rows of `table` at an index in any order, which is checked."""
    if table.dtype == ms.bool_:
        return routes.segment_gather(caller, ops.cast(table, ms.int32), index, None, dim, layout=layout) > 0
    return routes.segment_gather(caller, table, index, None, dim, layout=layout)


def add(one: Tensor, other: Tensor) -> Tensor:
    """Of one shape and dtype. On CPU the stock sum takes longer, for integers several times as long."""
    return routes.add_sample("add", one, other)


def narrow(tensor: Tensor, start: int, length: int) -> Tensor:
    """`tensor[start : start + length]`, a spelling that fails under vmap and in an eager gradient of a gradient."""
    # A stock slice fails when a length that a graph left open turns out to be 0.
    if tensor.dtype in FLOAT_DTYPES or _on_ascend() or not ops.isconstant(tensor.shape[0]):
        return take(tensor, arange(start, start + length))
    return ops.slice(tensor, (start,) + (0,) * (tensor.ndim - 1), (length,) + tensor.shape[1:])


def cat(first: Tensor, second: Tensor) -> Tensor:
    """The rows of `first`, then those of `second`."""
    if first.dtype not in FLOAT_DTYPES:
        return ops.cat((first, second))
    middle, rows = first.shape[0], first.shape[0] + second.shape[0]
    head = routes.segment_gather("cat", first, arange(0, middle + 1), None, 0, rows, layout=CSR)
    return add(head, routes.segment_gather("cat", second, arange(middle, rows + 1), None, 0, rows, layout=CSR))


def row_lengths(indptr: Tensor, count: int, dtype: Any) -> Tensor:
    """[rows, 1], for `count` entries. On Ascend they may be integers instead, which spares a launch."""
    rows = indptr.shape[0] - 1
    # In a graph a view has no vmap rule, and a slice is a legacy kernel.
    if not is_compiling() and _on_ascend() and rows > 0:
        return ops.reshape(mint.narrow(indptr, 0, 1, rows) - mint.narrow(indptr, 0, 0, rows), (rows, 1))
    return routes.segment_reduce("segment_sum_csr", ops.ones((count, 1), dtype), indptr, layout=CSR)[0]


def add_bias(rows: Tensor, bias: Tensor) -> Tensor:
    """Adds a vector to each row of a matrix. On CPU, bias_add is several times faster than a broadcast sum."""
    return ops.add(rows, bias) if _on_ascend() or not is_compiling() else ops.bias_add(rows, bias)


def rsqrt(tensor: Tensor) -> Tensor:
    return ops.exp(ops.log(tensor) * full((1,), -0.5, tensor.dtype)) if _on_ascend() else ops.rsqrt(tensor)


def dropout_scale(shape: tuple[int, ...], p: float) -> Tensor:
    """What dropout makes of float32 ones."""
    if _on_ascend():
        return ops.cast(mint.rand(shape) >= p, ms.float32) * (1 / (1 - p))
    return ops.dropout(ops.ones(shape, ms.float32), p)
