"""The network `nn` that a user hands to a layer."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn, ops

from ms_ops_gnn import _stock, gather_csr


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


def may_be_empty(rows: Tensor) -> bool:
    return not ops.isconstant(rows.shape[0]) or rows.shape[0] == 0


def at_least_one(rows: Tensor) -> Tensor:
    """Given no rows, stock ops fail or leave their parameters' gradients unwritten. So they get one of zeros."""
    count = rows.shape[0]
    return gather_csr(rows, _stock.arange(0, count + 1), count + 1 // (count + 1))


def apply_network(network: Any, rows: Tensor) -> Tensor:
    return _stock.narrow(network(at_least_one(rows)), 0, rows.shape[0]) if may_be_empty(rows) else network(rows)
