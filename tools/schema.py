"""Reads and checks op_def/ and api_def/. docs/adding-an-op.md explains each key."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

from .document import Node, SchemaError, load

DEVICES = ("Ascend", "CPU", "GPU")
ARG_TYPES = ("tensor", "int", "float", "bool", "str", "tuple[int]")
ROUTES = ("pyboost", "py_method", "host", "None")


@dataclass(frozen=True)
class Arg:
    name: str
    dtype: str
    optional: bool = False
    from_tensor: bool = False
    enum: str | None = None


@dataclass(frozen=True)
class Result:
    name: str
    differentiable: bool
    sized_by_kernel: bool


@dataclass(frozen=True)
class Op:
    name: str
    primitive: str
    args: tuple[Arg, ...]
    returns: tuple[Result, ...]
    ascend: str | None
    description: str
    serves: tuple[str, ...]
    grouped: bool
    twin: tuple[str, str] | None  # the module and the function of ms_ops_gnn/_fallback that has the op's name

    @property
    def struct(self) -> str:
        return self.name.title().replace("_", "")

    @property
    def inputs(self) -> tuple[Arg, ...]:
        """The arguments without the closing `caller`, which the route supplies."""
        return self.args[:-1]

    @property
    def differentiable(self) -> bool:
        return any(result.differentiable for result in self.returns)


@dataclass(frozen=True)
class Overload:
    op: Op
    py_method: tuple[str, str] | None  # module, function
    routes: dict[str, str]


@dataclass(frozen=True)
class Api:
    name: str
    module: str
    alias: str
    interfaces: frozenset[str]
    overloads: tuple[Overload, ...]


def _read_arg(name: str, node: Node) -> Arg:
    node.has_keys(["dtype"], ["default", "type_cast", "enum"])
    dtype = node["dtype"].choice(ARG_TYPES)
    if "default" in node.value:
        node["default"].choice(["None"])
    if "type_cast" in node.value:
        node["type_cast"].choice(["tensor"])
    if "type_cast" in node.value or "enum" in node.value:
        node["dtype"].choice(["int"])
    enum = node["enum"].identifier() if "enum" in node.value else None
    return Arg(name, dtype, "default" in node.value, "type_cast" in node.value, enum)


def _read_result(name: str, node: Node) -> Result:
    node.has_keys(["dtype", "differentiable"], ["sized_by_kernel"])
    node["dtype"].choice(["tensor"])
    return Result(name, node.flag("differentiable"), node.flag("sized_by_kernel"))


def _read_op(path: Path, root: Path, py_methods: dict[str, str]) -> Op:
    name = path.name.removesuffix("_op.yaml")
    node = load(path, name)
    node.has_keys(["description", "serves", "args", "returns", "class", "dispatch"], ["grouped"])
    args = tuple(_read_arg(*item) for item in node["args"].items())
    if args[-1] != Arg("caller", "str"):
        node["args"].fail("the last argument must be `caller`, a str: error messages start with it")
    returns = tuple(_read_result(*item) for item in node["returns"].items())
    for result in returns:
        if result.name in node["args"].value:
            node["returns"][result.name].fail("an argument has this name, and both are fields of one struct")
    node["class"].has_keys(["name"])
    primitive = node["class"]["name"].identifier()
    if not primitive.startswith("Gnn"):
        node["class"]["name"].fail("must start with Gnn: primitive names are shared with all of MindSpore")
    dispatch = node["dispatch"]
    dispatch.has_keys(["enable"], ["Ascend"])
    dispatch["enable"].choice(["True"])
    struct = name.title().replace("_", "")
    ascend = dispatch["Ascend"].choice([f"{struct}Ascend", "None"])
    for needed in (f"infer/rules/{name}.cc", f"infer/{name}_func_impl.cc"):
        if not (root / needed).exists():
            node.fail(f"{needed} is missing")
    return Op(
        name,
        primitive,
        args,
        returns,
        ascend=None if ascend == "None" else ascend,
        description=node["description"].text(),
        serves=node["serves"].names(),
        grouped=node.flag("grouped"),
        twin=(py_methods[name], name) if name in py_methods else None,
    )


def _read_overload(node: Node, ops: dict[str, Op], py_methods: dict[str, str]) -> Overload:
    node.has_keys(["op_yaml", *DEVICES, "interface"], ["py_method", "alias"])
    op = ops[node["op_yaml"].choice(ops)]
    routes = {device: node[device].choice(ROUTES) for device in DEVICES}
    for device, has_kernel in (("Ascend", op.ascend is not None), ("GPU", False)):
        if routes[device] == "pyboost" and not has_kernel:
            node[device].fail(f"{op.name} has no {device} kernel")
    for device in DEVICES:
        if routes[device] == "host" and "py_method" in node.value:
            node[device].fail("the host route is for an op that has no py_method")
    if "py_method" not in node.value and "py_method" not in routes.values():
        return Overload(op, None, routes)
    py_method = node["py_method"].identifier()
    if py_method not in py_methods:
        node["py_method"].fail(f"no module of ms_ops_gnn/_fallback defines {py_method}")
    return Overload(op, (py_methods[py_method], py_method), routes)


def _read_interfaces(node: Node) -> frozenset[str]:
    words = [Node(word.strip(), node.file, node.key) for word in str(node.value).split(",")]
    return frozenset(word.choice(["tensor", "function"]) for word in words)


def telling_positions(first: Op, second: Op) -> list[int]:
    """The positions at which one op needs a Tensor and the other cannot take one."""

    def differ(a: Arg, b: Arg) -> bool:
        return a.dtype == "tensor" and not a.optional and b.dtype != "tensor" and not b.from_tensor

    return [i for i, (a, b) in enumerate(zip(first.inputs, second.inputs)) if differ(a, b) or differ(b, a)]


def _read_api(path: Path, ops: dict[str, Op], functions: dict[str, str], py_methods: dict[str, str]) -> Api:
    node = load(path, path.stem)
    if path.stem not in functions:
        node.fail("no module of ms_ops_gnn/_functions defines this function")
    entries = [node[i] for i in range(len(node.value))] if isinstance(node.value, list) and node.value else [node]
    overloads: list[Overload] = []
    for entry in entries:
        overload = _read_overload(entry, ops, py_methods)
        for earlier in overloads:
            if len(earlier.op.args) == len(overload.op.args) and not telling_positions(earlier.op, overload.op):
                entry["op_yaml"].fail(f"no call could tell this overload from {earlier.op.name}")
        if _read_interfaces(entry["interface"]) != _read_interfaces(entries[0]["interface"]):
            entry["interface"].fail("differs from the first overload's")
        if path.stem not in overload.op.serves:
            entry["op_yaml"].fail(f"its `serves` does not name {path.stem}")
        overloads.append(overload)
    aliases = [entry["alias"].identifier() for entry in entries if "alias" in entry.value]
    if len(set(aliases)) > 1:
        node.fail("its overloads have different aliases")
    interfaces = _read_interfaces(entries[0]["interface"])
    return Api(path.stem, functions[path.stem], (aliases or [path.stem])[0], interfaces, tuple(overloads))


def _find_functions(package: Path) -> dict[str, str]:
    """The module of `package` that defines each top-level function."""
    return {
        statement.name: path.stem
        for path in sorted(package.glob("*.py"))
        for statement in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(statement, ast.FunctionDef)
    }


def read_definitions(root: Path) -> tuple[list[Op], list[Api]]:
    """Every primitive and public function defined under `root`, sorted by name."""
    functions = _find_functions(root / "ms_ops_gnn/_functions")
    py_methods = _find_functions(root / "ms_ops_gnn/_fallback")
    ops: dict[str, Op] = {}
    for path in sorted((root / "op_def").glob("*.yaml")):
        if not path.name.endswith("_op.yaml"):
            raise SchemaError(f"op_def/{path.name}: the file name must end in _op.yaml")
        op = _read_op(path, root, py_methods)
        if any(other.primitive == op.primitive for other in ops.values()):
            raise SchemaError(f"op_def/{path.name}: {op.name}.class.name: {op.primitive} is taken")
        for served in op.serves:
            if not (root / f"api_def/{served}.yaml").exists():
                raise SchemaError(f"op_def/{path.name}: {op.name}.serves: {served} has no api_def")
        ops[path.name] = op
    apis = [_read_api(path, ops, functions, py_methods) for path in sorted((root / "api_def").glob("*.yaml"))]
    return list(ops.values()), apis
