"""Whole training loops over several epochs, however the loader is read."""

import copy
import itertools
import os
import pickle

import mindspore as ms
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mindspore.dataset import GeneratorDataset
from support import bits, raises

import ms_ops_gnn as gnn
from ms_ops_gnn.data import GraphLoader, NeighborLoader

EPOCHS, RATE = 3, 0.01


def make(kind="graphs", items=23, batch_size=5, **options):
    """Item i has the label y = i + 1. A graph's mask is `graph_mask`, and a seed node's `seed_mask`."""
    rng, options = np.random.default_rng(0), {"shuffle": True} | options
    y = np.arange(1, items + 1, dtype=np.float32)
    if kind == "nodes":
        graph, node = (np.arange(items + 1) * 9, rng.integers(items, size=9 * items)), rng.random((items, 1), "f")
        return NeighborLoader(*graph, [2], batch_size, node={"x": node, "y": y}, **options)
    sizes = rng.integers(1, 5, items)
    graphs = [{"x": rng.random((n, 1), "f"), "edge_index": rng.integers(n, size=(2, n))} for n in sizes]
    return GraphLoader([g | {"y": label} for g, label in zip(graphs, y)], batch_size, "x", graph="y", **options)


def real_items(loader, batches):
    named = [dict(zip(loader.column_names, batch)) for batch in batches]
    return [int(y) - 1 for batch in named for y in batch["y"][batch.get("seed_mask", batch.get("graph_mask"))]]


def read(iterator):
    return [tuple(column.asnumpy() for column in batch) for batch in iterator]


def one_iterator(dataset, **options):
    iterator = dataset.create_tuple_iterator(**options)
    return [read(iterator) for _ in range(EPOCHS)]


def repeated(dataset):
    batches, count = read(dataset.repeat(EPOCHS)), dataset.get_dataset_size()
    return [batches[start:][:count] for start in range(0, len(batches), count)]


def shapes_first(dataset):
    dataset.output_shapes(), dataset.output_types(), dataset.get_dataset_size()
    return one_iterator(dataset, num_epochs=EPOCHS)


WAYS = {
    "for": lambda dataset: [read(dataset) for _ in range(EPOCHS)],
    "one iterator": lambda dataset: one_iterator(dataset, num_epochs=EPOCHS),
    "one endless iterator": one_iterator,
    "new endless iterators": lambda dataset: [read(dataset.create_tuple_iterator()) for _ in range(EPOCHS)],
    "projected": lambda dataset: WAYS["for"](dataset.project(dataset.column_names)),
    "repeat": repeated,
    "shapes first": shapes_first,
}
OPTIONS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["graphs", "nodes"]),
        "batch_size": st.integers(3, 12),
        "buckets": st.sampled_from([None, 2]),
        "drop_last": st.booleans(),
        "seed": st.sampled_from([None, 0, 2**70]),
    }
)


def seeded(**options):
    ms.set_seed(5)
    return make(**options)


def flat(epochs):
    return [list(map(bits, epoch)) for epoch in epochs]


@pytest.mark.parametrize("way", WAYS)
@settings(max_examples=4)
@given(options=OPTIONS)
def test_every_way_of_reading_gives_the_epochs_of_a_plain_loop_and_then_the_next(way, options):
    plain = seeded(**options)
    expected = [list(plain) for _ in range(EPOCHS + 1)]
    assert len({tuple(real_items(plain, epoch)) for epoch in expected}) == EPOCHS + 1
    loader = seeded(**options)
    assert flat([*WAYS[way](loader.dataset()), loader]) == flat(expected)


