"""The examples, run as their users run them, and the files that they read."""

import gzip
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest

from examples import dataset, demo, edge_blocks, edge_mlp, train
from examples.edge_list import read_edges, read_labels
from examples.table import GraphFileError
from ms_ops_gnn import nn

ROOT = Path(__file__).parents[2]
CORA = ROOT.parent / "shared/data/cora.npz"
EDGES = [(10, 2), (2, 7), (7, 10), (10, 5)]
PLAIN = "10,2\n2,7\n7,10\n10,5\n"


@pytest.fixture
def write(tmp_path):
    def write(content, name="edges.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def run(monkeypatch, capsys):
    def run(example, *arguments):
        monkeypatch.setattr(sys, "argv", ["example", *map(str, arguments)])
        example.main()
        return capsys.readouterr()

    yield run
    ms.set_context(mode=ms.PYNATIVE_MODE)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r").strip(),
        PLAIN.replace(",", " , "),
        PLAIN.replace(",", ";").replace("\n", ";0,5\n"),
        PLAIN.replace(",", " ").replace("\n", " 0,5\n"),
        PLAIN.replace("\n", ",,\n") + ",,,\n\n",
        "# FromNodeId\tToNodeId\n% more\n 10\t2\n2   7 # a note\n\n7\t\t10\n10 5\n",
        "10 2 {}\n2 7 {'weight': 4}\n7 10 {}\n10 5 {}\n",
        "%%MatrixMarket matrix coordinate pattern general\n10 10 4\n" + PLAIN.replace(",", " "),
        "1.000000e+01 2.000000e+00\n2.0 7.0\n7 10\n10 5\n",
        '"citing paper","cited paper"\n"10","2"\n2,7\n7,10\n10,5\n',
        "citing paper\tcited paper\n" + PLAIN.replace(",", "\t"),
        "Id,Target,Source\n0,2,10\n1,7,2\n2,10,7\n3,5,10\n",
        ",a,b\n0,10,2\n1,2,7\n2,7,10\n3,10,5\n",
        ("source,target\n" + PLAIN).encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
)
def test_edge_list_forms(content, write):
    assert read_edges(write(content)) == EDGES


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("header", ["", "from,to\n"])
def test_named_nodes(header, encoding, write):
    path = write((header + 'Zoë,"Lee, Ann"\n"Lee, Ann",Mary\xa0Jo\nMary Jo,Zoë\n').encode(encoding))
    assert read_edges(path) == [("Zoë", "Lee, Ann"), ("Lee, Ann", "Mary Jo"), ("Mary Jo", "Zoë")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fan,idol\nann,bob\nbob,cy\n", "line 1: .* could be column names or data"),
        ("0,10,2\n1,2,7\n2,7,10\n", "line 1: cannot tell which two"),
        ("My graph\n" + PLAIN, "line 1: found 1 column"),
        ("1 2\n2 3 4\n3 1\n", "line 2: found 3 column"),
        (PLAIN + "3,4,5\n", "line 5: found 3 column"),
        ("1\n2\n", "line 1: expected two columns"),
        ("1,x\n" + PLAIN, "line 1: 'x' is not a node number"),
        (PLAIN + "1.234,5\n", "line 5: '1.234' is not a node number"),
        (PLAIN + "1.000,5\n", "line 5: '1.000' is not a node number"),
        (PLAIN + "1.23E+11,5\n", "line 5: .* is not a node number"),
        (PLAIN + "-1,5\n", "line 5: '-1' is not a node number"),
        (PLAIN + "#REF!,5\n", "line 5: '#REF!' is not a node number"),
        ("# note\r\n1,2\r\n,3\r\n", "line 3: a value is missing"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3: the column names appear again"),
        ("a,#b\n#b,a\n", "line 1: '#b' starts like a comment"),
        ("source,target\n", "column names on line 1, but no data"),
        ("% bip unweighted\n1 1\n1 2\n", "two sets of nodes"),
        ("# nothing\n", "no data lines"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "cannot read it"),
    ],
)
def test_a_doubtful_edge_list_is_refused(content, message, write):
    with pytest.raises(GraphFileError, match=message):
        read_edges(write(content))


def matrix(kind, body):
    return f"%%MatrixMarket matrix {kind}\n% a note\n{body}"


TRIANGLE = matrix("coordinate real symmetric", "4 4 3\n2 1 0.5\n3 2 -1\n3 1 0\n")
BOTH_WAYS = [[0, 1, 1, 2], [1, 0, 2, 1]]


