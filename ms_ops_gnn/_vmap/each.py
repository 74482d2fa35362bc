"""The rule of an op whose examples cannot be joined, as when a result depends on a seed or is padded on its own."""

from __future__ import annotations

from typing import Any

from mindspore import ops

from .._gradients.dtypes import cast_like, reshape, widen
from .._tensors._stock import take
from .axes import batch_at, example_shape
from .graphs import numbers
from .rule import Mapped


def _example(mapped: Mapped, number: int, batch: int, caller: str) -> Any:
    if mapped[1] is None:
        return mapped[0]
    return reshape(take(batch_at(mapped, 0, batch), numbers(number, 1), caller), example_shape(mapped))


def _stacked(parts: Any, unsized: str, caller: str) -> Mapped:
    if unsized and not ops.isconstant(parts[0].shape):
        raise ValueError(f"{caller}: under vmap it needs {unsized}, so that all results have one shape")
    return cast_like(ops.cat([ops.expand_dims(widen(part), 0) for part in parts]), parts[0]), 0


def for_each_example(batch: int, primitive: Any, arguments: tuple[Mapped, ...], unsized: str) -> Any:
    """`unsized` names the argument that would fix the results' shapes, if it is not given."""
    caller = arguments[-1][0]
    results: tuple[Any, ...] = ()
    for number in range(batch):
        results += (primitive(*[_example(mapped, number, batch, caller) for mapped in arguments]),)
    if not isinstance(results[0], tuple):
        return _stacked(results, unsized, caller)
    return tuple([_stacked([result[part] for result in results], unsized, caller) for part in range(len(results[0]))])
