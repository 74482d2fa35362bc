"""Compares the layers with the real PyG's, from one state_dict. MS_OPS_GNN_TEST_PEER_PYTHON must have it."""

import inspect

import mindspore as ms
import numpy as np
import pytest

from ms_ops_gnn import nn

SOURCES, TARGETS, EDGES, RELATIONS = 13, 9, 50, 4
PLAIN, PAIR = {"in_channels": 6, "out_channels": 5}, {"in_channels": (6, 7), "out_channels": 5}
HEADS, EDGE_DIM = PLAIN | {"heads": 3}, {"edge_dim": 4}
ATTENTION = [
    (HEADS, ""),
    (PLAIN, "weights"),
    (HEADS | {"concat": False, "bias": False}, "weights"),
    (HEADS | EDGE_DIM, "edge_attr"),
    (HEADS | EDGE_DIM, "edge_attr weights"),
    (PAIR | {"heads": 2}, "x_target"),
    (PAIR | EDGE_DIM | {"heads": 2, "concat": False}, "x_target edge_attr weights"),
]
GAT = ATTENTION + [
    (HEADS | {"add_self_loops": False, "negative_slope": 0.05}, "weights"),
    (HEADS | EDGE_DIM | {"add_self_loops": False}, "edge_attr"),
    (HEADS | {"edge_dim": 1}, "edge_vector"),
    (HEADS | {"residual": True}, ""),
    (PAIR | {"heads": 2, "residual": True, "concat": False}, "x_target"),
    *((HEADS | EDGE_DIM | {"fill_value": fill}, "edge_attr") for fill in (0.5, "add", "max")),
]
RGCN = PLAIN | {"num_relations": RELATIONS}
# For each layer: its options, and what it is given besides x and edge_index. `nn` is the widths of an MLP.
OPTIONS = {
    "GCNConv": [
        (PLAIN, ""),
        (PLAIN, "edge_weight"),
        (PLAIN | {"improved": True}, "edge_weight"),
        (PLAIN | {"add_self_loops": False, "bias": False}, ""),
        (PLAIN | {"normalize": False, "out_channels": 8}, "edge_weight"),
    ],
    "SAGEConv": [
        (PLAIN, ""),
        (PLAIN | {"aggr": "max", "project": True}, ""),
        (PLAIN | {"aggr": "sum", "normalize": True, "out_channels": 8}, ""),
        (PLAIN | {"aggr": "min", "root_weight": False, "bias": False}, ""),
        (PAIR, "x_target"),
    ],
    "GATConv": GAT,
    "GINConv": [
        ({"nn": (6, 8, 5)}, ""),
        ({"nn": (6, 4, 5), "eps": 0.3}, ""),
        ({"nn": (6, 8, 5), "eps": 0.3, "train_eps": True}, ""),
        ({"nn": (6, 8, 5)}, "x_alike"),
    ],
    "GINEConv": [
        ({"nn": (6, 8, 5)} | EDGE_DIM, "edge_attr"),
        ({"nn": (6, 8, 5), "eps": 0.3, "train_eps": True}, "edge_alike"),
        ({"nn": (6, 8, 5)} | EDGE_DIM, "x_alike edge_attr"),
    ],
    "GATv2Conv": [*GAT, (HEADS | {"share_weights": True}, ""), (HEADS | {"share_weights": True}, "x_alike")],
    "TransformerConv": [
        *ATTENTION,
        (HEADS | {"beta": True}, ""),
        (PAIR | EDGE_DIM | {"heads": 2, "beta": True, "concat": False}, "x_target edge_attr"),
        (HEADS | {"root_weight": False, "beta": True}, ""),
    ],
    "EdgeConv": [
        ({"nn": (12, 8, 5)}, ""),
        ({"nn": (12, 8, 5), "aggr": "mean"}, ""),
        ({"nn": (12, 8, 5), "aggr": "add"}, "x_alike"),
    ],
    "RGCNConv": [
        (RGCN, "edge_type"),
        (RGCN | {"num_bases": 2}, "edge_type"),
        (RGCN | {"aggr": "add", "root_weight": False, "bias": False, "out_channels": 8}, "edge_type"),
        (RGCN | {"aggr": "max"}, "edge_type"),
        (RGCN | PAIR | {"num_bases": 3}, "x_target edge_type"),
    ],
}


def make_inputs(extras):
    """Distinct edges in no order, some of them loops. The last target has no edges, nor has the last relation."""
    rng = np.random.default_rng(0)

    def normal(*shape):
        return rng.standard_normal(shape, np.float32)

    targets = TARGETS if "x_" in extras else SOURCES
    edge_index = np.stack(np.divmod(rng.choice(SOURCES * (targets - 1), EDGES, replace=False), targets - 1))
    assert (edge_index[0] == edge_index[1]).any()
    choices = {
        "x_target": {"x_target": normal(TARGETS, 7)},
        "x_alike": {"x_target": normal(TARGETS, 6)},
        "edge_attr": {"edge_attr": normal(EDGES, 4)},
        "edge_alike": {"edge_attr": normal(EDGES, 6)},
        "edge_vector": {"edge_attr": normal(EDGES)},
        "edge_weight": {"edge_weight": np.exp(normal(EDGES))},
        "edge_type": {"edge_type": rng.integers(RELATIONS - 1, size=EDGES)},
        "weights": {"return_attention_weights": True},
    }
    chosen = {key: value for extra in extras.split() for key, value in choices[extra].items()}
    return {"x": normal(SOURCES, 6), "edge_index": edge_index} | chosen


