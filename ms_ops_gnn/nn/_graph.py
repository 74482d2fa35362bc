"""A graph prepared once for many calls."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor

from ms_ops_gnn import csr_transpose, synchronize
from ms_ops_gnn.nn._arguments import to_sizes
from ms_ops_gnn.nn._edges import Edges, from_edge_index, normalized, to_csr, to_list, with_self_loops
from ms_ops_gnn.nn._modes import uncast


@ms.jit_class
class Graph:
    """A graph in CSR form with its transpose. Pass it to a layer in place of `edge_index`, and no call sorts edges.

    Build it outside compiled code. There it is a constant: another Graph means another compilation.

    Args:
        edge_index: `[2, E]`, the source and the target of each edge.
        num_nodes: The number of nodes or, for a bipartite graph, of (sources, targets).
        edge_weight: `[E]` or `[E, 1]`. Only GCNConv uses it.
        add_self_loops: Gives each node one loop now, which GCNConv and GATConv would otherwise do on each call.
        normalize: Computes GCNConv's symmetric weights now.
        improved: New loops weigh 2, as in `GCNConv(improved=True)`.

    Attributes:
        indptr, indices, weight, transposed: The arguments of those names for `spmm_csr`, a row per target.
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
    ) -> None:
        sources, targets = self.num_sources, self.num_targets = to_sizes("Graph", "num_nodes", _whole(num_nodes), 0)
        if normalize and sources != targets:
            raise ValueError(f"Graph: normalize needs as many sources as targets, not {sources} and {targets}")
        self._loop_weight, self._normalized = loop_weight(add_self_loops, improved), normalize
        edges = uncast(_sorted_edges, "Graph", edge_index, sources, targets, edge_weight, self._loop_weight)
        if normalize:
            edges = uncast(normalized, "Graph", edges, ms.float32 if edges[2] is None else edges[2].dtype)
        self.indptr, self.indices, self.weight, _ = edges
        self.transposed = csr_transpose(self.indptr, self.indices, sources)
        # On Ascend, index errors surface here rather than in some later operator.
        synchronize()


def _whole(count: Any) -> Any:
    """A count may be a float, as the maximum of what `np.loadtxt` read is."""
    if isinstance(count, (tuple, list)):
        return [_whole(side) for side in count]
    return int(count) if hasattr(count, "__float__") and float(count).is_integer() else count


def loop_weight(add_self_loops: bool, improved: bool) -> float:
    return 0.0 if not add_self_loops else 2.0 if improved else 1.0


def _sorted_edges(
    caller: str, edge_index: Tensor, sources: int, targets: int, weight: Tensor | None, loops: float
) -> Edges:
    edges = from_edge_index(caller, edge_index, sources, targets, weight)
    return to_csr(edges, targets) if loops == 0 else with_self_loops(edges, sources, targets, loops)


def edges_of(
    caller: str, graph: Tensor | Graph, sources: int, targets: int, weight: Tensor | None = None, loops: float = 0.0
) -> Edges:
    """A layer's edges, with self-loops of weight `loops` unless that is 0 or a Graph has its loops already."""
    if not isinstance(graph, Graph):
        return uncast(_sorted_edges, caller, graph, sources, targets, weight, loops)
    if weight is not None:
        raise ValueError(f"{caller}: give edge_weight to the Graph when it is built, not to the layer")
    if graph.num_sources != sources or graph.num_targets != targets:
        raise ValueError(
            f"{caller}: the Graph has {graph.num_sources} sources and {graph.num_targets} targets, "
            f"but x has {sources} and {targets}"
        )
    edges: Edges = graph.indptr, graph.indices, graph.weight, graph.transposed
    if loops == 0 or graph._loop_weight != 0:
        return edges
    return uncast(with_self_loops, to_list(edges), sources, targets, loops)
