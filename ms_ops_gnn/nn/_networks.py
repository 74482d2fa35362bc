"""The network `nn` that a user hands to a layer."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn, ops

from ms_ops_gnn import _stock
from ms_ops_gnn._shapes import is_empty


def check_network(caller: str, network: Any) -> None:
    if not callable(network):
        raise TypeError(f"{caller}: nn must be a Cell or a function, not {type(network)}")


def first_cell(network: Any) -> Any:
    return network[0] if isinstance(network, nn.SequentialCell) and len(network) > 0 else network


def reset_network(network: Any) -> None:
    """MindSpore's own Cells, such as Dense, cannot be reset."""
    if hasattr(network, "reset_parameters"):
        network.reset_parameters()
    elif isinstance(network, nn.Cell):
        for cell in network.cells():
            reset_network(cell)


def at_least_one(rows: Tensor) -> Tensor:
    """Given no rows, stock ops fail or leave their parameters' gradients unwritten. So they get an unused one."""
    return ops.zeros((1, rows.shape[1]), rows.dtype) if is_empty(rows.shape[:1]) else rows


def apply_network(network: Any, rows: Tensor) -> Tensor:
    out = network(at_least_one(rows))
    return _stock.narrow(out, 0, 0) if is_empty(rows.shape[:1]) else out
