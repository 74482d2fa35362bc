"""The steps that the utilities are made of.

They rest on our primitives, because the stock sort, nonzero, cumsum and masked gather each fail on some empty tensor,
open length or device. `words` names the public function, and how it quotes a bad index: see kernel/common/error.h.
"""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops
from mindspore.ops.operations._sequence_ops import TensorToScalar

from .._enums import CSR, MAX, PADDED_SCATTER, SCATTER, SOFTMAX, SUM
from .._functions.arguments import Size
from .._generated import routes
from .._tensors import _stock
from .._tensors._compiling import is_compiling
from .._tensors._dtypes import to_dtype
from .._tensors._stock import add, take
from . import _on_host

_to_scalar = TensorToScalar()


def repeat(table: Tensor, offsets: Tensor, size: int, words: str) -> Tensor:
    return routes.segment_gather(words, table, offsets, None, 0, size, layout=CSR)


def reduce_rows(
    src: Tensor, index: Tensor, start: Tensor | None, size: Size, kind: int, words: str, dim: int, layout: int
) -> Tensor:
    return routes.segment_reduce(words, src, index, start, dim, size, layout=layout, reduce=kind)[0]


def normalize(src: Tensor, index: Tensor, layout: int, dim: int, size: Size, words: str) -> Tensor:
    return routes.segment_statistic(words, src, index, dim, size, layout=layout, kind=SOFTMAX)


def bucket(keys: Tensor, values: Tensor, count: Any, words: str) -> tuple[Tensor, Tensor, Tensor]:
    """A stable counting sort by keys below `count`: (offsets, sorted values, perm). No value is negative."""
    return routes.coo_to_csr(words, keys, values, count)


def rank(major: Tensor, minor: Tensor, words: str) -> Tensor:
    """How many distinct pairs sort before each."""
    return routes.edge_rank(words, major, minor)


def implied_size(index: Tensor, size: Size) -> Any:
    """`size`, or else the largest entry + 1 as a Tensor."""
    return routes.index_size("scatter", index, layout=SCATTER) if size is None else size


def largest(counts: Tensor) -> Any:
    """As a length, and 0 for none."""
    return to_length(routes.index_size("scatter", counts, layout=CSR))


def to_length(size: Any) -> Any:
    """An int, which a graph leaves open, for a size that may be a Tensor."""
    if not isinstance(size, Tensor):
        return size
    return _to_scalar(ops.reshape(size, ())) if is_compiling() else int(size)


def positions(count: int, like: Tensor) -> Tensor:
    return _stock.arange(0, count, like.dtype)


def zeros(size: Any, dtype: Any, words: str) -> Tensor:
    """For a size that data decided. Unlike a stock fill, it refuses one that is too large for memory."""
    nothing = _stock.arange(0, 0, dtype)
    return reduce_rows(nothing, nothing, None, size, SUM, words, 0, SCATTER)


def count_each(index: Tensor, size: Any, words: str, layout: int = SCATTER) -> Tensor:
    return reduce_rows(_stock.ones_like(index), index, None, size, SUM, words, 0, layout)


def last_from_one(index: Tensor, size: Any, words: str, layout: int = SCATTER) -> Tensor:
    """For each number below `size`, one more than its last position in `index`, or 0."""
    return reduce_rows(_stock.arange(1, index.shape[0] + 1, index.dtype), index, None, size, MAX, words, 0, layout)


def less_one(numbers: Tensor) -> Tensor:
    return add(numbers, _stock.full((numbers.shape[0],), -1, numbers.dtype))


def take_from_one(table: Tensor, index: Tensor, words: str, dim: int = 0) -> Tensor:
    """Row index - 1 of `table`, or zeros where the index is 0."""
    return take(table, less_one(index), words, dim, PADDED_SCATTER)


def true_positions(mask: Tensor, dtype: Any, words: str) -> Tensor:
    is_false = ops.cast(ops.logical_not(mask), dtype)
    offsets, _, order = bucket(is_false, is_false, 2, words)
    count = largest(take(offsets, _stock.arange(1, 2), words))
    return take(order, _stock.arange(0, count), words)


def cat(first: Tensor, second: Tensor) -> Tensor:
    return _stock.cat(first, to_dtype(second, first.dtype))


def join(row: Tensor, col: Tensor) -> Tensor:
    """The edge_index of these ends."""
    if not is_compiling() and _on_host.applies():
        return _on_host.join(row, col)
    return ops.reshape(ops.cat((row, col)), (2, row.shape[0]))


def line(matrix: Tensor, number: int, words: str) -> Tensor:
    """`matrix[number]`, a spelling that fails in an eager gradient of a gradient."""
    return ops.reshape(take(matrix, _stock.arange(number, number + 1), words), (matrix.shape[1],))
