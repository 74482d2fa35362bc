"""Stock models after a call of ms_ops_gnn has taken MindSpore's queues away, beside a process that still has them."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Versus

_STEPS, _CLASSES, _SIDE = 8, 8, 16


def _images(source: GraphSource) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((max(128 // source.shrink, 2), 3, _SIDE, _SIDE), np.float32)


def _batch(images: np.ndarray, step: int) -> np.ndarray:
    """Stands for decoding and augmenting."""
    return np.sort(np.roll(images, step, 2), 3)


def _network(kind: str) -> Any:
    from mindspore import nn

    if kind == "cnn":
        body = [nn.Conv2d(3, 16, 3), nn.ReLU(), nn.Conv2d(16, 16, 3, 2), nn.ReLU(), nn.Flatten(), nn.Dense(1024, 64)]
    else:
        body = [nn.Flatten(), nn.Dense(3 * _SIDE**2, 256), nn.ReLU(), nn.Dense(256, 64)]
    return nn.SequentialCell([*body, nn.ReLU(), nn.Dense(64, _CLASSES, "zeros", "zeros")])


def _epoch(calls_us: bool, kind: str, mode: str, feeder: str, images: np.ndarray) -> Form:
    import mindspore as ms

    if calls_us:
        import ms_ops_gnn

        ms_ops_gnn.add_sample(ms.Tensor([1.0]), ms.Tensor([1.0]))
    network, labels = _network(kind), ms.Tensor(np.zeros(len(images), np.int32))
    criterion = ms.nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")
    optimizer = ms.nn.Adam(network.trainable_params())
    gradient = ms.value_and_grad(ms.nn.WithLossCell(network, criterion), None, optimizer.parameters)

    def step(batch: Any) -> Any:
        loss, gradients = gradient(batch, labels)
        optimizer(gradients)
        return loss

    ready, thread = [ms.Tensor(_batch(images, number)) for number in range(_STEPS)], ThreadPoolExecutor(1)
    numbers = ms.dataset.NumpySlicesDataset(np.arange(_STEPS), ["x"], shuffle=False)
    dataset = numbers.map(partial(_batch, images), num_parallel_workers=2)

    def batches() -> Iterator[Any]:
        if feeder == "dataset workers":
            return (row[0] for row in dataset.create_tuple_iterator(num_epochs=1))
        if feeder == "Python thread":
            return map(ms.Tensor, thread.map(partial(_batch, images), range(_STEPS)))
        return iter(ready)

    run = ms.jit(step) if mode == "compiled" else step
    return Form(lambda: [float(loss) for loss in list(map(run, batches()))])


def _has_learnt(images: np.ndarray, losses: np.ndarray) -> bool:
    return len(losses) == _STEPS and abs(losses[0] - np.log(_CLASSES)) < 1e-4 and losses[-1] < losses[0]


def _case(kind: str, mode: str, feeder: str) -> Versus:
    ours, peer = (partial(_epoch, calls_us, kind, mode, feeder) for calls_us in (True, False))
    return Versus(f"{kind}/{mode}/{feeder}", _images, ours, {"MindSpore": peer}, _has_learnt, 0.95)


CASES = [
    _case(kind, mode, feeder)
    for kind, feeder in (("mlp", "ready"), ("cnn", "ready"), ("mlp", "dataset workers"), ("mlp", "Python thread"))
    for mode in ("eager", "compiled")
]
