"""Turns the published files of Cora, PubMed and the GitHub graph into the .npz files that --graphs reads."""

import argparse
import hashlib
import pickle
import sys
from pathlib import Path

import numpy as np

# Planetoid's files are pickles, which can run code, so only these exact bytes are read.
_PUBLISHED = {
    "cora": ("ind.cora.graph", "58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d"),
    "pubmed": ("ind.pubmed.graph", "5b89f0036ca22909471f1e6558eb42fa06e0c730a577bde5b058b40638f81dc9"),
    "github": ("git_edges.csv", "34c57382246949d1b3b7fa641a8532672001ecae8e9558f0b3c113cc035bd781"),
}


def _read_pairs(path: Path, sha256: str) -> np.ndarray:
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise ValueError(f"{path} is not the published file, whose SHA-256 is {sha256}")
    if path.suffix == ".csv":
        return np.loadtxt(content.decode().splitlines(), np.int32, delimiter=",", skiprows=1)
    return np.array([(node, other) for node, others in pickle.loads(content).items() for other in others], np.int32)


def edge_index(pairs: np.ndarray) -> np.ndarray:
    """Both directions of each pair, sorted, with no repeats and no self-loops."""
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    return np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0).T


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.convert", description=__doc__)
    files = ", ".join(file for file, _ in _PUBLISHED.values())
    parser.add_argument("folder", type=Path, help=f"holds {files} (see docs/performance.md), and gets the results")
    folder, errors = parser.parse_args().folder, []
    for name, (file, sha256) in _PUBLISHED.items():
        try:
            edges = edge_index(_read_pairs(folder / file, sha256))
            nodes = edges.max() + 1
            np.savez_compressed(folder / f"{name}.npz", edge_index=edges, num_nodes=nodes)
            print(f"{folder / name}.npz: {nodes:,} nodes, {edges.shape[1]:,} edges")
        except (OSError, ValueError) as error:
            errors.append(f"error: {error}")
    if errors:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
