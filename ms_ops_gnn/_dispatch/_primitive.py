"""The base class of the generated Primitives."""

from __future__ import annotations

from typing import Any

from mindspore.ops.primitive import Primitive, prim_arg_register

from .._mindspore import jit_context


class GnnPrimitive(Primitive):
    """A native node in a graph, and a pyboost call outside one."""

    _eager: Any
    _takes_tuples = False

    @prim_arg_register
    def __init__(self) -> None:
        self._run = self._eager.run
        if self._takes_tuples:  # or a CPU graph would make each item an argument of its own
            self.add_prim_attr("input_real_tuple", True)

    def on_host(self) -> GnnPrimitive:
        """Makes this instance run the CPU kernel, whatever the current device is."""
        self._run = self._eager.run_on_host
        return self.set_device("CPU")

    def __call__(self, *args: Any) -> Any:
        tracer = jit_context()
        if tracer is None:
            return self._run(*args)
        if tracer.compiled:
            return tracer.default_output()
        return tracer.run_op(self, self._run(*args), *args)
