"""Runs pickled searches with torch_cluster or ASE, in the Python that has them: worker.py CALLS RESULTS"""

import pickle
import sys
from pathlib import Path

import numpy as np
import torch
import torch_cluster
from ase import Atoms
from ase.neighborlist import neighbor_list


def evaluate(name, arguments):
    if name == "radius_graph_pbc":
        atoms = Atoms(positions=arguments["pos"], cell=arguments["cell"], pbc=arguments["pbc"])
        targets, sources, shifts = neighbor_list("ijS", atoms, arguments["r"])
        return np.r_[[sources, targets], shifts.T]
    tensors = {key: torch.tensor(value) if isinstance(value, np.ndarray) else value for key, value in arguments.items()}
    return getattr(torch_cluster, name)(**tensors).numpy()


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps([evaluate(*call) for call in calls]))
