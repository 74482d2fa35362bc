"""TensorProduct's results are the partial derivatives of a form that is linear in each of its four operands.

So the product of a result with its own gradient is the same form, with that gradient in the place of the operand.
"""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._generated import primitives
from .rule import Grads, Needs, gradient

# For grad, x, y and weight, which is the order of the results.
Four = tuple[Any, Any, Any, Any]


def _add_partials(totals: Four, operands: Four, wanted: Four, shared: tuple[Any, ...], caller: str) -> Four:
    if True not in wanted:
        return totals
    grad, x, y, weight = operands
    parts = primitives.tensor_product(x, y, weight, grad, *shared, *wanted, caller)
    sums: Any = ()
    for i in range(4):
        if not wanted[i]:
            sums += (totals[i],)
        else:
            sums += (parts[i] if totals[i] is None else primitives.add_sample(totals[i], parts[i], caller),)
    return sums


@gradient("tensor_product", unread=("out", "x_grad", "y_grad", "weight_grad"))
def tensor_product(
    needs: Needs,
    x: Tensor,
    y: Tensor,
    weight: Tensor,
    grad: Any,
    row: Tensor,
    col: Tensor,
    coefficients: Tensor,
    paths: tuple[int, ...],
    size: Any,
    ignore_negative: bool,
    with_out: bool,
    with_x_grad: bool,
    with_y_grad: bool,
    with_weight_grad: bool,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    shared = (row, col, coefficients, paths, size, ignore_negative)
    for_x, for_y, for_weight, for_grad = needs[0], needs[1], needs[2], grad is not None and needs[3]
    sums: Four = (None, None, None, None)
    if with_out:
        sums = _add_partials(sums, (dout[0], x, y, weight), (False, for_x, for_y, for_weight), shared, caller)
    if with_x_grad:
        sums = _add_partials(sums, (grad, dout[1], y, weight), (for_grad, False, for_y, for_weight), shared, caller)
    if with_y_grad:
        sums = _add_partials(sums, (grad, x, dout[2], weight), (for_grad, for_x, False, for_weight), shared, caller)
    if with_weight_grad:
        sums = _add_partials(sums, (grad, x, y, dout[3]), (for_grad, for_x, for_y, False), shared, caller)
    return sums[1], sums[2], sums[3], sums[0], None, None, None
