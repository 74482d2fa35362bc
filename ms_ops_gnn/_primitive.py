"""The base class of the generated Primitives."""

from typing import Any

from mindspore.ops.primitive import Primitive, prim_arg_register

from ._mindspore import jit_context


class GnnPrimitive(Primitive):
    """A native node in a graph, and a pyboost call outside one."""

    _eager: Any

    @prim_arg_register
    def __init__(self) -> None:
        pass

    def __call__(self, *args: Any) -> Any:
        tracer = jit_context()
        if tracer is None:
            return self._eager.run(*args)
        if tracer.compiled:
            return tracer.default_output()
        return tracer.run_op(self, self._eager.run(*args), *args)
