"""python -m ms_ops_gnn"""

import mindspore as ms
import pytest
from support import run_python

import ms_ops_gnn
from ms_ops_gnn import __main__
from ms_ops_gnn._startup import _ascend


def facts_of(output):
    return {line[:21].strip(): line[21:] for line in output.splitlines()}


def test_it_describes_the_installation_and_passes():
    facts = facts_of(run_python("-m", "ms_ops_gnn", MS_OPS_GNN_NUM_THREADS="3"))
    assert facts["ms_ops_gnn"] == ms_ops_gnn.__version__ and facts["MindSpore"] == ms.__version__
    assert facts["device"] == ms.get_context("device_target") and facts["Ascend kernels"] == _ascend.describe()
    assert facts["instruction set"].startswith(ms_ops_gnn.instruction_set()) and facts["threads"] == "3"
    assert facts["self-check, eager"] == facts["self-check, graph"] == "ok"


@pytest.mark.parametrize(
    ("broken", "report"),
    [
        (ms_ops_gnn.segment_min_csr, "FAILED: wrong results from segment_max_csr"),
        (ms_ops_gnn.add_sample, "FAILED: TypeError: add_sample: "),
    ],
    ids=["wrong_result", "error"],
)
def test_a_broken_operator_fails_it(monkeypatch, capsys, broken, report):
    monkeypatch.setattr(ms_ops_gnn, "segment_max_csr", broken)
    monkeypatch.setattr(ms, "jit", lambda function: function)  # a graph compiled now would keep the fault
    assert __main__.main() == 1
    assert facts_of(capsys.readouterr().out)["self-check, eager"].startswith(report)
