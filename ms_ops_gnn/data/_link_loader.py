"""Mini-batches sampled around links of one large graph."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ms_ops_gnn._functions.sampling import checked_fanouts
from ms_ops_gnn.data._arrays import to_edges, to_table
from ms_ops_gnn.data._buckets import Buckets, pad
from ms_ops_gnn.data._checks import to_flag, to_ratio
from ms_ops_gnn.data._pairs import EdgeFinder, FreePairs, directed_keys, either_way, to_num_nodes
from ms_ops_gnn.data._sampled_graph import from_edge_index
from ms_ops_gnn.data._subgraph_loader import Sample, SubgraphLoader, untyped

_CALLER = "LinkNeighborLoader"
_MOST_LINKS = 2**30


def _check_zero_is_free(labels: np.ndarray, links: np.ndarray, edges: np.ndarray, num_nodes: int) -> None:
    """A negative is labelled 0, which must not be a class of real links too."""
    if labels.ndim > 1 or not (is_zero := labels == 0).any():
        return
    if np.isin(labels, (0, 1)).all():
        is_zero &= np.isin(directed_keys(links, num_nodes), directed_keys(edges, num_nodes))
    for at in np.flatnonzero(is_zero)[:1]:
        raise ValueError(
            f"{_CALLER}: edge_label[{at}] = 0 is a class of real links, but neg_ratio labels its negatives 0. "
            "Write edge_label + 1, or neg_ratio=0"
        )


class LinkNeighborLoader(SubgraphLoader):
    """Subgraphs sampled around both ends of some links, with their labels. Each pass is a new epoch.

    A batch is drawn as if the graph had no edge between the ends of any of its links. The arguments that are not
    listed here are those of `NeighborLoader.from_edge_index`.

    Args:
        batch_size: The links of a batch, without the negatives that are drawn for it.
        edge_label_index: `[2, L]`, the links of an epoch. By default, the edges.
        edge_label: A row for each link. By default, 1 in float32.
        neg_ratio: Adds this many negatives for each link, rounded up in each batch, with label 0. They are drawn evenly
            from the pairs of two nodes that no edge or link joins in either direction.
        edge_time: A number for each edge. Each end of each link then has its own subgraph.
        edge_label_time: One for each link, which sees only edges that are strictly earlier. If the links are the edges,
            the default is `edge_time`. Negatives take the times of the batch's links in turn.
        shuffle: By default, links are shuffled if they are hidden and get negatives, unless they are in order of time.
        hide_links: False keeps the edges between a link's ends. With times, those are its earlier occurrences.

    Attributes:
        column_names: Those of `NeighborLoader`, whose seeds are the links' ends; with times, `batch` (each node's
            link); `edge_label_index` (numbered within the batch), `edge_label`, `label_mask` (False for padding) and
            `input_id` (each link's place in the epoch's, or -1 for a negative); with times, `edge_label_time`.
        buckets: The `Buckets` in use, or None.
    """

    def __init__(
        self,
        edge_index: Any,
        num_nodes: int,
        num_neighbors: Sequence[int],
        batch_size: int,
        edge_label_index: Any = None,
        edge_label: Any = None,
        neg_ratio: float = 0.0,
        edge_time: Any = None,
        edge_label_time: Any = None,
        node: Mapping[str, Any] | None = None,
        edge: Mapping[str, Any] | None = None,
        replace: bool = False,
        weight: Any = None,
        shuffle: bool | None = None,
        seed: int | None = None,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
        layered: bool = False,
        temporal_strategy: str = "uniform",
        hide_links: bool = True,
    ) -> None:
        self._num_nodes = nodes = to_num_nodes(_CALLER, num_nodes)
        edges, fanouts = (
            to_edges(_CALLER, "edge_index", edge_index, nodes, nodes),
            checked_fanouts(_CALLER, num_neighbors),
        )
        self._graph = from_edge_index(_CALLER, edges, nodes, fanouts, replace, weight, edge_time, temporal_strategy)
        if edge_label_index is None:
            edge_label_index, edge_label_time = edges, edge_time if edge_label_time is None else edge_label_time
        self._links = to_edges(_CALLER, "edge_label_index", edge_label_index, nodes, nodes).copy()
        count = self._links.shape[1]
        super().__init__(
            np.arange(count), "links", batch_size, False if shuffle is None else shuffle, seed, drop_last, epochs
        )
        labels = np.ones(count, np.float32) if edge_label is None else edge_label
        self._labels = to_table(_CALLER, "edge_label", labels, count, "link")
        meaning = "a time for each of edge_label_index"
        self._take_times("edge_label_time", edge_label_time, count, "link", meaning, is_strict=True)
        self._prepare_negatives(edges, neg_ratio)
        is_hidden = to_flag(_CALLER, "hide_links", hide_links)
        if shuffle is None and is_hidden and self._ratio > 0:
            # Sorted links would hide all of a node's edges at once, and only the ends of negatives would have any.
            self._shuffle = self._graph.timeline is None or bool((self._times[1:] < self._times[:-1]).any())
        self._finder = EdgeFinder(edges[:, self._graph.order], nodes) if is_hidden else None
        inputs = {"edge_label_index": -1, "edge_label": 0, "label_mask": False, "input_id": -1}
        if self._graph.timeline is None:
            self._most_seeds = min(2 * self._most_inputs, nodes)
        else:
            self._most_seeds, inputs["edge_label_time"] = 2 * self._most_inputs, 0
        self._arrange(*untyped(self._graph, node, edge), inputs, layered, buckets)

    def _prepare_negatives(self, edges: np.ndarray, neg_ratio: float) -> None:
        self._ratio, nodes = to_ratio(_CALLER, "neg_ratio", neg_ratio), self._num_nodes
        whole = min(self._batch_size, len(self._labels))
        if whole * self._ratio > _MOST_LINKS:
            raise ValueError(f"{_CALLER}: neg_ratio = {neg_ratio} gives a batch more than {_MOST_LINKS} negatives")
        self._most_inputs = self._with_negatives(whole)
        if self._ratio == 0:
            return
        _check_zero_is_free(self._labels, self._links, edges, nodes)
        self._negatives = FreePairs(np.hstack([self._links, edges]), nodes)
        self._is_random = True
        if self._negatives.count == 0:
            raise ValueError(f"{_CALLER}: every pair of the {nodes} nodes is an edge or a link. Write neg_ratio=0")

    def _with_negatives(self, links: int) -> int:
        # 30 * 0.1 is a little more than 3.
        return links + math.ceil(round(links * self._ratio, 6))

    def _sample(self, items: np.ndarray, key: int, epoch: Any) -> Sample:
        links, count = self._links[:, items], self._with_negatives(len(items))
        if count > len(items):
            rng = np.random.default_rng(key)
            drawn = self._negatives[rng.integers(self._negatives.count, size=count - len(items))]
            links = np.hstack([links, either_way(drawn, rng)])
        inputs = {"edge_label": pad(self._labels[items], count), "input_id": pad(items.copy(), count, -1)}
        if self._graph.timeline is None:
            (seeds, ends), ranks = np.unique(links.ravel(), return_inverse=True), None
        else:
            timed = np.resize(items, count)
            seeds, ends, ranks = links.ravel(), np.arange(2 * count), np.tile(self._ranks[timed], 2)
            inputs["edge_label_time"] = self._times[timed]
        # Dropping these after the draw would leave a real link's ends short of neighbours, which gives its label away.
        hidden = None if self._finder is None else self._finder.between(links)
        nodes, edges = self._graph.draw(seeds, key, epoch, ranks, hidden)
        if nodes.batch is not None:
            nodes = nodes._replace(batch=nodes.batch % count)
        inputs["edge_label_index"] = ends.reshape(2, count).astype(edges.edge_index.dtype)
        return Sample([nodes], [edges], inputs | {"label_mask": np.ones(count, bool)})
