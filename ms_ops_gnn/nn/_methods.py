"""Reads the methods of a MessagePassing layer in Python: what each asks for, and which products it takes of that."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from mindspore import mint, ops

# What the base class knows of the graph. It does not look for these among the keywords.
OF_THE_GRAPH = (
    *("edge_index", "edge_index_i", "edge_index_j", "index", "ptr", "adj_t"),
    *("size", "size_i", "size_j", "dim_size"),
)
_GATHERS = ("gather", "gather_rows", "index_select", "take")
_REFLECTIONS = ("locals", "vars", "eval")
_RESHAPES = ("view", "reshape", "unsqueeze", "expand_dims", "mul", "multiply", "to", "astype")

# (its name, its keyword in the call, its role, whether it is required, its default)
# A role is "i", "j", "graph", "table" for a value that the method looks rows up in, or "given".
Argument = tuple[str, str, str, bool, Any]
# (its name, its arguments, the names of the last ones, which are keyword-only, what `_dot_product` found)
Method = tuple[str, tuple[Argument, ...], tuple[str, ...], tuple[int, ...]]


@cache
def _definition(function: Any) -> ast.FunctionDef | None:
    """None unless the source shows all that a call does."""
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return None
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError):
        return None
    return tree if isinstance(tree, ast.FunctionDef) and tree.name == function.__code__.co_name else None


def hands_on_self(function: Any) -> bool:
    """Whether a method may reach parts of its layer that it does not name, as by `getattr`."""
    tree = _definition(function)
    if tree is None:
        return True
    named = [node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    whole = function.__code__.co_varnames[:1]
    return any(isinstance(node, ast.Name) and node.id in whole and node not in named for node in ast.walk(tree))


def _is_a_selection(index: ast.expr) -> bool:
    first = index.elts[0] if isinstance(index, ast.Tuple) and index.elts else index
    return not isinstance(first, ast.Slice) and not isinstance(first, ast.Constant)


def _tables(tree: ast.FunctionDef | None) -> Iterator[ast.expr]:
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Subscript) and _is_a_selection(node.slice):
            yield node.value
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _GATHERS:
            yield from (node.func.value, *node.args[: len(node.args) > 1])
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _GATHERS:
            yield from node.args[:1]


@cache
def read(name: str, function: Callable[..., Any], skipped: int) -> Method:
    """The first `skipped` parameters are `self` and what the stage before gives."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    parameters = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    tables = {node.id for node in _tables(_definition(function)) if isinstance(node, ast.Name)}
    tables |= {each.name[:-2] for each in parameters if each.name.endswith(("_i", "_j"))}

    def argument(each: inspect.Parameter) -> Argument:
        is_required = each.default is each.empty
        key, role = each.name, "table" if each.name in tables else "given"
        if each.name in OF_THE_GRAPH:
            role = "graph"
        elif each.name.endswith(("_i", "_j")):
            key, role = each.name[:-2], each.name[-1]
        return each.name, key, role, is_required, None if is_required else each.default

    arguments, named = tuple(map(argument, parameters)), tuple(p.name for p in parameters if p.kind is p.KEYWORD_ONLY)
    return name, arguments, named, _dot_product(function, arguments)


def _summed_over_features(function: Any, node: ast.AST) -> ast.expr | None:
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "sum"):
        return None
    given = [*([] if _is_stock(function, node.func.value) else [node.func.value]), *node.args]
    axes = given[1:2] + [each.value for each in node.keywords if each.arg in ("dim", "axis")]
    return given[0] if given and list(map(ast.unparse, axes)) == ["-1"] else None


def _dot_product(function: Any, arguments: tuple[Argument, ...]) -> tuple[int, ...]:
    """The positions of an `_i` and a `_j` argument whose only use is `(a_i * b_j).sum(-1)`, or ()."""
    tree, names = _definition(function), [argument[0] for argument in arguments]
    nodes = list(ast.walk(tree)) if tree else []
    uses = [node.id for node in nodes if isinstance(node, ast.Name)]
    for product in (_summed_over_features(function, node) for node in nodes if not set(_REFLECTIONS) & set(uses)):
        factors = [getattr(factor, "id", "") for factor in _factors(function, product)]
        found = {arguments[names.index(name)][2]: names.index(name) for name in factors if name in names}
        if len(factors) == 2 and set(found) == {"i", "j"} and all(uses.count(name) == 1 for name in factors):
            return found["i"], found["j"]
    return ()


