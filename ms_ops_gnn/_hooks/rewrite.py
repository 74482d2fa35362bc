"""Keeps ms.rewrite, which mixed precision's level O1 uses, out of this package's code.

It copies the source of what a network calls into a new file, loses some of the names that the source needs, and
evaluates both sides of each `and` and `or`.
"""

from __future__ import annotations

from collections.abc import Iterable

from mindspore.rewrite.common import namespace
from mindspore.rewrite.parsers.assign_parser import AssignParser


class _AnyOfOurs:
    """Stands for all the package's functions, in a list that is searched with `in`."""

    def __eq__(self, other: object) -> bool:
        return str(getattr(other, "__module__", "")).startswith("ms_ops_gnn.")


def spare_functions() -> None:
    AssignParser._function_parse_black_list.append(_AnyOfOurs())


def spare_layers(candidates: Iterable[object]) -> None:
    namespace._subtree_black_list.extend(layer for layer in candidates if isinstance(layer, type))
