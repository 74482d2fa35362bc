"""A graph prepared once for many calls, and the one place that derives anything from a graph."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import Parameter, Tensor, ops

from ms_ops_gnn import csr_transpose, synchronize
from ms_ops_gnn._functions.arguments import to_flag
from ms_ops_gnn._functions.transposed import vouched, with_weights
from ms_ops_gnn._generated import routes
from ms_ops_gnn._hooks import graph as graph_hook
from ms_ops_gnn._hooks import guards, learned_graph
from ms_ops_gnn._hooks.tape import is_differentiated
from ms_ops_gnn._mindspore import jit_context
from ms_ops_gnn._tensors._compiling import is_compiling
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn import _arguments, _record
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._record import Fields, Stage, graph_from, is_record
from ms_ops_gnn.nn._weights import loop_weight, needs_weights, normalized, sorted_weight

_NO_WEIGHTS = (0, False, None, None)


def _sorted(caller: str, given: Stage, loops: bool, with_origin: bool, with_transposed: bool) -> Stage:
    """Without a transpose, a backward pass makes its own, so that inference does without."""
    edge_index, _, _, _, sources, targets, is_padded = given
    indptr, indices, perm, origin = routes.edge_index_to_csr(
        caller, edge_index, sources, targets, add_self_loops=loops, ignore_negative=is_padded, with_origin=with_origin
    )
    if not with_transposed:
        return indptr, indices, perm, origin, None, None, loops
    transposed = csr_transpose(indptr, indices, sources)
    return indptr, indices, perm, origin, transposed, vouched(transposed), loops


def _weighed(graph: Any, caller: str, loops: int, normalize: bool, dtype: Any) -> Any:
    """With a `dtype` of None, weights are normalised in their own."""
    weight, transposed = None, graph.sound_transposed
    if needs_weights(graph.edge_weight, loops):
        weight = uncast(sorted_weight, caller, graph.edge_weight, graph.edge_index.shape[1], graph.origin, loops)
    if normalize:
        if dtype is None:
            dtype = ms.float32 if weight is None else weight.dtype
        weight = uncast(normalized, caller, graph.indptr, graph.indices, weight, transposed, loops, dtype)
    if weight is not None and transposed is not None:
        transposed = uncast(with_weights, transposed, weight)
    return graph_from(graph.given, graph.order, (loops, normalize, weight, transposed))


def _looped(graph: Any) -> Any:
    return graph_from(graph.given, _sorted("Graph", graph.given, True, True, True), _NO_WEIGHTS)


def _lacks_weights(graph: Any) -> bool:
    return graph.sorted_weight is None and graph.edge_weight is not None


def weight_of(graph: Any) -> Tensor | None:
    if _lacks_weights(graph):
        return _weighed(graph, "Graph", graph.loop_weight, graph.is_normalized, None).sorted_weight
    return graph.sorted_weight


@ops.constexpr
def _to_count(count: Any) -> int:
    """A count may be a float, as the maximum of what `np.loadtxt` read is."""
    is_whole = hasattr(count, "__float__") and float(count).is_integer()
    return _arguments.to_size("Graph", "num_nodes", int(count) if is_whole else count, 0)


def _count(count: Any) -> Any:
    return count if is_compiling() and not ops.isconstant(count) else _to_count(count)


def _build(
    edge_index: Tensor,
    num_nodes: Any,
    edge_weight: Tensor | None = None,
    add_self_loops: bool = False,
    normalize: bool = False,
    improved: bool = False,
    edge_attr: Tensor | None = None,
    ignore_negative: bool = False,
    node_mask: Tensor | None = None,
) -> Any:
    pair = num_nodes if isinstance(num_nodes, (tuple, list)) else (num_nodes, num_nodes)
    if len(pair) != 2:
        raise ValueError(f"Graph: num_nodes must be an int or a pair, not {num_nodes}")
    sources, targets = _count(pair[0]), _count(pair[1])
    if normalize and differ(sources, targets):
        raise ValueError(f"Graph: normalize needs as many sources as targets, not {sources} and {targets}")
    _arguments.check_edge_index("Graph", edge_index)
    if edge_attr is not None:
        _arguments.check_per_edge("Graph", "edge_attr", edge_attr, edge_index.shape[1])
    if node_mask is not None:
        _arguments.check_mask("Graph", "node_mask", node_mask, targets, "target nodes")
    loops, is_padded = loop_weight(add_self_loops, improved), to_flag("Graph", "ignore_negative", ignore_negative)
    given = (edge_index, edge_weight, edge_attr, node_mask, sources, targets, is_padded)
    order = _sorted("Graph", given, loops != 0, needs_weights(edge_weight, loops), True)
    return _weighed(graph_from(given, order, _NO_WEIGHTS), "Graph", loops, bool(normalize), None)


@ms.jit_class
class Graph(Fields, guards.Guarded):
    """A graph in CSR form with its transpose. Pass it to layers in place of `edge_index`, and they share one sort.

    Built outside compiled code, it is a constant there: another Graph means another compilation. Built inside, it
    follows `edge_index`. An `edge_weight` or `edge_attr` that is a Parameter is read at each use.

    Args:
        edge_index: `[2, E]`, the source and the target of each edge.
        num_nodes: The number of nodes or, for a bipartite graph, of (sources, targets).
        edge_weight: `[E]` or `[E, 1]`. GCNConv uses it, and a `message` that takes `edge_weight`.
        add_self_loops: Gives each node one loop, for every layer. Otherwise only the layers that ask for them get them.
        normalize: Computes GCNConv's symmetric weights now.
        improved: New loops weigh 2, as in `GCNConv(improved=True)`.
        edge_attr: `[E, ...]`, for the layers that take edge features.
        ignore_negative: An edge with a negative end is padding, which changes no result and no gradient.
        node_mask: `[targets]`, False for a node that is padding. A batch norm in a layer's network leaves those out.

    Attributes:
        indptr, indices, weight, transposed: The arguments of those names for `spmm_csr`, a row per target.
        perm: Each sorted edge's position in `edge_index`, as `edge_index_to_csr` gives it.
        edge_index, edge_attr, node_mask: As they were given.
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
        edge_attr: Tensor | None = None,
        ignore_negative: bool = False,
        node_mask: Tensor | None = None,
    ) -> None:
        options = (add_self_loops, normalize, improved, edge_attr, ignore_negative, node_mask)
        built = _build(edge_index, num_nodes, edge_weight, *options)
        weights = built.weights[:2] + (None, None) if isinstance(edge_weight, Parameter) else built.weights
        super().__init__(built.given, built.order, weights)
        values = {"edge_weight": edge_weight, "edge_attr": edge_attr}
        self._has_parameter = any(isinstance(value, Parameter) for value in values.values())
        self._is_recorded = any(map(is_differentiated, values.values()))
        # What only the eager tape can carry a gradient back to.
        self._on_tape = [n for n, value in values.items() if is_differentiated(value) and type(value) is not Parameter]
        guards.install()
        if _is_recorded(self):
            learned_graph.jit_runs_eagerly(_is_recorded)
        if _is_learned(self):
            learned_graph.recompute_on_one_tape(_is_learned)
        # On Ascend, index errors surface here rather than in some later operator.
        synchronize()

    def __init_subclass__(cls) -> None:
        graph_hook.compile_as(cls, _refuse_subclass)

    @property
    def weight(self) -> Tensor | None:
        return weight_of(self)

    def _for_compiler(self) -> Any:
        """As a tuple, its `weight` is computed in the graph, from the Parameter."""
        return self._record if _lacks_weights(self) and type(self) is Graph and not self._on_tape else self

    def _check_compiler_reads(self, name: str) -> None:
        if self._on_tape and name in ("_record", "weight", "edge_weight", "edge_attr"):
            raise ValueError(
                f"Graph: compiled code would give no gradient to the {self._on_tape[0]} of a Graph from outside. Pass "
                f"the Graph as an argument of its own, or pass edge_index and {self._on_tape[0]} and build it there"
            )
        if name == "weight" and _lacks_weights(self):
            raise ValueError(
                "Graph: compiled code would freeze the weight of this Graph, whose edge_weight is a Parameter. Read "
                "it from an attribute that holds a plain Graph, as in self.graph.weight, or build the Graph there"
            )


