"""Runs pickled calls of neighbor_sample with pyg-lib, in the Python that has it: worker.py CALLS RESULTS"""

import pickle
import sys
from pathlib import Path

import numpy as np
import pyg_lib
import torch


def evaluate(indptr, indices, seeds, fanouts):
    return tuple(
        map(np.asarray, pyg_lib.sampler.neighbor_sample(*map(torch.tensor, (indptr, indices, seeds)), fanouts))
    )


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps([evaluate(*call) for call in calls]))
