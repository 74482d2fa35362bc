"""Random parts of a graph."""

from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .._seeds import Seed, seed_tensor
from .arguments import Size, checked_size, required_size, to_flag


def sample_neighbors_csr(
    indptr: Tensor,
    indices: Tensor,
    nodes: Tensor,
    fanout: int | Tensor,
    replace: bool = False,
    weight: Tensor | None = None,
    seed: Seed = None,
    size: Size = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Draws up to `fanout` edges from the row of each of `nodes`. Returns (indptr, indices, edge_id), a row for each.

    Args:
        indptr: The graph's offsets.
        indices: The graph's neighbours. The result's are `indices[edge_id]`.
        nodes: The rows to draw from, 1-D, in any order. A repeated one is drawn from afresh.
        fanout: How many to draw from each row; -1 takes all.
        replace: Whether an edge may be drawn again. Each row that has edges then gives exactly `fanout`.
        weight: One float for each edge, to which its chance is proportional. One of 0 is never drawn.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        size: A fixed length for the last two results, which then end in -1.
    """
    caller = "sample_neighbors_csr"
    count, length = required_size(caller, "fanout", fanout), checked_size(caller, "size", size)
    repeats = to_flag(caller, "replace", replace)
    return routes.sample_neighbors_csr(
        indptr, indices, nodes, seed_tensor(caller, seed), weight, count, repeats, length
    )
