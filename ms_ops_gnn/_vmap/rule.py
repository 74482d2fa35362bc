"""What the rules and their generated adapters share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Optional

from mindspore import ops

from .._gradients.dtypes import is_float

# A value and its batch axis, which is None when all examples share the value.
Mapped = tuple[Any, Optional[int]]
Run = Callable[..., Any]


@ops.constexpr
def is_unbatched(axes: tuple[int | None, ...]) -> bool:
    return all(axis is None for axis in axes)


def kept_transposed(t_indptr: Mapped, t_indices: Mapped, t_perm: Mapped, tensors: Any) -> tuple[Mapped, ...]:
    """A transpose only saves time. It is left out if the batch changes an index, or the weights that it may hold."""
    if t_perm[0] is None:
        return t_indptr, t_indices, t_perm
    is_kept = not is_float(t_perm[0])
    for value, axis in tensors:
        is_kept = is_kept and (axis is None or is_float(value))
    return (t_indptr, t_indices, t_perm) if is_kept else ((None, None),) * 3
