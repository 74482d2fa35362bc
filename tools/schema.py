"""Reads and checks op_def/ and api_def/. docs/adding-an-op.md explains each key."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from pathlib import Path

from .document import Node, SchemaError, load

DEVICES = ("Ascend", "CPU", "GPU")
ARG_TYPES = ("tensor", "int", "float", "bool", "str", "tuple[int]")
ROUTES = ("pyboost", "py_method", "host")


@dataclass(frozen=True)
class Arg:
    name: str
    dtype: str
    optional: bool = False
    from_tensor: bool = False
    enum: str | None = None

    @property
    def is_constant(self) -> bool:
        """Whether a graph always knows its value."""
        return self.enum is not None or self.dtype in ("bool", "str")


@dataclass(frozen=True)
class Function:
    module: str
    name: str
    parameters: tuple[str, ...]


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
    twin: Function | None  # the function of ms_ops_gnn/_fallback that has the op's name
    vmap: Function | None  # and that of ms_ops_gnn/_vmap
    routes: dict[str, str]

    @property
    def struct(self) -> str:
        return self.name.title().replace("_", "")

    @property
    def inputs(self) -> tuple[Arg, ...]:
        """The arguments without the closing `caller`."""
        return self.args[:-1]

    @property
    def differentiable(self) -> bool:
        return any(result.differentiable for result in self.returns)


@dataclass(frozen=True)
class Api:
    name: str
    module: str
    alias: str
    interfaces: frozenset[str]
    op: Op
    routes: dict[str, str]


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


def _read_op(path: Path, root: Path, py_methods: dict[str, Function], vmaps: dict[str, Function]) -> Op:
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
    twin, vmap = py_methods.get(name), vmaps.get(name)
    for parameter in (twin.parameters if twin else ()) + (vmap.parameters[2:] if vmap else ()):
        if parameter not in node["args"].value:
            node["args"].fail(f"there is no {parameter}, which its py_method or vmap rule takes")
    substitute = "py_method" if twin else "host"
    return Op(
        name,
        primitive,
        args,
        returns,
        ascend=None if ascend == "None" else ascend,
        description=node["description"].text(),
        serves=node["serves"].names(),
        grouped=node.flag("grouped"),
        twin=twin,
        vmap=vmap,
        routes={"Ascend": substitute if ascend == "None" else "pyboost", "CPU": "pyboost", "GPU": substitute},
    )


def _read_routes(node: Node, op: Op) -> dict[str, str]:
    routes = {device: node[device].choice(ROUTES) for device in DEVICES}
    for device, route in routes.items():
        if route == "pyboost" and op.routes[device] != route:
            node[device].fail(f"{op.name} has no {device} kernel")
        if route == "host" and op.twin:
            node[device].fail("the host route is for an op that has no py_method")
    if "py_method" in node.value or "py_method" in routes.values():
        if not op.twin:
            node["py_method"].fail(f"no module of ms_ops_gnn/_fallback defines {op.name}")
        node["py_method"].choice([op.name])
    return routes


def _read_api(path: Path, ops: dict[str, Op], functions: dict[str, Function], earlier: list[Api]) -> Api:
    node = load(path, path.stem)
    if path.stem not in functions:
        node.fail("no module of ms_ops_gnn/_functions defines this function")
    node.has_keys(["op_yaml", *DEVICES, "interface"], ["py_method", "alias"])
    op = ops[node["op_yaml"].choice(ops)]
    if path.stem not in op.serves:
        node["op_yaml"].fail(f"its `serves` does not name {path.stem}")
    routes = _read_routes(node, op)
    for other in earlier:
        for device in DEVICES:
            if other.op is op and other.routes[device] != routes[device]:
                node[device].fail(f"differs from {other.name}'s, and {op.name} has one route on a device")
    words = [Node(word.strip(), node.file, node["interface"].key) for word in str(node["interface"].value).split(",")]
    interfaces = frozenset(word.choice(["tensor", "function"]) for word in words)
    alias = node["alias"].identifier() if "alias" in node.value else path.stem
    return Api(path.stem, functions[path.stem].module, alias, interfaces, op, routes)


def _find_functions(package: Path) -> dict[str, Function]:
    return {
        statement.name: Function(path.stem, statement.name, tuple(arg.arg for arg in statement.args.args))
        for path in sorted(package.glob("*.py"))
        for statement in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(statement, ast.FunctionDef)
    }


def read_definitions(root: Path) -> tuple[list[Op], list[Api]]:
    """Every primitive and public function defined under `root`, sorted by name."""
    functions = _find_functions(root / "ms_ops_gnn/_functions")
    py_methods = _find_functions(root / "ms_ops_gnn/_fallback")
    # The rules' helpers are there too, and an op may have the name of one.
    in_vmap = _find_functions(root / "ms_ops_gnn/_vmap")
    vmaps = {name: function for name, function in in_vmap.items() if function.parameters[:2] == ("batch", "run")}
    ops: dict[str, Op] = {}
    for path in sorted((root / "op_def").glob("*.yaml")):
        if not path.name.endswith("_op.yaml"):
            raise SchemaError(f"op_def/{path.name}: the file name must end in _op.yaml")
        op = _read_op(path, root, py_methods, vmaps)
        if any(other.primitive == op.primitive for other in ops.values()):
            raise SchemaError(f"op_def/{path.name}: {op.name}.class.name: {op.primitive} is taken")
        for served in op.serves:
            if not (root / f"api_def/{served}.yaml").exists():
                raise SchemaError(f"op_def/{path.name}: {op.name}.serves: {served} has no api_def")
        ops[path.name] = op
    apis: list[Api] = []
    for path in sorted((root / "api_def").glob("*.yaml")):
        apis.append(_read_api(path, ops, functions, apis))
    # An op that no api_def names keeps its kernels' routes.
    chosen = {api.op.name: api.routes for api in apis}
    return [replace(op, routes=chosen.get(op.name, op.routes)) for op in ops.values()], apis
