"""Hooks the package into MindSpore at import."""

from __future__ import annotations

import warnings
from typing import Any

import mindspore as ms

from . import _ascend, _gradients, _vmap
from ._generated import exports, tables
from ._hooks import methods, rewrite, tape


def _missing(owner: Any, names: dict[str, str]) -> dict[str, Any]:
    """The functions that `owner` does not have yet."""
    missing = {}
    for alias, name in names.items():
        if hasattr(owner, alias):
            warnings.warn(f"{owner.__name__}.{alias} exists and is left alone: call ms_ops_gnn.{name}", stacklevel=2)
            continue
        missing[alias] = getattr(exports, name)
    return missing


def install() -> None:
    _gradients.register()
    _vmap.register()
    vars(ms.ops).update(_missing(ms.ops, tables.FUNCTIONS))
    methods.install(_missing(ms.Tensor, tables.METHODS))
    tape.install()
    rewrite.spare_functions()
    _ascend.load()
