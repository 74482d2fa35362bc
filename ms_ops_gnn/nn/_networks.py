"""The network `nn` that a user hands to a layer."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from ms_ops_gnn import _stock, gather_csr
from ms_ops_gnn.nn._arguments import differ
from ms_ops_gnn.nn._dense import add_bias, matmul, takes_own_kernels

_HOOKS = ("_forward_hook", "_forward_pre_hook", "_backward_hook", "_backward_pre_hook")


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


def _is_plain(cell: Any, kind: Any, layer: nn.Cell) -> bool:
    """Whether nothing would miss its call."""
    if type(cell) is not kind or any(
        getattr(cell, name, None) for name in (*_HOOKS, "_has_config_recompute", "_recompute_cell")
    ):
        return False
    return bool(cell.get_mixed_precision_type() == layer.get_mixed_precision_type())


@ms.jit_class
class Probe:
    """The compiler asks an object of this kind in Python, so that it sees what was done to `nn` until then."""

    def __init__(self, layer: nn.Cell) -> None:
        self._layer = layer

    @property
    def plain_maps(self) -> tuple[bool, ...]:
        """For each Cell of a plain SequentialCell, or for `nn` alone, whether it is a plain Dense."""
        network = self._layer.nn
        cells = network if _is_plain(network, nn.SequentialCell, self._layer) else (network,)
        return tuple(_is_plain(cell, nn.Dense, self._layer) for cell in cells)


def _mapped(dense: Any, rows: Any) -> Any:
    """The stock Dense spends longer on the gradient of its bias alone than ours on a product."""
    weight = dense.weight
    if not (isinstance(rows, Tensor) and rows.ndim == 2 and rows.dtype == ms.float32 and weight.dtype == ms.float32):
        return dense(rows)
    if differ(rows.shape[1], weight.shape[1]) or not takes_own_kernels(weight.shape):
        return dense(rows)
    out = add_bias(matmul(rows, weight), dense.bias)
    return out if dense.activation is None else dense.activation(out)


def run_from(first: int, sequence: Any, plain_maps: tuple[bool, ...], rows: Tensor) -> Tensor:
    for position in range(first, len(plain_maps)):
        rows = _mapped(sequence[position], rows) if plain_maps[position] else sequence[position](rows)
    return rows


def apply_network(network: Any, plain_maps: tuple[bool, ...], rows: Tensor) -> Tensor:
    given = at_least_one(rows) if may_be_empty(rows) else rows
    out = run_from(0, network, plain_maps, given) if len(plain_maps) > 1 else network(given)
    return _stock.narrow(out, 0, rows.shape[0]) if may_be_empty(rows) else out