@settings(max_examples=8)
@given(OPTIONS, st.lists(st.sampled_from(list(WAYS)), min_size=2, max_size=4), st.booleans())
@example(
    {"items": 50, "batch_size": 10, "buckets": 2}, ["for", "shapes first", "new endless iterators", "repeat"], True
)
def test_shards_are_equally_long_and_have_each_item_once_however_each_is_read(options, ways, is_shared):
    loader, shards = make(**options), []
    for shard_id, way in enumerate(ways):
        ms.set_seed(shard_id)
        shards.append(WAYS[way]((loader if is_shared else make(**options)).dataset(1, len(ways), shard_id)))
    count = len(real_items(loader, loader))
    orders = [[item for batches in epoch for item in real_items(loader, batches)] for epoch in zip(*shards)]
    assert {len(batches) for shard in shards for batches in shard} == {-(-len(loader) // len(ways))}
    assert all(len(order) == len(set(order)) == count for order in orders) and len(set(map(tuple, orders))) == EPOCHS


@pytest.mark.parametrize("options", [{}, {"kind": "nodes", "layered": True}])
def test_a_filler_is_all_padding_or_else_a_masked_batch(options):
    padded = make(batch_size=23, buckets=1, **options)
    for name, column in zip(padded.column_names, *read(padded.dataset(1, 2, 1))):
        assert (column == (-1 if "index" in name or name in ("batch", "node_id", "edge_id") else 0)).all(), name
    plain = make(batch_size=23, seed=1, **options)
    for name, column, real in zip(plain.column_names, *read(plain.dataset(1, 2, 1)), plain[0]):
        assert (column == (False if "mask" in name else real)).all(), name


class Regression(ms.nn.Cell):
    """Fits the mean of the real labels by a weight times the sum of the messages."""

    def __init__(self):
        super().__init__()
        self.weight = ms.Parameter(ms.Tensor(0.5))

    def construct(self, x, edge_index, y, mask):
        summed, is_real = gnn.gather_rows(x, edge_index[0], ignore_negative=True).sum(), mask.astype(y.dtype)
        return (0.1 * summed * self.weight - (y * is_real).sum() / is_real.sum().clip(1)) ** 2


def trained_by_numpy(batches):
    weight, losses = 0.5, []
    for x, edge_index, y, mask in batches:
        summed = 0.1 * x[edge_index[0][edge_index[0] >= 0]].sum()
        error = summed * weight - y[mask].sum() / max(mask.sum(), 1)
        weight, losses = weight - RATE * 2 * error * summed, [*losses, error**2]
    return [*losses, weight]


def by_model(net, dataset, runs):
    losses = []
    note = ms.train.LambdaCallback(on_train_step_end=lambda c: losses.append(float(c.original_args().net_outputs)))
    model = ms.train.Model(net, optimizer=ms.nn.SGD(net.trainable_params(), RATE))
    for epochs in runs:
        model.train(epochs, dataset, [note])
    return losses


def by_loop(net, dataset, runs):
    step = ms.nn.TrainOneStepCell(net, ms.nn.SGD(net.trainable_params(), RATE))
    return [float(step(*batch)) for _ in range(sum(runs)) for batch in dataset]


def loops():
    """Each pair of a loader, a trainer, a number of workers and a shard, with seeded choices of the rest."""
    rng, factors = np.random.default_rng(0), [("graphs", "nodes"), (by_loop, by_model), (1, 2), ((1, 0), (3, 2))]
    for levels in "0000", "0111", "1011", "1101", "1110":
        kind, train, workers, shard = (factor[int(level)] for factor, level in zip(factors, levels))
        options = {"kind": kind, "buckets": 1, "seed": int(rng.integers(99)) if shard[1] else None}
        yield pytest.param(options, train, workers, shard, int(rng.integers(9)), id=levels)


@pytest.mark.parametrize(("options", "train", "workers", "shard", "first_epoch"), list(loops()))
def test_training_gives_the_losses_and_the_weight_of_numpy(options, train, workers, shard, first_epoch):
    plain, batches = seeded(**options), []
    columns = ["x", "edge_index", "y", "graph_mask" if options["kind"] == "graphs" else "seed_mask"]
    for _ in range(first_epoch):
        list(plain)
    for _ in range(EPOCHS):
        epoch = [[batch[plain.column_names.index(name)] for name in columns] for batch in plain]
        filler = [epoch[0][0], np.full((2, 1), -1), epoch[0][2], epoch[0][3] & False]
        batches += [*epoch, *[filler] * (-len(epoch) % shard[0])][shard[1] :: shard[0]]
    loader, net = seeded(**options), Regression()
    loader.set_epoch(first_epoch)
    losses = train(net, loader.dataset(workers, *shard).project(columns), (EPOCHS - 1, 1))
    np.testing.assert_allclose([*losses, float(net.weight)], trained_by_numpy(batches), 1e-4)


class Signed(GraphLoader):
    def _make(self, seed, step):
        return *super()._make(seed, step), np.array(os.getpid())


def test_generator_dataset_takes_a_loader_with_its_own_workers_and_shards():
    graphs = [{"edge_index": [[], []], "num_nodes": n} for n in range(12)]
    loader = Signed(graphs, 2, shuffle=True, seed=1, epochs=2)
    expected, names = [[bits(batch[:-1]) for batch in loader] for _ in range(EPOCHS)], [*loader.column_names, "pid"]
    for options, part, processes in (
        ({}, slice(None), 0),
        ({"shuffle": False, "num_parallel_workers": 2, "python_multiprocessing": False}, slice(None), 0),
        ({"shuffle": False, "num_parallel_workers": 2, "num_shards": 2, "shard_id": 1}, slice(1, None, 2), 2),
    ):
        loader.set_epoch(0)
        epochs = one_iterator(GeneratorDataset(source=loader, column_names=names, **options), num_epochs=EPOCHS)
        assert [[bits(batch[:-1]) for batch in epoch] for epoch in epochs] == [epoch[part] for epoch in expected]
        assert len({int(batch[-1]) for batch in epochs[0]} - {os.getpid()}) == processes


def test_a_part_of_an_epoch_counts_as_one():
    loader, plain = make(seed=1), make(seed=1)
    parts = [list(itertools.islice(loader, 2)), *one_iterator(loader.dataset().take(2)), read(loader.dataset())[:2]]
    assert flat(parts) == flat(list(plain)[:2] for _ in parts)


def test_a_sink_advances_too():
    loader, plain = make(seed=1), make(seed=1)
    sink = copy.deepcopy(loader.dataset().device_que())
    list(sink.children[0].sampler), list(plain)
    assert flat([loader]) == flat([plain])


@pytest.mark.parametrize("reseed", [ms.set_seed, ms.manual_seed])
@pytest.mark.parametrize("options", [{}, {"kind": "nodes", "shuffle": False}])
def test_a_global_seed_repeats_a_run_and_each_new_loader_differs(reseed, options):
    def run(seed):
        reseed(seed)
        return [tuple(epoch) for epoch in flat([old, old, make(**options), make(**options)])]

    old = make(**options)
    first = run(1)
    assert run(1) == first and len({*first, *run(2)}) == 8


def test_a_copy_resumes():
    loader = make("nodes", weight=np.ones(9 * 23))
    list(loader)
    assert flat([pickle.loads(pickle.dumps(loader))]) == flat([loader])


def test_indexing_shows_the_coming_epoch_and_refuses_to_repeat_it():
    loader, fixed = make(), make(shuffle=False)
    for epoch in range(2):
        loader.set_epoch(epoch)
        assert flat([[loader[i] for i in range(len(loader))]]) == flat([loader])
    with raises(RuntimeError, "GraphLoader", "Write `for batch in loader`"):
        [loader[i] for _ in range(2) for i in range(len(loader))]
    assert flat([[fixed[i] for i in range(len(fixed))] for _ in range(3)]) == flat([fixed]) * 3


def test_indexing_in_a_worker_is_refused(monkeypatch):
    loader = make()
    monkeypatch.setattr(os, "getpid", lambda: -1)
    with raises(RuntimeError, "GraphLoader", "cannot advance"):
        loader[0]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda d: GeneratorDataset(d, d.column_names, num_shards=4, shard_id=0), "loader.dataset(num_shards=4, sh"),
        (lambda d: GeneratorDataset(d, d.column_names, sampler=[0, 1]), "sampler would repeat one epoch"),
        (lambda d: GeneratorDataset(d, d.column_names, num_samples=2), ".take(count)"),
        (lambda d: GeneratorDataset(d, d.column_names, shuffle=True), "Give shuffle=True to the loader"),
        (lambda d: GeneratorDataset(iter(d), d.column_names), "Write loader.dataset()"),
        (lambda d: read(d.dataset().split([3, 2])[0]), "Make a loader of each part"),
        (lambda d: d.dataset(0), "num_workers must be at least 1, not 0"),
        (lambda d: d.dataset(1, 2, 2), "shard_id = 2 is out of range for 2 shards"),
        (lambda d: d.set_epoch(2**40), "epoch must be at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_advance_says_what_to_write(call, words):
    with pytest.raises((ValueError, TypeError)) as error:
        call(make(shuffle=False))
    assert words in str(error.value)
