"""Runs pickled calls with torch_scatter, in the Python that has it: worker.py CALLS RESULTS"""

import inspect
import pickle
import sys
from pathlib import Path

import numpy as np
import torch
import torch_scatter


def evaluate(name, arguments):
    """The results, and the gradient for src of the first one, weighted by the cosine of each flat position."""
    tensors = {key: torch.tensor(value) if isinstance(value, np.ndarray) else value for key, value in arguments.items()}
    src = tensors["src"]
    src.requires_grad = src.is_floating_point() and "out" not in arguments
    results = getattr(torch_scatter, name)(**tensors)
    results = results if isinstance(results, tuple) else (results,)
    gradient = None
    if src.requires_grad:
        results[0].backward(torch.arange(results[0].numel(), dtype=src.dtype).cos().reshape(results[0].shape))
        gradient = src.grad.numpy()
    return tuple(result.detach().numpy() for result in results), gradient


def signatures():
    functions = {name: getattr(torch_scatter, name, None) for name in torch_scatter.__all__}
    return {
        name: [(parameter.name, parameter.default) for parameter in inspect.signature(function).parameters.values()]
        for name, function in functions.items()
        if inspect.isfunction(function)
    }


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps((signatures(), [evaluate(*call) for call in calls])))
