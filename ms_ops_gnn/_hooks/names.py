"""Gives distinct names to the parameters of Cells that were appended to two lists.

A CellList or SequentialCell that is empty when it becomes an attribute forgets that name, so two of them both hold a
`0.bias`. MindSpore renames all parameters at the model's first call, too late for an optimiser or a checkpoint.
This does the same as soon as they are listed. Names that are distinct stay, since checkpoints hold them.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from mindspore import Parameter, nn


@functools.cache
def install() -> None:
    stock = nn.Cell.parameters_and_names

    @functools.wraps(stock)
    def parameters_and_names(cell: nn.Cell, name_prefix: str = "", expand: Any = True) -> Iterator[Any]:
        found: list[tuple[str, Parameter]] = list(stock(cell, name_prefix, expand))
        numbered = [parameter.name for _, parameter in found if str(parameter.name)[:1].isdigit()]
        if not name_prefix and len(set(numbered)) < len(numbered):
            for name, parameter in found:
                parameter.name = name
        return iter(found)

    nn.Cell.parameters_and_names = parameters_and_names