@pytest.mark.parametrize(
    ("content", "nodes", "edges"),
    [
        (TRIANGLE, 4, BOTH_WAYS),
        (TRIANGLE.replace("symmetric", "skew-symmetric"), 4, BOTH_WAYS),
        (TRIANGLE.replace("symmetric", "general"), 4, [[1, 2], [0, 1]]),
        (TRIANGLE.replace("%%", "%"), 4, BOTH_WAYS),
        (TRIANGLE.replace("\n", "\r\n").strip().encode("utf-8-sig"), 4, BOTH_WAYS),
        (gzip.compress(TRIANGLE.encode(), mtime=0), 4, BOTH_WAYS),
        (matrix("coordinate complex hermitian", "3 3 2\n2 1 0 1\n3 2 1 0\n"), 3, BOTH_WAYS),
        (matrix("array integer general", "2 2\n0\n7\n0\n0\n"), 2, [[1], [0]]),
        ("% sym unweighted\n% 2 3 3\n1 2\n2 3\n", 3, BOTH_WAYS),
        ("% asym unweighted\n% 2 3 3\n1 2\n2 3\n", 3, [[0, 1], [1, 2]]),
        ("% symbols are below\n1 2\n2 3\n", 3, [[0, 1], [1, 2]]),
    ],
)
def test_what_a_file_declares_holds_with_directed(content, nodes, edges, write):
    data = dataset.load_edge_list(write(content), None, directed=True)
    assert (data.num_nodes, data.edge_index.tolist()) == (nodes, edges)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (matrix("coordinate pattern general", "27 51 1\n1 2\n"), "27 rows and 51 columns are two sets of nodes"),
        (matrix("coordinate real general", "2 2 1\n1 2 0\n"), "no non-zero entry"),
        (matrix("coordinate pattern general", "2 2 2\n1 2\n"), "cannot read it as a Matrix Market file"),
        (matrix("coordinate pattern general", "2 2 1\n0 1\n"), "cannot read it as a Matrix Market file"),
        (matrix("coordinate pattern general", f"{2**40} {2**40} 1\n1 2\n"), f"it has {2**40} nodes"),
        ("2 2 1\n1 2 1\n", "cannot read it as a Matrix Market file"),
    ],
)
def test_an_unusable_matrix_is_refused(content, message, write):
    with pytest.raises(GraphFileError, match=message):
        dataset.load_edge_list(write(content, "graph.mtx"), None)


def test_the_labels_of_a_matrix_count_from_one(write):
    graph = write(TRIANGLE, "graph.mtx")
    assert dataset.load_edge_list(graph, write("1 a\n4 b\n")).y.tolist() == [0, -1, -1, 1]
    with pytest.raises(GraphFileError, match="it has node 0, but those of .* are 1 to 4"):
        dataset.load_edge_list(graph, write("0 a\n1 b\n"))


def test_the_header_option_settles_a_doubt(write):
    path = write("fan,idol\nann,bob\n")
    assert read_edges(path, header=True) == [("ann", "bob")]
    assert read_edges(path, header=False) == [("fan", "idol"), ("ann", "bob")]


def test_an_edge_list_with_labels(write):
    edges, labels = write(PLAIN + "2,10\n"), write("label,node\nred,10\nblue,2\nred,99\n", "labels.csv")
    data = dataset.load_edge_list(edges, labels)
    assert data.y.tolist() == [0, -1, -1, 1, 1]
    assert data.edge_index.tolist() == [[0, 0, 1, 2, 2, 3, 3, 3], [2, 3, 3, 0, 3, 0, 1, 2]]
    assert dataset.load_edge_list(edges, None, directed=True).edge_index.tolist() == [[0, 0, 2, 3, 3], [2, 3, 3, 0, 1]]
    with pytest.raises(GraphFileError, match="line 3: node 1 already has the label 'a'"):
        read_labels(write("1 a\n2 b\n1 b\n"))


ONE_EDGE = {"edge_index": [[0], [1]]}


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (None, "cannot read it: No such file"),
        (b"1,2\n", "not an archive from numpy.savez"),
        ({"edges": [[0], [1]]}, r"no array named edge_index, only \['edges'\]"),
        ({"edge_index": np.zeros((3, 2), int)}, r"shape \[2, edges\], not int64 of shape \[3, 2\]"),
        ({"edge_index": [[0.0], [1.0]]}, "must be integers"),
        ({"edge_index": np.array([[0], [None]])}, "Object arrays cannot be loaded"),
        ({"edge_index": [[0, 1], [1, 5]], "num_nodes": 3}, r"edge_index\[1, 1\] = 5 is not one of 3 nodes"),
        ({"edge_index": [[0], [2**40]]}, f"= {2**40} is not one of"),
        (ONE_EDGE | {"x": [[0.0], [np.nan]]}, r"x\[1, 0\] is nan"),
        (ONE_EDGE | {"train_mask": [True, False]}, "no array named val_mask"),
        (ONE_EDGE, "training needs labels"),
        (ONE_EDGE | {"y": [0, 1]}, "test nodes must be at least one"),
    ],
)
def test_an_unusable_npz_file_ends_with_its_cause(arrays, message, run, tmp_path):
    path = tmp_path / "graph.npz"
    if isinstance(arrays, bytes):
        path.write_bytes(arrays)
    elif arrays:
        np.savez(path, **arrays)
    with pytest.raises(SystemExit, match=message):
        run(train, path)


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


def test_an_edge_block_that_swaps_the_ends_is_caught(run, monkeypatch):
    class Swapped(edge_blocks.FusedBlock):
        def construct(self, x, e, edge_index):
            return super().construct(x, e, ms.ops.flip(edge_index, (0,)))

    monkeypatch.setattr(edge_mlp, "FusedBlock", Swapped)
    with pytest.raises(SystemExit, match="the two blocks differ"):
        run(edge_mlp, "--eager", "--width", 5)
