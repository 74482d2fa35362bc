"""Runs pickled calls of PyG's layers, in the Python that has it: worker.py CALLS RESULTS"""

import inspect
import pickle
import sys
from pathlib import Path

import numpy as np
import torch
import torch_geometric

# With it, RGCNConv takes one mean over all relations, which is not the layer that PyG documents.
torch_geometric.backend.use_segment_matmul = False


def mlp(inputs, hidden, outputs):
    nn = torch.nn
    return nn.Sequential(nn.Linear(inputs, hidden), nn.LeakyReLU(0.2), nn.Linear(hidden, outputs))


def weighed(result):
    return (result * torch.arange(result.numel()).cos().reshape(result.shape)).sum()


def evaluate(name, options, inputs):
    """The state_dict, the results, and the gradients of their sum, weighted by the cosine of each flat position."""
    torch.manual_seed(0)
    layer = getattr(torch_geometric.nn, name)(**options | ({"nn": mlp(*options["nn"])} if "nn" in options else {}))
    for parameter in layer.parameters():  # Some start as zeros, which would hide a mistake.
        parameter.data += 0.3 * torch.randn_like(parameter)
    given = {
        key: torch.tensor(value, requires_grad=value.dtype.kind == "f") if isinstance(value, np.ndarray) else value
        for key, value in inputs.items()
    }
    leaves = {key: value for key, value in given.items() if getattr(value, "requires_grad", False)}
    if "x_target" in given:
        given["x"] = given["x"], given.pop("x_target")
    out = layer(**given)
    results = (out[0], *out[1]) if isinstance(out, tuple) else (out,)
    sum(weighed(result) for result in results if result.is_floating_point()).backward()
    return (
        {key: value.numpy() for key, value in layer.state_dict().items()},
        [result.detach().numpy() for result in results],
        {
            key: (torch.zeros_like(leaf) if leaf.grad is None else leaf.grad).numpy()
            for key, leaf in (leaves | dict(layer.named_parameters())).items()
        },
    )


def signatures(name):
    kind = getattr(torch_geometric.nn, name)
    return [
        [(p.name, p.default) for p in inspect.signature(method).parameters.values() if p.kind != p.VAR_KEYWORD]
        for method in (kind.__init__, kind.forward)
    ]


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    answer = {name: signatures(name) for name, _, _ in calls}, [evaluate(*call) for call in calls]
    Path(sys.argv[2]).write_bytes(pickle.dumps(answer))
