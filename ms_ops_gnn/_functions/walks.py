"""Positive and negative examples for embeddings and link prediction."""

from __future__ import annotations

from typing import Any, Union

from mindspore import Tensor

from .._generated import routes
from .._tensors._seeds import Seed, seed_tensor
from .arguments import Size, checked_size, float_bits, required_size

Count = Union[int, Tensor]


def random_walk(
    indptr: Tensor,
    indices: Tensor,
    start: Tensor,
    walk_length: Count,
    p: float = 1.0,
    q: float = 1.0,
    seed: Seed = None,
) -> Tensor:
    """Walks from each of `start`. Returns the nodes visited, `[len(start), walk_length + 1]`.

    A walk that reaches a node with no edges stays there.

    Args:
        indptr: The graph's offsets.
        indices: The graph's neighbours, in any order. A repeated edge is taken that much more often.
        start: Each walk's first node, 1-D.
        walk_length: How many steps each takes.
        p: node2vec's return parameter: an edge back to the node before has weight `1 / p`.
        q: Its in-out parameter: an edge to a neighbour of the node before has weight 1, and any other `1 / q`.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
    """
    steps = required_size("random_walk", "walk_length", walk_length)
    p_bits, q_bits = float_bits("random_walk", "p", p), float_bits("random_walk", "q", q)
    return routes.random_walk(
        "random_walk", indptr, indices, start, seed_tensor("random_walk", seed), steps, p_bits, q_bits
    )


def _node_counts(caller: str, num_nodes: Any) -> tuple[Size, Size]:
    if not isinstance(num_nodes, (tuple, list)):
        return required_size(caller, "num_nodes", num_nodes), None
    if len(num_nodes) != 2:
        raise ValueError(f"{caller}: num_nodes must be an int or a pair, got {len(num_nodes)} entries")
    return required_size(caller, "num_nodes[0]", num_nodes[0]), required_size(caller, "num_nodes[1]", num_nodes[1])


def negative_sampling(
    edge_index: Tensor,
    num_nodes: Count | tuple[Count, Count],
    num_neg_samples: Size = None,
    seed: Seed = None,
    size: Size = None,
) -> Tensor:
    """Draws distinct pairs of nodes that are no edge, evenly and in random order. Returns them as `[2, n]`.

    Args:
        edge_index: `[2, E]`: each edge's source, then its target. An edge excludes only its own direction.
        num_nodes: How many nodes there are; no loop is drawn. A pair counts a bipartite graph's sources and targets.
        num_neg_samples: How many to draw; by default `E`. If there are fewer, the result has them all.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        size: A fixed number of columns for the result, which then ends in -1.
    """
    caller = "negative_sampling"
    sources, targets = _node_counts(caller, num_nodes)
    count, length = checked_size(caller, "num_neg_samples", num_neg_samples), checked_size(caller, "size", size)
    return routes.negative_sampling(caller, edge_index, seed_tensor(caller, seed), sources, targets, count, length)
