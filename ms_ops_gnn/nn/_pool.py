"""One row of features for each graph of a batch."""

from __future__ import annotations

from mindspore import Tensor, int32, ops

from ms_ops_gnn._enums import MAX, MEAN, SCATTER, SUM
from ms_ops_gnn._functions.arguments import INDEX_DTYPES, NUMERIC_DTYPES, checked_size, require_tensor
from ms_ops_gnn._functions.indexed import scatter_layout
from ms_ops_gnn._generated import routes
from ms_ops_gnn._tensors._dtypes import restored, working
from ms_ops_gnn._tensors._shapes import differ


def _pool(caller: str, x: Tensor, batch: Tensor | None, size: int | None, reduce: int, ignore_negative: bool) -> Tensor:
    layout = scatter_layout(caller, ignore_negative)
    require_tensor(caller, "x", x, NUMERIC_DTYPES, "floats or integers")
    if x.ndim == 0:
        raise ValueError(f"{caller}: x must have an axis of nodes")
    dim = max(x.ndim - 2, 0)
    if batch is None:
        one_graph = ops.zeros((x.shape[dim],), int32)
        out = routes.segment_reduce(caller, x, one_graph, None, dim, 1, layout=SCATTER, reduce=reduce)[0]
        return out if x.ndim <= 2 else restored(ops.reshape(working(out), x.shape[:-2] + x.shape[-1:]), x.dtype)
    require_tensor(caller, "batch", batch, INDEX_DTYPES, "int32 or int64")
    if batch.ndim == 1 and differ(batch.shape[0], x.shape[dim]):
        raise ValueError(f"{caller}: batch has {batch.shape[0]} entries, but x has {x.shape[dim]} nodes")
    count = routes.index_size(caller, batch, layout=layout) if size is None else checked_size(caller, "size", size)
    words = caller + ": batch[{}] = {}"
    return routes.segment_reduce(words, x, batch, None, dim, count, layout=layout, reduce=reduce)[0]


def global_add_pool(x: Tensor, batch: Tensor | None, size: int | None = None, ignore_negative: bool = False) -> Tensor:
    """Sums the nodes of each graph.

    Args:
        x: `[N, F]` node features, or `[..., N, F]`.
        batch: `[N]`, each node's graph, in any order. None means one graph.
        size: The number of graphs. The default is `batch.max() + 1`.
        ignore_negative: A node whose `batch` is negative is padding, which is left out, and not an error.

    Returns:
        `[..., size, F]`, with zeros for a graph that has no nodes. With no `batch`, `[1, F]` or `[..., F]`.
    """
    return _pool("global_add_pool", x, batch, size, SUM, ignore_negative)


def global_mean_pool(x: Tensor, batch: Tensor | None, size: int | None = None, ignore_negative: bool = False) -> Tensor:
    """Averages the nodes of each graph. Arguments and result are those of `global_add_pool`."""
    return _pool("global_mean_pool", x, batch, size, MEAN, ignore_negative)


def global_max_pool(x: Tensor, batch: Tensor | None, size: int | None = None, ignore_negative: bool = False) -> Tensor:
    """Takes each feature's maximum over each graph. Arguments and result are those of `global_add_pool`."""
    return _pool("global_max_pool", x, batch, size, MAX, ignore_negative)
