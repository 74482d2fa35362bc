"""Runs pickled calls with torch_cluster, in the Python that has it: worker.py CALLS RESULTS"""

import pickle
import sys
from pathlib import Path

import numpy as np
import torch
import torch_cluster


def evaluate(name, arguments):
    tensors = {key: torch.tensor(value) if isinstance(value, np.ndarray) else value for key, value in arguments.items()}
    first = tensors.pop(next(iter(tensors)))  # fps calls it src
    return getattr(torch_cluster, name)(first, **tensors).numpy()


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps([evaluate(*call) for call in calls]))
