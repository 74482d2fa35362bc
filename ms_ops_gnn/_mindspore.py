"""Everything in Python that depends on MindSpore's version."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable
from functools import partial
from typing import Any

from mindspore.ops.composite import base
from mindspore.ops.function.grad import grad_func

if importlib.util.find_spec("mindspore.graph._parse"):  # from 2.9
    from mindspore.graph import api, jit_trace
    from mindspore.graph._parse import parser, standard_method
    from mindspore.graph.jit_context import jit_context, set_jit_context
else:
    from mindspore._extends.parse import parser, standard_method
    from mindspore.common import api, jit_trace
    from mindspore.common.jit_context import jit_context as _tracer
    from mindspore.common.jit_context import set_jit_context

    def jit_context() -> None:
        """Refuses a trace. One that slices by (6,) and then by (5,) records (6,) twice, and says nothing."""
        if _tracer() is not None:
            raise RuntimeError(
                'ms_ops_gnn: before MindSpore 2.9, ms.jit(capture_mode="trace") can give an operator the arguments of '
                'an earlier one. Use capture_mode="ast", the default.'
            )


__all__ = [
    "api",
    "jit_context",
    "jit_trace",
    "parser",
    "pynative_executor",
    "set_jit_context",
    "standard_method",
    "wrap_recording",
]

pynative_executor = api._pynative_executor

# What runs the forward pass of an eager gradient: one function from 2.9, and two methods before.
_record = getattr(base, "_pynative_func_grad_forward", None)
_methods = {} if _record else {owner: owner._pynative_forward_run for owner in (base.GradOperation, base._Grad)}


def wrap_recording(wrapper: Callable[..., Any]) -> None:
    """Makes each forward pass of an eager gradient of `fn` a call of `wrapper(record, fn, *args, **kwargs)`."""

    def wrap(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, /, *args, **kwargs: wrapper(partial(method, self), *args, **kwargs)

    if _record:
        base._pynative_func_grad_forward = grad_func._pynative_func_grad_forward = partial(wrapper, _record)
    for owner, method in _methods.items():
        owner._pynative_forward_run = wrap(method)
