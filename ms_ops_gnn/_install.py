"""Hooks the package into MindSpore at import."""

from __future__ import annotations

import warnings
from typing import Any

import mindspore as ms

from . import _ascend, _gradients, _method_hook, _vmap
from ._generated import exports, tables


def _add(owner: Any, names: dict[str, str]) -> dict[str, Any]:
    """Sets the functions that `owner` does not have yet, and returns them."""
    added = {}
    for alias, name in names.items():
        if hasattr(owner, alias):
            warnings.warn(f"{owner.__name__}.{alias} exists and is left alone: call ms_ops_gnn.{name}", stacklevel=2)
            continue
        added[alias] = getattr(exports, name)
        setattr(owner, alias, added[alias])
    return added


def install() -> None:
    _gradients.register()
    _vmap.register()
    _add(ms.ops, tables.FUNCTIONS)
    _method_hook.install(_add(ms.Tensor, tables.METHODS))
    _ascend.load()
