"""Makes the added Tensor methods compile into graph nodes.

MindSpore's compiler knows Tensor methods from a table in C++ that cannot be extended. Any other method runs as Python
inside the graph, and its gradient is silently zero. So `x.name` is rewritten to `_gnn_method(x, "name")` before
MindSpore parses it.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from typing import Any

from mindspore import Tensor

try:
    from mindspore.graph._parse.parser import Parser

    _parse = Parser.parse
except (ImportError, AttributeError) as error:
    raise ImportError("ms_ops_gnn needs MindSpore's graph parser, mindspore.graph._parse.parser.Parser") from error

# A builtin, since that is the one namespace which every parsed function sees.
_HELPER = "_gnn_method"
_METHODS: dict[str, Callable[..., Any]] = {}


def _method(receiver: Any, name: str) -> Any:
    if isinstance(receiver, Tensor):
        function = _METHODS[name]

        def bound(*args: Any, **kwargs: Any) -> Any:
            return function(receiver, *args, **kwargs)

        return bound
    return getattr(receiver, name)


class _Rewriter(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        # MindSpore resolves attributes of `self` and `super()` from the syntax.
        owner = node.value.func if isinstance(node.value, ast.Call) else node.value
        is_special = isinstance(owner, ast.Name) and owner.id == ("self" if owner is node.value else "super")
        if node.attr not in _METHODS or not isinstance(node.ctx, ast.Load) or is_special:
            return node
        function, name = ast.Name(_HELPER, ast.Load()), ast.Constant(node.attr)
        call = ast.Call(function, [node.value, name], [])
        for new in (function, name, call):
            ast.copy_location(new, node)
            vars(new).update(first_token=vars(node)["first_token"], last_token=vars(node)["last_token"])
        return call


def _parse_with_methods(parser: Any) -> tuple[Any, Any]:
    tokens, tree = _parse(parser)
    if tree is not None:
        _Rewriter().visit(tree)  # MindSpore caches the tree; a second visit changes nothing
    return tokens, tree


def install(methods: dict[str, Callable[..., Any]]) -> None:
    _METHODS.update(methods)
    setattr(builtins, _HELPER, _method)
    Parser.parse = _parse_with_methods
