"""Drops edges at random, and draws pairs of nodes that are no edge."""

from __future__ import annotations

from fractions import Fraction
from numbers import Real
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from .._fallback.tensors import as_scalar
from .._functions.arguments import Size, to_flag
from .._generated import routes
from .._hooks.floats import exact_constexpr
from .._tensors import _stock
from .._tensors._dtypes import to_dtype
from .._tensors._seeds import Seed, seed_tensor
from ._arguments import as_index, check_edge_index, ends, to_optional_size
from ._padding import edges_at, is_padded, kept_positions, only_where
from ._steps import cat, implied_size, join, line, take, to_length, true_positions


@exact_constexpr
def _to_chance(caller: str, p: Any) -> float:
    if not isinstance(p, Real):
        raise TypeError(f"{caller}: p must be a number, and constant in a graph; got {p!r}")
    if not 0 <= float(p) <= 1:
        raise ValueError(f"{caller}: p must be from 0 to 1, got {p}")
    return float(p)


@exact_constexpr
def _coin(p: float) -> tuple[Tensor, ...]:
    """A graph whose node 0 has an edge to itself, of weight `p`, and one to node 1."""
    return Tensor([0, 2, 2]), Tensor([0, 1]), Tensor(np.array([p, 1 - p], np.float32))


def _survivors(caller: str, count: int, p: float, seed: Seed) -> Tensor:
    indptr, indices, weight = _coin(p)
    tosses, key = _stock.full((count,), 0, ms.int64), seed_tensor(caller, seed)
    return routes.sample_neighbors(caller, indptr, indices, tosses, key, weight, 1, count, replace=True)[1] > 0


def dropout_edge(
    edge_index: Tensor,
    p: float = 0.5,
    force_undirected: bool = False,
    training: bool = True,
    seed: Seed = None,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor]:
    """Drops each edge with the chance `p`. Returns the others, and a bool for each of the E edges.

    Args:
        edge_index: `[2, E]`.
        p: From 0 to 1.
        force_undirected: Whether to draw only among the edges with source <= target, and append their reverses. If
            any edge may be dropped, the second result is then the position in `edge_index` that each edge came from.
        training: If false, every edge is kept.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        ignore_negative: Whether an edge with a negative end is padding. An edge that is dropped then becomes -1.
    """
    caller = "dropout_edge"
    edge_index, padded = as_index(edge_index), is_padded(caller, ignore_negative)
    chance, is_undirected = _to_chance(caller, p), to_flag(caller, "force_undirected", force_undirected)
    row, col = ends(caller, edge_index, None, None, padded)
    if not to_flag(caller, "training", training) or chance == 0:
        return join(row, col), row >= 0
    mask = _survivors(caller, row.shape[0], p, seed)
    mask = ops.logical_and(mask, row >= 0) if padded else mask
    if not is_undirected:
        return edges_at(row, col, kept_positions(mask, row.dtype, caller, padded), caller, padded), mask
    kept = kept_positions(ops.logical_and(mask, row <= col), row.dtype, caller, padded)
    return _both_ways(caller, edges_at(row, col, kept, caller, padded)), cat(kept, kept)


def _both_ways(caller: str, edges: Tensor) -> Tensor:
    row, col = line(edges, 0, caller), line(edges, 1, caller)
    return join(cat(row, col), cat(col, row))


@exact_constexpr
def _to_fraction(caller: str, ratio: float) -> tuple[int, int]:
    """0.29 of 100 is 29, also where the 100 is a length that a graph leaves open."""
    if not 0 <= ratio < 2**20:
        raise ValueError(f"{caller}: num_neg_samples = {ratio} is no ratio to the number of edges")
    return Fraction(ratio).limit_denominator(2**20).as_integer_ratio()


def _sample_count(caller: str, num_neg_samples: Any, edges: int) -> int:
    if num_neg_samples is None:
        return edges
    if isinstance(num_neg_samples, float):
        numerator, denominator = _to_fraction(caller, num_neg_samples)
        return edges * numerator // denominator
    return to_length(to_optional_size(caller, "num_neg_samples", num_neg_samples))


