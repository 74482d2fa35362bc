"""What the import adds to MindSpore: our names, and the hooks that must be there before our first call."""

from __future__ import annotations

import functools
from typing import Any

import mindspore as ms

from .. import _gradients, _vmap
from .._generated import exports, tables
from .._hooks import methods, replay, rewrite, tape, trace
from .._startup import _ascend
from .._tensors import _seeds


def _missing(owner: Any, names: dict[str, str]) -> dict[str, Any]:
    """A name that the program has given to something else keeps that meaning."""
    return {alias: getattr(exports, name) for alias, name in names.items() if not hasattr(owner, alias)}


@functools.cache
def install() -> None:
    _gradients.register()
    _vmap.register()
    vars(ms.ops).update(_missing(ms.ops, tables.FUNCTIONS))
    methods.install(_missing(ms.Tensor, tables.METHODS))
    tape.install()
    trace.install()
    replay.install(_seeds.mark, _seeds.rewind)
    rewrite.spare_functions()
    _ascend.load()
