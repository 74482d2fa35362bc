"""The files that the examples read."""

import argparse
import gzip

import numpy as np
import pytest

from examples import dataset
from examples.edge_list import Layout, read_edges, read_labels
from examples.table import GraphFileError

EDGES = [(10, 2), (2, 7), (7, 10), (10, 5)]
PLAIN = "10,2\n2,7\n7,10\n10,5\n"


def edges_of(path, **layout):
    return read_edges(path, Layout(**layout))[0]


def load(*arguments, labelled=False):
    parser = argparse.ArgumentParser()
    dataset.add_arguments(parser, labelled=True)
    parser.set_defaults(labelled=labelled)
    return dataset.from_arguments(parser.parse_args(map(str, arguments)))


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r").strip(),
        PLAIN.replace(",", " , "),
        PLAIN.replace(",", ";").replace("\n", ";0,5\n"),
        PLAIN.replace(",", " ").replace("\n", " 0.5\n"),
        PLAIN.replace("\n", ",,\n") + ",,,\n\n",
        "# FromNodeId\tToNodeId\n% more\n 10 2\n2   7 # a note\n\n7\t\t10\n10 5\n",
        "10 2 {}\n2 7 {'weight': 4}\n7 10 {}\n10 5 {}\n",
        "%%MatrixMarket matrix coordinate pattern general\n10 10 4\n" + PLAIN.replace(",", " "),
        "1.000000e+01 2.000000e+00\n2.0 7.0\n7 10\n10 5\n",
        '"citing paper","cited paper"\n"10","2"\n2,7\n7,10\n10,5\n',
        "citing paper\tcited paper\n" + PLAIN.replace(",", "\t"),
        "Id,Target,Source\n0,2,10\n1,7,2\n2,10,7\n3,5,10\n",
        ",a,b\n0,10,2\n1,2,7\n2,7,10\n3,10,5\n",
        ("source,target\n" + PLAIN).encode("utf-8-sig"),
        ",0,1\n0,10,2\n1,2,7\n2,7,10\n3,10,5\n",
    ],
)
def test_edge_list_forms(content, write):
    assert edges_of(write(content)) == EDGES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("header", ["", "from,to\n"])
def test_named_nodes(header, encoding, write):
    path = write((header + 'Zoë,"Lee, Ann"\n"Lee, Ann",Mary\xa0Jo\nMary Jo,Zoë\n').encode(encoding))
    assert edges_of(path, encoding=encoding) == [("Zoë", "Lee, Ann"), ("Lee, Ann", "Mary Jo"), ("Mary Jo", "Zoë")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fan,idol\nann,bob\nbob,cy\n", "line 1: .* could be column names, counts or data"),
        ("0,1\n" + PLAIN, "line 1: .* could be column names, counts or data"),
        ("4 3\n1 2\n2 3\n3 4\n", "line 1: .* could be column names, counts or data"),
        ("0 1 2 3 4\n1 2 3 4 0\n", "line 1: cannot tell which two .* edge_index as .npz"),
        ("3 1\n2 0\n", "line 1: cannot tell which two"),
        ("0 1 0.5\n1 0 0\n1 1 0\n", "line 1: cannot tell which two .* a matrix as .mtx"),
        ("time,sender,receiver\n9,1,2\n9,2,3\n8,3,4\n", "line 1: cannot tell which two"),
        ("edge_id,u,v\n7,1,2\n5,2,3\n6,3,4\n", "line 1: cannot tell which two"),
        ("alice knows bob\nbob knows cy\n", "line 1: cannot tell which two"),
        ("a -> b\nb -> c\n", "line 1: cannot tell which two"),
        ("from,to\nml,robots\n#ai,ml\n", "line 3: '#ai' could be a node or a comment"),
        (PLAIN.replace(",", " ").replace("\n", " 0,5\n"), "line 1: '10 2 0' is not a node number"),
        ("0,10,2\n1,2,7\n2,7,10\n", "line 1: cannot tell which two"),
        ("My graph\n" + PLAIN, "line 2: found 1 column.* as many as line 1.* a title"),
        ("1 2\n2 3 4\n3 1\n", "line 2: found 3 column"),
        (PLAIN + "3,4,5\n", "line 5: found 3 column"),
        ("1\n2\n", "line 1: found 1 column"),
        ("1,x\n" + PLAIN, "line 1: 'x' is not a node number"),
        (PLAIN + "1.234,5\n", "line 5: '1.234' is not a node number"),
        (PLAIN + "1.000,5\n", "line 5: '1.000' is not a node number"),
        (PLAIN + "1.23E+11,5\n", "line 5: .* is not a node number"),
        (PLAIN + "-1,5\n", "line 5: '-1' is not a node number"),
        (PLAIN + "#REF!,5\n", "line 5: '#REF!' is not a node number"),
        ("# note\r\n1,2\r\n,3\r\n4,5", "line 3: a value is missing"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3: .* are column names"),
        ("a,b\nto,from\nb,c\n", "line 2: .* are column names"),
        (",3\n" + PLAIN, "line 1: .* could be column names"),
        (PLAIN.encode("utf-16-le"), "line 1: it has a NUL byte|contains NUL"),
        ("a,#b\n#b,a\n", "line 1: .* could be column names"),
        ("source,target\n", "column names on line 1, but no data"),
        ("% bip unweighted\n1 1\n1 2\n", "two sets of nodes"),
        ("# nothing\n", "no data lines"),
        (PLAIN.encode("utf-16"), "not utf-8 text. Give its --encoding"),
        (gzip.compress(PLAIN.encode(), mtime=0), "name it .gz"),
    ],
)
def test_a_doubtful_edge_list_is_refused(content, message, write):
    with pytest.raises(GraphFileError, match=message):
        edges_of(write(content))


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
        (matrix("coordinate complex hermitian", "3 3 2\n2 1 0 1\n3 2 1 0\n"), 3, BOTH_WAYS),
        (matrix("array integer general", "2 2\n0\n7\n0\n0\n"), 2, [[1], [0]]),
        ("% sym unweighted\n% 2 3 3\n1 2\n2 3\n", 3, BOTH_WAYS),
        ("% asym unweighted\n% 2 3 3\n1 2\n2 3\n", 3, [[0, 1], [1, 2]]),
        ("% symbols are below\n1 2\n2 3\n1 2\n", 3, [[0, 1], [1, 2]]),
    ],
)
def test_what_a_file_declares_holds_with_directed(content, nodes, edges, write):
    data = load(write(content), "--directed")
    assert (data.num_nodes, data.edge_index.tolist()) == (nodes, edges)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (matrix("coordinate pattern general", "27 51 1\n1 2\n"), "27 rows and 51 columns are two sets of nodes"),
        (matrix("coordinate real general", "2 2 1\n1 2 0\n"), "no non-zero entry"),
        (matrix("coordinate pattern general", "2 2 2\n1 2\n"), "cannot read it as a Matrix Market file"),
        (matrix("coordinate pattern general", "2 2 1\n0 1\n"), "cannot read it as a Matrix Market file"),
        (matrix("coordinate pattern general", f"{2**40} {2**40} 1\n1 2\n"), f"it has {2**40} nodes"),
        (TRIANGLE.replace("0.5", "0,5"), "'2 1 0,5' has a comma"),
        ("2 2 1\n1 2 1\n", "cannot read it as a Matrix Market file"),
    ],
)
def test_an_unusable_matrix_is_refused(content, message, write):
    with pytest.raises(SystemExit, match=message):
        load(write(content, "graph.mtx"))