def _unordered_pairs(caller: str, row: Tensor, col: Tensor, nodes: int, key: Tensor, count: int, size: Size) -> Tensor:
    """Draws pairs with source < target, as cells of the rectangle that their triangle makes when it is folded.

    The first half of the triangle's rows stay. The others are turned by half a circle, into the space left of those.
    """
    half, odd = nodes // 2, nodes % 2
    last_row, last, shift = as_scalar(2 * half - 1), as_scalar(nodes - 1), as_scalar(1 - odd)
    low, high = to_dtype(ops.minimum(row, col), ms.int64), to_dtype(ops.maximum(row, col), ms.int64)
    stays = low < as_scalar(half)
    cells = join(ops.select(stays, low, last_row - low), ops.select(stays, high - shift, last - high))
    drawn = routes.negative_sampling(caller, cells, key, half, (nodes - 1 + odd) * (nodes > 0), count, size)
    down, across = line(drawn, 0, caller), line(drawn, 1, caller)
    stays, is_real = across + shift > down, down >= 0
    low, high = ops.select(stays, down, last_row - down), ops.select(stays, across + shift, last - across)
    return to_dtype(join(only_where(is_real, low), only_where(is_real, high)), row.dtype)


def negative_sampling(
    edge_index: Tensor,
    num_nodes: Size | tuple[int, int] = None,
    num_neg_samples: float | Size = None,
    method: str = "sparse",
    force_undirected: bool = False,
    seed: Seed = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Draws distinct pairs of nodes that are no edge, evenly. Returns `[2, n]`, with all of them if there are fewer.

    Args:
        edge_index: `[2, E]`.
        num_nodes: By default the largest end + 1; no loop is drawn. A pair counts sources and targets.
        num_neg_samples: An int, or as a float the ratio to the number of edges; by default that number.
        method: "sparse" or "dense". It changes nothing.
        force_undirected: Whether to draw half as many, none of which is an edge in either direction, and append their
            reverses. It changes nothing with a pair as `num_nodes`.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        ignore_negative: Whether an edge with a negative end is padding. The result is then padded with -1, to the
            length that E real edges would ask for.
    """
    caller = "negative_sampling"
    edge_index, padded = as_index(edge_index), is_padded(caller, ignore_negative)
    check_edge_index(caller, edge_index)
    if method not in ("sparse", "dense"):
        raise ValueError(f"{caller}: unknown method '{method}'; expected one of sparse, dense")
    is_pair = isinstance(num_nodes, (tuple, list))
    sizes: Any = num_nodes if is_pair else (num_nodes, num_nodes)
    if len(sizes) != 2:
        raise ValueError(f"{caller}: num_nodes must be an int or a pair, got {len(sizes)} numbers")
    sources = implied_size(edge_index, to_optional_size(caller, "num_nodes", sizes[0]))
    targets = implied_size(edge_index, to_optional_size(caller, "num_nodes", sizes[1])) if is_pair else sources
    is_undirected = to_flag(caller, "force_undirected", force_undirected) and not is_pair
    size = _sample_count(caller, num_neg_samples, edge_index.shape[1]) if padded else None
    row, col = ends(caller, edge_index, sources, targets, padded)
    if padded:
        real = true_positions(row >= 0, row.dtype, caller)
        row, col = take(row, real, caller), take(col, real, caller)
    count, key = _sample_count(caller, num_neg_samples, row.shape[0]), seed_tensor(caller, seed)
    if not is_undirected:
        return routes.negative_sampling(caller, join(row, col), key, sources, targets if is_pair else None, count, size)
    links = true_positions(ops.not_equal(row, col), row.dtype, caller)
    row, col, size = take(row, links, caller), take(col, links, caller), None if size is None else size // 2
    return _both_ways(caller, _unordered_pairs(caller, row, col, to_length(sources), key, count // 2, size))
