"""Writes a result into torch_scatter's `out`."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from mindspore import Parameter, Tensor, ops

from .. import _C
from .._mindspore import pynative_executor
from .._tensors._compiling import is_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_VIEW = re.compile("View|Reshape|ExpandDims|Squeeze|Flatten|AsStrided")
_ONLY_INDEXING = "in a gradient, a view that is out must come from indexing, as base[:, :2] does. Or pass a copy"


def takes_out(function: Function) -> Function:
    """A graph does not see a write to a constant that was passed by keyword, so only a wrapper can refuse one."""
    name = function.__name__

    def call(*args: Any, **kwargs: Any) -> Any:
        if "out" in kwargs and is_compiling() and isinstance(kwargs["out"], Tensor) and ops.isconstant(kwargs["out"]):
            raise TypeError(f"{name}: a graph cannot write to a constant that comes as out=. Pass out by position")
        return function(*args, **kwargs)

    # functools.wraps would have MindSpore compile `function` in place of `call`.
    for attribute in ("__name__", "__qualname__", "__doc__"):
        setattr(call, attribute, getattr(function, attribute))
    vars(call)["__signature__"] = inspect.signature(function)
    return cast(Function, call)


@functools.cache
def _writes_reach_bases() -> bool:
    """MindSpore 2.7 gives a view new storage when it is written on CPU."""
    base = ops.zeros((1, 2))
    base.reshape(2).copy_(ops.ones(2))
    return bool(base.asnumpy().any())


def _write_eagerly(caller: str, out: Tensor, result: Tensor) -> None:
    """On CPU, copy_ needs a whole storage, and an item assignment reaches a base only through indexing."""
    root = out
    while root.parent_tensor_ is not None:
        root = root.parent_tensor_
    stored = root.untyped_storage().size() // root.itemsize if _C.device() == "CPU" and out.size else 0
    is_part = stored and (stored != root.size or not root.is_contiguous())
    # MindSpore gets the gradient of a write to any other view wrong.
    if stored and pynative_executor.requires_grad() and (is_part or _VIEW.search(str(root._grad_node))):
        raise ValueError(f"{caller}: {_ONLY_INDEXING}")
    if is_part or (stored and not pynative_executor.requires_grad() and not _writes_reach_bases()):
        whole = ops.auto_generate.as_strided(root, (stored,), (1,), 0)
        values, steps = whole.asnumpy().copy(), [step * out.itemsize for step in out.stride()]
        np.lib.stride_tricks.as_strided(values[out.storage_offset() :], out.shape, steps)[...] = result.asnumpy()
        root.untyped_storage().copy_(Tensor.from_numpy(values).untyped_storage())
    elif not stored or isinstance(root, Parameter) or root._grad_node is not None:
        out[...] = result
    elif root is out:
        out.copy_(result)
        if _VIEW.search(str(out._grad_node)):  # a view of a constant shows only once it is written
            raise ValueError(f"{caller}: {_ONLY_INDEXING}")
    elif pynative_executor.requires_grad():
        # `root` may be a view itself, whose base would not get the history of an item assignment.
        parent = out.parent_tensor_.copy()
        parent[out.index_of_parent_] = result
        _write_eagerly(caller, out.parent_tensor_, parent)
        out.assign_value(result)
    else:
        out[...] = result


def write(caller: str, out: Tensor, result: Tensor) -> Tensor:
    if is_compiling():
        out.copy_(result)  # an item assignment would only rebind the name
    else:
        _write_eagerly(caller, out, result)
    return out
