"""Runs Python on MindSpore's own Ascend back end, over the stand-in CANN runtime of cann/ and the host model.

    python tests/ascend/on_backend.py --chip 3510 script.py
    python tests/ascend/on_backend.py -m pytest tests/contract
    python tests/ascend/on_backend.py --exec make test-npu

Child processes are on it too. `make ascend-model` builds what it needs.
"""

import argparse
import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("MS_OPS_GNN_MODEL_BUILD", ROOT / "build" / "ascend-model")).resolve() / "tests" / "ascend"
# "faulty" has the kernels of faults/seed.py.
CHIPS = {"2201": ("dav-2201", "Ascend910B4"), "3510": ("dav-3510", "Ascend950PR_9599")}
CHIPS["faulty"] = CHIPS["2201"]


def prepended(variable, *paths):
    return os.pathsep.join(filter(None, [*map(str, paths), os.environ.get(variable)]))


def environment(options):
    cann, kernels = BUILD / "cann", BUILD / f"model_{options.chip}.so"
    needed = cann / "lib64" / "libascendcl.so" if options.no_kernels else kernels
    if not needed.exists():
        sys.exit(f"{needed} is absent: run make ascend-model")
    arch, chip = CHIPS[options.chip]
    # MindSpore warns unless the last of these is on the path.
    paths = ROOT, HERE, HERE / "cann" / "python", cann / "opp" / "built-in" / "op_impl" / "ai_core" / "tbe"
    return {
        "MS_OPS_GNN_ASCEND_ERRORS": "immediate",
        **os.environ,
        "ASCEND_HOME_PATH": str(cann),
        "ASCEND_OPP_PATH": str(cann / "opp"),
        "LD_LIBRARY_PATH": prepended("LD_LIBRARY_PATH", cann / "lib64"),
        "PYTHONPATH": prepended("PYTHONPATH", *paths),
        "PYTEST_PLUGINS": "backend_plugin",
        "MS_ALLOC_CONF": "enable_vmm:False",
        "MS_OPS_GNN_TEST_DEVICE": "Ascend",
        "MS_OPS_GNN_TEST_SKIP_DTYPES": "float64",
        "STAND_IN_ARCH": arch,
        "STAND_IN_CHIP": chip,
        "STAND_IN_VERSION": (cann / "compiler" / "version.info").read_text().strip().removeprefix("Version="),
        "STAND_IN_CORES": str(options.cores),
        "STAND_IN_KERNELS": "" if options.no_kernels else str(kernels),
        **({"STAND_IN_VERBOSE": "1"} if options.verbose else {}),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chip", choices=CHIPS, default="2201")
    parser.add_argument("--cores", type=int, default=48, help="the number of vector cores")
    parser.add_argument("--no-kernels", action="store_true", help="as a package that was built without a toolkit")
    parser.add_argument("--verbose", action="store_true", help="print each launch, with its dtypes")
    parser.add_argument("-m", dest="module", nargs=argparse.REMAINDER, help="a module to run, and its arguments")
    parser.add_argument("--exec", nargs=argparse.REMAINDER, help="any other program to run, and its arguments")
    parser.add_argument("script", nargs=argparse.REMAINDER, help="a script to run, and its arguments")
    options = parser.parse_args()
    arguments = ["-m", *options.module] if options.module else options.script
    command = options.exec or [sys.executable, *arguments]
    os.execvpe(command[0], command, environment(options))
