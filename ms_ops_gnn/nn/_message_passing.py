"""The base class of a user's own layers."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from ms_ops_gnn._functions.arguments import FLOAT_DTYPES
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn import _lifting, _methods, _networks, _scaled_messages
from ms_ops_gnn.nn._aggregations import Reduction, reduce, reset_aggregation, to_aggregation
from ms_ops_gnn.nn._arguments import check_edge_index, to_size
from ms_ops_gnn.nn._graph import Graph, fields_of, is_graph, weight_of
from ms_ops_gnn.nn._layer import Layer, is_pair
from ms_ops_gnn.nn._lifting import Call, Edges, collect, invoke
from ms_ops_gnn.nn._methods import Method


@ms.jit_class
class _Probe:
    """The compiler asks an object of this kind in Python, so that it sees the methods that the layer has by then."""

    def __init__(self, layer: MessagePassing) -> None:
        self._layer = layer

    def _read(self, name: str, skipped: int) -> Method:
        method = getattr(self._layer, name)
        if inspect.ismethod(method):
            return _methods.read(name, method.__func__, skipped + 1)
        return _methods.read(name, getattr(method, "construct", method), skipped)

    def _is_ours(self, name: str) -> bool:
        return getattr(getattr(self._layer, name), "__func__", None) is getattr(MessagePassing, name)

    @property
    def propagation(self) -> tuple[Method, Method, Method, str, str, bool]:
        """The methods; the reduction, if a fused kernel has it; and what `read_product` says of `message`."""
        layer: Any = self._layer
        module = layer.aggr_module
        is_plain = self._is_ours("aggregate") and type(module) is Reduction
        is_plain = is_plain and not any(getattr(module, name) for name in _networks.HOOKS)
        reduction = module.reduction if is_plain and module.reduction in ("add", "sum", "mean", "min", "max") else ""
        is_read = reduction and inspect.ismethod(layer.message)
        factor, is_bare = _methods.read_product(layer.message.__func__) if is_read else ("", False)
        return self._read("message", 0), self._read("aggregate", 1), self._read("update", 1), reduction, factor, is_bare

    @property
    def edge_update(self) -> Method:
        return self._read("edge_update", 0)

    @property
    def with_norms(self) -> tuple[str, ...]:
        """The methods in which one edge's result now depends on the others."""
        return ("", *filter(self._calls_norm, ("message", "edge_update")))

    def _calls_norm(self, name: str) -> bool:
        """A norm that the layer applies elsewhere, to its nodes, does not count."""
        layer, method = self._layer, getattr(self._layer, name)
        methods = [method]
        if inspect.ismethod(method) and "super" in method.__func__.__code__.co_names:
            methods = [vars(kind)[name].__get__(layer) for kind in type(layer).__mro__ if name in vars(kind)]
        is_opaque = any(_methods.hands_on_self(getattr(each, "__func__", None)) for each in methods)
        return any(map(_networks.has_batch_norm, _networks.cells_in(methods, {} if is_opaque else {id(layer): layer})))


def _begin(layer: MessagePassing, edge_index: Any, kwargs: dict[str, Any]) -> Call:
    i = 1 if layer.flow == "source_to_target" else 0
    if is_graph(edge_index):
        graph = fields_of(edge_index)
        return layer._caller, graph.edge_index, graph, i, layer.node_dim, kwargs
    check_edge_index(layer._caller, edge_index)
    return layer._caller, edge_index, None, i, layer.node_dim, kwargs


def _check_norms(layer: MessagePassing, edges: Edges, method: Method) -> None:
    if edges[2] is None or method[0] not in layer._probe.with_norms:
        return
    for argument in method[1]:
        if argument[0] == "edge_mask":
            return
    raise ValueError(
        f"{layer._caller}: a batch norm in {method[0]} would count edges that are padding, or has no edges. Give "
        f"{method[0]} an argument edge_mask, and pass it as the mask of a MaskedBatchNorm or an MLP"
    )


def _check_messages(call: Call, edges: Edges, messages: Any) -> None:
    caller, node_dim, count = call[0], call[4], edges[0][0].shape[0]
    if not isinstance(messages, Tensor):
        raise TypeError(f"{caller}: message must return a Tensor, unless the layer defines aggregate")
    if not -messages.ndim <= node_dim < messages.ndim or differ(messages.shape[node_dim], count):
        raise ValueError(
            f"{caller}: message returned shape {messages.shape}, but there are {count} edges along "
            f"node_dim={node_dim}. For [edges] or [edges, heads, features], build the layer with node_dim=0"
        )


