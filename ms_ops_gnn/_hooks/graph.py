"""Makes MindSpore's compiler build a Graph as a tuple, and read that tuple's fields by name.

Left alone, it would run the constructor, and any unknown attribute of a tuple, as Python, with gradient zero.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import _C
from .._mindspore import parser, standard_method

_PREFIX = "_gnn_graph_"


def compile_as(kind: type, function: Callable[..., Any]) -> None:
    """Compiled code that names `kind` gets `function`."""
    parser.convert_object_map[kind] = function


def add_fields(readers: dict[str, Callable[[Any], Any]]) -> None:
    """`value.name` compiles to `readers[name](value)`, for a tuple that has no field of that name."""
    vars(standard_method).update({_PREFIX + name: reader for name, reader in readers.items()})
    if not _C.add_tuple_attributes({name: _PREFIX + name for name in readers}):
        raise ImportError(
            "ms_ops_gnn.nn cannot attach to the compiler of this build of MindSpore. Install a release that it "
            "supports, from PyPI, and then ms_ops_gnn again."
        )
