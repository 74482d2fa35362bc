"""Installs the hooks of kernel/pyboost/hooks that wait for the package's first call."""

from __future__ import annotations

import functools

from .. import _C

has_been_called = False


def _require(is_installed: bool, fault: str) -> None:
    if not is_installed:
        raise RuntimeError(
            f"ms_ops_gnn cannot attach to this build of MindSpore, where {fault}. Install a release that it supports, "
            "from PyPI, and then ms_ops_gnn again."
        )


@functools.cache
def keep_view_history() -> None:
    _require(_C.keep_view_history(), "an eager gradient through a view could be wrong")


def note_first_call() -> None:
    """Early enough: both act when a backward pass or a graph runs, whatever was recorded or compiled before."""
    global has_been_called
    keep_view_history()
    _require(_C.keep_weights_fresh(), "ms.jit could go on with the weights from before a set_data")
    has_been_called = True