def _is_recorded(value: Any) -> bool:
    return isinstance(value, Graph) and value._is_recorded


def _is_learned(value: Any) -> bool:
    return isinstance(value, Graph) and (value._is_recorded or value._has_parameter)


def _refuse_subclass(*args: Any, **kwargs: Any) -> None:
    raise TypeError("Graph: compiled code cannot build a subclass. Build it outside, or build a Graph")


graph_hook.compile_as(Graph, _build)
graph_hook.add_fields({**_record.readers(), "weight": weight_of})


def may_be_learned(values: Tensor | None) -> bool:
    """Nothing that is derived from such values may outlive the call."""
    return isinstance(values, Parameter) or getattr(values, "_requires_grad", False)


def _kept(function: Callable[..., Any], graph: Any, args: tuple[Any, ...]) -> Any:
    if jit_context() is not None or (function is _weighed and may_be_learned(graph.edge_weight)):
        return function(graph, *args)
    if (function, args) not in graph._derived:
        graph._derived[function, args] = function(graph, *args)
    return graph._derived[function, args]


def _shared(function: Callable[..., Any], graph: Any, *args: Any) -> Any:
    """All the layers on one Graph share this work: a compiler merges their identical calls."""
    return function(graph, *args) if is_compiling() else _kept(function, graph, args)


