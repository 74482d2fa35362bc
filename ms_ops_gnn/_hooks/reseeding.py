"""Listens to ms.set_seed and ms.manual_seed, which leave no trace when given the same number again."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

from mindspore.common.generator import default_generator


def install(wrapper: Callable[..., Any]) -> None:
    """Makes a part of each of the two a call of `wrapper(original, *args, **kwargs)`."""
    seeds = importlib.import_module("mindspore.common.seed")
    for owner, name in (seeds, "_reset_op_seed"), (default_generator, "manual_seed"):
        setattr(owner, name, partial(wrapper, getattr(owner, name)))
