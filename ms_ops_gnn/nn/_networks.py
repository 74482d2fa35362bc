"""The network `nn` that a user hands to a layer: its Dense maps run on our kernels, and its norms see no padding."""

from __future__ import annotations

import functools
import inspect
import math
from typing import Any

import mindspore as ms
from mindspore import Tensor, mint, nn, ops

from ms_ops_gnn import gather_csr
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import restored, working
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._batch_norm import BatchNorm, MaskedBatchNorm, batch_norm
from ms_ops_gnn.nn._dense import add_bias, matmul, takes_own_kernels
from ms_ops_gnn.nn._layer import Layer
from ms_ops_gnn.nn._linear import fill, fill_uniform
from ms_ops_gnn.nn._linear_layer import Linear

HOOKS = ("_forward_hook", "_forward_pre_hook", "_backward_hook", "_backward_pre_hook")
_ADVICE = "Put a MaskedBatchNorm directly in a SequentialCell, or give nn an argument `mask` and pass it to one"


class Chain(Layer):
    """A sequence whose Cells keep other names than numbers. A step is an attribute, and a position in it or None."""

    _steps: tuple[tuple[str, int | None], ...]


def _cell_at(network: Any, position: int) -> Any:
    if not hasattr(network, "_steps"):
        return network[position]
    name, number = network._steps[position]
    return getattr(network, name) if number is None else getattr(network, name)[number]


def check_network(caller: str, network: Any) -> None:
    if not callable(network):
        raise TypeError(f"{caller}: nn must be a Cell or a function, not {type(network)}")


def first_cell(network: Any) -> Any:
    return network[0] if isinstance(network, nn.SequentialCell) and len(network) > 0 else network


def _named_by(function: Any) -> list[Any]:
    """What a function's code names: its closure and its globals or, where it names attributes of one, those."""
    if isinstance(function, functools.partial):
        return [function.func, *function.args, *function.keywords.values()]
    if not hasattr(function, "__code__") or str(function.__module__).startswith(("mindspore.", "ms_ops_gnn.")):
        return []
    scope, found = inspect.getclosurevars(function), []
    for value in getattr(function, "__self__", None), *scope.nonlocals.values(), *scope.globals.values():
        parts = [] if inspect.ismodule(value) else [getattr(value, name, None) for name in function.__code__.co_names]
        found += [part for part in parts if callable(part) or isinstance(part, (list, tuple))] or [value]
    return found


def cells_in(network: Any, seen: dict[int, Any]) -> list[nn.Cell]:
    """The outermost Cells that a Cell or a function may call."""
    key = id(getattr(network, "__func__", network))
    if key in seen:
        return []
    seen[key] = network
    if isinstance(network, nn.Cell):
        return [network]
    parts = network if isinstance(network, (list, tuple)) else _named_by(network)
    return [cell for part in parts for cell in cells_in(part, seen)]


def _reset_stock(caller: str, cell: nn.Cell) -> None:
    own = {name: parameter for name, parameter in cell._params.items() if parameter is not None}
    if isinstance(cell, (nn.Dense, mint.nn.Linear)):
        for parameter in own.values():
            fill_uniform(parameter, 1 / math.sqrt(cell.weight.shape[1]))
    elif "Norm" in "".join(kind.__name__ for kind in type(cell).__mro__ if kind.__module__.startswith("mindspore.")):
        for name, parameter in own.items():
            fill(parameter, float(name in ("gamma", "weight", "moving_variance", "running_var")))
    elif isinstance(cell, (nn.PReLU, mint.nn.PReLU)):
        for parameter in own.values():
            fill(parameter, 0.25)
    elif own:
        raise TypeError(f"{caller}: cannot reset the {type(cell).__name__} in nn. Give its class a reset_parameters()")


def reset_network(caller: str, network: Any) -> None:
    """MindSpore's own Cells have no `reset_parameters`, so they get PyTorch's initial values here."""
    if hasattr(network, "reset_parameters"):
        network.reset_parameters()
        return
    if isinstance(network, nn.Cell):
        _reset_stock(caller, network)
    for cell in network.cells() if isinstance(network, nn.Cell) else cells_in(network, {}):
        reset_network(caller, cell)


