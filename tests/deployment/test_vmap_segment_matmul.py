"""The vmap rule of segment_matmul, whose three forms all appear in a gradient."""

import pytest
from test_vmap import Batch, all_indices, everything, examples_of


@pytest.mark.parametrize("axis_of", [everything, all_indices], ids=lambda axis_of: axis_of.__name__)
def test_vmap_of_grad(axis_of):
    examples = examples_of(["segment_matmul"])
    examples[1]["segment_matmul"].arguments["indptr"] = examples[1]["segment_matmul"].arguments["indptr"].clip(1, 6)
    batch = Batch(examples, axis_of)
    batch.check_values_and_gradients()
    assert not {"Unstack", "Stack", "PyExecute"} & set(batch.nodes)
