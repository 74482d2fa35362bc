"""The `transposed` argument: a caller's, which kernels compare with the graph, or the package's own, which they trust.

kernel/common/transposed.h says how a kernel tells them apart.
"""

from __future__ import annotations

from typing import Any, Optional

from mindspore import Tensor, ops

from .._enums import SCATTER
from .._generated import routes
from .._tensors._shapes import differ

# csr_transpose's (indptr, indices, perm), or what `vouched` makes of them.
Transposed = Optional[tuple[Tensor, ...]]


def vouched(transposed: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """For what csr_transpose has returned for the very graph that it will be used with."""
    t_indptr, t_indices, t_perm = transposed
    return t_indptr, ops.reshape(t_indices, (1, t_indices.shape[0])), t_perm, t_perm


def with_weights(sound: tuple[Tensor, ...], weight: Tensor) -> tuple[Tensor, ...]:
    """For spmm_csr with this `weight`, which gets the whole gradient. Its backward pass then reads them in order."""
    return sound[:3] + (routes.segment_gather("spmm_csr", ops.stop_gradient(weight), sound[2], layout=SCATTER),)


def split_transposed(caller: str, transposed: Transposed, weight: Tensor | None = None) -> tuple[Any, Any, Any]:
    """A primitive's t_indptr, t_indices and t_perm. Only Spmm's sum and mean can use a `weight` in both orders."""
    if transposed is None:
        return None, None, None
    count = len(transposed) if isinstance(transposed, (tuple, list)) else 0
    if count == 4 and isinstance(transposed[1], Tensor) and not differ(transposed[1].ndim, 2):
        has_weights = isinstance(weight, Tensor) and transposed[3].dtype == weight.dtype
        return transposed[0], transposed[1], transposed[3 if has_weights else 2]
    if count != 3:
        raise TypeError(f"{caller}: transposed must be the (indptr, indices, perm) that csr_transpose returns")
    if isinstance(transposed[1], Tensor) and differ(transposed[1].ndim, 1):
        raise ValueError(f"{caller}: transposed[1] must have 1 axis, got {transposed[1].ndim}")
    return transposed[0], transposed[1], transposed[2]
