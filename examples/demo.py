"""Gives each node the maximum of its neighbours' features with segment_max_csr, and checks it against NumPy."""

import argparse
import sys
from collections.abc import Callable

import mindspore as ms
import numpy as np

import ms_ops_gnn
from examples import dataset

WIDTH = 64


def by_package(messages: ms.Tensor, indptr: ms.Tensor) -> ms.Tensor:
    return ms_ops_gnn.segment_max_csr(messages, indptr)


def by_ops(messages: ms.Tensor, indptr: ms.Tensor) -> ms.Tensor:
    return ms.ops.segment_max_csr(messages, indptr)


def by_method(messages: ms.Tensor, indptr: ms.Tensor) -> ms.Tensor:
    return messages.segment_max_csr(indptr)


class MaxOfNeighbours(ms.nn.Cell):
    def __init__(self, segment_max: Callable[[ms.Tensor, ms.Tensor], ms.Tensor]) -> None:
        super().__init__()
        self.segment_max = segment_max

    def construct(self, x: ms.Tensor, indptr: ms.Tensor, neighbours: ms.Tensor) -> ms.Tensor:
        return self.segment_max(ms.ops.gather(x, neighbours, 0), indptr)


def with_numpy(x: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    out = np.full(x.shape[::-1], -np.inf, x.dtype)
    for top, feature in zip(out, x.T):
        np.maximum.at(top, target, feature[source])
    return np.where(np.isinf(out), 0, out).T


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.demo", description=__doc__)
    dataset.add_arguments(parser, labelled=False)
    data = dataset.from_arguments(parser.parse_args())
    source, target = data.edge_index
    x = np.random.default_rng(0).standard_normal((data.num_nodes, WIDTH), np.float32)
    x[:, 0] = np.bincount(target, minlength=data.num_nodes)
    print(f"{data}; {WIDTH} features (the degree, then random numbers)")
    print(f"Instruction set: {ms_ops_gnn.instruction_set()}; threads: {ms_ops_gnn.get_num_threads()}\n")

    indptr, neighbours, _ = ms_ops_gnn.coo_to_csr(ms.Tensor(target), ms.Tensor(source), data.num_nodes)
    expected, verdicts = with_numpy(x, source, target), []
    spellings = {"ms_ops_gnn": by_package, "ms.ops": by_ops, "Tensor": by_method}
    for mode_name, mode in ("PyNative", ms.PYNATIVE_MODE), ("graph", ms.GRAPH_MODE):
        ms.set_context(mode=mode)
        for owner, function in spellings.items():
            out = MaxOfNeighbours(function)(ms.Tensor(x), indptr, neighbours).asnumpy()
            verdicts.append(np.array_equal(out, expected))
            print(f"{mode_name:9} {owner + '.segment_max_csr':27} {'equals' if verdicts[-1] else 'DIFFERS FROM'} NumPy")

    print("\nnode  degree  its best-connected neighbour's degree")
    for node in range(min(data.num_nodes, 5)):
        print(f"{node:4}  {x[node, 0]:6.0f}  {out[node, 0]:.0f}")
    if not all(verdicts):
        sys.exit("error: a result differs from NumPy's")


if __name__ == "__main__":
    main()
