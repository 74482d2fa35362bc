"""The pooling of Gao and Ji (2019) and Cangea et al. (2018), with the threshold of Knyazev et al. (2019)."""

from __future__ import annotations

import math
import numbers
from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import segment_topk_csr, spmm_coo
from ms_ops_gnn._enums import MAX
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import restored, to_dtype, working
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn import _networks
from ms_ops_gnn.nn._activations import to_activation
from ms_ops_gnn.nn._arguments import check_edge_index, to_size
from ms_ops_gnn.nn._dense import matmul, takes_own_kernels
from ms_ops_gnn.nn._layer import Layer, check_features
from ms_ops_gnn.nn._linear import fill_uniform, zeros
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._weights import weight_dtype
from ms_ops_gnn.utils import _padding, _steps
from ms_ops_gnn.utils._arguments import check_index, check_length, of_length
from ms_ops_gnn.utils._subgraphs import edges_among

_CALLER = "TopKPooling"
_WORDS = _CALLER + ": batch[{}] = {}"
# A score this close to its graph's best is kept whatever `min_score` is.
_TOLERANCE = 1e-7


def _to_number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{_CALLER}: {name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{_CALLER}: {name} must be finite, not {value}")
    return float(value)


def _tanh(scores: Tensor) -> Tensor:
    """On CPU, MindSpore's float32 tanh is off by 1e-4."""
    return to_dtype(ops.tanh(to_dtype(scores, ms.float64)), scores.dtype) if takes_own_kernels() else ops.tanh(scores)


def _projected(attn: Tensor, weight: Tensor, normalize: bool) -> Tensor:
    dtype = weight_dtype(attn.dtype)
    weight = to_dtype(weight, dtype)
    if normalize:
        weight = matmul(_stock.rsqrt(matmul(weight, weight)), ops.reshape(weight, (weight.shape[1], 1)))
    return ops.reshape(matmul(to_dtype(attn, dtype), weight), (attn.shape[0],))


def _shares(counts: Tensor, ratio: float) -> Tensor:
    """Rounded up from a float32 product, which is how many nodes a model that PyG trained expects."""
    product = ops.cast(counts, ms.float32) * _stock.full((counts.shape[0],), ratio, ms.float32)
    whole = ops.cast(product, ms.int64)
    return whole + ops.cast(product > ops.cast(whole, ms.float32), ms.int64)


def _best(scores: Tensor, batch: Tensor, size: Any, ratio: float, padded: bool) -> Tensor:
    offsets, members = _padding.by_group(batch, size, _WORDS, padded)
    if ratio >= 1:
        k: Any = int(ratio)
    else:
        k = _shares(_steps.count_each(batch, size, _WORDS, _padding.layout_of(padded)), ratio)
    length = batch.shape[0] if padded else None
    positions = segment_topk_csr(_stock.take(scores, members), offsets, k, True, length)[1]
    return _padding.entries_at(members, positions, _CALLER, padded)


def _above(scores: Tensor, batch: Tensor, size: Any, least: float, padded: bool) -> Tensor:
    tops = _steps.reduce_rows(scores, batch, None, size, MAX, _WORDS, 0, _padding.layout_of(padded))
    is_kept = ops.logical_or(scores > least, scores > _padding.rows_at(tops, batch, _WORDS, padded) - _TOLERANCE)
    if padded:
        return _padding.true_first(ops.logical_and(is_kept, batch >= 0), batch.dtype, _CALLER)
    return _steps.true_positions(is_kept, batch.dtype, _CALLER)


class _Select(Layer):
    """Gives the nodes to keep, and their scores."""

    def __init__(self, in_channels: int, ratio: float, min_score: float | None, nonlinearity: Any) -> None:
        super().__init__()
        self._ratio, self._min_score = ratio, min_score
        self._is_tanh = isinstance(nonlinearity, str) and nonlinearity == "tanh"
        self.act, self.weight = to_activation(_CALLER, "nonlinearity", nonlinearity), zeros(1, in_channels)

    def construct(self, attn: Tensor, batch: Tensor, size: Any, padded: bool) -> tuple[Tensor, Tensor]:
        rows = _padding.real_rows(attn, batch, _CALLER, padded)
        scores = uncast(_projected, _networks.at_least_one(rows), self.weight, self._min_score is None)
        if self._min_score is None:
            scores = uncast(_tanh, scores) if self._is_tanh else self.act(scores)
        scores = _stock.narrow(scores, 0, rows.shape[0]) if _networks.may_be_empty(rows) else scores
        if self._min_score is None:
            perm = uncast(_best, ops.stop_gradient(scores), batch, size, self._ratio, padded)
        else:
            scores = _steps.normalize(scores, batch, _padding.layout_of(padded), 0, size, _WORDS)
            perm = uncast(_above, ops.stop_gradient(scores), batch, size, self._min_score, padded)
        return perm, _padding.rows_at(scores, perm, _CALLER, padded)


def _attention(attn: Any, count: int, channels: int) -> Tensor:
    if isinstance(attn, Tensor) and attn.ndim == 1:
        attn = ops.reshape(working(attn), (attn.shape[0], 1))
    if (
        not isinstance(attn, Tensor)
        or attn.ndim != 2
        or differ(attn.shape[0], count)
        or differ(attn.shape[1], channels)
    ):
        found = attn.shape if isinstance(attn, Tensor) else type(attn)
        raise ValueError(f"{_CALLER}: attn must be a Tensor of shape [{count}, {channels}], not {found}")
    return of_length(attn, count, _CALLER)


class TopKPooling(Layer):
    """Keeps each graph's nodes with the best learned scores, which scale their features, and the edges among them.

    It is called as `pool(x, edge_index, edge_attr=None, batch=None, attn=None)`, and returns (x, edge_index, edge_attr,
    batch, perm, score). `perm` lists the nodes that stay. `attn` is scored in place of `x`.

    With `ignore_negative=True`, negative ends and entries of `batch` are padding, and the results keep their lengths:
    what is dropped becomes padding.

    Args:
        in_channels: The features that are scored.
        ratio: Below 1, the share of each graph's nodes to keep, rounded up. Otherwise their number.
        min_score: Instead, keeps the nodes whose softmax within their graph is above this, and each graph's best.
        multiplier: Scales the result.
        nonlinearity: Makes the scores, without `min_score`: a name, a Cell or a function.
    """

    def __init__(
        self,
        in_channels: int,
        ratio: float = 0.5,
        min_score: float | None = None,
        multiplier: float = 1.0,
        nonlinearity: Any = "tanh",
    ) -> None:
        super().__init__()
        self.in_channels = to_size(_CALLER, "in_channels", in_channels)
        self.min_score = None if min_score is None else _to_number("min_score", min_score)
        self.ratio = _to_number("ratio", ratio) if min_score is None else ratio
        if min_score is None and ratio <= 0:
            raise ValueError(f"{_CALLER}: ratio must be above 0, not {ratio}")
        self.multiplier = _to_number("multiplier", multiplier)
        self.select = _Select(self.in_channels, self.ratio, self.min_score, nonlinearity)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draws a new direction to score by."""
        fill_uniform(self.select.weight, 1 / math.sqrt(self.in_channels))

    def construct(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_attr: Tensor | None = None,
        batch: Tensor | None = None,
        attn: Tensor | None = None,
        ignore_negative: bool = False,
    ) -> tuple[Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor]:
        check_features(_CALLER, x, self.in_channels if attn is None else None, False, False)
        check_edge_index(_CALLER, edge_index)
        count, padded = x.shape[0], _padding.is_padded(_CALLER, ignore_negative)
        if batch is None:
            batch, size = _stock.full((count,), 0, edge_index.dtype), 1
        else:
            check_index(_CALLER, "batch", batch)
            check_length(_CALLER, "batch", batch, "x", x, 0)
            batch, size = of_length(batch, count, _CALLER), _steps.implied_size(batch, None)
        perm, score = self.select(x if attn is None else _attention(attn, count, self.in_channels), batch, size, padded)
        rows, kept = working(x), perm.shape[0]
        factors = to_dtype(score if self.multiplier == 1 else score * self.multiplier, rows.dtype)
        out = spmm_coo(rows, _steps.positions(kept, perm), perm, factors, kept, "sum", "mul", padded)
        edges, attr, _ = edges_among(_CALLER, perm, edge_index, edge_attr, count, True, padded)
        graphs = _padding.entries_at(batch, perm, _CALLER, padded)
        return restored(out, x.dtype), edges, attr, graphs, perm, to_dtype(score, x.dtype)
