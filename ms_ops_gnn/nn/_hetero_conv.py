"""A layer for each type of edge."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn, ops

from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._aggregations import combine
from ms_ops_gnn.nn._graph import fields_of, is_graph
from ms_ops_gnn.nn._layer import Layer
from ms_ops_gnn.nn._networks import reset_network

EdgeType = tuple[str, str, str]


def _name_of(edge_type: EdgeType) -> str:
    """PyG's, so that its parameter names are ours."""
    return "<" + "___".join(edge_type).replace(".", "#") + ">"


class _Convs(nn.Cell):
    """A mapping from edge types to layers."""

    def __init__(self, convs: dict[EdgeType, nn.Cell]) -> None:
        super().__init__()
        self._types = tuple(convs)
        for edge_type, conv in convs.items():
            # As an attribute, MindSpore would refuse the brackets.
            self.insert_child_to_cell(_name_of(edge_type), conv)

    def __getitem__(self, edge_type: EdgeType) -> nn.Cell:
        return self._cells[_name_of(edge_type)]

    def __iter__(self) -> Any:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)

    def keys(self) -> list[EdgeType]:
        return list(self)

    def values(self) -> list[nn.Cell]:
        return [self[edge_type] for edge_type in self]

    def items(self) -> list[tuple[EdgeType, nn.Cell]]:
        return list(zip(self, self.values()))


def _adds_loops(conv: nn.Cell) -> bool:
    return any(getattr(conv, name, False) for name in ("add_self_loops", "_add_self_loops", "_loop_weight"))


@ops.constexpr
def _keys_in(edge_types: tuple[EdgeType, ...], keys: Any) -> tuple[Any, ...]:
    """Each type's key in a dict, as a tuple or joined by two underscores, or None."""
    return tuple(next((key for key in (each, "__".join(each)) if key in keys), None) for each in edge_types)


@ops.constexpr
def _check_types(edge_types: tuple[EdgeType, ...], edge_keys: Any, node_keys: Any) -> bool:
    """Either side may have types to spare, but both at once is a misspelling."""
    found = _keys_in(edge_types, edge_keys)
    unknown = [key for key in edge_keys if key not in found]
    if unknown and None in found:
        raise ValueError(
            f"HeteroConv: edge_index_dict has the unknown type {unknown[0]!r}, and lacks "
            f"{edge_types[found.index(None)]!r}. Spell them alike, or give a type with no edges a [2, 0] edge_index"
        )
    for edge_type, key in zip(edge_types, found):
        if key is not None and (absent := [name for name in edge_type[::2] if name not in node_keys]):
            raise ValueError(
                f"HeteroConv: x_dict has {list(node_keys)}, but {edge_type!r} needs {absent[0]!r}. A layer returns "
                "only the types that its edges reach, so add the reverse edges, or carry the others over"
            )
    return True


@ops.constexpr
def _keyword(name: str) -> str:
    if not name.endswith("_dict"):
        raise ValueError(f"HeteroConv: a keyword must be a dict by type, and end in _dict: write {name}_dict")
    return name[: -len("_dict")]


def _share(values: Any, edge_type: EdgeType, name: str) -> tuple[Any, ...]:
    """What one type's layer gets of a dict, in a tuple that is empty if that is nothing."""
    if not isinstance(values, dict):
        raise TypeError(f"HeteroConv: {name} must be a dict by type, not {type(values)}")
    key, (source, _, target) = _keys_in((edge_type,), tuple(values.keys()))[0], edge_type
    if key is not None:
        return (values[key],)
    if source not in values and target not in values:
        return ()
    return (values[source],) if source == target else ((values.get(source), values.get(target)),)


def _convolved(conv: nn.Cell, edge_type: EdgeType, x_dict: Any, edges: Any, args: Any, kwargs: Any) -> Tensor:
    if edge_type[0] != edge_type[2] and is_graph(edges) and fields_of(edges).has_loops:
        raise ValueError(f"HeteroConv: {edge_type} joins two types of node. Build its Graph without add_self_loops")
    values = _share(x_dict, edge_type, "x_dict") + (edges,)
    for each in args:
        found = _share(each, edge_type, "each argument")
        values += found if found else (None,)
    while len(values) > 2 and values[-1] is None:
        values = values[:-1]
    keywords = {}
    for name, each in kwargs.items():
        keyword, found = _keyword(name), _share(each, edge_type, name)
        if found:
            keywords[keyword] = found[0]
    return conv(*values, **keywords)


