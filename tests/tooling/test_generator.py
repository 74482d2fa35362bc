"""The YAMLs are the source of truth: a wrong one stops the build, and a changed one changes what a call does."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from ops import ASCEND_ONLY, STORED_ONLY
from support import run_python
from support.calls import DIFFERENTIABLE, RECIPES, make_call
from support.derivatives import cotangent, gradients

import ms_ops_gnn
from ms_ops_gnn import _gradients
from ms_ops_gnn._dispatch._primitive import GnnPrimitive
from ms_ops_gnn._generated import tables
from tools.document import SchemaError
from tools.generate import generate, write_structs
from tools.schema import read_definitions

ROOT = Path(__file__).parents[2]
OP, API, GATHER = "op_def/add_sample_op.yaml", "api_def/add_sample.yaml", "api_def/gather_csr.yaml"
ABSENT = object()


def copy_tree(root, *folders):
    for folder in folders:
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("*.so", "__pycache__"))


@pytest.fixture
def tree(tmp_path):
    """What the generator reads, with only the YAMLs of two functions."""
    copy_tree(tmp_path, "kernel/common/ops", "infer", "ms_ops_gnn/_functions", "ms_ops_gnn/_fallback")
    for file in (OP, API, GATHER, "op_def/segment_gather_op.yaml", "op_def/index_size_op.yaml"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / file, tmp_path / file)
    for op in ("segment_gather", "index_size"):
        edit(tmp_path / f"op_def/{op}_op.yaml", f"{op}.serves", ["gather_csr"])
    return tmp_path


def edit(path, key, value):
    """Sets or removes the value at a dotted key."""
    node = document = yaml.safe_load(path.read_text())
    *parents, last = (int(part) if part.isdigit() else part for part in key.split("."))
    for parent in parents:
        node = node[parent]
    if value is ABSENT:
        del node[last]
    else:
        node[last] = value
    path.write_text(yaml.safe_dump(document, sort_keys=False))


def complaint(root):
    with pytest.raises(SchemaError) as error:
        read_definitions(root)
    return str(error.value)


@pytest.mark.parametrize(
    ("file", "key", "value", "problem"),
    [
        (OP, "sample", {}, "unknown key"),
        (OP, "add_sample", [], "expected a mapping"),
        (OP, "add_sample.inputs", {}, "unknown key"),
        (OP, "add_sample.returns", ABSENT, "missing"),
        (OP, "add_sample.args", {}, "at least one key"),
        (OP, "add_sample.args", {"src": {"dtype": "tensor"}}, "the last argument must be `caller`"),
        (OP, "add_sample.args", {"caller": {"dtype": "str"}}, "there is no src1, which its py_method"),
        (OP, "add_sample.args.lambda", {"dtype": "int"}, "expected a name"),
        (OP, "add_sample.args.src1", "tensor", "expected a mapping"),
        (OP, "add_sample.args.src1.dtype", "tenser", "expected one of tensor"),
        (OP, "add_sample.args.src1.dtype", ABSENT, "missing"),
        (OP, "add_sample.args.src1.default", 3, "expected one of None"),
        (OP, "add_sample.args.src1.type_cast", "number", "expected one of tensor"),
        ("op_def/segment_gather_op.yaml", "segment_gather.args.size.dtype", "float", "expected one of int"),
        (OP, "add_sample.returns.out.dtype", "int", "expected one of tensor"),
        (OP, "add_sample.returns.out.differentiable", ABSENT, "missing"),
        (OP, "add_sample.returns.out.sized_by_kernel", "yes", "expected one of True, False"),
        (OP, "add_sample.returns.src1", {"dtype": "tensor", "differentiable": False}, "an argument has this name"),
        (OP, "add_sample.description", "", "expected some text"),
        (OP, "add_sample.serves", "add_sample", "expected a list"),
        (OP, "add_sample.serves", ["add_sample", "plus"], "plus has no api_def"),
        (API, "add_sample.op_yaml", "index_size_op.yaml", "its `serves` does not name add_sample"),
        (API, "add_sample.GPU", "host", "an op that has no py_method"),
        (OP, "add_sample.class.name", "Add", "must start with Gnn"),
        (OP, "add_sample.class.name", "Gnn Add", "expected a name"),
        ("op_def/index_size_op.yaml", "index_size.class.name", "GnnAddSample", "is taken"),
        (OP, "add_sample.dispatch.enable", False, "expected one of True"),
        (OP, "add_sample.dispatch.Ascend", "AddAscend", "expected one of AddSampleAscend"),
        (OP, "add_sample.dispatch.GPU", "AddSampleGPU", "unknown key"),
        (API, "add_sample.op_yaml", "add_op.yaml", "expected one of add_sample_op.yaml"),
        (API, "add_sample.CPU", "native", "expected one of pyboost, py_method, host"),
        (API, "add_sample.Ascend", ABSENT, "missing"),
        (API, "add_sample.GPU", "pyboost", "has no GPU kernel"),
        (API, "add_sample.py_method", "index_size", "expected one of add_sample"),
        (API, "add_sample.py_method", ABSENT, "expected one of add_sample"),
        (API, "add_sample.interface", "tensor, method", "expected one of tensor, function"),
        (API, "add_sample.alias", "a-b", "expected a name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_value_is_named_by_file_and_key(tree, file, key, value, problem):
    edit(tree / file, key, value)
    message = complaint(tree)
    assert message.startswith(f"{file}: {key}: ") and problem in message


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (b"add_sample: [", "line 1"),
        (b"add_sample:\n  CPU: None\n  CPU: pyboost\n", "CPU: appears twice"),
        (b"", "top level: expected a mapping"),
        (b"\xff", "can't decode"),
    ],
)
def test_a_file_that_cannot_be_read(tree, text, problem):
    (tree / API).write_bytes(text)
    message = complaint(tree)
    assert message.startswith(f"{API}: ") and problem in message


@pytest.mark.parametrize(
    ("removed", "start"),
    [
        ("infer/rules/add_sample.cc", f"{OP}: add_sample: infer/rules/add_sample.cc is missing"),
        ("infer/add_sample_func_impl.cc", f"{OP}: add_sample: infer/add_sample_func_impl.cc is missing"),
        ("ms_ops_gnn/_functions/add_sample.py", f"{API}: add_sample: no module of ms_ops_gnn/_functions defines"),
        ("ms_ops_gnn/_fallback/add_sample.py", f"{API}: add_sample.py_method: no module of ms_ops_gnn/_fallback"),
        (OP, f"{API}: add_sample.op_yaml: "),
    ],
)
def test_a_missing_file(tree, removed, start):
    (tree / removed).unlink()
    assert complaint(tree).startswith(start)


def test_a_struct_follows_its_op_def(tree):
    edit(tree / OP, "add_sample.args.src2", {"dtype": "tuple[int]", "default": "None"})
    with pytest.raises(SchemaError, match="kernel/common/ops/add_sample.h is not what its op_def says"):
        generate(tree, tree / "build")
    write_structs(tree)
    generate(tree, tree / "build")
    assert "  std::optional<std::vector<int64_t>> src2;\n" in (tree / "kernel/common/ops/add_sample.h").read_text()


def test_serves_names_the_functions_that_run_each_primitive(monkeypatch):
    run, ran = GnnPrimitive.__call__, set()
    monkeypatch.setattr(
        GnnPrimitive, "__call__", lambda self, *args: ran.add((self.name, args[-1])) or run(self, *args)
    )
    for call in map(make_call, RECIPES):
        implied = {key: None for key in ("dim_size", "output_size") if key in call.arguments}
        call.replace(**implied).run()
    on_cpu = tables.SERVES.keys() - ASCEND_ONLY - STORED_ONLY
    declared = {(tables.PRIMITIVES[op], name) for op in on_cpu for name in tables.SERVES[op]}
    assert ran <= declared
    for call in map(make_call, DIFFERENTIABLE):
        gradients(call, cotangent(call))
    assert declared <= ran


@pytest.mark.parametrize(
    ("op", "results", "words"),
    [("edge_rank", ["out"], "has no rule for it"), ("add_sample", [], "declares no result differentiable")],
)
def test_a_differentiable_result_and_a_rule_go_together(monkeypatch, op, results, words):
    monkeypatch.setattr(tables, "PRIMITIVES", {op: tables.PRIMITIVES[op]})
    monkeypatch.setitem(tables.DIFFERENTIABLE, op, results)
    with pytest.raises(ImportError, match=f"{op}: .*{words}"):
        _gradients.register()


def test_a_misnamed_op_def(tree):
    (tree / OP).rename(tree / "op_def/add_sample.yaml")
    assert complaint(tree) == "op_def/add_sample.yaml: the file name must end in _op.yaml"


def test_a_route_to_a_kernel_that_the_op_does_not_declare(tree):
    edit(tree / OP, "add_sample.dispatch.Ascend", ABSENT)
    assert complaint(tree) == f"{API}: add_sample.Ascend: add_sample has no Ascend kernel"


def test_the_functions_of_one_primitive_agree_on_its_route(tree):
    shutil.copy(ROOT / "api_def/gather_coo.yaml", tree / "api_def")
    edit(tree / "op_def/segment_gather_op.yaml", "segment_gather.serves", ["gather_coo", "gather_csr"])
    edit(tree / GATHER, "gather_csr.CPU", "py_method")
    assert complaint(tree).startswith(f"{GATHER}: gather_csr.CPU: differs from gather_coo's")


def test_a_wrong_yaml_stops_cmake(tmp_path):
    copy_tree(tmp_path, "api_def", "op_def", "cmake", "infer", "kernel", "ms_ops_gnn", "tools")
    shutil.copy(ROOT / "CMakeLists.txt", tmp_path)
    edit(tmp_path / API, "add_sample.CPU", "native")
    cmake = shutil.which("cmake", path=Path(sys.executable).parent) or "cmake"
    ninja = shutil.which("ninja", path=Path(sys.executable).parent) or "ninja"
    command = [
        cmake,
        ".",
        "-Bbuild",
        "-GNinja",
        f"-DCMAKE_MAKE_PROGRAM={ninja}",
        f"-DPython_EXECUTABLE={sys.executable}",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode != 0 and f"error: {API}: add_sample.CPU: got 'native'" in done.stderr
    assert not (tmp_path / "build/build.ninja").exists()


OBSERVE_ROUTES = """
import json, sys
sys.path.insert(0, sys.argv[1])
import mindspore as ms, ms_ops_gnn as gnn
from ms_ops_gnn._generated import primitives
from ms_ops_gnn._dispatch._primitive import GnnPrimitive

