"""Makes a repeated call of a traced function forget its arguments, as one that was captured from source does.

MindSpore keeps their shapes by address. Bytecode capture then gives them to any new Tensor at that address.
"""

from __future__ import annotations

from typing import Any

from .._mindspore import jit_trace


def install() -> None:
    begin = jit_trace._jit_trace_begin

    def begin_and_forget(*args: Any, **kwargs: Any) -> bool:
        is_new: bool = begin(*args, **kwargs)
        if not is_new:
            jit_trace._jit_executor.clear_compile_arguments_resource()
        return is_new

    jit_trace._jit_trace_begin = begin_and_forget
