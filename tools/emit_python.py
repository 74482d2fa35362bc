"""Writes the Python that follows from the YAMLs. MindSpore compiles it, so every signature is spelled out."""

from __future__ import annotations

from .schema import Api, Op, Overload, telling_positions

HEADER = "# Generated from op_def/ and api_def/ by tools/generate.py. Do not edit.\n"


def _names(op: Op) -> str:
    return ", ".join(arg.name for arg in op.inputs)


def _primitive(op: Op) -> str:
    return f"""

class {op.primitive}(GnnPrimitive):
    _eager = _C.{op.name}


{op.name} = {op.primitive}()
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


def _route(name: str, api: Api, number: int) -> str:
    """The route alone decides the outer branch: a graph compiles both sides of a test that it leaves open."""
    overload = api.overloads[number]
    op, args = overload.op.name, f'{_names(overload.op)}, "{api.name}"'
    # A graph would refuse anything but a Tensor before the shape rule could say which function was called.
    are_tensors = "".join(
        f"isinstance({arg.name}, {'(Tensor, NoneType)' if arg.optional else 'Tensor'}), "
        for arg in overload.op.inputs
        if arg.dtype == "tensor"
    )
    checked = f'checked_arguments("{op}", "{api.name}", {_names(overload.op)})'
    py_method = f"_py_{overload.py_method[1]}(*{checked})" if overload.py_method else "None"
    return f"""

def {name}({_names(overload.op)}):
    if is_native("{api.name}", {number}):
        are_tensors = ({are_tensors.rstrip()})
        if not is_constant(are_tensors) or False not in are_tensors or check_arguments("{op}", {args}):
            return primitives.{op}({args})
        return None
    return {py_method}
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
    if len(api.overloads) == 1:
        return _route(api.name, api, 0)
    text = "".join(_route(f"_{api.name}_{i}", api, i) for i in range(len(api.overloads)))
    text += f"\n\ndef {api.name}(*args):\n"
    for i, overload in enumerate(api.overloads):
        text += f"    if {_matches(overload, api.overloads[i + 1 :])}:\n        return _{api.name}_{i}(*args)\n"
    return text + f'    raise TypeError("{api.name}: no overload takes these arguments")\n'


def routes(apis: list[Api]) -> str:
    """For each public function, the call that picks an overload by its arguments and a route by the device."""
    py_methods = sorted({overload.py_method for api in apis for overload in api.overloads if overload.py_method})
    imports = "".join(f"from .._fallback.{module} import {name} as _py_{name}\n" for module, name in py_methods)
    return f"""{HEADER}from mindspore import Tensor
from mindspore.ops import isconstant as is_constant

{imports}from .._fallback.arguments import checked_arguments
from .._routing import check_arguments, is_native
from . import primitives

NoneType = type(None)
{"".join(map(_routes_of, apis))}"""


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
        + table("SIZES", {op.name: [i for i, arg in enumerate(op.args) if arg.from_tensor] for op in ops})
        + table("ROUTES", {api.name: [(o.op.name, o.routes, bool(o.py_method)) for o in api.overloads] for api in apis})
        + table("FUNCTIONS", installed("function"))
        + table("METHODS", installed("tensor"))
    )
