"""Chooses between a primitive's kernel and its substitute, py_method or host, as api_def says for the device."""

from __future__ import annotations

import os
import warnings
from typing import Any

import mindspore as ms
from mindspore._c_expression import JitExecutor_, TensorPy
from mindspore.ops.primitive import PrimitiveWithInfer

from .. import _C
from .._generated.tables import PY_METHODS, ROUTES, SIZES
from .._hooks import native, spinning

_FORCED = os.environ.get("MS_OPS_GNN_ROUTE", "")
if _FORCED not in ("", "py_method"):
    raise ValueError(f"ms_ops_gnn: MS_OPS_GNN_ROUTE must be 'py_method' or unset, got {_FORCED!r}")

_devices_with_kernels = {"CPU"}
_announced: set[tuple[str, str]] = set()


def add_device(device: str) -> None:
    """Declares that the kernels of `device` are loaded."""
    _devices_with_kernels.add(device)


def _name(caller: str) -> str:
    """Without its words for a bad index: see kernel/common/error.h."""
    return caller.partition(": ")[0]


@ms.constexpr
def untyped_message(caller: str) -> str:
    return (
        f"{_name(caller)}: an argument was computed by NumPy or other Python code inside this graph, so the call would "
        "have no gradient. Compute it outside the compiled function, and pass it in."
    )


def _is_native(op: str, caller: str) -> bool:
    if not native.has_been_called:
        native.note_first_call()
    device = _C.device()
    if device != spinning.followed:
        spinning.follow(device)
    if not _FORCED and ROUTES[op][device] == "pyboost" and device in _devices_with_kernels:
        return True
    how = "made of stock MindSpore ops" if PY_METHODS[op] else "through the host's CPU"
    if (device, how) not in _announced:
        _announced.add((device, how))
        cause = "MS_OPS_GNN_ROUTE asks for it" if _FORCED else f"this build has no {device} kernel for {_name(caller)}"
        warnings.warn(f"ms_ops_gnn is taking its slow route, {how}: {cause}", stacklevel=2)
    return False


def _ge_setting() -> str:
    """The setting that gives the graph being compiled to GE, and what to write instead. The graph's own comes first."""
    config = JitExecutor_.get_instance().get_jit_config()
    if "backend" not in config:
        is_ge = ms.get_context("jit_level") == "O2"
        return 'Replace jit_level="O2" with "O0" in ms.set_context' if is_ge else ""
    if config["backend"] != "GE":
        return ""
    if config.get("jit_level") == "O2":
        return 'Replace jit_level="O2" with "O0" in the JitConfig'
    return 'Replace backend="GE" with "ms_backend" in ms.jit or the JitConfig'


class _IsNative(PrimitiveWithInfer):
    """A graph asks while it compiles, and keeps only the branch that it takes."""

    def __init__(self) -> None:
        super().__init__("GnnIsNative")
        self.set_const_prim(True)
        self.add_prim_attr("constexpr_prim", True)
        self.add_prim_attr("forbid_reuse_result", True)

    __call__ = staticmethod(_is_native)

    def __infer__(self, op: dict[str, Any], caller: dict[str, Any]) -> dict[str, Any]:
        # GE has no adapter for our primitives, and cannot call the host for the other route's index checks.
        if _C.device() == "Ascend" and (setting := _ge_setting()):
            raise RuntimeError(f"{_name(caller['value'])}: ms_ops_gnn cannot run on the GE backend. {setting}")
        return {"dtype": None, "shape": None, "value": _is_native(op["value"], caller["value"])}


is_native = _IsNative()


def _stand_in(abstract: dict[str, Any], is_size: bool) -> Any:
    """What the shape rule is shown for an argument of a graph. An ellipsis is a number that is not known yet."""
    if isinstance(abstract["dtype"], type(ms.dtype.tensor_type)):
        return ... if is_size else TensorPy(dtype=abstract["dtype"].element_type(), shape=list(abstract["shape"]))
    if isinstance(abstract["dtype"], tuple):
        items = abstract["value"] or (None,) * len(abstract["dtype"])
        return tuple(... if item is None else item for item in items)
    is_open = abstract["value"] is None and isinstance(abstract["dtype"], ms.dtype.typing.Number)
    return ... if is_open else abstract["value"]


class _CheckArguments(PrimitiveWithInfer):
    """Runs an op's C++ shape rule and gives True. In a graph it does so while compiling, and leaves no node."""

    def __init__(self) -> None:
        super().__init__("GnnCheckArguments")
        self.set_const_prim(True)

    def __call__(self, op: str, *args: Any) -> bool:
        getattr(_C, op).check(*args)
        return True

    def __infer__(self, op: dict[str, Any], *args: dict[str, Any]) -> dict[str, Any]:
        name = op["value"]
        self(name, *(_stand_in(arg, position in SIZES[name]) for position, arg in enumerate(args)))
        return {"dtype": None, "shape": None, "value": True}


check_arguments = _CheckArguments()