CALLS = {
    f"{name}-{number}": (name, options, make_inputs(extras))
    for name, cases in OPTIONS.items()
    for number, (options, extras) in enumerate(cases)
}


@pytest.fixture(scope="module")
def peer(ask_peer):
    """PyG's signatures, and its outcome for each of CALLS."""
    paths = [f"{name}.{method}" for name in OPTIONS for method in ("__init__", "forward")]
    questions = {path: ("signature", f"torch_geometric.nn:{path}") for path in paths}
    questions |= {label: ("layer_outcome", *call) for label, call in CALLS.items()}
    return dict(zip(questions, ask_peer("torch_geometric", list(questions.values()))))


def mlp(inputs, hidden, outputs):
    """ReLU would let maxima tie, and MindSpore's tanh is off by 1e-4."""
    return ms.nn.SequentialCell(ms.nn.Dense(inputs, hidden), ms.nn.LeakyReLU(0.2), ms.nn.Dense(hidden, outputs))


def evaluate(name, options, inputs, state, cosines, compiled):
    """As `layer_outcome` of worker.py."""
    layer = getattr(nn, name)(**options | ({"nn": mlp(*options["nn"])} if "nn" in options else {}))
    layer.load_state_dict({key: ms.Tensor(value) for key, value in state.items()}, strict=True)
    parameters = {key: value for key, value in layer.parameters_and_names() if value.requires_grad}
    floats = {key: ms.Tensor(value) for key, value in inputs.items() if np.asarray(value).dtype.kind == "f"}
    edge_index, is_pair = ms.Tensor(inputs["edge_index"]), "x_target" in inputs
    edge_type = (ms.Tensor(inputs["edge_type"]),) if "edge_type" in inputs else ()
    with_weights = "return_attention_weights" in inputs

    def loss(*leaves):
        x, per_edge = (leaves[:2], leaves[2:]) if is_pair else (leaves[0], leaves[1:])
        if not with_weights:
            out = layer(x, edge_index, *per_edge, *edge_type)
            return (out * cosines[0]).sum(), out
        out, (edges, weights) = layer(x, edge_index, *per_edge, return_attention_weights=True)
        return (out * cosines[0]).sum() + (weights * cosines[2]).sum(), out, edges, weights

    function = ms.value_and_grad(loss, tuple(range(len(floats))), list(parameters.values()), has_aux=True)

    def step(*leaves):
        return function(*leaves)

    (_, *results), (for_inputs, for_parameters) = (ms.jit(step) if compiled else step)(*floats.values())
    gradients = (*(for_inputs if isinstance(for_inputs, tuple) else [for_inputs]), *for_parameters)
    return results, dict(zip([*floats, *parameters], gradients))


# A compilation takes seconds, so only each layer's first call has one.
@pytest.mark.parametrize(
    ("call", "mode"), [*((call, "eager") for call in CALLS), *((f"{name}-0", "jit") for name in OPTIONS)]
)
def test_results_and_gradients(peer, call, mode):
    state, results, gradients = peer[call]
    cosines = tuple(ms.Tensor(np.cos(np.arange(each.size)).reshape(each.shape), ms.float32) for each in results)
    our_results, our_gradients = evaluate(*CALLS[call], state, cosines, mode == "jit")
    assert (len(our_results), our_gradients.keys()) == (len(results), gradients.keys())
    ours, theirs = dict(enumerate(our_results)) | our_gradients, dict(enumerate(results)) | gradients
    for key, wanted in theirs.items():
        found = ours[key].asnumpy()
        assert (found.dtype, found.shape) == (wanted.dtype, wanted.shape), key
        np.testing.assert_allclose(found, wanted, 1e-4, 2e-5 * max(np.abs(wanted).max(), 1), err_msg=str(key))


@pytest.mark.parametrize("name", OPTIONS)
def test_a_positional_argument_means_what_it_does_in_pyg(peer, name):
    kind = getattr(nn, name)
    for method, pygs in (kind.__init__, "__init__"), (kind.construct, "forward"):
        theirs = [each[:2] for each in peer[f"{name}.{pygs}"] if each[2] != inspect.Parameter.VAR_KEYWORD]
        parameters = inspect.signature(method).parameters.values()
        positional = [(p.name, p.default) for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]
        assert positional == theirs[: len(positional)]
        assert all(p.default == dict(theirs).get(p.name, p.default) for p in parameters)
