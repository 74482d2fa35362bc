"""What the loaders whose inputs are nodes share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_ops_gnn.data._sampled_graph import Edges, Nodes, SampledGraph
from ms_ops_gnn.data._subgraph_loader import Kind, Sample, SubgraphLoader


class NodeLoader(SubgraphLoader):
    """Samples around checked `seeds`, which with times each have their own subgraph."""

    def __init__(
        self,
        graph: SampledGraph,
        nodes: Sequence[Kind],
        edges: Sequence[Kind],
        seeds: np.ndarray,
        input_time: Any,
        batch_size: int,
        shuffle: bool,
        seed: int | None,
        buckets: Any,
        drop_last: bool,
        epochs: int,
        layered: bool,
    ) -> None:
        super().__init__(np.arange(len(seeds)), "input nodes", batch_size, shuffle, seed, drop_last, epochs)
        self._graph, self._seeds = graph, seeds
        self._most_inputs = self._most_seeds = min(self._batch_size, len(seeds))
        self._prefix, inputs = nodes[self._seed_type].prefix, {}
        meaning = "the latest time that each input node may see"
        self._take_times("input_time", input_time, len(seeds), "input node", meaning, is_strict=False)
        if graph.timeline is not None:
            inputs = {f"{self._prefix}input_id": -1, f"{self._prefix}input_time": 0}
        self._arrange(nodes, edges, inputs, layered, buckets)

    def _by_type(self, nodes: Nodes, edges: Edges) -> tuple[Sequence[Nodes], Sequence[Edges]]:
        return [nodes], [edges]

    def _sample(self, items: np.ndarray, key: int, epoch: Any) -> Sample:
        ranks, inputs = None, {}
        if self._graph.timeline is not None:
            ranks = self._ranks[items]
            inputs = {f"{self._prefix}input_id": items.copy(), f"{self._prefix}input_time": self._times[items]}
        return Sample(*self._by_type(*self._graph.draw(self._seeds[items], key, epoch, ranks)), inputs)
