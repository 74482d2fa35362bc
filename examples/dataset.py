"""The graph that an example runs on: an .npz file, an edge list, or Zachary's karate club from networkx."""

from __future__ import annotations

import argparse
import sys
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import networkx
import numpy as np

from examples.edge_list import Layout, Node, read_edges, read_labels
from examples.table import GraphFileError

_MASKS = ("train_mask", "val_mask", "test_mask")
_MAX_NODES = 2**31 - 1


@dataclass
class Dataset:
    name: str
    num_nodes: int
    edge_index: np.ndarray
    x: np.ndarray | None = None
    y: np.ndarray | None = None  # Negative for a node with no label.
    masks: list[np.ndarray] | None = None

    def __str__(self) -> str:
        return f"{self.name}: {self.num_nodes:,} nodes, {self.edge_index.shape[1]:,} directed edges"

    def split(self) -> list[np.ndarray]:
        """Training, validation and test nodes: the file's, or a fixed random 20%, 20% and 60% of the labelled ones."""
        if self.masks is not None:
            return [np.flatnonzero(mask) for mask in self.masks]
        assert self.y is not None
        nodes = np.random.default_rng(0).permutation(np.flatnonzero(self.y >= 0))
        fifth = max(len(nodes) // 5, 1)
        return np.split(nodes, [fifth, 2 * fifth])


def _from_pairs(
    name: str, pairs: Sequence[tuple[Node, Node]], declared: Iterable[Node], labels: dict[Node, str], directed: bool
) -> Dataset:
    """Numbers the nodes in sorted order, and drops repeated edges."""
    named = {node for pair in pairs for node in pair}.union(declared, labels)
    nodes = sorted(named, key=lambda node: (type(node) is str, node))
    number = {node: i for i, node in enumerate(nodes)}
    edges = np.array([[number[source], number[target]] for source, target in pairs], np.int32)
    edges = np.unique(edges if directed else np.vstack([edges, edges[:, ::-1]]), axis=0)
    classes = {label: i for i, label in enumerate(sorted(set(labels.values())))}
    y = np.array([classes[labels[node]] if node in labels else -1 for node in nodes], np.int32)
    return Dataset(name, len(nodes), np.ascontiguousarray(edges.T), y=y if labels else None)


def karate_club() -> Dataset:
    graph = networkx.karate_club_graph()
    return _from_pairs("Zachary's karate club", list(graph.edges), (), dict(graph.nodes(data="club")), directed=False)


def _load_edge_list(path: Path, arguments: argparse.Namespace) -> Dataset:
    layout = Layout(arguments.encoding, {"yes": True, "no": False}.get(arguments.header), arguments.columns)
    (pairs, declared), labels = read_edges(path, layout), arguments.labels
    known = read_labels(labels, layout._replace(columns=arguments.label_columns)) if labels else {}
    if labels and not any(source in known or target in known for source, target in pairs):
        raise GraphFileError(f"{labels}: none of its nodes, such as {next(iter(known))!r}, is in {path}")
    if len(declared) > _MAX_NODES:
        raise GraphFileError(f"{path}: it has {len(declared)} nodes; the examples take 1 to {_MAX_NODES:,}")
    for node in known:
        if declared and (isinstance(node, str) or node not in declared):
            raise GraphFileError(f"{labels}: it has node {node!r}, but those of {path} are 1 to {len(declared)}")
    return _from_pairs(path.name, pairs, declared, known, arguments.directed)


def load_npz(path: Path) -> Dataset:
    try:
        with path.open("rb") as stream:
            if not zipfile.is_zipfile(stream):
                raise ValueError("it is not an archive from numpy.savez, or it is cut short")
            stream.seek(0)
            file = np.load(stream, allow_pickle=False)
            names = file.files
            arrays = {name: file[name] for name in ("edge_index", "num_nodes", "x", "y", *_MASKS) if name in names}
    except (OSError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise GraphFileError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None

    def array(name: str, kinds: str, shape: tuple[int | None, ...], wanted: str) -> np.ndarray:
        if name not in arrays:
            raise GraphFileError(f"{path}: it has no array named {name}, only {names}")
        found = arrays[name]
        fits = found.ndim == len(shape) and all(size in (None, found.shape[i]) for i, size in enumerate(shape))
        if found.dtype.kind not in kinds or not fits:
            raise GraphFileError(f"{path}: {name} must be {wanted}, not {found.dtype} of shape {list(found.shape)}")
        return found

    edges = array("edge_index", "iu", (2, None), "integers of shape [2, edges]")
    implied = [len(arrays[name]) for name in ("x", "y") if name in arrays and arrays[name].ndim]
    implied.append(min(int(edges.max(initial=0)) + 1, _MAX_NODES))
    nodes = int(array("num_nodes", "iu", (), "one integer")) if "num_nodes" in arrays else implied[0]
    if not 0 < nodes <= _MAX_NODES:
        raise GraphFileError(f"{path}: it has {nodes} nodes; the examples take 1 to {_MAX_NODES:,}")
    for side, edge in np.argwhere((edges < 0) | (edges >= nodes))[:1]:
        raise GraphFileError(f"{path}: edge_index[{side}, {edge}] = {edges[side, edge]} is not one of {nodes} nodes")
    data = Dataset(path.name, nodes, edges.astype(np.int32))
    if "x" in arrays:
        data.x = array("x", "biuf", (nodes, None), f"numbers of shape [{nodes}, features]").astype(np.float32)
        for node, feature in np.argwhere(~np.isfinite(data.x))[:1]:
            raise GraphFileError(f"{path}: x[{node}, {feature}] is {data.x[node, feature]}")
    if "y" in arrays:
        data.y = array("y", "iu", (nodes,), f"integers of shape [{nodes}]").astype(np.int32)
    if any(name in arrays for name in _MASKS):
        data.masks = [array(name, "b", (nodes,), f"booleans of shape [{nodes}]") for name in _MASKS]
    return data


def _check_trainable(data: Dataset) -> None:
    if data.y is None:
        raise GraphFileError(f"{data.name}: training needs labels: an array y in an .npz file, or --labels FILE")
    for name, nodes in zip(("training", "validation", "test"), data.split()):
        if not len(nodes) or (data.y[nodes] < 0).any():
            raise GraphFileError(f"{data.name}: its {name} nodes must be at least one, and all labelled")


def add_arguments(parser: argparse.ArgumentParser, labelled: bool) -> None:
    parser.add_argument("graph", nargs="?", type=Path, help=".npz, .mtx or an edge list (default: the karate club)")
    parser.add_argument("--directed", action="store_true", help="do not add the reverse of an edge list's edges")
    parser.add_argument("--header", choices=["yes", "no"], help="whether text files start with column names")
    parser.add_argument("--columns", nargs=2, metavar=("SOURCE", "TARGET"), help="an edge list's, by name or from 1")
    parser.add_argument("--encoding", default="utf-8", help="of text files (default: utf-8)")
    parser.set_defaults(labelled=labelled, labels=None)
    if labelled:
        parser.add_argument("--labels", type=Path, metavar="FILE", help="for an edge list: a node and its label a line")
        parser.add_argument("--label-columns", nargs=2, metavar=("NODE", "LABEL"), help="of that file")


def from_arguments(arguments: argparse.Namespace) -> Dataset:
    """Loads the graph, or ends the program with the cause."""
    path = arguments.graph
    try:
        if path is not None and path.suffix.lower() != ".npz":
            data = _load_edge_list(path, arguments)
        elif arguments.labels:
            raise GraphFileError("--labels goes with an edge list")
        else:
            data = load_npz(path) if path else karate_club()
        if arguments.labelled:
            _check_trainable(data)
    except GraphFileError as error:
        sys.exit(f"error: {error}")
    return data
