"""The examples, run as their users run them."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest

from examples import demo, edge_blocks, edge_mlp, train
from ms_ops_gnn import nn

ROOT = Path(__file__).parents[2]
CORA = ROOT.parent / "shared/data/cora.npz"
PLAIN = "10,2\n2,7\n7,10\n10,5\n"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(example, *arguments):
        monkeypatch.setattr(sys, "argv", ["example", *map(str, arguments)])
        example.main()
        return capsys.readouterr()

    yield run
    ms.set_context(mode=ms.PYNATIVE_MODE)


def test_demo(run):
    out = run(demo).out
    assert "34 nodes, 156 directed edges" in out
    assert out.count("equals NumPy") == 6
    assert re.search(r"^ +0 +16 +10$", out, re.MULTILINE)


def test_demo_fails_on_a_wrong_result(run, write, monkeypatch):
    monkeypatch.setattr(demo, "with_numpy", lambda x, source, target: x)
    with pytest.raises(SystemExit, match="differs from NumPy"):
        run(demo, write(PLAIN), "--directed")


def accuracy(output):
    return float(re.search(r"test accuracy ([\d.]+)%", output)[1])


@pytest.mark.parametrize("mode", ["pynative", "graph"])
@pytest.mark.parametrize("model", list(train.RECIPES))
def test_training_finds_three_communities(model, mode, run, write):
    rng = np.random.default_rng(0)
    community = np.arange(150) % 3
    pairs = np.argwhere(rng.random((150, 150)) < np.where(community[:, None] == community, 0.15, 0.003))
    edges = write("".join(f"n{source} n{target}\n" for source, target in pairs))
    labels = write("".join(f"n{node},{'abc'[label]}\n" for node, label in enumerate(community)), "labels.csv")
    output = run(train, edges, "--labels", labels, "--header", "no", "--model", model, "--mode", mode, "--epochs", 60)
    assert accuracy(output.out) > 85
    assert "0/60" in output.err


@pytest.mark.skipif(not CORA.exists(), reason=f"Cora is not at {CORA}")
def test_gcn_on_cora(run):
    assert accuracy(run(train, CORA, "--mode", "graph").out) > 79


def test_two_workers_match_one_process(tmp_path):
    """Directed, with loops, and with an odd number of nodes, so that the second worker's share is padded."""
    rng, nodes = np.random.default_rng(0), 21
    edges, x = np.argwhere(rng.random((nodes, nodes)) < 0.2).T.copy(), rng.standard_normal((nodes, 5), np.float32)
    y, part = rng.integers(3, size=nodes, dtype=np.int32), np.arange(nodes) % 3
    masks = {"train_mask": part == 0, "val_mask": part == 1, "test_mask": part == 2}
    np.savez(tmp_path / "graph.npz", edge_index=edges, x=x, y=y, **masks)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    settings = {"VENV": sys.prefix, "PORT": port, "GRAPH": tmp_path / "graph.npz", "LOG_DIR": tmp_path}
    settings["ARGS"] = f"--epochs 3 --save {tmp_path / 'run.npz'}"
    command = ["make", "--old-file=build", "distributed", *(f"{name}={value}" for name, value in settings.items())]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"MAKEFLAGS": ""}, check=True, timeout=300)

    first, second = nn.GCNConv(5, 16, bias=False), nn.GCNConv(16, 3, bias=False)
    weights, chosen = [first.lin.weight, second.lin.weight], np.flatnonzero(part == 0)

    def loss():
        logits = second(ms.ops.relu(first(ms.Tensor(x), ms.Tensor(edges))), ms.Tensor(edges))
        return ms.ops.cross_entropy(ms.ops.gather(logits, ms.Tensor(chosen), 0), ms.Tensor(y[chosen]))

    with np.load(tmp_path / "run.npz") as saved:
        assert saved["loss"][2] < saved["loss"][0]
        for epoch in range(3):
            for weight, name in zip(weights, ("first", "second")):
                weight.set_data(ms.Tensor(saved[name][epoch]))
            value, gradients = ms.value_and_grad(loss, None, weights)()
            np.testing.assert_allclose(saved["loss"][epoch], value.asnumpy(), rtol=1e-5)
            for gradient, name in zip(gradients, ("first_gradient", "second_gradient")):
                np.testing.assert_allclose(saved[name][epoch], gradient.asnumpy(), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("options", [[], ["--eager"], ["--eager", "--first-layer-only"]], ids=" ".join)
def test_the_fused_edge_block_has_the_results_and_gradients_of_the_stock_one(run, write, options):
    printed = run(edge_mlp, write(PLAIN + "5,5\n3,2\n"), "--directed", "--width", 5, *options).out
    differences = dict(re.findall(r"(.*?) +relative difference (.*)", printed))
    assert len(differences) == 16 and "gradient of edge_mlp.first.weight" in differences
    assert all(float(difference) < 1e-4 for difference in differences.values())


@pytest.mark.parametrize("size", [12, 3000])
def test_the_fused_layer_norm_does_not_overflow_in_float16(size):
    signs = np.tile(np.float16([1, -1]), (3, 256))
    np.testing.assert_allclose(edge_blocks.CentredNorm((512,))(ms.Tensor(signs * size)).asnumpy(), signs, atol=1e-3)


@pytest.mark.parametrize("kind", [edge_blocks.SplitBlock, edge_blocks.FusedBlock])
@pytest.mark.parametrize("compiled", [False, True], ids=["eager", "jit"])
def test_the_edge_blocks_train_in_mixed_precision(kind, compiled):
    ms.set_seed(0)
    rng, stock, block = np.random.default_rng(0), edge_blocks.StockBlock(8), kind(8)
    ms.load_param_into_net(block, stock.parameters_dict(), strict_load=True)
    inputs = [ms.Tensor(rng.standard_normal((count, 8), np.float32)) for count in (4, 9)]
    inputs.append(ms.Tensor(rng.integers(0, 4, (2, 9))))
    wanted = edge_mlp.make_step(stock, inputs, False)()
    found = edge_mlp.make_step(ms.amp.auto_mixed_precision(block, "O2"), inputs, compiled)()
    for ours, theirs in zip(found.values(), wanted.values()):
        assert np.linalg.norm(ours - theirs) < 0.02 * np.linalg.norm(theirs)


def test_an_edge_block_that_swaps_the_ends_is_caught(run, monkeypatch):
    class Swapped(edge_blocks.FusedBlock):
        def construct(self, x, e, edge_index):
            return super().construct(x, e, ms.ops.flip(edge_index, (0,)))

    monkeypatch.setattr(edge_mlp, "FusedBlock", Swapped)
    with pytest.raises(SystemExit, match="the two blocks differ"):
        run(edge_mlp, "--eager", "--width", 5)
