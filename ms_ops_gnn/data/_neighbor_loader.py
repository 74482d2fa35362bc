"""Mini-batches sampled around nodes of one large graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ms_ops_gnn._functions.sampling import checked_fanouts
from ms_ops_gnn.data._arrays import to_nodes
from ms_ops_gnn.data._buckets import Buckets
from ms_ops_gnn.data._checks import to_count
from ms_ops_gnn.data._node_loader import NodeLoader
from ms_ops_gnn.data._sampled_graph import SampledGraph, from_edge_index
from ms_ops_gnn.data._subgraph_loader import untyped

_CALLER = "NeighborLoader"


class NeighborLoader(NodeLoader):
    """Sampled subgraphs, each a tuple of NumPy arrays in the order of `column_names`. Each pass is a new epoch.

    The CPU kernel of `neighbor_sample` draws them, without MindSpore's runtime. Memory-mapped arrays are not copied.

    Args:
        indptr, indices: The graph, with a row for each target that lists its sources, as `edge_index_to_csr` gives it.
        num_neighbors: For each hop, how many edges to draw from each node that is new; -1 takes all.
        batch_size: The seed nodes of a batch.
        input_nodes: The distinct nodes that an epoch takes as seeds, or a mask of them. By default, all.
        node: Arrays with a row for each node, by name. A batch has the rows of its own nodes.
        edge: The same for edges, in the order of `indices`.
        replace, weight: As for `neighbor_sample`.
        shuffle: Whether each epoch has its own order. It has its own samples in any case.
        seed: Decides both. With None, `ms.set_seed` does, except in shards, which take 0.
        buckets: Pads to these `Buckets` of `(nodes, edges)`: attributes with 0, and indices with -1. A number draws
            a few batches, and chooses at most that many sizes for them.
        drop_last: Leaves out an epoch's last batch if it is short.
        epochs: How many epochs one pass runs through.
        layered: Adds `edge_index_K` and `target_mask_K` for each layer K from 0, one for each hop. A layer need only
            compute as many first rows as its mask has. A size of `buckets` then has (sources, edges) of each in turn.

    Attributes:
        column_names: The `node` attributes, `edge_index`, the `edge` attributes, `node_id` (the seeds come first),
            `edge_id`, `nodes_per_hop`, `edges_per_hop`, `node_mask`, `edge_mask`, `seed_mask`, and those of `layered`.
        buckets: The `Buckets` in use, or None.
    """

    def __init__(
        self,
        indptr: Any,
        indices: Any,
        num_neighbors: Sequence[int],
        batch_size: int,
        input_nodes: Any = None,
        node: Mapping[str, Any] | None = None,
        edge: Mapping[str, Any] | None = None,
        replace: bool = False,
        weight: Any = None,
        shuffle: bool = False,
        seed: int | None = None,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
        layered: bool = False,
    ) -> None:
        graph = SampledGraph(_CALLER, indptr, indices, checked_fanouts(_CALLER, num_neighbors), replace, weight=weight)
        seeds = to_nodes(_CALLER, "input_nodes", input_nodes, len(graph.indptr) - 1, may_repeat=False)
        nodes, edges = untyped(graph, node, edge)
        options = batch_size, shuffle, seed, buckets, drop_last, epochs, layered
        super().__init__(graph, nodes, edges, seeds, None, *options)

    @classmethod
    def from_edge_index(
        cls,
        edge_index: Any,
        num_nodes: int,
        num_neighbors: Sequence[int],
        batch_size: int,
        input_nodes: Any = None,
        node: Mapping[str, Any] | None = None,
        edge: Mapping[str, Any] | None = None,
        replace: bool = False,
        weight: Any = None,
        shuffle: bool = False,
        seed: int | None = None,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
        layered: bool = False,
        edge_time: Any = None,
        input_time: Any = None,
        temporal_strategy: str = "uniform",
    ) -> NeighborLoader:
        """A loader of a sorted copy of the graph. `edge`, `weight` and `edge_id` are in the order of `edge_index`.

        With times, each seed has its own subgraph, so `input_nodes` may repeat. A batch then ends in the columns
        `batch` (each node's seed), `input_id` (each seed's place in `input_nodes`) and `input_time`.

        Args:
            edge_index: `[2, E]`, the source and the target of each edge.
            num_nodes: How many nodes there are.
            edge_time: A number for each edge.
            input_time: One for each input node. At every hop, its subgraph has only edges that are no later.
            temporal_strategy: "uniform" draws from those, and "last" takes the latest.
        """
        count, fanouts = to_count(_CALLER, "num_nodes", num_nodes), checked_fanouts(_CALLER, num_neighbors)
        graph = from_edge_index(_CALLER, edge_index, count, fanouts, replace, weight, edge_time, temporal_strategy)
        seeds = to_nodes(_CALLER, "input_nodes", input_nodes, count, may_repeat=input_time is not None)
        nodes, edges = untyped(graph, node, edge)
        loader, options = cls.__new__(cls), (batch_size, shuffle, seed, buckets, drop_last, epochs, layered)
        NodeLoader.__init__(loader, graph, nodes, edges, seeds, input_time, *options)
        return loader
