"""Runs an edge-MLP block on stock operators and on ours, from the same weights, and compares them."""

import argparse
import sys
import timeit
from collections.abc import Callable

import mindspore as ms
import numpy as np

from examples import dataset
from examples.edge_blocks import FusedBlock, SplitBlock, StockBlock

TOLERANCE = 1e-3


def make_step(block: ms.nn.Cell, inputs: list[ms.Tensor], compiled: bool) -> Callable[[], dict[str, np.ndarray]]:
    """A forward and backward pass, which returns the results and the gradients by name."""
    parameters = dict(block.parameters_and_names())
    names = ["new x", "new e", *(f"gradient of {name}" for name in ("x", "e", *parameters))]

    def loss(x: ms.Tensor, e: ms.Tensor, edge_index: ms.Tensor) -> tuple[ms.Tensor, ...]:
        x, e = block(x, e, edge_index)
        return ms.ops.square(x).sum() + ms.ops.square(e).sum(), x, e

    differentiate = ms.value_and_grad(loss, (0, 1), list(parameters.values()), has_aux=True)

    def step(x: ms.Tensor, e: ms.Tensor, edge_index: ms.Tensor) -> tuple[ms.Tensor, ...]:
        results, (for_inputs, for_parameters) = differentiate(x, e, edge_index)
        return results[1:] + for_inputs + for_parameters

    run = ms.jit(step) if compiled else step
    return lambda: {name: result.asnumpy() for name, result in zip(names, run(*inputs))}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.edge_mlp", description=__doc__)
    dataset.add_arguments(parser, labelled=False)
    parser.add_argument("--width", type=int, default=64, help="features of each node and edge (default: 64)")
    parser.add_argument("--eager", action="store_true", help="do not compile the step")
    parser.add_argument("--first-layer-only", action="store_true", help="leave the layer norm and broadcasts stock")
    arguments = parser.parse_args()
    if arguments.width < 3:
        parser.error("--width must be at least 3, or the layer norm leaves no gradient to compare")
    data, width, rng = dataset.from_arguments(arguments), arguments.width, np.random.default_rng(0)
    if not data.edge_index.size:
        sys.exit(f"error: {data.name} has no edges")
    x, e = (rng.standard_normal((count, width), np.float32) for count in (data.num_nodes, data.edge_index.shape[1]))
    inputs = [ms.Tensor(array) for array in (x, e, data.edge_index)]
    print(f"{data}; {width} features\n")

    ms.set_seed(0)
    stock, fused = StockBlock(width), (SplitBlock if arguments.first_layer_only else FusedBlock)(width)
    for parameter in stock.get_parameters():  # A layer norm starts from ones and zeros, which would hide a mistake.
        parameter.set_data(parameter + ms.Tensor(rng.normal(0, 0.05, parameter.shape), ms.float32))
    ms.load_param_into_net(fused, stock.parameters_dict(), strict_load=True)
    steps = [make_step(block, inputs, not arguments.eager) for block in (stock, fused)]
    wanted, found = (step() for step in steps)
    errors = {name: np.linalg.norm(found[name] - array) / np.linalg.norm(array) for name, array in wanted.items()}
    for name, error in errors.items():
        print(f"{name:40} relative difference {error:.0e}")
    if not all(error <= TOLERANCE for error in errors.values()):
        sys.exit("error: the two blocks differ")

    slow, fast = np.min([[timeit.timeit(step, number=1) for step in steps] for _ in range(3)], axis=0)
    print(f"\nForward and backward: stock {1e3 * slow:.1f} ms, fused {1e3 * fast:.1f} ms, ratio {slow / fast:.2f}")


if __name__ == "__main__":
    main()
