"""Tells code whether it is being compiled or run eagerly."""

from __future__ import annotations

from typing import Any

from mindspore.ops.primitive import PrimitiveWithInfer


class _IsCompiling(PrimitiveWithInfer):
    """A graph asks while it compiles, and keeps only the branch that it takes."""

    def __init__(self) -> None:
        super().__init__("GnnIsCompiling")
        self.set_const_prim(True)

    def __call__(self) -> bool:
        return False

    def __infer__(self) -> dict[str, Any]:
        return {"dtype": None, "shape": None, "value": True}


is_compiling = _IsCompiling()
