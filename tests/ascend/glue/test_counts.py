"""Bytes moved and work per core, as the model counts them with --cores 48. `pytest -s` prints the figures."""

import numpy as np
import pytest
from support import check

CORES, WIDTH = 48, 64


def moved(work):
    return work["bytes_in"] + work["bytes_out"]


def imbalance(launches, measure):
    """The busiest core's work over the mean. A launch lasts as long as its own busiest core."""
    busiest = sum(max(map(measure, cores)) for cores in launches)
    return busiest * CORES / sum(measure(work) for cores in launches for work in cores)


@pytest.mark.parametrize("real_graph", ["github"], indirect=True)
@pytest.mark.parametrize("hub", [0, 0.9], ids=["as it is", "with a hub"])
def test_segment_max_csr_moves_little_and_shares_it_evenly(model, real_graph, hub):
    assert model.control.cores == CORES
    row, _, nodes = real_graph
    rng = np.random.default_rng(0)
    degrees = np.bincount(np.where(rng.random(len(row)) < hub, nodes // 2, row), minlength=nodes)
    indptr = np.r_[0, degrees.cumsum()]
    src = rng.standard_normal((len(row), WIDTH), np.float32)
    check("segment_max_csr", src, indptr)

    launches = model.latest_work()
    blocks = [work for cores in launches for work in cores]
    excess = sum(map(moved, blocks)) / (src.nbytes + indptr.nbytes + nodes * WIDTH * src.itemsize)
    by_bytes, by_repeats = imbalance(launches, moved), imbalance(launches, lambda work: work["vector_repeats"])
    print(
        f"\n{len(launches)} launches, {sum(work['copies'] for work in blocks)} copies, "
        f"{sum(map(moved, blocks))} bytes ({excess:.3f} of the least); "
        f"busiest core {by_bytes:.3f} of the mean in bytes, {by_repeats:.3f} in vector repeats"
    )
    assert 1 <= excess <= 1.1
    assert max(by_bytes, by_repeats) <= 1.25
