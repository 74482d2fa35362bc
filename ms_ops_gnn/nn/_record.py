"""The fields of a Graph. Compiled code holds them as a tuple, since a class that is built there has no gradient."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore import Tensor

from ms_ops_gnn._tensors._compiling import is_compiling

# Each stage is derived from those before it.
STAGES = {
    "given": ("edge_index", "edge_weight", "edge_attr", "node_mask", "num_sources", "num_targets", "is_padded"),
    "order": ("indptr", "indices", "perm", "origin", "transposed", "sound_transposed", "has_loops"),
    "weights": ("loop_weight", "is_normalized", "sorted_weight", "weighted_transposed"),
}
Stage = tuple[Any, ...]


class Fields:
    """What a Graph is outside compiled code."""

    indptr: Tensor
    indices: Tensor
    perm: Tensor
    transposed: tuple[Tensor, Tensor, Tensor]
    edge_index: Tensor
    edge_attr: Tensor | None
    node_mask: Tensor | None
    num_sources: int
    num_targets: int

    def __init__(self, given: Stage, order: Stage, weights: Stage) -> None:
        self._record = ("Graph", given, order, weights)
        self._derived: dict[Any, Any] = {}
        for (stage, names), values in zip(STAGES.items(), self._record[1:]):
            vars(self).update(zip(names, values), **{stage: values})


def graph_from(given: Stage, order: Stage, weights: Stage) -> Any:
    return ("Graph", given, order, weights) if is_compiling() else Fields(given, order, weights)


def is_record(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 4 and isinstance(value[0], str) and value[0] == "Graph"


def _reader(name: str, stage: int, position: int | None) -> Callable[[Any], Any]:
    def read(record: Any) -> Any:
        if is_record(record):
            return record[stage] if position is None else record[stage][position]
        # The compiler has turned a CSRTensor into a tuple by the time that it reads the gradient rules for one.
        if name in ("indptr", "indices") and len(record) == 4:
            return record[position]
        raise AttributeError(f"a tuple that is no Graph has no attribute '{name}'")

    return read


def readers() -> dict[str, Callable[[Any], Any]]:
    return {
        name: _reader(name, stage, position)
        for stage, (whole, names) in enumerate(STAGES.items(), 1)
        for position, name in ((None, whole), *enumerate(names))
    }
