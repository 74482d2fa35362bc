"""Where the versions of MindSpore differ. Each case gives the right result, or an error that says what to write."""

import re
import subprocess

import mindspore as ms
from support import run_python

from ms_ops_gnn import _C
from tools.find_mindspore import release

VERSION = release(ms.__version__)


def test_no_call_into_mindspore_returns_an_optional_number():
    """Such a call works on 2.10 alone: see ReadScalar. Only a template's symbol shows what it returns."""
    symbols = subprocess.check_output(["nm", "--dynamic", "--undefined-only", "--demangle", _C.__file__], text=True)
    assert " U bool mindspore::GetScalarValuePtr<long>" in symbols
    assert not re.findall(r" U std::optional<[\w ]+> mindspore::.*", symbols)


PROGRAM = """
import os, sys, mindspore as ms, ms_ops_gnn

def segments(long, short):
    return ms_ops_gnn.ptr2ind(long), ms_ops_gnn.ptr2ind(short)

class Own(ms.Tensor):
    def segment_max_csr(self):
        return 7

def by_a_shared_name(x, indptr):
    return x.segment_max_csr(indptr)

long, short = ms.Tensor([0, 1, 1, 2]), ms.Tensor([0, 1, 2])
try:
    ms.jit(ms.grad(by_a_shared_name))(ms.Tensor([1.0, 2.0]), short)
except Exception as error:
    print("shared:", repr(error))
try:
    traced = ms.jit(segments, capture_mode="trace")
    print("traced:", [[result.tolist() for result in traced(long, short)] for _ in range(2)][-1])
except RuntimeError as error:
    print("traced:", error)
sys.stdout.flush()
os._exit(0)  # after an unfinished trace, MindSpore aborts at exit
"""


def test_a_trace_and_a_shared_method_name_are_never_silently_wrong(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    output = run_python(tmp_path / "program.py")
    lines = dict(line.split(": ", 1) for line in output.splitlines() if ": " in line)
    assert ("write ms_ops_gnn.segment_max_csr(" if VERSION >= (2, 8) else "write ms.ops.") in lines["shared"]
    assert ("[[0, 2], [0, 1]]" if VERSION >= (2, 9) else 'Use capture_mode="ast"') in lines["traced"]
