"""Compiles a function again when a Graph that it read has been replaced, or a Cell has changed its training mode.

To MindSpore both are constants of the first compilation. Here each function keeps its variants: what the compiler
read, and a number that becomes part of the key under which MindSpore caches the result.

A compiled Cell keeps MindSpore's own rule, which goes by the outermost Cell's mode: a training wrapper relies on it.
"""

from __future__ import annotations

import functools
import sys
import weakref
from collections.abc import Callable
from typing import Any

from mindspore import nn

from .._mindspore import api, parser

# For a name in a namespace, how to read it again and what it was.
_Variant = dict[tuple[int, str], tuple[Callable[[], Any], Any]]

_variants: weakref.WeakKeyDictionary[Any, list[_Variant]] = weakref.WeakKeyDictionary()
# The number of the variant, the variant, and whether it follows training modes.
_compiling: list[tuple[int, _Variant, bool]] = []


class Guarded:
    """A constant of compiled code, which is recognised by its identity."""

    def _for_compiler(self) -> Any:
        """What the compiler is given in its place."""
        raise NotImplementedError

    def _check_compiler_reads(self, name: str) -> None:
        """Raises if compiled code must not freeze that attribute."""
        raise NotImplementedError


def _guarded_in(value: Any) -> tuple[Guarded, ...]:
    if isinstance(value, (tuple, list, dict)):
        items = value.values() if isinstance(value, dict) else value
        return tuple(item for item in items if isinstance(item, Guarded))
    return (value,) if isinstance(value, Guarded) else ()


def _reader(namespace: Any, owner: Any, name: str) -> Callable[[], Any]:
    if isinstance(owner, nn.Cell):  # which frees its compiled graphs when it dies
        cell = weakref.ref(owner)
        return lambda: getattr(cell(), name, None)
    return lambda: parser.resolve_symbol(namespace, name)


def _resolve(namespace: Any, name: str) -> Any:
    owner = getattr(namespace, "dicts", (None,))[0]
    if isinstance(owner, Guarded):
        owner._check_compiler_reads(name)
    value = parser.resolve_symbol(namespace, name)
    if _compiling and _compiling[-1][2] and name == "training" and isinstance(owner, nn.Cell):
        _compiling[-1][1][id(owner), name] = _reader(namespace, owner, name), value
    elif _compiling and (found := _guarded_in(value)):
        read = _reader(namespace, owner, name)
        _compiling[-1][1][id(owner), name] = lambda: _guarded_in(read()), found
    return value._for_compiler() if isinstance(value, Guarded) else value


def _current_variant(function: Any) -> tuple[int, _Variant]:
    variants = _variants.setdefault(function, [])
    for number, variant in enumerate(variants):
        if all(read() == value for read, value in variant.values()):
            return number, variant
    variants.append({})
    return len(variants) - 1, variants[-1]


def _watch(executor: Any, function_of: Callable[..., Any]) -> None:
    stock = executor.compile

    @functools.wraps(stock)
    def compile_variant(self: Any, first: Any, /, *args: Any, **kwargs: Any) -> Any:
        function = function_of(self, first)
        _compiling.append((*_current_variant(function), not isinstance(function, nn.Cell)))
        try:
            return stock(self, first, *args, **kwargs)
        finally:
            _compiling.pop()

    executor.compile = compile_variant


@functools.cache
def install() -> None:
    stock_key = api._get_parameter_ids

    def key(*args: Any) -> str:
        number = _compiling[-1][0] if _compiling else 0
        return stock_key(*args) + (f"variant{number}" if number else "")

    api._get_parameter_ids = key
    vars(sys.modules[parser.__package__])["resolve_symbol"] = _resolve
    _watch(api._JitExecutor, lambda jit, _: jit.obj if isinstance(jit.obj, nn.Cell) else api.get_func(jit.fn))
    _watch(api._CellGraphExecutor, lambda _, cell: cell)