def _without_extra_node(call: Call, out: Any, count: Any) -> Any:
    if is_pair(out):
        parts: tuple[Any, ...] = ()
        for part in out:
            parts += (_without_extra_node(call, part, count),)
        return parts
    if not isinstance(out, Tensor):
        return out
    axis = _lifting.axis_of(out, call[4], count + 1)
    if axis is None and -out.ndim <= call[4] < out.ndim and not ops.isconstant(out.shape[call[4]]):
        # A scatter with no dim_size reaches the extra node only if an edge is padding. A comparison would be a branch.
        axis, gap = call[4] % out.ndim, out.shape[call[4]] - count - 1
        count = out.shape[axis] - 1 // (1 + gap * gap)
    return out if axis is None else _stock.take(out, _stock.arange(0, count), call[0], axis)


def _aggregated(layer: MessagePassing, call: Call, edges: Edges, messages: Any, method: Method, reduction: str) -> Any:
    (ends, counts, padding), i = edges, call[3]
    if reduction:
        _check_messages(call, edges, messages)
        out = reduce(_lifting.words(call[0], i), reduction, messages, ends[i], counts[i], call[4])
    else:
        inputs = messages if padding is None else _lifting.without_padding(call, padding, messages, True)
        out = invoke(layer.aggregate, method, (inputs,) + collect(call, edges, method))
    return out if padding is None else _without_extra_node(call, out, counts[i] - 1)


def _scaled_rows(call: Call, message: Method, factor: str) -> Tensor | None:
    """The nodes' values that `message` scales, if a fused kernel takes them."""
    for argument in message[1]:
        if argument[0] == factor:
            x = _lifting.on_side(_lifting.given(call, message, argument), 1 - call[3])
            return x if isinstance(x, Tensor) and x.dtype in FLOAT_DTYPES else None
    return None


def _bare_values(call: Call, message: Method, factor: str, one: Tensor) -> tuple[tuple[Any, ...], bool]:
    """Such a message needs no list of edges, and takes the Graph's weight as it is sorted. The flag says if it has."""
    values: tuple[Any, ...] = ()
    is_sorted = False
    for argument in message[1]:
        if argument[0] == factor:
            values += (one,)
        elif argument[0] == "edge_weight" and call[3] == 1 and _lifting.is_the_graphs(call, "edge_weight"):
            values, is_sorted = values + (weight_of(call[2]),), True
        else:
            values += (_lifting.unlifted(call, message, argument),)
    return values, is_sorted


def _fused(layer: MessagePassing, call: Call, counts: Any, x: Tensor, plan: Any) -> Tensor:
    message, aggregate, _, reduction, factor, is_bare = plan
    one = _lifting.unit(x.ndim, x.dtype)
    if is_bare:
        values, is_sorted = _bare_values(call, message, factor, one)
        weight = invoke(layer.message, message, values)
        if _scaled_messages.is_unit(weight, one):
            return _scaled_messages.aggregate_scaled(call, counts, x, None, 0, reduction, True)
        varying = _scaled_messages.varying_axes(call, x, weight)
        if varying is not None:
            return _scaled_messages.aggregate_scaled(call, counts, x, weight, varying, reduction, is_sorted)
    edges = _lifting.list_edges(call, counts)
    _check_norms(layer, edges, message)
    weight = invoke(layer.message, message, collect(call, edges, message, factor, one))
    varying = _scaled_messages.varying_axes(call, x, weight)
    if varying is not None and not differ(edges[0][0].shape[0], _lifting.edge_count(call)):
        return _scaled_messages.aggregate_scaled(call, counts, x, weight, varying, reduction, False)
    rows = _lifting.lift(call, edges, x, 1 - call[3])
    _scaled_messages.check_broadcast(call, rows, weight)
    return _aggregated(layer, call, edges, rows * weight, aggregate, reduction)


def _with_any_arguments(method: Callable[..., Any]) -> Callable[..., Any]:
    """Tells type checkers that an override chooses its own."""
    return method


