"""Each segment's best beside the `topk` of PyG's pooling, on a million distinct float32 scores."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Versus


class _Scores(NamedTuple):
    src: np.ndarray
    indptr: np.ndarray
    batch: np.ndarray
    k: int


def _make(mean_length: int, k: int, source: GraphSource) -> _Scores:
    rng, count = np.random.default_rng(0), 1_000_000 // source.shrink
    segments = max(count // mean_length, 1)
    batch = np.sort(rng.integers(0, segments, count))
    src = (rng.permutation(count) / count - 0.5).astype(np.float32)
    return _Scores(src, np.searchsorted(batch, np.arange(segments + 1)), batch, k)


def _ours(scores: _Scores) -> Form:
    import mindspore as ms

    import ms_ops_gnn

    run = partial(ms_ops_gnn.segment_topk_csr, ms.Tensor(scores.src), ms.Tensor(scores.indptr), scores.k)
    return Form(run, lambda result: result[1].asnumpy())


def _pyg(scores: _Scores) -> Form:
    import torch
    from torch_geometric.nn.pool.select.topk import topk

    return Form(partial(topk, torch.from_numpy(scores.src), scores.k, torch.from_numpy(scores.batch)))


def _is_right(scores: _Scores, positions: np.ndarray) -> bool:
    order = np.lexsort((-scores.src, scores.batch))
    return np.array_equal(positions, order[np.arange(len(order)) - scores.indptr[scores.batch] < scores.k])


CASES = [
    Versus(f"topk/{name}", partial(_make, mean_length, k), _ours, {"PyG": _pyg}, _is_right, seconds=0.6)
    for name, mean_length, k in (
        ("3 of about 8", 8, 3),
        ("10 of about 500", 500, 10),
        ("100 of one segment", 1_000_000, 100),
        ("all of one segment", 1_000_000, 1_000_000),
    )
]
