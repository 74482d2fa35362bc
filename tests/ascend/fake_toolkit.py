"""A folder laid out like a CANN toolkit, whose compiler records its arguments and writes empty files."""

import os
import shlex
import subprocess
from pathlib import Path

_COMPILER = """#!/bin/sh
[ "$1" = --version ] && {{ echo "bisheng version {version}"; echo "InstalledDir: $0"; exit; }}
echo "$@" >> {log}
while [ $# -gt 0 ]; do [ "$1" = -o ] && : > "$2"; shift; done
"""
_RUNTIME = '#include <cstdlib>\nextern "C" const char *aclrtGetSocName() { return std::getenv("FAKE_CHIP"); }'


class FakeToolkit:
    """Its runtime names the chip that the variable FAKE_CHIP does, and no chip without it."""

    def __init__(self, root, folder="bin"):
        self.root, self.compiler, self._log = Path(root), Path(root, folder, "bisheng"), Path(root, "calls")
        for path in (self.compiler.parent, self.root / "include" / "acl", self.root / "lib64"):
            path.mkdir(parents=True)
        (self.root / "include" / "acl" / "acl.h").touch()
        self.set_version("1.0")
        command = [os.environ.get("CXX", "c++"), "-shared", "-fPIC", "-xc++", "-", "-o", "lib64/libascendcl.so"]
        subprocess.run(command, input=_RUNTIME, text=True, cwd=self.root, check=True)

    def set_version(self, version):
        self.compiler.write_text(_COMPILER.format(version=version, log=shlex.quote(str(self._log))))
        self.compiler.chmod(0o755)

    def take_calls(self):
        """The arguments of each call since the last time."""
        calls = [line.split() for line in self._log.read_text().splitlines()] if self._log.exists() else []
        self._log.unlink(missing_ok=True)
        return calls
