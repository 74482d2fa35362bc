"""The same step on the layers that PyG ships, on an edge list and on each sparse matrix that a layer gains from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch_geometric import nn
from torch_geometric.typing import WITH_SPLINE, WITH_TORCH_SPARSE, SparseTensor

from benchmarks.own_layers.models import LEARNING_RATE, arguments
from benchmarks.probe import Form
from benchmarks.steps.models import initial_value

_EDGE_TYPE = "node", "to", "node"


class _HGTConv(nn.HGTConv):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, width, (["node"], [_EDGE_TYPE]), heads)

    def forward(self, x: Any, edge_index: Any) -> Any:
        return super().forward({"node": x}, {_EDGE_TYPE: edge_index})["node"]


class _SplineConv(nn.MessagePassing):
    """PyG's own needs pyg-lib 0.6. Without that, this is examples/paper_layers.py's on PyG's base class."""

    def __init__(self, inputs: int, outputs: int, dim: int, kernel_size: int) -> None:
        super().__init__("mean", node_dim=0)
        self.weight = torch.nn.Parameter(torch.empty(kernel_size**dim, inputs, outputs))
        self.lin, self.bias = nn.Linear(inputs, outputs, False), torch.nn.Parameter(torch.empty(outputs))
        self.knots = torch.cartesian_prod(*[torch.arange(kernel_size)] * dim).flip(1)

    def forward(self, x: Any, edge_index: Any, edge_attr: Any) -> Any:
        mapped = torch.einsum("ni,kio->nko", x, self.weight)
        return self.propagate(edge_index, x=mapped, edge_attr=edge_attr).sum(1) + self.lin(x) + self.bias

    def message(self, x_j: Any, edge_attr: Any) -> Any:
        return (1 - (edge_attr[:, None] * self.knots.max() - self.knots).abs()).relu().prod(-1, True) * x_j


def _mlp(inputs: int, hidden: int, outputs: int) -> Any:
    return torch.nn.Sequential(torch.nn.Linear(inputs, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, outputs))


def layer(name: str, width: int) -> Any:
    options = {"add_self_loops": False} if name == "PointNetConv" else {}
    adapted = {"HGTConv": _HGTConv} | ({} if WITH_SPLINE else {"SplineConv": _SplineConv})
    made = adapted.get(name, getattr(nn, name))(*arguments(name, width, _mlp), **options)
    for key, parameter in made.named_parameters():
        parameter.data = torch.tensor(initial_value(f"layer.{key}", tuple(parameter.shape)))
    return made


def outcome(name: str, x: Any, **rest: Any) -> list[Any]:
    """For the tests: the state_dict, the result, and the gradients of its squares' sum, as lists of pairs."""
    made = layer(name, x.shape[1])
    out = made(x.requires_grad_(), **rest)
    out.square().sum().backward()
    gradients = [(key, leaf.grad) for key, leaf in [("x", x), *made.named_parameters()]]
    return [list(made.state_dict().items()), out.detach(), gradients]


def _form(name: str, given: dict[str, np.ndarray], layout: Callable[[Any], Any]) -> Form:
    x, *rest = (layout(torch.tensor(a).long()) if key == "edge_index" else torch.tensor(a) for key, a in given.items())
    before, made = torch.nn.Linear(x.shape[1], x.shape[1]), layer(name, x.shape[1])
    for key, parameter in before.named_parameters():
        parameter.data = torch.tensor(initial_value(f"before.{key}", tuple(parameter.shape)))
    named = dict(torch.nn.ModuleDict({"before": before, "layer": made}).named_parameters())
    parameters = [named[key] for key in sorted(named)]
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE)

    def step() -> list[Any]:
        optimizer.zero_grad()
        loss = made(before(x), *rest).square().mean()
        loss.backward()
        optimizer.step()
        return [loss, *(parameter.grad for parameter in parameters)]

    return Form(step, lambda results: [result.detach().numpy() for result in results])


def forms(name: str, given: dict[str, np.ndarray]) -> dict[str, Form]:
    found, sizes = {"PyG": _form(name, given, lambda edges: edges)}, (len(given["x"]),) * 2
    if name == "APPNP" and WITH_TORCH_SPARSE:  # The others turn it into an edge list again, or refuse it.
        found["PyG torch_sparse"] = _form(name, given, lambda e: SparseTensor(e[1], None, e[0], sparse_sizes=sizes))
    return found
