"""Gradient rules, one per differentiable primitive, shared by PyNative and graph mode.

A rule is written in other primitives, so higher derivatives need no more code. Only a kernel leads to the rule of an op
that has a py_method, so that rule calls the bare primitives, by position: a graph compiles routes there three times as
slowly, and keywords a third more slowly. The rule of an op that has none calls routes, and so follows it to the host.
"""

import importlib
import pkgutil

from mindspore.ops._grad_experimental.grad_base import bprop_getters

from .. import _C
from .._generated import bprops, tables
from .rule import RULES


def register() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    for op, primitive in tables.PRIMITIVES.items():
        rule, results = RULES.get(op), tables.DIFFERENTIABLE[op]
        if results and not rule:
            raise ImportError(f"{op}: its result {results[0]} is differentiable, but {__name__} has no rule for it")
        if rule and not results:
            raise ImportError(f"{op}: it has a gradient rule, but its op_def declares no result differentiable")
        bprop = getattr(bprops, op)(rule.function if rule else None)
        bprop_getters.register(primitive)(lambda _, bprop=bprop: bprop)
        if rule:
            getattr(_C, op).set_gradient(rule)
