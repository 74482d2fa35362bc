"""Run by every Python process under on_backend.py: supplies the modules that a machine with CANN and a build have."""

import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

KERNELS = os.environ.get("STAND_IN_KERNELS")
ARCH, CHIP = os.environ["STAND_IN_ARCH"], os.environ["STAND_IN_CHIP"]
# MindSpore imports names from CANN's Python packages for kernels of its own, which no test here compiles.
CANN_PACKAGES = ("te", "tbe", "topi", "impl")
MODULES = {
    "te.version": {"version": os.environ["STAND_IN_VERSION"]},
    "ms_ops_gnn._generated.ascend_build": {"ARCH": KERNELS and ARCH, "CHIPS": (CHIP,), "COMPILER": "the host model"},
}


def anything(name):
    from unittest.mock import MagicMock

    if name.startswith("__") or name == "version":
        raise AttributeError(name)
    return MagicMock()


class Finder:
    def find_spec(self, name, path, target=None):
        if name == "ms_ops_gnn._ascend_C" and KERNELS:
            return spec_from_file_location(name, KERNELS)
        is_supplied = name in MODULES or name.partition(".")[0] in CANN_PACKAGES
        return ModuleSpec(name, self, is_package=True) if is_supplied else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        vars(module).update(MODULES.get(module.__name__, {"__getattr__": anything}))


sys.meta_path.insert(0, Finder())
