"""Each example's result is padded on its own, so examples are not joined: each gets a call."""

from __future__ import annotations

from typing import Any

from mindspore import ops

from .._generated import primitives
from .._gradients.dtypes import cast_like, widen
from .clustering import _require
from .rule import Mapped, batching
from .sampling import _example


def _calls(primitive: Any, batch: int, arguments: tuple[Mapped, ...]) -> tuple[Any, ...]:
    results: tuple[Any, ...] = ()
    for number in range(batch):
        results += (primitive(*[_example(mapped, number, batch, arguments[-1][0]) for mapped in arguments]),)
    return results


def _stacked(parts: Any) -> Mapped:
    return cast_like(ops.cat([ops.expand_dims(widen(part), 0) for part in parts]), parts[0]), 0


@batching("segment_topk")
def segment_topk(
    batch: int, src: Mapped, indptr: Mapped, k_each: Mapped, k: Mapped, largest: Mapped, size: Mapped, caller: Mapped
) -> Any:
    _require(size[0] is not None, "size", caller)
    results = _calls(primitives.segment_topk, batch, (src, indptr, k_each, k, largest, size, caller))
    return tuple([_stacked([result[part] for result in results]) for part in range(2)])
