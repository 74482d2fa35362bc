from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .arguments import Size, checked_size, required_size, to_flag


def triplets(
    edge_index: Tensor,
    num_nodes: int | Tensor,
    size: Size = None,
    ignore_negative: bool = False,
    shifts: Tensor | None = None,
) -> Tensor:
    """The edge numbers `[2, T]` of each path k -> j, j -> i that does not turn back, ordered by the second edge.

    Args:
        edge_index: `[2, E]`: each edge's source, then its target.
        num_nodes: How many nodes there are.
        size: A fixed number of columns for the result, which then ends in -1.
        ignore_negative: Whether an edge with a negative end is padding, which is in no triplet.
        shifts: Those of `radius_graph_pbc`, `[E, 3]`. A path to another image of k does not turn back. Without them,
            an edge that is there twice is an error.
    """
    nodes, length = required_size("triplets", "num_nodes", num_nodes), checked_size("triplets", "size", size)
    is_padded = to_flag("triplets", "ignore_negative", ignore_negative)
    return routes.shifted_triplets("triplets", edge_index, shifts, nodes, length, ignore_negative=is_padded)
