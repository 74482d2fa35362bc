"""What importing the package, and its parts, adds to MindSpore."""

from support import run_python

PROGRAM = """
import importlib, sys
import mindspore as ms
import ms_ops_gnn
from ms_ops_gnn._hooks import native

modules = [module for name, module in sys.modules.items() if name.startswith("mindspore")]
owners = modules + [ms.Tensor, ms.Parameter, ms.nn.Cell, ms.ops.Unstack]
before = [dict(vars(owner)) for owner in owners]
for part in ("utils", "compat", "data"):
    importlib.import_module("ms_ops_gnn." + part)
print([name for owner, old in zip(owners, before) for name in old if vars(owner)[name] is not old[name]])
print("ms_ops_gnn.nn" in sys.modules, native.has_been_called, native.keep_view_history.cache_info().currsize)
print("__call__" in vars(ms.ops.Unstack))
"""


def test_utils_compat_and_data_add_no_hook():
    assert run_python("-c", PROGRAM).splitlines()[-3:] == ["[]", "False False 0", "False"]
