"""Random calls of ms_ops_gnn.utils, and the means to run and compare their nested results."""

import mindspore as ms
import numpy as np

from ms_ops_gnn import utils
from support import array, assert_close, is_float, utils_reference

# Those that `random_call` knows.
NAMES = [name for name in utils.__all__ if hasattr(utils_reference, name)]


def mapped(function, value, kind):
    """`value` with `function` of each instance of `kind` in it."""
    if isinstance(value, (tuple, list)):
        return type(value)(mapped(function, item, kind) for item in value)
    if isinstance(value, dict):
        return {key: mapped(function, item, kind) for key, item in value.items()}
    return function(value) if isinstance(value, kind) else value


def tensors(value):
    return mapped(lambda values: ms.Tensor(values.copy()), value, np.ndarray)


def arrays(value):
    return mapped(lambda tensor: np.array(tensor.asnumpy()), value, ms.Tensor)


def run(name, *args, **kwargs):
    return arrays(getattr(utils, name)(*tensors(args), **tensors(kwargs)))


def assert_same(actual, expected, label=""):
    """In nesting, dtypes and values."""
    assert type(actual) is type(expected), label
    if isinstance(expected, (tuple, list)):
        assert len(actual) == len(expected), label
        for one, other in zip(actual, expected):
            assert_same(one, other, label)
    else:
        assert_close(actual, expected, expected.dtype.name if is_float(expected) else None, label)


def check(name, *args, **kwargs):
    assert_same(run(name, *args, **kwargs), getattr(utils_reference, name)(*args, **kwargs), f"{name}{args} {kwargs}")


def check_bfloat16(name, **kwargs):
    """From float32 arguments: NumPy cannot index MindSpore's bfloat16."""

    def narrowed(value):
        return mapped(lambda values: array(values, "bfloat16") if is_float(values) else values, value, np.ndarray)

    assert_same(run(name, **narrowed(kwargs)), narrowed(getattr(utils_reference, name)(**kwargs)), f"{name} {kwargs}")


def random_call(name, rng, dtype="float32", index_dtype="int64", nodes=5, count=9):
    """Keyword arguments, with `count` edges or rows. Small integers are exact in every dtype."""

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def index(*shape):
        return rng.integers(0, nodes, shape).astype(index_dtype)

    def data(*shape):
        return array(rng.integers(0 if dtype in ("uint8", "bool") else -2, 2 if dtype == "bool" else 3, shape), dtype)

    def flags(*names):
        return {flag: pick(False, True) for flag in names}

    size, features, reduce = pick(None, nodes, nodes + 2), pick((), (2,), (2, 3)), pick(*utils_reference.REDUCTIONS)
    edges, attr = {"edge_index": index(2, count)}, data(count, *features)
    any_attr = pick({}, *({"edge_attr": form} for form in (None, attr, attr, [attr, data(count)], (attr,), [])))
    one_attr = {"edge_attr": pick(None, attr, attr, attr)}
    dim = int(rng.integers(-1 - len(features), 1 + len(features)))
    src, groups = np.moveaxis(attr, 0, dim), index(count)
    if name == "scatter":
        return {"src": src, "index": groups, "dim": dim, "dim_size": size, "reduce": reduce}
    if name == "softmax":
        ptr = np.searchsorted(np.sort(groups), np.arange(nodes + 1)).astype(index_dtype)
        return {"src": src, "dim": dim, **pick({"index": groups, "num_nodes": size}, {"ptr": ptr})}
    if name == "degree":
        return {"index": groups, "num_nodes": size}
    if name == "remove_self_loops":
        return edges | one_attr
    if name in ("add_self_loops", "add_remaining_self_loops"):
        fills = [None, 2, 0.0, reduce, data(), data(*features), data(1, *features)]
        if name == "add_self_loops" and size:
            size = pick(size, (size, size + 1), (size + 1, size))
        elif size:
            fills.append(data(size, *features))
        return edges | one_attr | {"fill_value": pick(*fills), "num_nodes": size}
    if name == "sort_edge_index":
        return edges | any_attr | {"num_nodes": size} | flags("sort_by_row")
    if name == "coalesce":
        return edges | any_attr | {"num_nodes": size, "reduce": reduce} | flags("sort_by_row")
    if name == "to_undirected":
        return edges | any_attr | {"num_nodes": size, "reduce": reduce}
    if name == "index_sort":
        return {"inputs": groups, "max_value": size, "stable": True}
    if name == "group_argsort":
        options = flags("descending", "return_consecutive")
        return {"src": data(count), "index": groups, "num_groups": size, "stable": True} | options
    if name == "gcn_norm":
        options = {"num_nodes": size, "flow": pick("source_to_target", "target_to_source")}
        return edges | options | {"edge_weight": pick(None, abs(data(count)))} | flags("improved", "add_self_loops")
    if name == "to_dense_adj":
        batch = index(nodes) // 2
        edges["edge_index"][1] = [rng.choice(np.flatnonzero(batch == batch[end])) for end in edges["edge_index"][0]]
        options = {"batch": pick(None, batch, batch), "batch_size": size, "max_num_nodes": pick(None, None, 0, 2, 7)}
        return edges | one_attr | options
    chosen = rng.permutation(nodes)[: rng.integers(nodes + 1)].astype(index_dtype)
    if name == "subgraph":
        subset = pick(chosen, chosen.tolist(), np.isin(np.arange(nodes), chosen))
        return edges | one_attr | {"subset": subset, "num_nodes": size} | flags("relabel_nodes", "return_edge_mask")
    if name == "k_hop_subgraph":
        options = {
            "num_hops": pick(0, 1, 2, 3),
            "flow": pick("source_to_target", "target_to_source"),
            "num_nodes": size,
        }
        return edges | options | {"node_idx": pick(0, index(2), index(2).tolist())} | flags("relabel_nodes", "directed")
    assert name == "to_dense_batch"
    batch = pick({}, {"batch": np.sort(groups), "batch_size": size}, {"batch": groups, "batch_size": size})
    return {"x": attr, "fill_value": pick(0.0, 1, data()), "max_num_nodes": pick(None, None, 0, 2, 11)} | batch
