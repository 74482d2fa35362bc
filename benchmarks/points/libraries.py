"""Each library's ways of doing a case. A library is imported only in its own worker.

A run starts from the points, so it includes building any tree, and ends with the result in the library's own form. A
library that takes one cloud at a time is called in a loop. knn includes the point itself; radius does not, and
has no cap. A result is read as rows of all the points: those sampled, or [2, E] centres and neighbours.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.points.cases import PointCase
from benchmarks.probe import Form
from benchmarks.versus import Library

# The largest cloud whose whole matrix of distances is worth trying.
_MOST_FOR_CDIST = 4096


def _threads() -> int:
    return int(os.environ["OMP_NUM_THREADS"])


def _batch(case: PointCase) -> np.ndarray:
    return np.repeat(np.arange(case.clouds), case.points)


def _joined(case: PointCase, parts: Any) -> np.ndarray:
    return np.concatenate([np.asarray(part, np.int64) + cloud * case.points for cloud, part in enumerate(parts)], -1)


def _table_as_edges(case: PointCase, tables: Any) -> np.ndarray:
    centres = np.repeat(np.arange(case.points), case.count)
    return _joined(case, [(centres, np.ravel(table)) for table in tables])


def ours(case: PointCase) -> Form:
    import mindspore as ms

    import ms_ops_gnn as gnn

    x, cell = ms.Tensor(case.x.reshape(-1, case.dims)), ms.Tensor(np.eye(3, dtype=np.float32))
    batch = ms.Tensor(_batch(case)) if case.clouds > 1 else None
    call: Callable[[], Any] = {
        "knn": lambda: gnn.knn(x, x, case.count, batch, batch),
        "radius": lambda: gnn.radius_graph(x, case.amount, batch, max_num_neighbors=None),
        "periodic": lambda: gnn.radius_graph_pbc(x, case.amount, cell, batch=batch)[0],
        "fps": lambda: gnn.fps(x, batch, random_start=False, count=case.count),
    }[case.op]
    # On CPU, asnumpy waits for the result and shares its memory.
    return Form(lambda: call().asnumpy())


def _pykdtree(case: PointCase) -> dict[str, Form]:
    from pykdtree.kdtree import KDTree

    def run() -> list[np.ndarray]:
        return [KDTree(x).query(x, case.count, sqr_dists=True)[1] for x in case.x]

    return {"pykdtree": Form(run, partial(_table_as_edges, case))} if case.op == "knn" else {}


def _vesin(case: PointCase) -> dict[str, Form]:
    import vesin

    if case.op not in ("radius", "periodic"):
        return {}
    wide, is_periodic = case.x.astype(np.float64), case.op == "periodic"
    search = vesin.NeighborList(cutoff=case.amount, full_list=True, n_threads=_threads())
    box, wanted = np.eye(3) * is_periodic, "ijS" if is_periodic else "ij"

    def run() -> list[Any]:
        # A result that is not copied lasts only until the next cloud's.
        return [search.compute(x, box, is_periodic, wanted, copy=case.clouds > 1)[:2] for x in wide]

    return {"vesin": Form(run, partial(_joined, case))}


def _fpsample(case: PointCase) -> dict[str, Form]:
    import fpsample

    def form(sample: Callable[..., np.ndarray], *options: int) -> Form:
        return Form(lambda: [sample(x, case.count, *options, start_idx=0) for x in case.x], partial(_joined, case))

    if case.op != "fps":
        return {}
    heights = [height for height in range(12, 0, -1) if 12 <= case.points >> height <= 2048]
    forms = {f"fpsample kdline h={height}": form(fpsample.bucket_fps_kdline_sampling, height) for height in heights}
    forms["fpsample kdtree"] = form(fpsample.bucket_fps_kdtree_sampling)
    return forms | ({"fpsample plain": form(fpsample.fps_sampling)} if case.clouds > 1 else {})


def _torch_cluster(case: PointCase) -> dict[str, Form]:
    import torch
    import torch_cluster

    x = torch.from_numpy(case.x.reshape(-1, case.dims))
    batch = torch.from_numpy(_batch(case)) if case.clouds > 1 else None
    calls = {
        "knn": lambda: torch_cluster.knn(x, x, case.count, batch, batch, num_workers=_threads()),
        "radius": lambda: torch_cluster.radius_graph(x, case.amount, batch, False, case.points, num_workers=_threads()),
        # Just below, since it rounds up.
        "fps": lambda: torch_cluster.fps(x, batch, (case.count - 0.5) / case.points, random_start=False),
    }
    return {"torch_cluster": Form(calls[case.op])} if case.op in calls else {}


def _cdist(case: PointCase) -> dict[str, Form]:
    import torch

    x = torch.from_numpy(case.x)

    def nearest() -> Any:
        return torch.cdist(x, x).topk(case.count, largest=False).indices

    def within() -> Any:
        is_near = torch.cdist(x, x) < case.amount
        is_near.diagonal(dim1=1, dim2=2).fill_(False)
        return is_near.nonzero()

    forms = {
        "knn": Form(nearest, lambda tables: _table_as_edges(case, tables.numpy())),
        "radius": Form(within, lambda found: (found[:, 1:] + found[:, :1] * case.points).numpy().T),
    }
    return {"cdist": forms[case.op]} if case.op in forms and case.points <= _MOST_FOR_CDIST else {}


# The usually fastest peers come first, since the best time so far limits how long the next may take.
PEER_LIBRARIES: dict[str, Library] = {
    "pykdtree": _pykdtree,
    "vesin": _vesin,
    "fpsample": _fpsample,
    "cdist": _cdist,
    "torch_cluster": _torch_cluster,
}
