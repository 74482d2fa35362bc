import mindspore as ms
import pytest
from support import raises, to_tensors
from test_vmap import Batch, everything, examples_of

import ms_ops_gnn


def test_a_batch_of_padded_products_and_selections():
    examples = examples_of(["spspmm_csr", "segment_topk_csr-smallest"])[:2]
    for calls in examples:
        calls["spspmm_csr"] = calls["spspmm_csr"].replace(size=15)
    Batch(examples, everything).check_values_and_gradients()


@pytest.mark.parametrize("name", ["spspmm_csr", "segment_topk_csr"])
def test_a_size_is_needed(name):
    first, *rest = to_tensors(tuple(examples_of([name])[0][name].arguments.values()))
    with raises(ValueError, name, "under vmap it needs size"):
        ms.vmap(getattr(ms_ops_gnn, name), (0, *[None] * len(rest)))(ms.ops.stack([first, first]), *rest)
