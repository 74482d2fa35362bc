"""Writes the Python that follows from the YAMLs. MindSpore compiles it, so every signature is spelled out."""

from __future__ import annotations

from collections.abc import Iterable

from .schema import Api, Arg, Op, Overload, telling_positions

HEADER = "# Generated from op_def/ and api_def/ by tools/generate.py. Do not edit.\n"


def _names(op: Op) -> str:
    return ", ".join(arg.name for arg in op.inputs)


def _signature(op: Op) -> str:
    """The arguments in their order, with the struct's defaults after the last tensor that is required."""
    required = max(i for i, arg in enumerate(op.inputs) if arg.dtype == "tensor" and not arg.optional)
    return ", ".join(arg.name if i <= required else f"{arg.name}={_default(arg)!r}" for i, arg in enumerate(op.inputs))


def _default(arg: Arg) -> object:
    return None if arg.optional else {"int": 0, "float": 0.0, "bool": False, "str": "", "tuple[int]": ()}[arg.dtype]


def _primitive(op: Op) -> str:
    tuples = "    _takes_tuples = True\n" if any(arg.dtype == "tuple[int]" for arg in op.args) else ""
    return f"""

class {op.primitive}(GnnPrimitive):
    _eager = _C.{op.name}
{tuples}

{op.name} = {op.primitive}()
{op.name}_on_host = {op.primitive}().on_host()
"""


def primitives(ops: list[Op]) -> str:
    return f"{HEADER}from .. import _C\nfrom .._primitive import GnnPrimitive\n" + "".join(map(_primitive, ops))


def _bprop(op: Op) -> str:
    tensors = [arg.name for arg in op.args if arg.dtype == "tensor"]
    grads = ", ".join(
        f"or_zeros(grads[{tensors.index(arg.name)}], {arg.name})" if arg.name in tensors else f"zeros({arg.name})"
        for arg in op.args
    )
    return f"""

def {op.name}(rule):
    def bprop({_names(op)}, caller, out, dout):
        grads = rule({(True,) * len(tensors)}, {_names(op)}, caller, out, dout) if rule else {(None,) * len(tensors)}
        return {grads}

    return bprop
"""


def bprops(ops: list[Op]) -> str:
    """For each op, the adapter from a gradient rule to the signature that MindSpore's graph autodiff calls."""
    return f"{HEADER}from .._gradients.zeros import or_zeros, zeros\n" + "".join(map(_bprop, ops))


def _route(name: str, op: Op, py_method: tuple[str, str] | None, caller: str, number: int = 0) -> str:
    """The route alone decides the outer branch: a graph compiles both sides of a test that it leaves open."""
    args = f"{_names(op)}, {caller}"
    # A graph would refuse anything but a Tensor before the shape rule could say which function was called.
    are_tensors = " ".join(
        f"isinstance({arg.name}, {'(Tensor, NoneType)' if arg.optional else 'Tensor'}),"
        for arg in op.inputs
        if arg.dtype == "tensor"
    )

    def call(primitive: str, indent: str) -> str:
        return f"""{indent}are_tensors = ({are_tensors})
{indent}if not is_constant(are_tensors) or False not in are_tensors or check_arguments("{op.name}", {args}):
{indent}    return primitives.{primitive}({args})
{indent}return None"""

    if py_method:
        otherwise = f'    return _py_{py_method[1]}(*checked_arguments("{op.name}", {caller}, {_names(op)}))'
    else:
        otherwise = call(f"{op.name}_on_host", " " * 4)
    return f"""

def {name}({"caller, " * (caller == "caller")}{_signature(op)}):
    if is_native({caller}, {number}):
{call(op.name, " " * 8)}
{otherwise}
"""


def _matches(overload: Overload, later: tuple[Overload, ...]) -> str:
    """The test that a call is for `overload` and for none after it."""
    inputs = overload.op.inputs
    tests = [f"len(args) == {len(inputs)}"]
    for other in later:
        if len(other.op.inputs) == len(inputs):
            i = telling_positions(overload.op, other.op)[0]
            tests.append(f"{'' if inputs[i].dtype == 'tensor' else 'not '}isinstance(args[{i}], Tensor)")
    return " and ".join(tests)


def _routes_of(api: Api) -> str:
    names = [api.name] if len(api.overloads) == 1 else [f"_{api.name}_{i}" for i in range(len(api.overloads))]
    text = "".join(_route(names[i], o.op, o.py_method, f'"{api.name}"', i) for i, o in enumerate(api.overloads))
    if len(api.overloads) == 1:
        return text
    text += f"\n\ndef {api.name}(*args):\n"
    for i, overload in enumerate(api.overloads):
        text += f"    if {_matches(overload, api.overloads[i + 1 :])}:\n        return {names[i]}(*args)\n"
    return text + f'    raise TypeError("{api.name}: no overload takes these arguments")\n'


def _routing_module(py_methods: Iterable[tuple[str, str] | None], functions: Iterable[str]) -> str:
    imports = "".join(f"from .._fallback.{m} import {f} as _py_{f}\n" for m, f in sorted(set(filter(None, py_methods))))
    return f"""{HEADER}from mindspore import Tensor
from mindspore.ops import isconstant as is_constant

{imports}from .._fallback.arguments import checked_arguments
from .._routing import check_arguments, is_native
from . import primitives

NoneType = type(None)
{"".join(functions)}"""


def routes(apis: list[Api]) -> str:
    """For each public function, the call that picks an overload by its arguments and a route by the device."""
    return _routing_module((overload.py_method for api in apis for overload in api.overloads), map(_routes_of, apis))


def stages(ops: list[Op]) -> str:
    """For each op, a call that is one stage of the public function `caller`, and takes that function's route."""
    return _routing_module((op.twin for op in ops), (_route(op.name, op, op.twin, "caller") for op in ops))


def exports(apis: list[Api]) -> str:
    imports = "".join(f"from .._functions.{api.module} import {api.name}\n" for api in apis)
    return f"{HEADER}{imports}\n__all__ = {[api.name for api in apis]}\n"


def tables(ops: list[Op], apis: list[Api]) -> str:
    def table(name: str, rows: dict[str, object]) -> str:
        return f"\n{name} = {{\n" + "".join(f"    {key!r}: {value!r},\n" for key, value in rows.items()) + "}\n"

    def installed(interface: str) -> dict[str, object]:
        return {api.alias: api.name for api in apis if interface in api.interfaces}

    return (
        HEADER
        + table("PRIMITIVES", {op.name: op.primitive for op in ops})
        + table("ARGUMENTS", {op.name: {arg.name: arg.dtype for arg in op.args} for op in ops})
        + table("DIFFERENTIABLE", {op.name: [r.name for r in op.returns if r.differentiable] for op in ops})
        + table("SERVES", {op.name: op.serves for op in ops})
        + table("SIZES", {op.name: [i for i, arg in enumerate(op.args) if arg.from_tensor] for op in ops})
        + table("ROUTES", {api.name: [(o.op.name, o.routes, bool(o.py_method)) for o in api.overloads] for api in apis})
        + table("FUNCTIONS", installed("function"))
        + table("METHODS", installed("tensor"))
    )