def _grouped(target: str, parts: tuple[Tensor, ...], aggr: str | None) -> Tensor:
    for part in parts[1:]:
        if differ(part.shape[:-1], parts[0].shape[:-1]) or (aggr != "cat" and differ(part.shape, parts[0].shape)):
            raise ValueError(
                f"HeteroConv: the layers into '{target}' give shapes {parts[0].shape} and {part.shape}. "
                "Give them the same out_channels, or use aggr='cat'"
            )
    return ops.stack(parts, 1) if aggr is None else combine(parts, aggr)


class HeteroConv(Layer):
    """Runs a layer on each type of edge, and combines the results for each type of target.

    It is called as `conv(x_dict, edge_index_dict, *args_dict, **kwargs_dict)`, and returns a dict by node type. Each
    further argument is a dict by edge type or node type, and `edge_attr_dict=` reaches a layer as `edge_attr=`.

    Args:
        convs: The layer for each `(source, relation, target)`. One between two types of node gets a pair for `x`.
        aggr: "sum", "mean", "min", "max", "mul" or "cat"; or None, which stacks the results along axis 1.
    """

    def __init__(self, convs: dict[EdgeType, nn.Cell], aggr: str | None = "sum") -> None:
        super().__init__()
        if aggr not in ("sum", "add", "mean", "min", "max", "mul", "cat", None):
            raise ValueError(
                f"HeteroConv: aggr must be 'sum', 'mean', 'min', 'max', 'mul', 'cat' or None, not {aggr!r}"
            )
        if not isinstance(convs, dict):
            raise TypeError(f"HeteroConv: convs must be a dict by (source, relation, target), not {type(convs)}")
        for key, conv in convs.items():
            if not isinstance(key, tuple) or len(key) != 3 or not all(isinstance(part, str) for part in key):
                raise TypeError(f"HeteroConv: a key of convs must be (source, relation, target), not {key!r}")
            if not isinstance(conv, nn.Cell):
                raise TypeError(f"HeteroConv: the layer for {key} must be a Cell, not {type(conv)}")
            if key[0] != key[2] and _adds_loops(conv):
                advice = "Use SAGEConv" if hasattr(conv, "_loop_weight") else "Build it with add_self_loops=False"
                raise ValueError(
                    f"HeteroConv: the {type(conv).__name__} for {key} adds self-loops (add_self_loops), which would "
                    f"join two types of node. {advice}"
                )
        if len(set(map(_name_of, convs))) < len(convs):
            raise ValueError(f"HeteroConv: two of {list(convs)} would give their parameters one name. Rename one")
        self.convs, self.aggr, self._types = _Convs(convs), aggr, tuple(convs)
        self._names, self._targets = tuple(map(_name_of, convs)), tuple(dict.fromkeys(key[2] for key in convs))

    def reset_parameters(self) -> None:
        """Gives each layer's parameters new initial values."""
        for conv in self.convs.values():
            reset_network("HeteroConv", conv)

    def construct(self, x_dict: Any, edge_index_dict: Any, *args_dict: Any, **kwargs_dict: Any) -> dict[str, Tensor]:
        if not isinstance(x_dict, dict) or not isinstance(edge_index_dict, dict):
            raise TypeError("HeteroConv: x_dict and edge_index_dict must be dicts, by node type and by edge type")
        _check_types(self._types, tuple(edge_index_dict.keys()), tuple(x_dict.keys()))
        keys, out = _keys_in(self._types, tuple(edge_index_dict.keys())), {}
        for target in self._targets:
            parts: tuple[Tensor, ...] = ()
            for k in range(len(keys)):
                if self._types[k][2] == target and keys[k] is not None:
                    conv, edges = getattr(self.convs, self._names[k]), edge_index_dict[keys[k]]
                    parts += (_convolved(conv, self._types[k], x_dict, edges, args_dict, kwargs_dict),)
            if parts:
                out[target] = _grouped(target, parts, self.aggr)
        return out
