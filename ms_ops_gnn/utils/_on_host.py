"""The work on indices in NumPy, for eager calls on CPU, where calling an operator costs more than the work.

A function here gives None for any input but a plainly valid one. The composition then takes it, and names any error.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from mindspore import Tensor
from numpy.typing import NDArray

from .. import _C
from .._dispatch._routing import is_native
from .._functions.arguments import INDEX_DTYPES
from .._mindspore import jit_context

Array = NDArray[Any]
# Tables of more nodes than this and the edges allow are left to the primitives, which say so if memory runs out.
_FEW_NODES, _NODES_PER_EDGE = 1 << 20, 8


def applies() -> bool:
    return _C.device() == "CPU" and jit_context() is None and is_native("segment_gather", "utils")


def _checked(index: Any, size: Any) -> tuple[Array, int] | None:
    """The values, and `size` or else the largest + 1."""
    is_index = isinstance(index, Tensor) and index.dtype in INDEX_DTYPES
    if not (is_index and type(size) in (int, type(None)) and applies()):
        return None
    values = np.ascontiguousarray(index.asnumpy())
    if values.size == 0:
        return None
    # Unsigned, a negative entry is larger than any other.
    needed, limit = int(values.view(f"u{values.itemsize}").max()) + 1, 1 << (8 * values.itemsize - 1)
    count = needed if size is None else size
    return (values, count) if needed <= count < limit else None


def _edges(edge_index: Any, size: Any, with_table: bool = True) -> tuple[Array, int] | None:
    found = _checked(edge_index, size)
    if found is None or found[0].shape[:-1] != (2,):
        return None
    return None if with_table and found[1] > _FEW_NODES + _NODES_PER_EDGE * found[0].shape[1] else found


def _edges_and_nodes(edge_index: Tensor, nodes: Tensor, size: Any) -> tuple[Array, Array, int] | None:
    edges, chosen = _edges(edge_index, size), _checked(nodes, size)
    if edges is None or chosen is None or chosen[1] > edges[1] + _FEW_NODES:
        return None
    return edges[0], chosen[0], max(edges[1], chosen[1])


def _tensors(*arrays: Array) -> tuple[Tensor, ...]:
    return tuple(map(Tensor.from_numpy, arrays))


def ends(edge_index: Tensor, sources: Any, targets: Any) -> Any:
    """Copies, since a backward pass may read them after `edge_index` has changed."""
    found = _edges(edge_index, sources, with_table=False) if sources is targets else None
    return found and _tensors(*found[0].copy())


def join(row: Tensor, col: Tensor) -> Tensor:
    return Tensor.from_numpy(np.concatenate((row.asnumpy(), col.asnumpy())).reshape(2, row.shape[0]))


def without_loops(edge_index: Tensor) -> tuple[Tensor, ...] | None:
    """The other edges, and their positions."""
    if (found := _edges(edge_index, None, with_table=False)) is None:
        return None
    edges = found[0]
    kept = np.flatnonzero(edges[0] != edges[1])
    return _tensors(edges.take(kept, 1, mode="clip"), kept)


def with_loops(edge_index: Tensor, size: Any, drops_old: bool) -> Tensor | None:
    if (found := _edges(edge_index, size)) is None:
        return None
    edges, count = found
    kept = np.flatnonzero(edges[0] != edges[1]) if drops_old else None
    length = edges.shape[1] if kept is None else len(kept)
    out = np.empty((2, length + count), edges.dtype)
    if kept is None:
        out[:, :length] = edges
    else:
        for side in range(2):
            edges[side].take(kept, out=out[side, :length], mode="clip")
    out[:, length:] = np.arange(count, dtype=edges.dtype)
    return Tensor.from_numpy(out)


def _places(nodes: Array, count: int, dtype: Any) -> Array:
    places = np.empty(count, dtype)
    places[nodes] = np.arange(len(nodes))
    return places


def _among(is_inside: Array, edges: Array) -> Array:
    return np.logical_and(*is_inside.take(edges, mode="clip"))


def _marks(nodes: Array, count: int) -> Array:
    marks = np.zeros(count, bool)
    marks[nodes] = True
    return marks


def subgraph(nodes: Tensor, edge_index: Tensor, size: Any, relabel_nodes: bool) -> tuple[Tensor, ...] | None:
    """The edges among the nodes, their positions, and their mask."""
    if (found := _edges_and_nodes(edge_index, nodes, size)) is None:
        return None
    edges, chosen, count = found
    mask = _among(_marks(chosen, count), edges)
    kept = np.flatnonzero(mask)
    edges = edges.take(kept, 1, mode="clip")
    return _tensors(_places(chosen, count, edges.dtype).take(edges) if relabel_nodes else edges, kept, mask)


def k_hop_subgraph(
    seeds: Tensor, hops: int, edge_index: Tensor, size: Any, relabel_nodes: bool, from_row: bool, directed: bool
) -> Any:
    if (found := _edges_and_nodes(edge_index, seeds, size)) is None:
        return None
    edges, middle, count = found
    senders, receivers = edges if from_row else edges[::-1]
    reached, crossed = _marks(middle, count), np.zeros(len(senders), bool)
    for _ in range(hops):
        crossed = reached.take(receivers, mode="clip")
        reached[senders.compress(crossed)] = True
    nodes, mask = np.flatnonzero(reached).astype(edges.dtype), crossed if directed else _among(reached, edges)
    places, edges = _places(nodes, count, edges.dtype), edges.compress(mask, 1)
    return _tensors(nodes, places.take(edges) if relabel_nodes else edges, places.take(middle), mask)
