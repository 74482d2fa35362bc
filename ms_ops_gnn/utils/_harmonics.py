"""Real spherical harmonics, each degree coupled from the one below and the vector."""

from __future__ import annotations

from functools import cache
from math import pi
from typing import Any

import numpy as np
from mindspore import Tensor, ops

from .._enums import PADDED_SCATTER, SCATTER, SUM
from .._functions.arguments import FLOAT_DTYPES, require_tensor, to_flag
from .._tensors import _stock
from .._tensors._degrees import weight_dtype
from .._tensors._dtypes import to_dtype
from .._tensors._shapes import differ, is_empty
from ._arguments import to_count
from ._coupling import coupling
from ._steps import reduce_rows

_CALLER = "spherical_harmonics"


def _index(numbers: Any) -> Tensor:
    return Tensor(np.array(numbers, np.int32))


@ops.constexpr
def _check_normalization(normalization: Any) -> None:
    if normalization not in ("component", "norm", "integral"):
        raise ValueError(f"{_CALLER}: normalization must be 'component', 'norm' or 'integral', not {normalization!r}")


@ops.constexpr
@cache
def _terms(degree: int, normalization: str, dtype: Any) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Harmonic k, up to `degree`, sums value * below[i] * (1, x, y, z)[j]. Those below have the norm 1."""
    kept = np.arange(degree**2 if degree > 1 else (degree + 1) ** 2)
    terms = [(i, 0, i, 1.0) for i in kept]
    if degree > 1:
        table = coupling(degree - 1, 1, degree) / coupling(degree - 1, 1, degree)[degree - 1, 1, degree]
        terms += [((degree - 1) ** 2 + i, 1 + j, degree**2 + k, table[i, j, k]) for i, j, k in np.argwhere(table)]
    rows, axes, results, values = np.array(terms).T
    components = 2 * np.floor(np.sqrt(results)) + 1
    squares = {"component": components, "norm": 1, "integral": components / (4 * pi)}[normalization]
    return _index(rows), _index(axes), _index(results), Tensor((values * np.sqrt(squares))[:, None], dtype)


@ops.constexpr
@cache
def _one_first(dtype: Any) -> tuple[Tensor, Tensor]:
    return _index([-1, 0, 1, 2]), Tensor([[1], [0], [0], [0]], dtype)


def _directions(axes: Tensor) -> Tensor:
    """Unit vectors, and 0 for 0. The first division keeps the powers that derivatives take of a length in range."""
    size = ops.stop_gradient(ops.abs(axes).sum(0, keepdims=True))
    is_zero = ops.cast(size == 0, axes.dtype)
    scaled = axes / (size + is_zero)
    return scaled * _stock.rsqrt((scaled * scaled).sum(0, keepdims=True) + is_zero)


def _by_component(axes: Tensor, lmax: int, normalization: str) -> Tensor:
    """From [3, E] to [components, E]: in this layout every step works on long rows.

    The second derivative of gathers and sums compiles three times as quickly as that of the fused products.
    """
    places, one = _one_first(axes.dtype)
    factors = ops.add(_stock.take(axes, places, _CALLER, 0, PADDED_SCATTER), one)
    out = factors
    for degree in range(lmax if lmax < 2 else 2, lmax + 1):
        i, j, k, values = _terms(degree, normalization if degree == lmax else "norm", axes.dtype)
        products = _stock.take(out, i) * _stock.take(factors, j) * values
        out = reduce_rows(products, k, None, (degree + 1) * (degree + 1), SUM, _CALLER, 0, SCATTER)
    return out


def spherical_harmonics(vectors: Tensor, lmax: int, normalize: bool = True, normalization: str = "component") -> Tensor:
    """The real spherical harmonics of degrees 0 to `lmax`, side by side, with e3nn's values: [..., (lmax + 1)²].

    Args:
        vectors: [..., 3]. A vector of zeros, such as a padded edge's, gives 0 above degree 0, and finite derivatives.
        lmax: The highest degree.
        normalize: Whether only the direction counts. Otherwise degree l grows as the length to the power l.
        normalization: For a direction, the squares of degree l add up to 2l + 1 ("component"), to 1 ("norm"), or to
            (2l + 1) / 4π ("integral").
    """
    require_tensor(_CALLER, "vectors", vectors, FLOAT_DTYPES, "floats")
    if vectors.ndim == 0 or differ(vectors.shape[-1], 3):
        raise ValueError(f"{_CALLER}: vectors must have shape [..., 3], not {vectors.shape}")
    highest, is_normalized = to_count(_CALLER, "lmax", lmax), to_flag(_CALLER, "normalize", normalize)
    _check_normalization(normalization)
    shape, count = vectors.shape[:-1] + ((highest + 1) * (highest + 1),), 1
    if is_empty(vectors.shape):
        return ops.zeros(shape, vectors.dtype)
    for length in vectors.shape[:-1]:
        count = count * length
    rows = ops.reshape(to_dtype(vectors, weight_dtype(vectors.dtype)), (count, 3))
    axes = ops.transpose(rows, (1, 0))
    out = _by_component(_directions(axes) if is_normalized else axes, highest, normalization)
    return to_dtype(ops.reshape(ops.transpose(out, (1, 0)), shape), vectors.dtype)
