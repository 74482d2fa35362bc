"""Activations by the names that PyG takes, with PyTorch's arguments and defaults."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Parameter, Tensor, nn, ops

from ms_ops_gnn._tensors._dtypes import to_dtype


class PReLU(nn.Cell):
    """MindSpore's calls its parameter `w`."""

    def __init__(self, num_parameters: int = 1, init: float = 0.25) -> None:
        super().__init__()
        self.weight = Parameter(Tensor([init] * num_parameters, ms.float32))

    def construct(self, x: Tensor) -> Tensor:
        return ops.select(x > 0, x, x * to_dtype(self.weight, x.dtype))


_MAKERS: dict[str, Any] = {
    "elu": nn.ELU,
    "gelu": lambda approximate="none": nn.GELU({"none": False, "tanh": True}[approximate]),
    "leakyrelu": lambda negative_slope=0.01: nn.LeakyReLU(negative_slope),
    "prelu": PReLU,
    "relu": nn.ReLU,
    "sigmoid": nn.Sigmoid,
    "silu": nn.SiLU,
    "swish": nn.SiLU,
    "tanh": nn.Tanh,
}


def plain_name(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def to_activation(caller: str, name: str, activation: Any, options: dict[str, Any] | None = None) -> Any:
    """A Cell or a function, from one of those or from a name."""
    if not isinstance(activation, str):
        if not callable(activation) or isinstance(activation, type):
            raise TypeError(f"{caller}: {name} must be a name, a Cell or a function, not {activation!r}")
        return activation
    if plain_name(activation) not in _MAKERS:
        raise ValueError(
            f"{caller}: unknown {name} {activation!r}; expected one of {', '.join(_MAKERS)}, or a Cell or a function"
        )
    try:
        return _MAKERS[plain_name(activation)](**{k: v for k, v in (options or {}).items() if k != "inplace"})
    except (TypeError, KeyError) as error:
        raise TypeError(f"{caller}: {name}={activation!r} does not take {name}_kwargs={options}") from error