def test_the_labels_of_a_matrix_count_from_one(write):
    graph = write(TRIANGLE, "graph.mtx")
    assert load(graph, "--labels", write("1 a\n4 b\n")).y.tolist() == [0, -1, -1, 1]
    with pytest.raises(SystemExit, match="it has node 0, but those of .* are 1 to 4"):
        load(graph, "--labels", write("0 a\n1 b\n"))


def test_the_header_option_settles_a_doubt(write):
    path = write("fan,idol\nann,bob\n")
    assert edges_of(path, header=True) == [("ann", "bob")]
    assert edges_of(path, header=False) == [("fan", "idol"), ("ann", "bob")]


def test_the_columns_option_settles_a_doubt(write):
    path = write("time,receiver,sender\n9,1,2\n9,2,3\n8,3,4\n")
    assert edges_of(path, columns=["sender", "receiver"]) == edges_of(path, columns="32") == [(2, 1), (3, 2), (4, 3)]
    labels = write("4,x,b\n1,x,a\n2,y,a\n3,y,b\n", "labels.csv")
    assert load(path, "--columns", 2, 3, "--labels", labels, "--label-columns", 1, 3).y.tolist() == [0, 0, 1, 1]
    for columns in ["sender", "nobody"], "14", "22":
        with pytest.raises(GraphFileError, match="cannot tell which two"):
            edges_of(path, columns=columns)


def test_a_quoted_name_is_no_comment(write):
    assert edges_of(write('from,to\n# a note\n"#ai",ml\n')) == [("#ai", "ml")]


def test_a_file_named_gz_is_unpacked(write):
    assert edges_of(write(gzip.compress(PLAIN.encode()), "edges.csv.gz")) == EDGES
    with pytest.raises(GraphFileError, match="cannot read it"):
        edges_of(write(gzip.compress(PLAIN.encode())[:-9], "edges.csv.gz"))


def test_an_edge_list_with_labels(write):
    edges, labels = write(PLAIN + "2,10\n"), write("label,node\nred,10\nblue,2\nred,99\n", "labels.csv")
    data = load(edges, "--labels", labels)
    assert data.y.tolist() == [0, -1, -1, 1, 1]
    assert data.edge_index.tolist() == [[0, 0, 1, 2, 2, 3, 3, 3], [2, 3, 3, 0, 3, 0, 1, 2]]
    assert load(edges, "--directed").edge_index.tolist() == [[0, 0, 2, 3, 3], [2, 3, 3, 0, 1]]
    with pytest.raises(GraphFileError, match="line 3: node 1 already has the label 'a'"):
        read_labels(write("1 a\n2 b\n1 b\n"), Layout())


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
def test_an_unusable_npz_file_ends_with_its_cause(arrays, message, tmp_path):
    path = tmp_path / "graph.npz"
    if isinstance(arrays, bytes):
        path.write_bytes(arrays)
    elif arrays:
        np.savez(path, **arrays)
    with pytest.raises(SystemExit, match=message):
        load(path, labelled=True)
