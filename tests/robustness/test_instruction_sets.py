"""The contract holds on each build of the CPU kernels that this machine can run, not only on its best."""

from pathlib import Path

import pytest
from support import run_python

import ms_ops_gnn
from ms_ops_gnn import _C

CONTRACT = Path(__file__).parents[1] / "contract"
# Tests of code that all instruction sets share: the sampler, the gradient rules and the handling of arguments.
SHARED = "test_sampling.py or second_derivative or empty_side or ready_made_transpose or view"
OTHERS = [name for name in _C.instruction_sets() if name != ms_ops_gnn.instruction_set()]
# The tests that are aimed at vector code run on each. The others divide their cases.
WHOLE = ["widths_around", "test_every_dtype", "wide_rows", "test_special_values.py"]


@pytest.mark.parametrize("name", OTHERS)
def test_eager_contract(name):
    script = f"""
import sys, pytest, ms_ops_gnn
assert ms_ops_gnn.instruction_set() == {name!r}
sys.exit(pytest.main(sys.argv[1:]))
"""
    selection = "-m", "eager and not large", "-k", f"not ({SHARED})", "-q", "-x", "-p", "no:cacheprovider"
    selection += f"--share={OTHERS.index(name) + 1}/{len(OTHERS)}", *(f"--whole={text}" for text in WHOLE)
    run_python("-c", script, CONTRACT, *selection, timeout=900, MS_OPS_GNN_ISA=name, MS_DEV_LAUNCH_BLOCKING="1")
