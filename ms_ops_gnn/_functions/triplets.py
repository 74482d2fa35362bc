from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .arguments import Size, checked_size, required_size, to_flag


def triplets(edge_index: Tensor, num_nodes: int | Tensor, size: Size = None, ignore_negative: bool = False) -> Tensor:
    """The edge numbers `[2, T]` of each path k -> j, j -> i with k != i, ordered by the second edge, then the first.

    Args:
        edge_index: `[2, E]`: each edge's source, then its target.
        num_nodes: How many nodes there are.
        size: A fixed number of columns for the result, which then ends in -1.
        ignore_negative: Whether an edge with a negative end is padding, which is in no triplet.
    """
    nodes, length = required_size("triplets", "num_nodes", num_nodes), checked_size("triplets", "size", size)
    return routes.triplets(
        "triplets", edge_index, nodes, length, ignore_negative=to_flag("triplets", "ignore_negative", ignore_negative)
    )