def _uses_batch(norm: Any) -> bool:
    choice = norm.use_batch_statistics if hasattr(norm, "use_batch_statistics") else None
    return norm.training if choice is None else choice


def has_batch_norm(network: Any) -> bool:
    """Whether a row's result depends on the other rows now."""
    cells = (cell for outer in cells_in(network, {}) for _, cell in outer.cells_and_names())
    return any("BatchNorm" in str(type(cell).__mro__) and _uses_batch(cell) for cell in cells)


def _plan(network: Any, layer: nn.Cell) -> Any:
    """How to run it, or a tuple of that for each Cell of a sequence. Only a call that nothing would miss is skipped."""
    kind = type(network)
    if kind in (BatchNorm, MaskedBatchNorm):
        return "norm with mask" if getattr(network, "module", network).training else "call"
    # A user's subclass of a chain may have a construct of its own.
    if kind in (nn.SequentialCell, nn.Dense, Linear, nn.ReLU, nn.BatchNorm1d) or kind.__base__ is Chain:
        is_watched = any(getattr(network, name, None) for name in (*HOOKS, "_has_config_recompute", "_recompute_cell"))
        if not is_watched and network.get_mixed_precision_type() == layer.get_mixed_precision_type():
            if kind is nn.SequentialCell:
                return tuple(_plan(cell, layer) for cell in network)
            if isinstance(network, Chain):
                return _plan_steps(network, layer)
            if kind is nn.BatchNorm1d:
                return "norm" if _uses_batch(network) else "call"
            return "relu" if kind is nn.ReLU else "dense"
    if not has_batch_norm(network):
        return "call"
    takes_mask = "mask" in inspect.signature(getattr(network, "construct", network)).parameters
    return "norm with mask" if takes_mask else "hidden norm"


def _plan_steps(chain: Chain, layer: nn.Cell) -> tuple[Any, ...]:
    return tuple(_plan(_cell_at(chain, position), layer) for position in range(len(chain._steps)))


@ms.jit_class
class Probe:
    """The compiler asks an object of this kind in Python, so that it sees what was done to `nn` until then."""

    def __init__(self, layer: nn.Cell) -> None:
        self._layer = layer

    @property
    def plan(self) -> tuple[Any, bool]:
        """The plan, and whether it has a batch norm that counts rows."""
        plan = _plan(self._layer.nn, self._layer)
        return plan, "norm" in str(plan)


