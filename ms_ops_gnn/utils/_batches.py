"""From the nodes of many graphs in one list to a padded row for each graph."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import PADDED_SCATTER, SCATTER, SUM
from .._fallback.tensors import as_scalar
from .._functions.arguments import Size
from .._tensors import _stock
from .._tensors._dtypes import restored, to_dtype, working
from ._arguments import as_index, check_data, check_index, check_length, to_optional_size
from ._fill import filled_rows
from ._steps import (
    bucket,
    count_each,
    implied_size,
    largest,
    less_one,
    positions,
    reduce_rows,
    take,
    to_length,
)


def _slots(graphs: Tensor, offsets: Tensor, order: Tensor, width: int, words: str) -> Tensor:
    """Each node's row of the flat result, or -1 for one that does not fit."""
    count = graphs.shape[0]
    places = reduce_rows(positions(count, graphs), order, None, count, SUM, words, 0, SCATTER)
    places = places - take(offsets, graphs, words)
    fits = ops.cast(places < as_scalar(width), ms.int64)
    return (graphs * as_scalar(width) + places) * fits + less_one(fits)


def to_dense_batch(
    x: Tensor,
    batch: Tensor | None = None,
    fill_value: float | Tensor = 0.0,
    max_num_nodes: Size = None,
    batch_size: Size = None,
) -> tuple[Tensor, Tensor]:
    """Returns `[B, M, ...]`, with each graph's nodes in their order, and the bools `[B, M]` of which rows are nodes.

    Args:
        x: `[N, ...]`.
        batch: The graph of each node, in any order. None is one graph.
        fill_value: What the other rows hold.
        max_num_nodes: M, by default the size of the largest graph. A graph's nodes after the first M are left out.
        batch_size: B, by default the largest number in `batch` + 1.
    """
    caller = "to_dense_batch"
    words = caller + ": batch[{}] = {}"
    check_data(caller, "x", x)
    if x.ndim == 0:
        raise ValueError(f"{caller}: x must have an axis of nodes")
    size = to_optional_size(caller, "batch_size", batch_size)
    most = to_optional_size(caller, "max_num_nodes", max_num_nodes)
    if batch is None:
        graphs = _stock.zeros_like(_stock.arange(0, x.shape[0]))
        size = 1 if size is None or most is None else size
        most = x.shape[0] if most is None else most
    else:
        batch = as_index(batch)
        check_index(caller, "batch", batch)
        check_length(caller, "batch", batch, "x", x, 0)
        graphs = to_dtype(batch, ms.int64)
        size = implied_size(graphs, size)
    offsets, _, order = bucket(graphs, positions(graphs.shape[0], graphs), size, words)
    height = offsets.shape[0] - 1
    width = largest(count_each(graphs, size, words)) if most is None else to_length(most)
    slots = _slots(graphs, offsets, order, width, words)

    # Only our primitives make what is as large as the result, since they say so if it does not fit in memory.
    values = ops.cast(x, ms.int32) if x.dtype == ms.bool_ else x
    fill = to_dtype(filled_rows(caller, fill_value, 1, x), values.dtype)
    marks = _stock.full((slots.shape[0],), -1, ms.int32)
    taken = reduce_rows(marks, slots, None, height * width, SUM, caller, 0, PADDED_SCATTER)
    is_zero = not isinstance(fill_value, Tensor) and fill_value == 0
    start = None if is_zero else take(fill, taken, caller, 0, PADDED_SCATTER)
    rows = reduce_rows(values, slots, start, taken.shape[0], SUM, caller, 0, PADDED_SCATTER)
    dense = restored(ops.reshape(working(rows), (height, width) + x.shape[1:]), rows.dtype)
    return dense > 0 if x.dtype == ms.bool_ else dense, ops.reshape(taken, (height, width)) < 0