run, ran = GnnPrimitive.__call__, []
GnnPrimitive.__call__ = lambda self, *arguments: ran.append(self.name) or run(self, *arguments)

def observe(function, *arguments):
    ran.clear()
    return [function(*arguments).tolist(), *ran]

src, indptr = ms.Tensor([1, 2]), ms.Tensor([0, 2, 2])
seen = {
    "pyboost": observe(gnn.segment_max_csr, src, indptr),
    "py_method": observe(gnn.add_sample, src, src),
    "an op that no api_def names": observe(gnn.ptr2ind, indptr),
    "spellings": [hasattr(owner, name) for name in ("add_sample", "plus") for owner in (ms.ops, ms.Tensor)],
}
gnn._C.device = lambda: "GPU"
seen["another device's py_method"] = observe(gnn.segment_min_csr, src, indptr)
sample = lambda: gnn.sample_neighbors_csr(indptr, src, ms.Tensor([0]), -1)[1]
seen["another device's host"] = observe(sample) + [primitives.sample_neighbors_on_host.primitive_target]
print(json.dumps(seen))
"""


def test_the_yamls_decide_the_route(tmp_path):
    copy_tree(tmp_path, "api_def", "op_def", "infer", "kernel/common/ops", "ms_ops_gnn")
    for extension in Path(ms_ops_gnn.__file__).parent.glob("*.so"):
        (tmp_path / "ms_ops_gnn" / extension.name).symlink_to(extension)
    for key, value in {
        "add_sample.CPU": "py_method",
        "add_sample.interface": "tensor",
        "add_sample.alias": "plus",
    }.items():
        edit(tmp_path / f"api_def/{key.partition('.')[0]}.yaml", key, value)
    generate(tmp_path, tmp_path / "ms_ops_gnn")
    assert yaml.safe_load(run_python("-c", OBSERVE_ROUTES, tmp_path, MS_OPS_GNN_ROUTE="")) == {
        "pyboost": [[2, 0], "GnnSegmentReduce"],
        "py_method": [[2, 4]],
        "an op that no api_def names": [[0, 0], "GnnIndexSize", "GnnSegmentGather"],
        "another device's host": [[1, 2], "GnnSampleNeighbors", "CPU"],
        "spellings": [False, False, False, True],
        "another device's py_method": [[1, 0]],
    }
