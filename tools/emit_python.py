"""Writes the Python that follows from the YAMLs. MindSpore compiles it, so every signature is spelled out."""

from __future__ import annotations

from .schema import Api, Arg, Op

HEADER = "# Generated from op_def/ and api_def/ by tools/generate.py. Do not edit.\n"


def _names(op: Op) -> str:
    return ", ".join(arg.name for arg in op.inputs)


def _signature(op: Op) -> str:
    """The struct's defaults follow the last tensor that is required.

    Only what is always constant is keyword-only, since MindSpore can compile no other keyword in a bprop.
    """
    required = max(i for i, arg in enumerate(op.inputs) if arg.dtype == "tensor" and not arg.optional)
    spelled = {arg: arg.name if i <= required else f"{arg.name}={_default(arg)!r}" for i, arg in enumerate(op.inputs)}
    keywords = [text for arg, text in spelled.items() if arg.is_constant]
    positions = [text for arg, text in spelled.items() if not arg.is_constant]
    return ", ".join(["caller", *positions, *(["*", *keywords] if keywords else [])])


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
    imports = "from .. import _C\nfrom .._dispatch._primitive import GnnPrimitive\n"
    return HEADER + imports + "".join(map(_primitive, ops))


def _bprop(op: Op) -> str:
    tensors = [arg.name for arg in op.args if arg.dtype == "tensor"]
    grads = ", ".join(
        f"or_zeros(grads[{tensors.index(arg.name)}], {arg.name})" if arg.name in tensors else f"zeros({arg.name})"
        for arg in op.args
    )
    # A graph cannot know, going forward, that it will be differentiated.
    with_winners = f"""        if reduce in (MIN, MAX) and not with_arg:
            out = primitives.{op.name}({_names(op).replace("with_arg", "True")}, caller)
"""
    return f"""

def {op.name}(rule):
    def bprop({_names(op)}, caller, out, dout):
{with_winners if Arg("with_arg", "bool") in op.args else ""}\
        grads = rule({(True,) * len(tensors)}, {_names(op)}, caller, out, dout) if rule else {(None,) * len(tensors)}
        return {grads}

    return bprop
"""


def bprops(ops: list[Op]) -> str:
    """For each op, the adapter from a gradient rule to the signature that MindSpore's graph autodiff calls."""
    imports = (
        "from .._enums import MAX, MIN\nfrom .._gradients.zeros import or_zeros, zeros\nfrom . import primitives\n"
    )
    return HEADER + imports + "".join(map(_bprop, ops))


def _batched(op: Op) -> str:
    """What a call does when some argument is batched."""
    names, tensors = [arg.name for arg in op.args], [arg.name for arg in op.args if arg.dtype == "tensor"]
    if op.vmap is None:
        sizes = [name for name in names if name.endswith("size")]
        absent = " or ".join(f"{name}[0] is None" for name in sizes or {"num_nodes"} & {*names}) or "False"
        unsized = f'"{"size" if sizes else "num_nodes"}" if {absent} else ""'
        return f"return for_each_example(_examples, primitive, ({', '.join(names)}), {unsized})"
    named = op.vmap.parameters[2:]
    changed = [name for name in named if name != "caller"]
    values = ", ".join(f"new_{name}" if name in changed else f"{name}[0]" for name in names)
    given = ", ".join(name if name in tensors else f"{name}[0]" for name in named)
    transposed = "t_indptr, t_indices, t_perm"
    keep = f"{transposed} = kept_transposed({transposed}, ({', '.join(tensors)}))\n        " * ("t_perm" in names)
    return f"""{keep}def run({", ".join(f"new_{name}" for name in changed)}):
            return primitive({values})

        return _{op.name}(_examples, run, {given})"""


def _vmap(op: Op) -> str:
    return f"""

def {op.name}(primitive, _examples):
    def call({_names(op)}, caller):
        if is_unbatched(({"".join(f"{arg.name}[1], " for arg in op.args)})):
            return vmap_bind_all_none(primitive({", ".join(f"{arg.name}[0]" for arg in op.args)}))
        {_batched(op)}

    return call
"""


def vmaps(ops: list[Op]) -> str:
    """For each op, the adapter from its vmap rule to what MindSpore calls. A loop over arguments compiles slowly."""
    rules = "".join(f"from .._vmap.{op.vmap.module} import {op.name} as _{op.name}\n" for op in ops if op.vmap)
    return f"""{HEADER}from mindspore.ops._vmap.vmap_base import vmap_bind_all_none

{rules}from .._vmap.each import for_each_example
from .._vmap.rule import is_unbatched, kept_transposed
{"".join(map(_vmap, ops))}"""


def _route(op: Op) -> str:
    """The route alone decides the outer branch: a graph compiles both sides of a test that it leaves open."""
    args, is_native = f"{_names(op)}, caller", f'is_native("{op.name}", caller)'
    # A graph would refuse anything but a Tensor before the shape rule could say which function was called.
    are_tensors = " ".join(
        f"isinstance({arg.name}, {'(Tensor, NoneType)' if arg.optional else 'Tensor'}),"
        for arg in op.inputs
        if arg.dtype == "tensor"
    )
    if op.twin:
        choice = f"""if not {is_native}:
        {args} = checked_arguments("{op.name}", caller, {_names(op)})
        return _py_{op.name}({", ".join(op.twin.parameters)})
    primitive = primitives.{op.name}"""
    else:
        choice = f"primitive = primitives.{op.name} if {is_native} else primitives.{op.name}_on_host"
    # A graph knows nothing of a tensor that NumPy made inside it, and gives each op that takes one a gradient of zero.
    untyped = "raise TypeError(untyped_message(caller))" if op.differentiable else f"return primitive({args})"
    return f"""

def {op.name}({_signature(op)}):
    {choice}
    if not is_compiling():
        return primitive({args})
    are_tensors = ({are_tensors})
    if not is_constant(are_tensors):
        {untyped}
    if False not in are_tensors or check_arguments("{op.name}", {args}):
        return primitive({args})
    return None
"""


def routes(ops: list[Op]) -> str:
    """For each op, the one call of it, which takes the current device's route."""
    twins = "".join(f"from .._fallback.{op.twin.module} import {op.name} as _py_{op.name}\n" for op in ops if op.twin)
    return f"""{HEADER}from mindspore import Tensor
from mindspore.ops import isconstant as is_constant

from .._tensors._compiling import is_compiling
{twins}from .._fallback.arguments import checked_arguments
from .._dispatch._routing import check_arguments, is_native, untyped_message
from . import primitives

NoneType = type(None)
{"".join(map(_route, ops))}"""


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
        + table("ROUTES", {op.name: op.routes for op in ops})
        + table("PY_METHODS", {op.name: op.twin is not None for op in ops})
        + table("FUNCTIONS", installed("function"))
        + table("METHODS", installed("tensor"))
    )
