"""Under ms.runtime.set_kernel_launch_capture, replays give new values and no index error is lost."""

from pathlib import Path

import pytest
from support import run_python

SCRIPT = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); from captured import *\n"


@pytest.mark.parametrize(
    ("call", "errors"),
    [
        ("operator(bad_calls=(1, 4))", "deferred"),
        ("operator(bad_calls=(1, 4))", "immediate"),
        ("layer()", "deferred"),
        ("sample()", "deferred"),
    ],
)
def test_capture(call, errors):
    script = f"{SCRIPT}{call}\nprint('refused:', MODEL.take_refusals())"
    assert "refused: []" in run_python("-c", script, MS_OPS_GNN_ASCEND_ERRORS=errors, MS_DEV_LAUNCH_BLOCKING="0")
