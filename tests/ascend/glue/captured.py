"""Run by test_capture.py in a process of its own, since MindSpore's settings for capture cannot be undone."""

import mindspore as ms
import numpy as np
import pytest
from backend_plugin import Model
from layers.layer_reference import CHANNELS, EDGES, X, gcn, parameters_of, tensor
from mindspore.common.initializer import Zero
from support import assert_close, reference, to_arrays, to_tensors

import ms_ops_gnn
from ms_ops_gnn import nn

ms.set_device("Ascend")
# With fewer threads, which is the default on a small machine, MindSpore refuses to capture.
ms.runtime.dispatch_threads_num(5)
ms.set_context(mode=ms.GRAPH_MODE, jit_config={"jit_level": "O0", "infer_boost": "on"})
ms.runtime.set_kernel_launch_capture(True)
MODEL = Model()


def captured(cell, *arguments):
    """MindSpore captures a graph with this phase on its second call, and replays it from then on."""
    cell.set_inputs(
        *(ms.Tensor(shape=shape, dtype=dtype, init=None if None in shape else Zero()) for shape, dtype in arguments)
    )
    cell.phase = "increment"
    return cell


class Largest(ms.nn.Cell):
    def construct(self, src, indptr):
        return ms_ops_gnn.segment_max_csr(src, indptr)


def operator(bad_calls):
    net = captured(Largest(), ([None, 2], ms.float32), ([None], ms.int64))
    for call in range(6):
        src = np.arange(14, dtype=np.float32).reshape(7, 2) * call
        if call in bad_calls:
            with pytest.raises(ValueError, match=rf"segment_max_csr: indptr\[2\] = {8 + call} is past the 7 rows"):
                net(ms.Tensor(src), ms.Tensor([0, 2, 8 + call])).asnumpy()
                ms_ops_gnn.synchronize()
        else:
            assert net(ms.Tensor(src), ms.Tensor([0, call + 1, 7])).tolist() == src[[call, 6]].tolist()
            ms_ops_gnn.synchronize()
    assert MODEL.control.replays == 5


class Sampled(ms.nn.Cell):
    def construct(self, indptr, indices, nodes, seed):
        return ms_ops_gnn.sample_neighbors_csr(indptr, indices, nodes, 2, seed=seed, size=8)


def sample():
    """A fixed size needs no wait for the device, and the seed is read there."""
    net = captured(Sampled(), ([None], ms.int64), ([None], ms.int64), ([None], ms.int64), ([1], ms.int64))
    graph = (np.array([0, 50, 51, 99]), np.arange(99) % 7, np.array([2, 1, 0]))
    for seed in range(4):
        sampled = to_arrays(net(*to_tensors(graph), ms.Tensor([seed])))
        assert_close(sampled, reference.sample_neighbors_csr(*graph, 2, seed=seed, size=8))
    assert MODEL.control.replays == 3


class Pooled(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.GCNConv(CHANNELS, 3)

    def construct(self, x, edge_index, indptr):
        return ms_ops_gnn.segment_max_csr(self.conv(x, edge_index), indptr)


def layer():
    """A capture needs some open length, and cannot hold the host ops that read one. So the layer's are fixed."""
    net = captured(Pooled(), (X.shape, ms.float32), (EDGES.shape, ms.int64), ([None], ms.int64))
    p = {name.removeprefix("conv."): value for name, value in parameters_of(net).items()}
    for call in range(4):
        edges = (EDGES + call) % len(X)
        out = net(tensor(X * call), ms.Tensor(edges), ms.Tensor([0, len(X)])).asnumpy()
        np.testing.assert_allclose(out[0], gcn(p, X * call, edges=edges).max(0), 0, 1e-4)
    assert MODEL.control.replays == 3
