"""One row of features for each graph of a batch."""

from __future__ import annotations

from mindspore import Tensor, int32, ops

from ms_ops_gnn import scatter


def _pool(x: Tensor, batch: Tensor | None, size: int | None, reduce: str) -> Tensor:
    dim = max(x.ndim - 2, 0)
    if batch is None:
        return scatter(x, ops.zeros((x.shape[dim],), int32), dim, None, 1, reduce)
    return scatter(x, batch, dim, None, size, reduce)


def global_add_pool(x: Tensor, batch: Tensor | None, size: int | None = None) -> Tensor:
    """Sums the nodes of each graph.

    Args:
        x: `[N, F]` node features.
        batch: `[N]`, each node's graph, in any order. None means one graph.
        size: The number of graphs. The default is `batch.max() + 1`.

    Returns:
        `[size, F]`, with zeros for a graph that has no nodes.
    """
    return _pool(x, batch, size, "sum")


def global_mean_pool(x: Tensor, batch: Tensor | None, size: int | None = None) -> Tensor:
    """Averages the nodes of each graph. Arguments and result are those of `global_add_pool`."""
    return _pool(x, batch, size, "mean")


def global_max_pool(x: Tensor, batch: Tensor | None, size: int | None = None) -> Tensor:
    """Takes each feature's maximum over each graph. Arguments and result are those of `global_add_pool`."""
    return _pool(x, batch, size, "max")