def is_graph(value: Any) -> bool:
    if not is_compiling():
        return isinstance(value, Fields)
    return not isinstance(value, Tensor) and (is_record(value) or hasattr(value, "_record"))


def fields_of(graph: Any) -> Any:
    return graph._record if is_compiling() and not is_record(graph) else graph


def _for_one_call(
    caller: str, edge_index: Tensor, edge_weight: Tensor | None, sources: int, targets: int, loops: int
) -> Any:
    _arguments.check_edge_index(caller, edge_index)
    given = (edge_index, edge_weight, None, None, sources, targets, False)
    return graph_from(given, _sorted(caller, given, loops != 0, needs_weights(edge_weight, loops), False), _NO_WEIGHTS)


def as_graph(caller: str, edges: Any, sources: int, targets: int, add_self_loops: bool = False) -> Any:
    """A layer's `edge_index` or Graph, as a Graph. One that was built with loops has them whatever the layer asks."""
    if not is_graph(edges):
        return _for_one_call(caller, edges, None, sources, targets, 1 if add_self_loops else 0)
    graph = fields_of(edges)
    if differ(graph.num_sources, sources) or differ(graph.num_targets, targets):
        raise ValueError(
            f"{caller}: the Graph has {graph.num_sources} sources and {graph.num_targets} targets, "
            f"but x has {sources} and {targets}"
        )
    if add_self_loops and not graph.has_loops:
        graph = _shared(_looped, graph)
    if is_compiling() and not ops.isconstant(graph.num_targets + targets):
        # A comparison would put a branch in the graph. Whatever takes the transpose checks the sources.
        return graph_from(graph.given, (ops.reshape(graph.indptr, (targets + 1,)),) + graph.order[1:], graph.weights)
    return graph


def as_weighted_graph(
    caller: str, edges: Any, nodes: int, edge_weight: Tensor | None, loops: int, normalize: bool, dtype: Any
) -> Any:
    """GCN's, with new loops of weight `loops` unless that is 0."""
    if not is_graph(edges):
        return _weighed(_for_one_call(caller, edges, edge_weight, nodes, nodes, loops), caller, loops, normalize, dtype)
    if edge_weight is not None:
        raise ValueError(f"{caller}: give edge_weight to the Graph when it is built, not to the layer")
    own_loops, is_normalized, _, _ = fields_of(edges).weights
    if normalize and own_loops != loops and (is_normalized or own_loops != 0):
        raise ValueError(f"{caller}: the Graph was built with another add_self_loops or improved than this layer")
    if is_normalized and not normalize:
        raise ValueError(f"{caller}: normalize=False, but the Graph is normalised. Build it with normalize=False")
    graph = as_graph(caller, edges, nodes, nodes, loops != 0)
    if is_normalized == normalize and not _lacks_weights(graph):
        return graph
    return _shared(_weighed, graph, caller, loops or own_loops, normalize, None if is_normalized else dtype)
