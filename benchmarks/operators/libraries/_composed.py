"""Every case, written with a library's gather and segment reductions, as its users write it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from benchmarks.operators.cases import Case


@dataclass
class Blocks:
    """One library's operators, bound to one graph."""

    sum: Callable[[Any], Any]
    mean: Callable[[Any], Any]
    max: Callable[[Any], Any]
    spread: Callable[[Any], Any]  # From each segment to its edges.
    neighbours: Callable[[Any], Any]
    exp: Callable[[Any], Any]
    leaky_relu: Callable[[Any], Any]
    detach: Callable[[Any], Any]
    own_softmax: Callable[[Any], Any] | None = None

    def softmax(self, src: Any) -> Any:
        if self.own_softmax:
            return self.own_softmax(src)
        weight = self.exp(src - self.spread(self.max(self.detach(src))))
        return weight / self.spread(self.sum(weight))

    def attention(self, x: Any, source: Any, target: Any) -> Any:
        weight = self.softmax(self.leaky_relu(self.spread(target) + self.neighbours(source)))
        return self.sum(self.neighbours(x) * weight.reshape(*weight.shape, 1))

    def compose(self, case: Case) -> Callable[..., Any]:
        if case.op.endswith("softmax"):
            return lambda src: self.softmax(src)
        if case.family == "gather":
            return self.spread
        if case.family == "attention":
            return lambda x, source, target: self.attention(x, source, target)
        if case.family == "sddmm":
            return lambda a, b: (self.spread(a) * self.neighbours(b)).sum(-1)
        if case.weighted:
            return lambda x, weight: self.sum(self.neighbours(x) * weight.reshape(-1, 1))
        reduce = getattr(self, case.reduce)
        return (lambda x: reduce(self.neighbours(x))) if case.family == "spmm" else reduce