@ms.jit_class
class ChainProbe:
    """As Probe, for a chain that is called by itself."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain

    @property
    def plan(self) -> tuple[Any, ...]:
        return _plan_steps(self._chain, self._chain)


def may_be_empty(rows: Tensor) -> bool:
    return not ops.isconstant(rows.shape[0]) or rows.shape[0] == 0


def at_least_one(rows: Tensor) -> Tensor:
    """Given no rows, stock ops fail or leave their parameters' gradients unwritten. So they get one of zeros."""
    count = rows.shape[0]
    return gather_csr(rows, _stock.arange(0, count + 1), count + 1 // (count + 1)) if may_be_empty(rows) else rows


def _is_plain(rows: Any) -> bool:
    return isinstance(rows, Tensor) and rows.ndim == 2 and rows.dtype == ms.float32 and takes_own_kernels()


def maps_on_own_kernels(dense: Any, rows: Any) -> bool:
    return _is_plain(rows) and dense.weight.dtype == ms.float32 and not differ(rows.shape[1], dense.weight.shape[1])


def _rectified(rows: Any) -> Any:
    return add_bias(rows, None, True) if _is_plain(rows) else ops.relu(rows)


def _mapped(dense: Any, rows: Any, relu: bool) -> Any:
    """The stock Dense spends longer on the gradient of its bias alone than ours on a product."""
    if not maps_on_own_kernels(dense, rows):
        return ops.relu(dense(rows)) if relu else dense(rows)
    out = matmul(rows, dense.weight, dense.bias, relu)
    return out if dense.activation is None else dense.activation(out)


def ends_in_relu(dense: Any, plan: Any, position: int) -> bool:
    """Whether a ReLU comes straight after the product of the Dense at that position."""
    is_next = isinstance(plan, tuple) and position + 1 < len(plan) and plan[position + 1] == "relu"
    return is_next and dense.activation is None


def _is_fused_relu(network: Any, plan: Any, position: int) -> bool:
    follows_dense = position > 0 and plan[position - 1] == "dense"
    return follows_dense and ends_in_relu(_cell_at(network, position - 1), plan, position - 1)


def first_dense(network: Any, plan: Any) -> Any:
    """The plain Dense that the network starts with, or None."""
    if isinstance(plan, tuple):
        return _cell_at(network, 0) if len(plan) > 0 and plan[0] == "dense" else None
    return network if plan == "dense" else None


def skipping(plan: Any, count: int) -> Any:
    """The plan for when the layer has done the work of the first Cells."""
    return ("skip",) * count + plan[count:] if isinstance(plan, tuple) else ()


def _with_two_rows(caller: str, rows: Tensor, count: int) -> Tensor:
    """Fewer would leave a stock norm's variance NaN for good."""
    if ops.isconstant(count):
        if count < 2:
            raise ValueError(f"{caller}: a batch norm inside nn cannot train on {count} rows. {_ADVICE}")
        return rows
    sign = -ops.cast(ops.reshape(ops.scalar_to_tensor(count, ms.int64), (1,)) < 2, ms.int32)
    words = caller + ": a batch norm inside nn needs two rows. " + _ADVICE + ". In batch {}, their number less two"
    return ops.depend(rows, _stock.take(ops.ones((1,), ms.int32), sign, words))


def _run_sequence(caller: str, network: Any, plan: Any, rows: Tensor, real: Tensor | None, count: int) -> Tensor:
    for position in range(len(plan)):
        cell = _cell_at(network, position)
        if plan[position] == "dense" and ends_in_relu(cell, plan, position):
            rows = _mapped(cell, rows, True)
        elif plan[position] != "skip" and not _is_fused_relu(network, plan, position):
            rows = run_network(caller, cell, plan[position], rows, real, count)
    return rows


def run_network(caller: str, network: Any, plan: Any, rows: Tensor, real: Tensor | None, count: int) -> Tensor:
    """`rows` are `at_least_one` of `count` rows. Where `real` is given, only those of them count in a norm."""
    if isinstance(plan, tuple):
        if hasattr(network, "_steps"):
            return restored(_run_sequence(caller, network, plan, working(rows), real, count), rows.dtype)
        return _run_sequence(caller, network, plan, rows, real, count)
    if plan == "dense":
        return _mapped(network, rows, False)
    if plan == "relu":
        return _rectified(rows)
    if plan == "call":
        return network(rows)
    if plan == "hidden norm":
        if real is not None:
            raise ValueError(f"{caller}: a batch norm inside nn would count the rows that are padding. {_ADVICE}")
        return network(_with_two_rows(caller, rows, count))
    if real is None and ops.isconstant(count) and count > 1:
        return network(rows)
    mask = real
    if real is None or may_be_empty(real):
        mask = at_least_one(ops.ones((count,), ms.int32) if real is None else ops.cast(real, ms.int32)) > 0
    if plan == "norm with mask":
        return network(rows, mask=mask)
    running = network.moving_mean, network.moving_variance
    options = network.eps, network.momentum, _uses_batch(network)
    return batch_norm(rows, mask, network.gamma, network.beta, running, *options)


def require_node_mask(caller: str, graph: Any) -> None:
    if graph.is_padded and graph.node_mask is None:
        raise ValueError(
            f"{caller}: the batch norm in nn must know which nodes are padding. Build the Graph with node_mask=, "
            "all True if only edges are padded"
        )