def _root(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_stock(function: Any, node: ast.expr) -> bool:
    """Whether `node` is `ops` or `mint`, by any name."""
    if isinstance(node, ast.Attribute):
        return node.attr in ("ops", "mint") and getattr(_global(function, node.value), "__name__", "") == "mindspore"
    return any(_global(function, node) is module for module in (ops, mint))


def _global(function: Any, node: ast.expr) -> Any:
    code = function.__code__
    is_global = isinstance(node, ast.Name) and node.id not in (*code.co_varnames, *code.co_freevars, *code.co_cellvars)
    return function.__globals__.get(_root(node)) if is_global else None


def _factors(function: Any, node: ast.expr | None) -> list[ast.expr]:
    """What `node` is proportional to."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Mult, ast.Div)):
        return [node.left, node.right] if isinstance(node.op, ast.Mult) else [node.left]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("mul", "multiply"):
        if _is_stock(function, node.func.value):
            return node.args
        if len(node.args) == 1 and _root(node.func.value) in function.__code__.co_varnames[1:]:
            return [node.func.value, node.args[0]]
    return []


def _multiples(function: Any, node: ast.expr | None, names: set[str]) -> list[ast.expr]:
    """If `node` is one of `names` times anything, where it names them."""
    if isinstance(node, ast.Name):
        return [node] if node.id in names else []
    if isinstance(node, ast.IfExp):
        one, other = _multiples(function, node.body, names), _multiples(function, node.orelse, names)
        return one + other if one and other else []
    return next(filter(None, (_multiples(function, part, names) for part in _factors(function, node))), [])


def _only_scales(function: Any, tree: ast.FunctionDef, name: str) -> bool:
    """Whether each result is that argument times something, and nothing else depends on its values or its shape."""
    nodes, names = list(ast.walk(tree))[1:], {name}
    assignments = [node for node in nodes if isinstance(node, ast.Assign) and len(node.targets) == 1]
    allowed: list[ast.expr] = [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr == "dtype"]
    for node in assignments * len(assignments):
        if isinstance(node.targets[0], ast.Name) and _multiples(function, node.value, names):
            names.add(node.targets[0].id)
    for node in assignments:
        if isinstance(node.targets[0], ast.Name) and (found := _multiples(function, node.value, names)):
            allowed += [node.targets[0], *found]
    results = [_multiples(function, node.value, names) for node in nodes if isinstance(node, ast.Return)]
    allowed += [node for found in results for node in found]
    is_local = names - {name} <= set(function.__code__.co_varnames) - set(inspect.signature(function).parameters)
    is_hidden = any(isinstance(node, ast.FunctionDef) for node in nodes)
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id in (*names, *_REFLECTIONS)]
    return bool(results) and all(results) and is_local and not is_hidden and all(node in allowed for node in uses)


def _only_reshapes(function: Any, tree: ast.FunctionDef, name: str) -> bool:
    """Whether it has no state, and multiplies that argument by one value as it is, so that each edge is on its own."""
    local = set(function.__code__.co_varnames[1:])

    def has_value(part: ast.AST) -> bool:
        return any(isinstance(node, ast.Name) and node.id in local - {name} for node in ast.walk(part))

    def is_plain(node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return node.id in local or _is_stock(function, node)
        if isinstance(node, ast.Attribute):
            return node.attr in (*_RESHAPES, "dtype")
        if isinstance(node, ast.Subscript):
            return all(ast.unparse(part) in (":", "...", "None") for part in getattr(node.slice, "elts", [node.slice]))
        if isinstance(node, (ast.BinOp, ast.Call)):
            return (
                isinstance(getattr(node, "op", ast.Mult()), ast.Mult)
                and sum(map(has_value, _factors(function, node))) < 2
            )
        return not isinstance(node, ast.AugAssign)

    return all(is_plain(node) for statement in tree.body for node in ast.walk(statement))


@cache
def read_product(function: Callable[..., Any]) -> tuple[str, bool]:
    """The `_j` argument that a `message` only scales, or "". Then whether all else in it is one reshaped weight."""
    tree, arguments = _definition(function), read("message", function, 1)[1]
    for name, _, role, _, _ in arguments:
        if tree and role == "j" and _only_scales(function, tree, name):
            others = [argument[2] for argument in arguments if argument[0] != name]
            return name, others in ([], ["given"]) and _only_reshapes(function, tree, name)
    return "", False
