"""Reads and checks op_def/ and api_def/. A mistake raises SchemaError with its file and key."""

from __future__ import annotations

import ast
import keyword
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml

DEVICES = ("Ascend", "CPU", "GPU")
ARG_TYPES = ("tensor", "int", "float", "bool", "str")
ROUTES = ("pyboost", "py_method", "None")


class SchemaError(Exception):
    """A YAML that the build cannot use."""


@dataclass(frozen=True)
class Arg:
    name: str
    dtype: str
    optional: bool
    from_tensor: bool


@dataclass(frozen=True)
class Op:
    name: str
    primitive: str
    args: tuple[Arg, ...]
    returns: tuple[str, ...]
    ascend: str | None

    @property
    def struct(self) -> str:
        return self.name.title().replace("_", "")

    @property
    def inputs(self) -> tuple[Arg, ...]:
        """The arguments without the closing `caller`, which the route supplies."""
        return self.args[:-1]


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


@dataclass(frozen=True)
class _Node:
    """A YAML value that knows where it came from."""

    value: Any
    file: str
    key: str = ""

    def fail(self, problem: str) -> NoReturn:
        raise SchemaError(f"{self.file}: {self.key or 'top level'}: {problem}")

    def __getitem__(self, key: Any) -> _Node:
        value = self.value[key] if isinstance(self.value, list) else self.value.get(key)
        return _Node(value, self.file, f"{self.key}.{key}".lstrip("."))

    def items(self) -> list[tuple[str, _Node]]:
        if not isinstance(self.value, dict) or not self.value:
            self.fail("expected a mapping with at least one key")
        for key in self.value:
            _Node(key, self.file, self[key].key).identifier()
        return [(key, self[key]) for key in self.value]

    def has_keys(self, required: Collection[str], optional: Collection[str] = ()) -> None:
        if not isinstance(self.value, dict):
            self.fail("expected a mapping")
        for key in self.value:
            if key not in required and key not in optional:
                self[key].fail(f"unknown key; expected one of {', '.join([*required, *optional])}")
        for key in required:
            if key not in self.value:
                self[key].fail("missing")

    def choice(self, choices: Collection[str]) -> str:
        if str(self.value) not in choices:
            self.fail(f"got {self.value!r}; expected one of {', '.join(choices)}")
        return str(self.value)

    def identifier(self) -> str:
        if not isinstance(self.value, str) or not self.value.isidentifier() or keyword.iskeyword(self.value):
            self.fail(f"got {self.value!r}; expected a name")
        return self.value


class _Loader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys and says nothing."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for key, _ in node.value:
            if keys.count(key.value) > 1:
                raise yaml.YAMLError(f"{key.value}: appears twice")
        return super().construct_mapping(node, deep)


def _load(path: Path, name: str) -> _Node:
    file = f"{path.parent.name}/{path.name}"
    try:
        top = _Node(yaml.load(path.read_text(encoding="utf-8"), _Loader), file)
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise SchemaError(f"{file}: {error}") from None
    top.has_keys([name])
    return top[name]


def _read_arg(name: str, node: _Node) -> Arg:
    node.has_keys(["dtype"], ["default", "type_cast"])
    dtype = node["dtype"].choice(ARG_TYPES)
    if "default" in node.value:
        node["default"].choice(["None"])
    if "type_cast" in node.value:
        node["type_cast"].choice(["tensor"])
        node["dtype"].choice(["int"])
    return Arg(name, dtype, "default" in node.value, "type_cast" in node.value)


def _read_op(path: Path, root: Path) -> Op:
    name = path.name.removesuffix("_op.yaml")
    node = _load(path, name)
    node.has_keys(["args", "returns", "class", "dispatch"])
    args = tuple(_read_arg(*item) for item in node["args"].items())
    if args[-1] != Arg("caller", "str", False, False):
        node["args"].fail("the last argument must be `caller`, a str: error messages start with it")
    for _, result in node["returns"].items():
        result.has_keys(["dtype"])
        result["dtype"].choice(["tensor"])
    node["class"].has_keys(["name"])
    primitive = node["class"]["name"].identifier()
    if not primitive.startswith("Gnn"):
        node["class"]["name"].fail("must start with Gnn: primitive names are shared with all of MindSpore")
    dispatch = node["dispatch"]
    dispatch.has_keys(["enable"], ["Ascend"])
    dispatch["enable"].choice(["True"])
    struct = name.title().replace("_", "")
    ascend = dispatch["Ascend"].choice([f"{struct}Ascend", "None"])
    for needed in (f"kernel/common/ops/{name}.h", f"infer/{name}_func_impl.cc"):
        if not (root / needed).exists():
            node.fail(f"{needed} is missing")
    return Op(name, primitive, args, tuple(node["returns"].value), None if ascend == "None" else ascend)


def _read_overload(node: _Node, ops: dict[str, Op], py_methods: dict[str, str]) -> Overload:
    node.has_keys(["op_yaml", *DEVICES, "interface"], ["py_method", "alias"])
    op = ops[node["op_yaml"].choice(ops)]
    routes = {device: node[device].choice(ROUTES) for device in DEVICES}
    for device, has_kernel in (("Ascend", op.ascend is not None), ("GPU", False)):
        if routes[device] == "pyboost" and not has_kernel:
            node[device].fail(f"{op.name} has no {device} kernel")
    if "py_method" not in node.value and "py_method" not in routes.values():
        return Overload(op, None, routes)
    py_method = node["py_method"].identifier()
    if py_method not in py_methods:
        node["py_method"].fail(f"no module of ms_ops_gnn/_fallback defines {py_method}")
    return Overload(op, (py_methods[py_method], py_method), routes)


def _read_interfaces(node: _Node) -> frozenset[str]:
    words = [_Node(word.strip(), node.file, node.key) for word in str(node.value).split(",")]
    return frozenset(word.choice(["tensor", "function"]) for word in words)


def telling_positions(first: Op, second: Op) -> list[int]:
    """The positions at which one op needs a Tensor and the other cannot take one."""

    def differ(a: Arg, b: Arg) -> bool:
        return a.dtype == "tensor" and not a.optional and b.dtype != "tensor" and not b.from_tensor

    return [i for i, (a, b) in enumerate(zip(first.inputs, second.inputs)) if differ(a, b) or differ(b, a)]


def _read_api(path: Path, ops: dict[str, Op], functions: dict[str, str], py_methods: dict[str, str]) -> Api:
    node = _load(path, path.stem)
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
    ops: dict[str, Op] = {}
    for path in sorted((root / "op_def").glob("*.yaml")):
        if not path.name.endswith("_op.yaml"):
            raise SchemaError(f"op_def/{path.name}: the file name must end in _op.yaml")
        op = _read_op(path, root)
        if any(other.primitive == op.primitive for other in ops.values()):
            raise SchemaError(f"op_def/{path.name}: {op.name}.class.name: {op.primitive} is taken")
        ops[path.name] = op
    functions = _find_functions(root / "ms_ops_gnn/_functions")
    py_methods = _find_functions(root / "ms_ops_gnn/_fallback")
    apis = [_read_api(path, ops, functions, py_methods) for path in sorted((root / "api_def").glob("*.yaml"))]
    return list(ops.values()), apis
