"""Makes MindSpore's compiler build a Graph as a record, and treat that record as a Graph.

Left alone, it would run the constructor, and any unknown attribute of a tuple, as Python, with gradient zero.
"""

from __future__ import annotations

import ast
import contextlib
import inspect
import re
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ms_ops_gnn import _C
from ms_ops_gnn._mindspore import parser, standard_method
from ms_ops_gnn.nn._graph import Graph, is_record, make_record

_PREFIX = "_gnn_graph_"
_FIELDS = {"indptr": 1, "indices": 2, "perm": 3, "transposed": 4, "weight": 5, "edge_attr": 6}


def _reader(name: str) -> Callable[[Any], Any]:
    position = _FIELDS.get(name, 0)

    def read(record: Any) -> Any:
        if not is_record(record):
            raise AttributeError(
                f"With ms_ops_gnn.nn imported, compiled code reads '{name}' only from a tuple that is a Graph, or that "
                "has a field of that name"
            )
        if name == "num_sources":
            return record[4][0].shape[0] - 1
        return record[1].shape[0] - 1 if name == "num_targets" else record[position]

    return read


def _is_record_type(kind: Any) -> bool:
    """A tuple's type shows its parts only as text."""
    return re.fullmatch(r"Tuple\[String,Tensor.*,Tuple\[Int64,Bool(\*2|,Bool)\]\]", str(kind)) is not None


def _teach_isinstance() -> None:
    """The compiler asks this function about a value that is not a constant, and shows it only the type."""
    package = sys.modules[parser.__package__]
    stock = package.ms_isinstance

    def ms_isinstance(kind: Any, wanted: Any) -> bool:
        return _is_record_type(kind) if wanted is Graph else stock(kind, wanted)

    vars(package)["ms_isinstance"] = ms_isinstance


def _meaning(node: ast.expr, source: Any) -> Any:
    """What a name, or a path through modules, stands for in the function that is being parsed."""
    if isinstance(node, ast.Attribute):
        owner = _meaning(node.value, source)
        return vars(owner).get(node.attr) if isinstance(owner, ModuleType) else None
    if not isinstance(node, ast.Name):
        return None
    function = inspect.unwrap(source.fn)
    code = function.__code__
    if node.id in code.co_freevars:
        with contextlib.suppress(ValueError):  # a cell that is still empty
            return function.__closure__[code.co_freevars.index(node.id)].cell_contents
        return None
    return None if node.id in code.co_varnames + code.co_cellvars else function.__globals__.get(node.id)


def _constructions(tree: ast.AST | None, source: Any) -> list[ast.Call]:
    nodes = () if tree is None or not hasattr(inspect.unwrap(source.fn), "__code__") else ast.walk(tree)
    return [node for node in nodes if isinstance(node, ast.Call) and _meaning(node.func, source) is Graph]


def _teach_construction() -> None:
    """The class must stay a jit_class wherever else it is named, so only the source of a call can be changed."""
    stock = parser.Parser.parse

    def parse(source: Any) -> Any:
        tokens, tree = stock(source)
        if not _constructions(tree, source):
            return tokens, tree
        # MindSpore shares its own tree among all functions that have this text.
        tokens = type(tokens)(tokens.text, parse=True)
        for call in _constructions(tokens.tree, source):
            owner, call.func = call.func, ast.Attribute(call.func, _PREFIX + "record", ast.Load())
            ast.copy_location(call.func, owner)
            vars(call.func).update({name: vars(owner)[name] for name in ("first_token", "last_token")})
        return tokens, tokens.tree

    setattr(Graph, _PREFIX + "record", staticmethod(make_record))
    parser.Parser.parse = parse


def install() -> None:
    _teach_construction()
    _teach_isinstance()
    names = [*_FIELDS, "num_sources", "num_targets"]
    vars(standard_method).update({_PREFIX + name: _reader(name) for name in names})
    if not _C.add_tuple_attributes({name: _PREFIX + name for name in names}):
        warnings.warn(
            "With this build of MindSpore, only layers can use a Graph that is built in compiled code. For its "
            "attributes, call edge_index_to_csr.",
            stacklevel=2,
        )
