"""MindSpore still needs the hooks of _hooks/datasets.py and _hooks/reseeding.py."""

import time

import mindspore as ms
import numpy as np
from mindspore.common.generator import default_generator
from mindspore.dataset import GeneratorDataset


class Counted:
    passes = 0

    def __len__(self):
        return 1

    def __iter__(self):
        self.passes += 1
        yield np.int32(0)

    def __deepcopy__(self, memo):
        return self


def test_generator_dataset_never_starts_a_pass_over_a_source_that_has_items():
    class Indexed(Counted):
        def __getitem__(self, index):
            return np.int32(0)

    source = Indexed()
    assert len(list(GeneratorDataset(source, "a"))) == 1 and source.passes == 0


def test_a_pipeline_starts_an_epoch_that_no_one_reads():
    sampler = Counted()
    iterator, deadline = GeneratorDataset([0], "a", sampler=sampler).create_tuple_iterator(), time.monotonic() + 20
    assert len(list(iterator)) == 1
    while sampler.passes < 2:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_set_seed_does_not_reach_the_default_generator():
    before = default_generator.get_state().asnumpy().copy()
    ms.set_seed(123)
    assert (default_generator.get_state().asnumpy() == before).all()
