"""Runs pickled calls of torch_geometric.utils or torch_cluster, in the Python that has them: worker.py CALLS RESULTS"""

import importlib
import inspect
import pickle
import sys
from pathlib import Path

import numpy as np
import torch


def mapped(function, value, kind):
    if isinstance(value, (tuple, list)):
        return (list if isinstance(value, list) else tuple)(mapped(function, item, kind) for item in value)
    return function(value) if isinstance(value, kind) else value


def to_tensor(values):
    return torch.tensor(values).contiguous()


def evaluate(module, name, arguments):
    """The signature, and the result or the text of the error."""
    function = getattr(importlib.import_module(module), name)
    signature = [(p.name, p.default, p.kind) for p in inspect.signature(function).parameters.values()]
    try:
        result = function(**{key: mapped(to_tensor, value, np.ndarray) for key, value in arguments.items()})
    except (RuntimeError, IndexError, ValueError) as error:
        return signature, str(error)
    return signature, mapped(torch.Tensor.numpy, result, torch.Tensor)


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps([evaluate(*call) for call in calls]))
