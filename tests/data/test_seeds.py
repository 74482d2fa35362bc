"""Functions that are given no seed, in a dataset's workers and in an exported model."""

import mindspore as ms
import numpy as np
import pytest
from mindspore.dataset import GeneratorDataset
from support import raises

import ms_ops_gnn as gnn

POINTS = np.random.default_rng(0).random((100_000, 1), np.float32)


class Drawn:
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return gnn.fps(ms.Tensor(POINTS), count=1).asnumpy()


@pytest.mark.parametrize("processes", [True, False], ids=["processes", "threads"])
def test_draws_differ_by_worker_and_epoch_and_repeat_after_set_seed(processes):
    def run():
        ms.set_seed(1)
        dataset = GeneratorDataset(
            Drawn(), "at", shuffle=False, num_parallel_workers=2, python_multiprocessing=processes
        )
        return [int(at[0]) for _ in range(2) for (at,) in dataset] + [int(Drawn()[0][0])]

    first = run()
    assert len(set(first)) == 9 and run() == first


class Sampling(ms.nn.Cell):
    def construct(self, points):
        return gnn.fps(points, count=1, size=1)


@pytest.mark.parametrize("is_cell", [True, False], ids=["cell", "function"])
def test_export_needs_a_seed_even_after_a_compiled_call(tmp_path, is_cell):
    @ms.jit
    def function(points):
        return gnn.fps(points, count=1, size=1)

    points, level = ms.Tensor(POINTS[:9]), ms.get_context("jit_syntax_level")
    assert function(points).shape == (1,)
    try:
        with raises(ValueError, "fps", "Pass seed="):
            ms.export(Sampling() if is_cell else function, points, file_name=str(tmp_path / "m"), file_format="MINDIR")
    finally:
        ms.set_context(jit_syntax_level=level)  # An export that fails leaves its own.
    assert not list(tmp_path.iterdir())
