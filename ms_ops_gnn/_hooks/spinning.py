"""On CPU, has the calling thread do the work of MindSpore's queues: see kernel/pyboost/hooks/spinning.h."""

from __future__ import annotations

import os

from .. import _C

_KEEP = os.environ.get("MS_OPS_GNN_KEEP_QUEUES", "")
if _KEEP not in ("", "0", "1"):
    raise ValueError(f"ms_ops_gnn: MS_OPS_GNN_KEEP_QUEUES must be 0, 1 or unset, got {_KEEP!r}")

followed = ""
_is_on_caller = False


def follow(device: str) -> None:
    """On any other device the queues keep it busy, so a program that moves to one gets them back."""
    global followed, _is_on_caller
    is_wanted = device == "CPU" and _KEEP != "1"
    if is_wanted == _is_on_caller or _C.run_on_caller(is_wanted):
        followed, _is_on_caller = device, is_wanted
