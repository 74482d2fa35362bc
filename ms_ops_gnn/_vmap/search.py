"""Each example's edges are padded to `size` on their own, so each gets a call of its own."""

from __future__ import annotations

from typing import Any

from mindspore import ops

from .._generated import primitives
from .rule import Mapped, batching
from .sampling import _example


def _require_size(is_open: bool, caller: str) -> None:
    if is_open:
        raise ValueError(f"{caller}: under vmap it needs size, so that all results have one shape")


@batching("neighbor_search")
def neighbor_search(
    batch: int,
    x: Mapped,
    y: Mapped,
    batch_x: Mapped,
    batch_y: Mapped,
    k: Mapped,
    r_bits: Mapped,
    loop: Mapped,
    cosine: Mapped,
    flip: Mapped,
    is_nearest: Mapped,
    size: Mapped,
    caller: Mapped,
) -> Any:
    name = caller[0]
    _require_size(size[0] is None and not is_nearest[0] and (r_bits[0] is not None or batch_x[0] is not None), name)
    options = (k[0], r_bits[0], loop[0], cosine[0], flip[0], is_nearest[0], size[0], name)
    results: tuple[Any, ...] = ()
    for number in range(batch):
        tensors = [_example(mapped, number, batch, name) for mapped in (x, y, batch_x, batch_y)]
        results += (ops.expand_dims(primitives.neighbor_search(*tensors, *options), 0),)
    return ops.cat(results), 0


@batching("periodic_search")
def periodic_search(
    batch: int,
    pos: Mapped,
    cell: Mapped,
    clouds: Mapped,
    r_bits: Mapped,
    periodic: Mapped,
    k: Mapped,
    size: Mapped,
    caller: Mapped,
) -> Any:
    name = caller[0]
    _require_size(size[0] is None, name)
    results: tuple[Any, ...] = ()
    for number in range(batch):
        tensors = [_example(mapped, number, batch, name) for mapped in (pos, cell, clouds)]
        results += (primitives.periodic_search(*tensors, r_bits[0], periodic[0], k[0], size[0], name),)
    return tuple([(ops.cat([ops.expand_dims(result[part], 0) for result in results]), 0) for part in range(2)])