class MessagePassing(Layer):
    """The base class of layers that compute `update(aggregate(message(...)))` over each node's edges.

    A subclass calls `propagate` from its `construct`, and overrides any of those three. docs/writing-a-layer.md has
    the arguments that they may take.

    Args:
        aggr: "add" (or "sum"), "mean", "min", "max", "mul", "std", "var" or "softmax"; a Cell; a list of those, whose
            results are joined along the last axis; or None for a layer that defines `aggregate`.
        flow: "source_to_target", or "target_to_source" to send messages against the edges.
        node_dim: The axis of the nodes in their values, and of the edges in the messages.
        aggr_kwargs: `t`, `learn`, `semi_grad` and `channels` for "softmax"; `aggrs_kwargs` and `mode` for a list.
        decomposed_layers: Has no effect.
    """

    _calls_message = True

    def __init__(
        self,
        aggr: Any = "add",
        flow: str = "source_to_target",
        node_dim: int = -2,
        *,
        aggr_kwargs: dict[str, Any] | None = None,
        decomposed_layers: int = 1,
    ) -> None:
        super().__init__()
        caller = self._caller = type(self).__name__
        if flow not in ("source_to_target", "target_to_source"):
            raise ValueError(f"{caller}: flow must be 'source_to_target' or 'target_to_source', not {flow!r}")
        if hasattr(self, "message_and_aggregate") and type(self).message is MessagePassing.message:
            raise TypeError(f"{caller}: message_and_aggregate is never called. Define message, which is fused")
        self.aggr = type(aggr).__name__ if isinstance(aggr, nn.Cell) else aggr
        self.aggr_module = None if aggr is None else to_aggregation(caller, aggr, aggr_kwargs)
        self.flow, self.node_dim = flow, to_size(caller, "node_dim", node_dim, -8)
        self.decomposed_layers, self._probe = decomposed_layers, _Probe(self)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "forward" in vars(cls) and cls.construct in (nn.Cell.construct, getattr(super(cls, cls), "forward", None)):
            cls.construct = vars(cls)["forward"]
        # Now, since the file may have changed by the first call.
        if inspect.isfunction(cls.message):
            _methods.read_product(cls.message)

    def reset_parameters(self) -> None:
        """Gives the aggregation's parameters their initial values."""
        reset_aggregation(self.aggr_module)

    def propagate(self, edge_index: Tensor | Graph, size: Any = None, **kwargs: Any) -> Any:
        """Sends a message along each edge, aggregates them at each node, and returns what `update` makes of that.

        Args:
            edge_index: `[2, E]`, or a Graph.
            size: The numbers of (sources, targets), where the keywords do not tell them.
            kwargs: What the methods take. `x` gives `x_j` and `x_i`, and may be a pair for (sources, targets).
        """
        call, plan = _begin(self, edge_index, kwargs), self._probe.propagation
        message, aggregate, update, reduction, factor, _ = plan
        counts = _lifting.node_counts(call, size, message[1] + aggregate[1] + update[1])
        x = _scaled_rows(call, message, factor)
        if x is not None:
            out = _fused(self, call, counts, x, plan)
        else:
            edges = _lifting.list_edges(call, counts)
            _check_norms(self, edges, message)
            messages = invoke(self.message, message, collect(call, edges, message))
            out = _aggregated(self, call, edges, messages, aggregate, reduction)
        return invoke(self.update, update, (out,) + _lifting.collect_for_nodes(call, counts, update))

    def edge_updater(self, edge_index: Tensor | Graph, size: Any = None, **kwargs: Any) -> Any:
        """What `edge_update` gives for each edge, in their order, and 0 for padding. Arguments as for `propagate`."""
        call, method = _begin(self, edge_index, kwargs), self._probe.edge_update
        edges = _lifting.list_edges(call, _lifting.node_counts(call, size, method[1]))
        _check_norms(self, edges, method)
        out = invoke(self.edge_update, method, collect(call, edges, method))
        return out if edges[2] is None else _lifting.without_padding(call, edges[2], out, False)

    @_with_any_arguments
    def message(self, x_j: Tensor) -> Tensor:
        """Each edge's message."""
        return x_j

    @_with_any_arguments
    def aggregate(self, inputs: Tensor, index: Tensor, ptr: Tensor | None = None, dim_size: Any = None) -> Tensor:
        """Reduces the messages that share an `index`, by `aggr`."""
        if self.aggr_module is None:
            raise TypeError(f"{self._caller}: with aggr=None, define aggregate(self, inputs, index, dim_size)")
        return self.aggr_module(inputs, index, ptr=ptr, dim_size=dim_size, dim=self.node_dim)

    @_with_any_arguments
    def update(self, inputs: Tensor) -> Tensor:
        """Each node's result, from its aggregated messages."""
        return inputs

    @_with_any_arguments
    def edge_update(self) -> Tensor:
        """Each edge's value, for `edge_updater`."""
        raise NotImplementedError(f"{self._caller}: edge_updater needs a method edge_update(self, x_i, x_j, ...)")
