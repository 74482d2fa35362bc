"""Divides a graph's links into those for training, validation and testing."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_ops_gnn._tensors._seeds import draws
from ms_ops_gnn.data._arrays import Tables, to_edges
from ms_ops_gnn.data._checks import to_count, to_flag, to_ratio
from ms_ops_gnn.data._pairs import FreePairs, directed_keys, either_way, to_num_nodes, undirected_keys

_CALLER = "random_link_split"
_TRAIN, _VAL, _TEST = range(3)


def _to_number(name: str, share: Any, links: int) -> int:
    if not isinstance(share, (float, np.floating)):
        return to_count(_CALLER, name, share)
    if not 0 <= share < 1:
        raise ValueError(f"{_CALLER}: {name} must be a fraction from 0 to below 1, or an int, not {share}")
    return int(share * links)


def _parts(sizes: np.ndarray, val: int, test: int, rng: np.random.Generator) -> np.ndarray:
    """The part of each pair of nodes, which has 1 or 2 links. A single link makes up for a pair that does not fit."""
    parts, order = np.full(len(sizes), _TRAIN, np.int8), rng.permutation(len(sizes))
    for part, count in ((_VAL, val), (_TEST, test)):
        left = order[parts[order] == _TRAIN]
        taken, left = np.split(left, [np.searchsorted(np.cumsum(sizes[left]), count, "right")])
        parts[taken] = parts[left[sizes[left] == 1][: count - sizes[taken].sum()]] = part
    return parts


def _negatives(pairs: np.ndarray, num_nodes: int, wanted: list[float], rng: np.random.Generator) -> list[np.ndarray]:
    """For each part, pairs that are none of these."""
    free = FreePairs(pairs, num_nodes)
    counts = [int(min(count, 2**62)) for count in wanted]
    if sum(counts) > free.count:
        counts = [count * free.count // sum(counts) for count in counts]
    drawn = free[rng.choice(free.count, sum(counts), replace=False)]
    return np.split(either_way(drawn, rng), np.cumsum(counts[:-1]), 1)


def random_link_split(
    edge_index: Any,
    num_nodes: int,
    num_val: float = 0.1,
    num_test: float = 0.2,
    is_undirected: bool = False,
    seed: int | None = None,
    add_negative_train_samples: bool = True,
    neg_sampling_ratio: float = 1.0,
) -> tuple[Tables, Tables, Tables]:
    """Splits the links at random. All edges between two nodes, repeated or reversed, go to the same part.

    Args:
        edge_index: `[2, E]`, the source and the target of each edge. A repeated edge is one link.
        num_nodes: How many nodes there are.
        num_val, num_test: The share of the links for validation and for testing or, as an int, their number.
        is_undirected: An edge and its reverse are one link. `edge_index` has both, and `edge_label_index` either.
        seed: Decides the split. With None, `ms.set_seed` does.
        add_negative_train_samples: False gives training no negatives, for a loop or loader that draws its own.
        neg_sampling_ratio: Negatives for each link. They are distinct pairs of two nodes that no edge joins in either
            direction. If the graph has too few, the parts share them.

    Returns:
        For training, validation and testing, a dict of NumPy arrays. `edge_index` has the edges that a model may see:
        the training edges and, for testing, those of validation. `edge_label_index` has the part's links and then its
        negatives, and `edge_label` a float32 1 or 0 for each.
    """
    nodes, is_undirected = to_num_nodes(_CALLER, num_nodes), to_flag(_CALLER, "is_undirected", is_undirected)
    edges = to_edges(_CALLER, "edge_index", edge_index, nodes, nodes)
    ratio = to_ratio(_CALLER, "neg_sampling_ratio", neg_sampling_ratio)
    ratios = ratio * to_flag(_CALLER, "add_negative_train_samples", add_negative_train_samples), ratio, ratio
    rng = np.random.default_rng(draws().next("splits") % 2**64 if seed is None else to_count(_CALLER, "seed", seed))

    keys, link_of = np.unique(directed_keys(edges, nodes), return_inverse=True)
    links = np.stack(np.divmod(keys, nodes))
    keys, pair_of_link = np.unique(undirected_keys(links, nodes), return_inverse=True)
    pairs, pair_of = np.stack(np.divmod(keys, nodes)), pair_of_link[link_of]
    is_mutual = np.bincount(pair_of_link) == 2
    is_one_way = ~is_mutual & (pairs[0] != pairs[1])
    if is_undirected:
        lacks_reverse = is_one_way[pair_of_link]
        edges = np.hstack([edges, links[::-1, lacks_reverse].astype(edges.dtype)])
        pair_of = np.r_[pair_of, pair_of_link[lacks_reverse]]
        links, pair_of_link = pairs, np.arange(len(keys))
    elif is_mutual.any() and not is_one_way.any():
        raise ValueError(
            f"{_CALLER}: edge_index has both directions of every link, and a link's reverse would give it away. "
            "Write is_undirected=True"
        )
    count = links.shape[1]
    val, test = _to_number("num_val", num_val, count), _to_number("num_test", num_test, count)
    if val + test >= count:
        raise ValueError(
            f"{_CALLER}: num_val = {num_val} and num_test = {num_test} leave none of {count} links to train"
        )

    parts, order = _parts(np.bincount(pair_of_link), val, test, rng), rng.permutation(count)
    shuffled_parts = parts[pair_of_link][order]
    positives = [links.take(order[shuffled_parts == part], 1) for part in (_TRAIN, _VAL, _TEST)]
    negatives = _negatives(pairs, nodes, [ratio * links.shape[1] for ratio, links in zip(ratios, positives)], rng)
    if is_undirected:
        # Links that all ran from low to high would stand out from the negatives that a loader draws.
        positives = [either_way(real, rng) for real in positives]
    train, validation, testing = (
        {
            "edge_index": np.compress(parts[pair_of] <= last_seen, edges, 1),
            "edge_label_index": np.ascontiguousarray(np.hstack([real, drawn]), edges.dtype),
            "edge_label": np.repeat(np.array([1, 0], np.float32), [real.shape[1], drawn.shape[1]]),
        }
        for last_seen, real, drawn in zip((_TRAIN, _TRAIN, _VAL), positives, negatives)
    )
    return train, validation, testing
