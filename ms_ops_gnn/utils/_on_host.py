"""The work on indices for eager calls on CPU, in NumPy and in kernel/cpu/engine/graph/edge_lists.h.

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
_HIGHEST = {4: 2**31 - 1, 8: 2**63 - 1}


def applies() -> bool:
    return _C.device() == "CPU" and jit_context() is None and is_native("segment_gather", "utils")


def _values(index: Any) -> Array | None:
    if not (isinstance(index, Tensor) and index.dtype in INDEX_DTYPES and applies()):
        return None
    values = np.ascontiguousarray(index.asnumpy())
    return values if values.size else None


def _needed(values: Array) -> int:
    """The largest + 1. Unsigned, a negative entry is larger than any other."""
    return int(values.view(f"u{values.itemsize}").max()) + 1


def _edges(edge_index: Any, size: Any, with_table: bool = True) -> tuple[Array, int] | None:
    """The edges, which are not checked yet, and the number of nodes."""
    if not (size is None or type(size) is int) or (edges := _values(edge_index)) is None:
        return None
    count, highest = _needed(edges) if size is None else size, _HIGHEST[edges.itemsize]
    is_small = count <= highest and (not with_table or count <= _FEW_NODES + _NODES_PER_EDGE * edges.shape[-1])
    return (edges, count) if is_small and count > 0 else None


def _edges_and_nodes(edge_index: Tensor, nodes: Tensor, size: Any) -> tuple[Array, Array, int] | None:
    edges, chosen = _edges(edge_index, size), _values(nodes)
    if edges is None or chosen is None:
        return None
    count = max(edges[1], _needed(chosen))
    return (edges[0], chosen, count) if count <= edges[1] + (_FEW_NODES if size is None else 0) else None


def _tensors(*arrays: Array | None) -> tuple[Any, ...]:
    return tuple([None if values is None else Tensor.from_numpy(values) for values in arrays])


def _unbounded(edge_index: Tensor, drops_loops: bool) -> Any:
    edges = _values(edge_index)
    return None if edges is None else _C.filter_edges(edges, _HIGHEST[edges.itemsize], None, None, drops_loops, False)


def ends(edge_index: Tensor, sources: Any, targets: Any) -> Any:
    """Copies, since a backward pass may read them after `edge_index` has changed."""
    if sources is None and targets is None:
        found = _unbounded(edge_index, False)
    else:
        given = _edges(edge_index, sources, with_table=False) if sources is targets else None
        found = given and _C.filter_edges(*given, None, None, False, False)
    return found and _tensors(*found[0])


def join(row: Tensor, col: Tensor) -> Tensor:
    return Tensor.from_numpy(np.concatenate((row.asnumpy(), col.asnumpy())).reshape(2, row.shape[0]))


def without_loops(edge_index: Tensor, with_positions: bool) -> Any:
    """The other edges, and their positions."""
    found = _unbounded(edge_index, True)
    return found and _tensors(found[0], np.flatnonzero(found[1]) if with_positions else None)


def with_loops(edge_index: Tensor, size: Any, drops_old: bool) -> Any:
    given = _edges(edge_index, size)
    found = given and _C.filter_edges(*given, None, None, drops_old, True)
    return found and Tensor.from_numpy(found[0])


def in_order(edge_index: Tensor, size: Any, by_row: bool, mirrors: bool, merges: bool, with_order: bool) -> Any:
    """The sorted edges, and where each came from or, if equal ones are merged, where each went."""
    given = _edges(edge_index, size, with_table=False)
    found = given and _C.sort_edges(*given, by_row, mirrors, merges, with_order)
    return found and _tensors(*found)


def _places(nodes: Array, count: int, dtype: Any) -> Array:
    places = np.empty(count, dtype)
    places[nodes] = np.arange(len(nodes))
    return places


def _marks(nodes: Array, count: int) -> Array:
    marks = np.zeros(count, bool)
    marks[nodes] = True
    return marks


def subgraph(nodes: Tensor, edge_index: Tensor, size: Any, relabel_nodes: bool, with_positions: bool) -> Any:
    """The edges among the nodes, their positions, and their mask."""
    if (given := _edges_and_nodes(edge_index, nodes, size)) is None:
        return None
    edges, chosen, count = given
    marks = _marks(chosen, count)
    if (found := _C.filter_edges(edges, count, marks, marks, False, False)) is None:
        return None
    edges, mask = found
    edges = _places(chosen, count, edges.dtype).take(edges) if relabel_nodes else edges
    return _tensors(edges, np.flatnonzero(mask) if with_positions else None, mask)


def k_hop_subgraph(
    seeds: Tensor, hops: int, edge_index: Tensor, size: Any, relabel_nodes: bool, from_row: bool, directed: bool
) -> Any:
    if (given := _edges_and_nodes(edge_index, seeds, size)) is None or (directed and hops == 0):
        return None
    edges, middle, count = given
    reached = _marks(middle, count)
    for _ in range(hops):
        found = _C.filter_edges(edges, count, *((None, reached) if from_row else (reached, None)), False, False)
        if found is None:
            return None
        reached[found[0][0 if from_row else 1]] = True
    if not directed and (found := _C.filter_edges(edges, count, reached, reached, False, False)) is None:
        return None
    (edges, mask), nodes = found, np.flatnonzero(reached).astype(edges.dtype)
    places = _places(nodes, count, edges.dtype)
    return _tensors(nodes, places.take(edges) if relabel_nodes else edges, places.take(middle), mask)
