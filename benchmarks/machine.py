"""What a run was measured on."""

import platform
import re
from importlib import metadata
from pathlib import Path

from benchmarks.figures import Row
from benchmarks.worker import Worker

_LIBRARIES = "mindspore torch torch-geometric torch-scatter torch-sparse torch-cluster pyg-lib jax scipy".split()


def cache_bytes() -> int:
    caches = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    return max((1024 * int(size.read_text().strip("K\n")) for size in caches), default=32 << 20)


def _instruction_set() -> str:
    import ms_ops_gnn

    return ms_ops_gnn.instruction_set()


def describe(threads: int) -> Row:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    versions = [f"{name} {found.version}" for name in _LIBRARIES for found in metadata.distributions(name=name)]
    with Worker(threads) as worker:
        cells = {"CPU": model[0], "cache, MiB": cache_bytes() / 2**20, "threads": threads}
        return cells | {"instruction set": worker.call(_instruction_set), "libraries": ", ".join(versions)}
