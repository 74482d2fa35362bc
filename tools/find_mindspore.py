"""Finds the MindSpore to build for. setup.py imports this, and CMake runs it."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from typing import NamedTuple

# Oldest first. `make test-versions` reads this line.
TESTED = ("2.7.2", "2.8.0", "2.9.0", "2.10.0")
DEFAULT = TESTED[-1]

_PROBE = """
from importlib import metadata
for found in metadata.distributions(name="mindspore"):
    print(found.version, found.locate_file("mindspore"), sep="\\n")
    break
"""


class MindSpore(NamedTuple):
    version: str
    folder: str


def release(version: str) -> tuple[int, ...]:
    """(2, 8, 0) for "2.8", "2.8.0rc1" and "2.8.0+local"."""
    numbers = re.split(r"[^\d.]", version)[0].strip(".").split(".")
    return (*map(int, numbers), 0, 0)[:3]


def installed() -> MindSpore | None:
    """The MindSpore that this Python has. One that is too old ends the program."""
    # pip isolates a build with these two variables: without them, Python sees the environment being installed into.
    outside = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    for environment in (None, outside):
        if lines := subprocess.check_output([sys.executable, "-c", _PROBE], env=environment, text=True).splitlines():
            found = MindSpore(*lines[-2:])
            if release(found.version) < release(TESTED[0]):
                sys.exit(
                    f"ms_ops_gnn needs MindSpore {TESTED[0]} or later, but {found.version} is installed in "
                    f"{found.folder}. Install one of {', '.join(TESTED)} first; on Ascend, one that fits your CANN."
                )
            return found
    return None


def caveat(version: str) -> str:
    """What to tell the user about a version that the tests have not run on, or ""."""
    if version.partition("+")[0] in TESTED:
        return ""
    return f"ms_ops_gnn has not been tested with MindSpore {version}, only with {', '.join(TESTED)}."


def main() -> None:
    """Prints a CMake list: the folder, the version, its number for the preprocessor, and the caveat."""
    found = installed()
    if found is None:
        sys.exit(f"MindSpore is not installed for {sys.executable}. Run: pip install mindspore=={DEFAULT}")
    major, minor, _ = release(found.version)
    print(found.folder, found.version, major * 100 + minor, caveat(found.version), sep=";", end="")


if __name__ == "__main__":
    main()
