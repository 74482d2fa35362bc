"""From PyG's form of a graph to the one that the fused operators take."""

from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .arguments import required_size, to_flag


def edge_index_to_csr(
    edge_index: Tensor,
    num_nodes: int | Tensor | tuple[int | Tensor, int | Tensor],
    add_self_loops: bool = False,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor, Tensor]:
    """Sorts [2, E] sources and targets by target, stably. Returns (indptr, indices, perm): edge k is edge perm[k].

    `num_nodes` may be a pair, (sources, targets). `add_self_loops` drops the loops that are there and gives node i a
    new one, numbered E + i. `ignore_negative` drops the edges with a negative end. Dropped edges follow the last
    offset, so no shape depends on the data.
    """
    caller = "edge_index_to_csr"
    pair = num_nodes if isinstance(num_nodes, (tuple, list)) else (num_nodes, num_nodes)
    if len(pair) != 2:
        raise ValueError(f"{caller}: num_nodes must be an int or a pair, got {len(pair)} numbers")
    indptr, indices, perm, _ = routes.edge_index_to_csr(
        caller,
        edge_index,
        required_size(caller, "num_nodes", pair[0]),
        required_size(caller, "num_nodes", pair[1]),
        add_self_loops=to_flag(caller, "add_self_loops", add_self_loops),
        ignore_negative=to_flag(caller, "ignore_negative", ignore_negative),
    )
    return indptr, indices, perm
