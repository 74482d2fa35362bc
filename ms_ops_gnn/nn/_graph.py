"""A graph prepared once for many calls.

MindSpore's compiler hands any class that is built inside a graph back to Python, and its gradient is then zero. So
there _graph_hook.py turns `Graph(...)` into `make_record(...)`, a plain tuple of the same fields that acts as a Graph.
"""

from __future__ import annotations

import sys
import warnings
from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import csr_transpose, synchronize
from ms_ops_gnn._compiling import is_compiling
from ms_ops_gnn._functions.arguments import to_flag
from ms_ops_gnn._hooks.tape import is_differentiated
from ms_ops_gnn.nn import _checked
from ms_ops_gnn.nn._arguments import differ, to_size
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._weights import loop_weight, needs_weights, normalized, sorted_weight

# (MARK, indptr, indices, perm, transposed, weight, edge_attr, (the weight of new loops, is_normalized, is_padded))
Record = tuple[Any, ...]
MARK, RECORD_LENGTH = "ms_ops_gnn.nn.Graph", 8


@ms.jit_class
class Graph:
    """A graph in CSR form with its transpose. Pass it to layers in place of `edge_index`, and they share one sort.

    Built outside compiled code, it is a constant there: another Graph means another compilation. Built inside, it
    follows `edge_index`. For the gradient of `edge_weight` or `edge_attr`, build it inside the differentiated function.

    Args:
        edge_index: `[2, E]`, the source and the target of each edge.
        num_nodes: The number of nodes or, for a bipartite graph, of (sources, targets).
        edge_weight: `[E]` or `[E, 1]`. Only GCNConv uses it.
        add_self_loops: Gives each node one loop, for every layer. Otherwise only the layers that ask for them get them.
        normalize: Computes GCNConv's symmetric weights now.
        improved: New loops weigh 2, as in `GCNConv(improved=True)`.
        edge_attr: `[E, ...]`, for the layers that take edge features.
        ignore_negative: An edge with a negative end is padding, which changes no result and no gradient.

    Attributes:
        indptr, indices, weight, transposed: The arguments of those names for `spmm_csr`, a row per target.
        perm: Each sorted edge's position in `edge_index`, as `edge_index_to_csr` gives it.
        edge_attr: As it was given.
        num_sources, num_targets: The numbers of nodes.
    """

    def __init__(
        self,
        edge_index: Tensor,
        num_nodes: int | tuple[int, int],
        edge_weight: Tensor | None = None,
        add_self_loops: bool = False,
        normalize: bool = False,
        improved: bool = False,
        edge_attr: Tensor | None = None,
        ignore_negative: bool = False,
    ) -> None:
        record = make_record(
            edge_index, num_nodes, edge_weight, add_self_loops, normalize, improved, edge_attr, ignore_negative
        )
        _, self.indptr, self.indices, self.perm, self.transposed, self._weight, self._edge_attr, self._options = record
        self.num_sources, self.num_targets = self.transposed[0].shape[0] - 1, self.indptr.shape[0] - 1
        self._is_weight_learned, self._is_attr_learned = is_differentiated(self._weight), is_differentiated(edge_attr)
        self._looped: Any = None
        # On Ascend, index errors surface here rather than in some later operator.
        synchronize()

    @property
    def weight(self) -> Tensor | None:
        return _read("edge_weight", self._weight, self._is_weight_learned)

    @weight.setter
    def weight(self, weight: Tensor | None) -> None:
        self._weight, self._is_weight_learned = weight, is_differentiated(weight)

    @property
    def edge_attr(self) -> Tensor | None:
        return _read("edge_attr", self._edge_attr, self._is_attr_learned)


def _read(name: str, values: Tensor | None, is_learned: bool) -> Tensor | None:
    """Warns if the reader is MindSpore's compiler. The tape does not say whether this gradient will be asked for."""
    if is_learned and sys._getframe(2).f_globals["__name__"].startswith("mindspore."):
        warnings.warn(
            f"Graph: in compiled code a Graph from outside is a constant, so its {name} gets no gradient. "
            f"For one, pass edge_index and {name} in, and build the Graph there",
            stacklevel=2,
        )
    return values


@ops.constexpr
def _to_count(count: Any) -> int:
    """A count may be a float, as the maximum of what `np.loadtxt` read is."""
    is_whole = hasattr(count, "__float__") and float(count).is_integer()
    return to_size("Graph", "num_nodes", int(count) if is_whole else count, 0)


def _count(count: Any) -> Any:
    return count if is_compiling() and not ops.isconstant(count) else _to_count(count)


def make_record(
    edge_index: Tensor,
    num_nodes: Any,
    edge_weight: Tensor | None = None,
    add_self_loops: bool = False,
    normalize: bool = False,
    improved: bool = False,
    edge_attr: Tensor | None = None,
    ignore_negative: bool = False,
) -> Record:
    pair = num_nodes if isinstance(num_nodes, (tuple, list)) else (num_nodes, num_nodes)
    if len(pair) != 2:
        raise ValueError(f"Graph: num_nodes must be an int or a pair, not {num_nodes}")
    sources, targets = _count(pair[0]), _count(pair[1])
    if normalize and differ(sources, targets):
        raise ValueError(f"Graph: normalize needs as many sources as targets, not {sources} and {targets}")
    loops, is_padded = loop_weight(add_self_loops, improved), to_flag("Graph", "ignore_negative", ignore_negative)
    has_weights, weight = needs_weights(edge_weight, loops), None
    indptr, indices, perm, origin = _checked.sort_edges(
        "Graph", edge_index, sources, targets, loops != 0, is_padded, has_weights
    )
    transposed = csr_transpose(indptr, indices, sources)
    if edge_attr is not None:
        _checked.check_per_edge("Graph", "edge_attr", edge_attr, edge_index.shape[1])
    if has_weights:
        weight = uncast(sorted_weight, "Graph", edge_weight, edge_index.shape[1], origin, loops)
    if normalize:
        dtype = ms.float32 if weight is None else weight.dtype
        weight = uncast(normalized, "Graph", indptr, indices, weight, transposed, loops, dtype)
    return MARK, indptr, indices, perm, transposed, weight, edge_attr, (loops, bool(normalize), is_padded)


def is_record(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == RECORD_LENGTH and isinstance(value[0], str) and value[0] == MARK
