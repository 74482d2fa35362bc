"""Ceilings on what the model counts for each edge, in training steps and single operators on a small graph.

All but the launches have a fifth to spare. `make ascend-cost GRAPH=1500 COST_ARGS=--launches` shows where one grew.
"""

import os

import mindspore as ms
import numpy as np
import pytest
from cost import graphs, prices, steps, summary
from npu import unit_costs

import ms_ops_gnn

CHIP = next(chip for chip in prices.CHIPS if chip.arch in os.environ["STAND_IN_ARCH"])
EDGE_INDEX, NODES = graphs.load("1500")
COUNTS = ("scalar_reads", "misses", "copies", "vector_calls")
# The launches, and then COUNTS for each edge on the 910B and on the 950.
CEILINGS = {
    "GCN": {
        "edge_index": (25, (1.8, 0.32, 8.1, 2.1), (1.8, 0.32, 0.32, 1.9)),
        "Graph": (12, (1.4, 0.22, 5.3, 1.4), (1.4, 0.22, 0.12, 1.3)),
    },
    "GraphSAGE": {
        "edge_index": (21, (1.8, 0.31, 5.0, 1.9), (1.8, 0.31, 0.15, 1.8)),
        "Graph": (14, (1.7, 0.24, 4.9, 1.4), (1.7, 0.24, 0.076, 1.4)),
    },
    "GAT": {
        "edge_index": (27, (1.9, 0.39, 11.0, 6.2), (1.9, 0.39, 0.47, 5.8)),
        "Graph": (20, (1.7, 0.32, 11.0, 5.7), (1.7, 0.32, 0.39, 5.5)),
    },
    "segment_max_csr": {"": (3, (0.3, 0.048, 0.024, 0.2), (0.3, 0.048, 0.021, 0.19))},
    "scatter_sum": {"": (6, (0.35, 0.095, 1.3, 0.34), (0.35, 0.095, 0.022, 0.24))},
    "scatter_max": {"": (6, (0.35, 0.095, 1.3, 0.34), (0.35, 0.095, 0.022, 0.24))},
    "scatter_softmax": {"": (7, (0.35, 0.095, 3.7, 1.2), (0.35, 0.095, 0.035, 1.1))},
    "segment_topk_csr": {"": (17, (4.6, 0.44, 3.7, 0.24), (4.6, 0.44, 0.071, 0.12))},
    "segment_matmul": {"": (4, (0.005, 0.005, 0.005, 0.005), (0.005, 0.005, 0.005, 0.005))},
}


@pytest.mark.parametrize("name", CEILINGS)
def test_the_counts_for_each_edge(model, name):
    for _, form, log in list(steps.logs(model, EDGE_INDEX, NODES, [name])):
        figures = summary.figures(CHIP, summary.launches_of(CHIP, log))
        launches, *by_chip = CEILINGS[name][form]
        assert 0 < figures["launches"] <= launches, form
        for count, ceiling in zip(COUNTS, by_chip[prices.CHIPS.index(CHIP)]):
            assert figures[count] / EDGE_INDEX.shape[1] <= ceiling, f"{count}, from {form}"
        assert name not in graphs.LAYERS or figures["most_scalar_reads"] < EDGE_INDEX.shape[1]


def test_a_tensor_product_stores_nothing_for_each_edge_and_output(model):
    edge_index, atoms = graphs.crystal(3, side=2)
    launches = summary.launches_of(CHIP, steps.product(model, edge_index, atoms, with_gradients=True))
    figures, edges = summary.figures(CHIP, launches), edge_index.shape[1]
    # The weights' gradient is 0.29 of that.
    assert summary.total(launches, "bytes_out") < 0.5 * edges * sum(k * u for *_, k, u in graphs.nequip_paths()) * 4
    assert figures["launches"] <= 31 and figures["copies"] <= 135 * edges and figures["vector_calls"] <= 120 * edges


def launches_of(model, call):
    with model.logging() as log:
        call()
    return summary.launches_of(CHIP, log)


def test_a_transpose_of_our_own_is_not_checked_and_a_callers_is(model):
    graph = ms_ops_gnn.nn.Graph(ms.Tensor(EDGE_INDEX[:, :500]), NODES)
    x, conv = ms.Tensor(np.ones((NODES, 2), np.float32)), ms_ops_gnn.nn.SAGEConv(2, 2)

    def is_checked(function):
        return any("CheckTranspose" in launch["kernel"] for launch in launches_of(model, lambda: ms.grad(function)(x)))

    assert is_checked(lambda x: ms_ops_gnn.spmm_csr(x, graph.indptr, graph.indices, transposed=graph.transposed))
    assert not is_checked(lambda x: conv(x, graph))


def test_the_probes_of_make_test_npu_count_what_they_say(model):
    count = 1 << 17
    staying, moving = (launches_of(model, unit_costs.walks(count, is_random)) for is_random in (False, True))
    assert (summary.total(moving, "misses") - summary.total(staying, "misses")) / count == pytest.approx(2, abs=0.2)
    assert summary.total(launches_of(model, unit_costs.copies(9600)), "copies_in") / 9600 == pytest.approx(1, abs=0.05)
