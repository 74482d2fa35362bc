"""MessagePassing on drawn graphs."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from mindspore import Tensor
from passing.small import Difference, Plain, normal, reduced
from support import array, assert_close, to_tensors

from ms_ops_gnn.nn import Graph


@settings(max_examples=25)
@given(st.data(), st.booleans(), st.sampled_from(["edge_index", "graph", "padded"]), st.sampled_from(["mean", "max"]))
def test_any_bipartite_graph_in_either_direction(data, is_reversed, form, aggr):
    sizes, low = data.draw(st.tuples(st.integers(1, 4), st.integers(1, 4))), -1 if form == "padded" else 0
    pairs = data.draw(st.lists(st.tuples(*(st.integers(low, size - 1) for size in sizes)), max_size=6))
    edges, x = np.array(pairs, np.int32).reshape(-1, 2).T.copy(), (normal(sizes[0], 2), normal(sizes[1], 2) + 1)
    is_real, (j, i) = (edges >= 0).all(0), (1, 0) if is_reversed else (0, 1)
    w = array(np.where(is_real, normal(len(pairs)), np.nan))
    graph = Tensor(edges) if form == "edge_index" else Graph(Tensor(edges), sizes, ignore_negative=form == "padded")
    ends, flow = edges[:, is_real], "target_to_source" if is_reversed else "source_to_target"
    for kind, messages in (Plain, x[j][ends[j]]), (Difference, (x[j][ends[j]] - x[i][ends[i]]) * w[is_real, None]):
        expected = reduced(messages, ends[i], sizes[i], getattr(np, aggr)) if is_real.any() else 0 * x[i]
        assert_close(kind(aggr, flow)(graph, x=to_tensors(x), w=Tensor(w)).asnumpy(), expected)
