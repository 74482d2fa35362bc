"""Memory follows the job on awkward input, and what cannot fit is refused before it is tried."""

from support import run_python

PROGRAM = """
import resource, mindspore as ms, numpy as np, psutil, pytest, ms_ops_gnn as gnn
from mindspore import Tensor
from ms_ops_gnn import compat, utils

rng, process = np.random.default_rng(0), psutil.Process()

def on_length(length):
    edge_index, values = Tensor(rng.integers(0, length, (2, length))), Tensor(rng.random(length))
    utils.to_undirected(edge_index, values)[0].asnumpy()
    utils.add_self_loops(edge_index, values)[0].asnumpy()
    utils.to_dense_batch(values, edge_index[0])[0].asnumpy()
    compat.scatter_sum(values, edge_index[0], out=values * 2).asnumpy()

for length in range(10, 320):
    if length == 20:
        before = process.memory_info().rss
    on_length(length)
# One stock range for each length would keep 13 MB.
assert process.memory_info().rss - before < 4e6, process.memory_info().rss - before

resource.setrlimit(resource.RLIMIT_AS, (process.memory_info().vms + 2**29,) * 2)
pos, needle = Tensor(rng.random((10_000, 3)) * 50), Tensor(np.diag([50, 50, 1e-4]))
assert gnn.radius_graph_pbc(pos, 5.0, needle, max_num_neighbors=16)[0].shape == (2, 160_000)
for pbc, r in (True, 1.0), ((True, True, False), 10.0):
    with pytest.raises(ValueError, match="a part of the output"):
        gnn.radius_graph_pbc(pos[:20] / 5000, r, Tensor(np.eye(3) / 100), pbc)

few = Tensor([[1, 0, 1], [2, 49_999_999, 2]])
assert utils.coalesce(few, num_nodes=5 * 10**7).tolist() == [[0, 1], [49_999_999, 2]]
with pytest.raises(ValueError, match="49999999 is out of range for size 40000000"):
    utils.to_undirected(few, num_nodes=4 * 10**7).asnumpy()

def skewed(graphs):
    batch = np.r_[np.zeros(graphs, int), np.arange(graphs)]
    return utils.to_dense_batch(ms.ops.ones((2 * graphs, 1)), Tensor(batch))[1].asnumpy()

assert skewed(3000).sum() == 6000
for graphs in 15_000, 100_000:
    with pytest.raises(ValueError, match="to_dense_batch: .*memory"):
        skewed(graphs)
"""


def test_new_lengths_thin_cells_and_skewed_sizes():
    run_python("-c", PROGRAM)
