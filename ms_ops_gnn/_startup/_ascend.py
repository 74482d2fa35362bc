"""Loads the Ascend kernels, where the package was built with them and the machine has the chip that they are for."""

from __future__ import annotations

import atexit
import ctypes
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

import mindspore as ms

from .. import _C
from .._dispatch import _routing
from .._hooks import reads

_kernels: ModuleType | None = None


def _chip() -> str:
    """The NPU's name, or "" without CANN or without an NPU."""
    try:
        get_name = ctypes.CDLL("libascendcl.so").aclrtGetSocName
    except OSError:
        return ""
    get_name.restype = ctypes.c_char_p
    name: bytes = get_name() or b""
    return name.decode()


def _build() -> ModuleType | None:
    """The record of which chip and compiler the kernels were built for, if there are any."""
    if importlib.util.find_spec(".._ascend_C", __package__) is None:
        return None
    build = importlib.import_module(".._generated.ascend_build", __package__)
    return build if build.ARCH else None


def describe() -> str:
    """One line on the state of the Ascend kernels."""
    build = _build()
    if build is None:
        return "not built"
    state = "loaded" if _kernels else "not loaded, since no NPU was found"
    return f"built for {build.ARCH} by {build.COMPILER}; {state}"


def load() -> None:
    """Leaves the CPU kernels usable on a machine with no NPU, and refuses an NPU of another kind."""
    build = _build()
    if build is None or not (chip := _chip()):
        return
    if not chip.startswith(build.CHIPS):
        raise ImportError(
            f"ms_ops_gnn was built for {build.ARCH} (by {build.COMPILER}), but this machine has an {chip}. "
            "Build it again here, with NPU_ARCH unset: pip install --force-reinstall --no-deps --no-cache-dir SOURCE"
        )
    try:
        # The module has no run path, and MindSpore loads this library only when it needs it.
        ctypes.CDLL(str(Path(ms.__file__).parent / "lib" / "plugin" / "libmindspore_ops_ascend.so"))
        kernels = importlib.import_module(".._ascend_C", __package__)
    except (ImportError, OSError) as error:
        raise ImportError(
            f"ms_ops_gnn cannot load its Ascend kernels: {error}. Source the CANN toolkit's set_env.sh; "
            f"they were built by {build.COMPILER}."
        ) from error
    install(kernels, "Ascend")


def install(kernels: ModuleType, device: str) -> None:
    """Makes the module's customize kernels those of `device`."""
    global _kernels
    errors = os.environ.get("MS_OPS_GNN_ASCEND_ERRORS") or "deferred"
    if errors not in ("deferred", "immediate"):
        raise ImportError(f"MS_OPS_GNN_ASCEND_ERRORS must be deferred or immediate, got {errors!r}")
    # An error may be deferred only if a read will raise it.
    kernels.set_immediate_errors(not reads.install(kernels) or errors == "immediate")
    for primitive, kernel in kernels.customize_kernels.items():
        _C.set_customize(device, primitive, kernel)
    _routing.add_device(device)
    _kernels = kernels
    # Registered after MindSpore's own handler, so it runs before the device is shut down.
    atexit.register(_report_at_exit, os.getpid())


def synchronize() -> None:
    """Waits for this package's Ascend kernels, and raises the first index error that has not been raised yet.

    On Ascend a call does not wait for its own index check. Elsewhere it does, and this function does nothing.

    Raises:
        ValueError: An earlier call was given a bad index. The message names that call.
    """
    if _kernels is not None:
        _kernels.synchronize()


def _report_at_exit(pid: int) -> None:
    if os.getpid() != pid:
        return
    try:
        synchronize()
    except ValueError as error:
        print(f"ms_ops_gnn: an index error was never raised: {error}", file=sys.stderr)
