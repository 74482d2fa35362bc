"""Runs pickled calls of these functions, in the Python that has the peers: worker.py CALLS RESULTS"""

import inspect
import pickle
import pkgutil
import sys
from pathlib import Path

import numpy as np
import torch


def mapped(function, value, kind):
    if isinstance(value, (tuple, list)):
        return (list if isinstance(value, list) else tuple)(mapped(function, item, kind) for item in value)
    return function(value) if isinstance(value, kind) else value


def tensors(arguments):
    return {key: mapped(lambda a: torch.tensor(a).contiguous(), value, np.ndarray) for key, value in arguments.items()}


def signature(path):
    return [(p.name, p.default, p.kind) for p in inspect.signature(pkgutil.resolve_name(path)).parameters.values()]


def call(path, arguments):
    return mapped(torch.Tensor.numpy, pkgutil.resolve_name(path)(**tensors(arguments)), torch.Tensor)


def periodic_neighbors(pos, r, cell, pbc):
    from ase import Atoms
    from ase.neighborlist import neighbor_list

    targets, sources, shifts = neighbor_list("ijS", Atoms(positions=pos, cell=cell, pbc=pbc), r)
    return np.r_[[sources, targets], shifts.T]


def scatter_signatures():
    import torch_scatter

    names = [name for name in torch_scatter.__all__ if inspect.isfunction(getattr(torch_scatter, name, None))]
    return {name: [each[:2] for each in signature(f"torch_scatter:{name}")] for name in names}


def scatter(name, arguments):
    """The results, and the gradient for src of the first one, weighted by the cosine of each flat position."""
    given = tensors(arguments)
    src = given["src"]
    src.requires_grad = src.is_floating_point() and "out" not in arguments
    results = pkgutil.resolve_name(f"torch_scatter:{name}")(**given)
    results = results if isinstance(results, tuple) else (results,)
    gradient = None
    if src.requires_grad:
        results[0].backward(torch.arange(results[0].numel(), dtype=src.dtype).cos().reshape(results[0].shape))
        gradient = src.grad.numpy()
    return tuple(result.detach().numpy() for result in results), gradient


def mlp(inputs, hidden, outputs):
    nn = torch.nn
    return nn.Sequential(nn.Linear(inputs, hidden), nn.LeakyReLU(0.2), nn.Linear(hidden, outputs))


def weighed(result):
    return (result * torch.arange(result.numel()).cos().reshape(result.shape)).sum()


def knn_interpolate(arguments):
    """With torch_cluster's search, since PyG's own needs a newer pyg-lib than the peers have."""
    import torch_cluster

    function = pkgutil.resolve_name("torch_geometric.nn:knn_interpolate")
    function.__globals__["knn"] = torch_cluster.knn
    return function(**tensors(arguments)).numpy()


def cell_outcome(name, options, inputs):
    """The state_dict before and after a call in training, the results, and the gradients of the first one, weighed."""
    import torch_geometric

    torch.manual_seed(0)
    cell, given = getattr(torch_geometric.nn, name)(**options), tensors(inputs)
    leaves = dict(cell.named_parameters(), x=given["x"].requires_grad_())
    before = {key: value.numpy().copy() for key, value in cell.state_dict().items()}
    out = cell(**given)
    results = out if isinstance(out, tuple) else (out,)
    weighed(results[0]).backward()
    after = {key: value.numpy() for key, value in cell.state_dict().items()}
    return before, after, [r.detach().numpy() for r in results], {k: leaf.grad.numpy() for k, leaf in leaves.items()}


def layer_outcome(name, options, inputs):
    """The state_dict, the results, and the gradients of their sum, weighted by the cosine of each flat position."""
    import torch_geometric

    # With it, RGCNConv takes one mean over all relations, which is not the layer that PyG documents.
    torch_geometric.backend.use_segment_matmul = False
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


def e3nn_product(irreps, instructions, options, inputs):
    """A TensorProduct's attributes, and its sum by target. With no instructions it has NequIP's."""
    from e3nn import o3

    nodes, edges, out = map(o3.Irreps, irreps)
    if instructions is None:
        pairs = [(i, j, node, edge) for i, node in enumerate(nodes) for j, edge in enumerate(edges)]
        found = [(i, j, (node.mul, ir)) for i, j, node, edge in pairs for ir in node.ir * edge.ir if ir in out]
        out, places, _ = o3.Irreps([block for _, _, block in found]).sort()
        instructions = [(i, j, place, "uvu", True) for (i, j, _), place in zip(found, places)]
    tp = o3.TensorProduct(nodes, edges, out, instructions, shared_weights=False, internal_weights=False, **options)
    x, (source, target), edge_attr, weight = map(torch.tensor, inputs)
    summed = torch.zeros(len(x), out.dim).index_add(0, target, tp(x[source], edge_attr, weight))
    attributes = {name: str(getattr(tp, name)) for name in ("irreps_in1", "irreps_in2", "irreps_out")}
    attributes |= {"instructions": list(map(tuple, tp.instructions)), "shared_weights": tp.shared_weights}
    attributes["buffers"] = [(name, buffer.numpy()) for name, buffer in tp.named_buffers()]
    return attributes, summed.numpy()


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps([globals()[name](*arguments) for name, *arguments in calls]))
