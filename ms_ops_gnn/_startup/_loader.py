"""Loads the extension, or says what to run when this environment cannot."""

from __future__ import annotations

import importlib
import os
from importlib import metadata

_REBUILD = "pip install --force-reinstall --no-deps --no-cache-dir ."


def _check_numpy() -> None:
    import numpy

    if int(numpy.__version__.split(".")[0]) >= 2:
        raise ImportError(
            f"MindSpore's wheel is built against NumPy 1, and its first operator fails with NumPy {numpy.__version__}. "
            "Run: pip install 'numpy<2'"
        )


def _check_mindspore(built_for: str) -> None:
    try:
        installed = metadata.version("mindspore")
    except metadata.PackageNotFoundError:
        raise ImportError(f"ms_ops_gnn needs MindSpore. Run: pip install mindspore=={built_for}") from None
    if installed != built_for:
        raise ImportError(
            f"ms_ops_gnn was built for MindSpore {built_for}, but {installed} is installed, and their C++ interfaces "
            f"differ. Run: pip install mindspore=={built_for} (or rebuild, in a checkout: {_REBUILD})"
        )


def _try_untested(caveat: str) -> None:
    """The hooks rest on MindSpore's private parts, which a new version may change and still compile."""
    if os.environ.get("MS_OPS_GNN_UNTESTED_MINDSPORE") != "1":
        raise ImportError(
            f"{caveat} Install one of those, and then ms_ops_gnn again. To try this one, set "
            "MS_OPS_GNN_UNTESTED_MINDSPORE=1."
        )
    try:
        importlib.import_module("._install", __package__)
    except (AttributeError, ImportError) as error:
        raise ImportError(f"This MindSpore lacks a part that ms_ops_gnn needs ({error}). {caveat}") from error


def load() -> None:
    try:
        from .._generated.build_info import CAVEAT, MINDSPORE_VERSION
    except ImportError:
        raise ImportError(
            "ms_ops_gnn was imported from a checkout that is not built. Run `pip install -e .` there, "
            "or leave the checkout to use an installed copy."
        ) from None
    _check_numpy()
    _check_mindspore(MINDSPORE_VERSION)
    # The extension links to MindSpore's libraries by name alone, so they must be loaded first.
    importlib.import_module("mindspore")
    try:
        extension = importlib.import_module(".._C", __package__)
    except ImportError as error:
        advice = CAVEAT or f"In a checkout, run: {_REBUILD}"
        raise ImportError(
            f"ms_ops_gnn's extension does not fit this Python or this MindSpore build. {advice}"
        ) from error
    if CAVEAT:
        _try_untested(CAVEAT)
    # These raise for a wrong environment variable: better now than in the first operator.
    extension.instruction_set()
    extension.get_num_threads()
