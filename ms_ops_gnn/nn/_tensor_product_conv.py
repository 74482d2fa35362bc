"""The equivariant convolution of NequIP (Batzner et al., 2022)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor

from ms_ops_gnn import gather_rows
from ms_ops_gnn._functions.arguments import FLOAT_DTYPES, require_tensor
from ms_ops_gnn._generated import routes
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn import _from_e3, _irreps
from ms_ops_gnn.nn._edge_features import edge_matrix, refuse_loops
from ms_ops_gnn.nn._graph import Graph, as_graph, is_graph
from ms_ops_gnn.nn._layer import Layer, Sides, check_features, is_pair
from ms_ops_gnn.utils._arguments import ends
from ms_ops_gnn.utils._steps import line

_CALLER = "TensorProductConv"


def _sides(x: Sides, width: int) -> tuple[Tensor, int]:
    """The sources' features, and the number of targets."""
    if is_pair(x) and len(x) != 2:
        raise ValueError(f"{_CALLER}: x must be a Tensor or a pair, not {len(x)} of them")
    x_src, x_dst = x if is_pair(x) else (x, x)
    check_features(_CALLER, x_src, width, False, False)
    check_features(_CALLER, x_dst, None, False, False)
    return x_src, x_dst.shape[0]


def _per_edge(name: str, values: Any, edges: int, width: int, dtype: Any) -> Tensor:
    require_tensor(_CALLER, name, values, FLOAT_DTYPES, "floats")
    if values.ndim != 2 or differ(values.shape[0], edges) or differ(values.shape[1], width):
        raise ValueError(f"{_CALLER}: {name} must have shape [{edges}, {width}], a row per edge, not {values.shape}")
    return to_dtype(values, dtype)


def _unless_identity(columns: np.ndarray) -> Tensor | None:
    return None if np.array_equal(columns, np.arange(len(columns))) else Tensor(columns.astype(np.int32))


class TensorProductConv(Layer):
    """Adds up, for each node, the weighted tensor products of its neighbours' features with their edges'.

    Called as `conv(x, edge_index, edge_attr, weight)`, with a row of `weight_numel` weights for each edge. It has no
    parameters. Layout, signs and normalisation are those of e3nn's `TensorProduct` in the mode "uvu".

    Args:
        irreps_in: Those of `x`, such as "64x0e+64x1o".
        irreps_edge: Those of `edge_attr`, such as "0e+1o+2e" for spherical harmonics.
        irreps_out: The degrees and parities to keep. Its numbers of channels do not matter.

    Attributes:
        irreps_in, irreps_edge: As strings.
        irreps_out: Those of the result: a block for each path, with its input's channels, sorted by degree and parity.
        weight_numel: The number of weights of an edge.
    """

    def __init__(self, irreps_in: Any, irreps_edge: Any, irreps_out: Any) -> None:
        super().__init__()
        given = {"irreps_in": irreps_in, "irreps_edge": irreps_edge, "irreps_out": irreps_out}
        product = _irreps.nequip_product(*(_irreps.parse(_CALLER, name, irreps) for name, irreps in given.items()))
        if not product.instructions:
            raise ValueError(f"{_CALLER}: no product of {irreps_in} and {irreps_edge} is in irreps_out, {irreps_out}")
        self._take(product)

    @classmethod
    def from_e3(cls, tp: Any) -> TensorProductConv:
        """The layer that sums `tp(x[source], edge_attr, weight)` by target, for e3nn's or MindScience's TensorProduct.

        Its instructions must have the mode "uvu", and weights that are given for each edge.
        """
        product = _from_e3.read(tp)
        conv = cls(*map(_irreps.spell, product[:3]))
        conv._take(product)
        return conv

    def _take(self, product: _irreps.Product) -> None:
        self.irreps_in, self.irreps_edge, self.irreps_out = map(_irreps.spell, product[:3])
        self._in_width, self._edge_width, out_width = (_irreps.starts(blocks)[-1] for blocks in product[:3])
        paths, coefficients, weight_columns = _irreps.to_paths(product)
        self._paths = tuple(field for path in paths for field in path)
        self._doubles, self._singles = Tensor(coefficients), Tensor(coefficients.astype(np.float32))
        self.weight_numel, self._weight_columns = len(weight_columns), _unless_identity(weight_columns)
        # The product ends with its last path, but a block that no path reaches may follow.
        columns, reached = np.arange(out_width), max(o + k * u for *_, o, k, u in paths)
        self._out_columns = _unless_identity(np.where(columns < reached, columns, -1))

    def extend_repr(self) -> str:
        return f"{self.irreps_in} x {self.irreps_edge} -> {self.irreps_out}, weight_numel={self.weight_numel}"

    def construct(self, x: Sides, edge_index: Tensor | Graph, edge_attr: Tensor | None, weight: Tensor) -> Tensor:
        rows, targets = _sides(x, self._in_width)
        if is_graph(edge_index):
            graph = as_graph(_CALLER, edge_index, rows.shape[0], targets)
            refuse_loops(_CALLER, graph, "edge_attr")
            source, target = line(graph.edge_index, 0, _CALLER), line(graph.edge_index, 1, _CALLER)
            y, is_padded = edge_matrix(_CALLER, graph, edge_attr, self._edge_width, rows.dtype), graph.is_padded
        else:
            # The kernel takes edges in any order, so they need no Graph.
            source, target = ends(_CALLER, edge_index, rows.shape[0], targets, False)
            y, is_padded = _per_edge("edge_attr", edge_attr, source.shape[0], self._edge_width, rows.dtype), False
        weight = _per_edge("weight", weight, source.shape[0], self.weight_numel, rows.dtype)
        if self._weight_columns is not None:
            weight = gather_rows(weight, self._weight_columns, 1)
        coefficients = self._doubles if rows.dtype == ms.float64 else self._singles
        out = routes.tensor_product(
            _CALLER, rows, y, weight, None, target, source, coefficients, self._paths, targets,
            ignore_negative=is_padded, with_out=True,
        )[0]  # fmt: skip
        return out if self._out_columns is None else gather_rows(out, self._out_columns, 1, True)
