"""Finds the CANN toolkit and the chip to build for. cmake/Ascend.cmake runs it; docs/ascend.md lists its variables."""

from __future__ import annotations

import argparse
import ctypes
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# How the names that aclrtGetSocName gives begin, for each architecture.
CHIPS = {"dav-2201": ("Ascend910B", "Ascend910_93"), "dav-3510": ("Ascend950",)}

_USUAL_ROOTS = [f"{base}/Ascend/{name}" for base in ("/usr/local", "~") for name in ("cann", "ascend-toolkit/latest")]
_HOST = f"{platform.machine()}-linux"
_COMPILER_FOLDERS = ["bin", f"{_HOST}/bin", *(f"{base}/ccec_compiler/bin" for base in (_HOST, "tools", "compiler"))]
_HEADER = "include/acl/acl.h"


class ToolkitError(Exception):
    """Why the Ascend kernels cannot be built."""


class NoCompilerError(ToolkitError):
    """The ordinary state of a machine without CANN."""


@dataclass(frozen=True)
class Toolkit:
    compiler: Path
    root: Path
    arch: str
    version: str


def _roots() -> Iterator[Path]:
    if home := os.environ.get("ASCEND_HOME_PATH"):
        yield Path(home)
    yield from (Path(root).expanduser() for root in _USUAL_ROOTS)


def _find_compiler() -> Path:
    if explicit := os.environ.get("ASCEND_COMPILER"):
        if found := shutil.which(explicit):
            return Path(found).absolute()
        raise ToolkitError(f"ASCEND_COMPILER={explicit} is not an executable file")
    candidates = [str(root / folder / "bisheng") for root in _roots() for folder in _COMPILER_FOLDERS]
    for candidate in ["bisheng", *candidates]:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    tried = ["ASCEND_COMPILER (not set)", "bisheng on PATH"]
    if not os.environ.get("ASCEND_HOME_PATH"):
        tried.append("ASCEND_HOME_PATH (not set)")
    raise NoCompilerError(
        "the AscendC compiler, bisheng, was not found. Source the CANN toolkit's set_env.sh, or set ASCEND_COMPILER. "
        "Tried:\n  " + "\n  ".join(tried + candidates)
    )


def _find_root(compiler: Path) -> Path:
    for root in (*compiler.parents, *compiler.resolve().parents, *_roots()):
        if (root / _HEADER).is_file():
            return root
    raise ToolkitError(f"no folder above {compiler} has {_HEADER}. Set ASCEND_HOME_PATH to the CANN toolkit's folder")


def _detect_arch(root: Path) -> str:
    advice = f"Set NPU_ARCH to {' or '.join(CHIPS)}"
    try:
        get_name = ctypes.CDLL(str(root / "lib64" / "libascendcl.so")).aclrtGetSocName
    except OSError as error:
        raise ToolkitError(f"the chip cannot be detected ({error}). {advice}") from None
    get_name.restype = ctypes.c_char_p
    chip = (get_name() or b"").decode()
    for arch, prefixes in CHIPS.items():
        if chip.startswith(prefixes):
            return arch
    raise ToolkitError(f"{f'{chip} is not a supported chip' if chip else 'this machine has no NPU'}. {advice}")


def _version_of(compiler: Path) -> str:
    done = subprocess.run([compiler, "--version"], capture_output=True, text=True, check=False)
    # The other lines name folders of the build machine.
    lines = [line.strip() for line in done.stdout.splitlines() if "version" in line.lower()]
    if done.returncode != 0 or not lines:
        raise ToolkitError(f"{compiler} --version gave no version: {(done.stderr or done.stdout).strip()}")
    return "; ".join(lines)


def find_toolkit() -> Toolkit | None:
    """The toolkit to build with, or None for a CPU-only build. Raises only if the environment asks for Ascend."""
    wanted = os.environ.get("WITH_ASCEND", "").upper()
    if wanted not in ("", "ON", "1", "OFF", "0"):
        raise ToolkitError(f"WITH_ASCEND must be ON or OFF, got {os.environ['WITH_ASCEND']}")
    if wanted in ("OFF", "0"):
        return None
    arch = os.environ.get("NPU_ARCH")
    if arch and arch not in CHIPS:
        raise ToolkitError(f"NPU_ARCH must be {' or '.join(CHIPS)}, got {arch}")
    try:
        compiler = _find_compiler()
        root = _find_root(compiler)
        return Toolkit(compiler, root, arch or _detect_arch(root), _version_of(compiler))
    except ToolkitError as error:
        if wanted or arch or os.environ.get("ASCEND_COMPILER"):
            raise
        if not isinstance(error, NoCompilerError):
            print(f"warning: building for the CPU only: {error}", file=sys.stderr)
        return None


def _write_identity(path: Path, toolkit: Toolkit | None) -> None:
    arch, version = (toolkit.arch, toolkit.version) if toolkit else ("", "")
    text = f"ARCH = {arch!r}\nCHIPS: tuple[str, ...] = {CHIPS.get(arch, ())!r}\nCOMPILER = {version!r}\n"
    # The kernels depend on this file, so they are rebuilt exactly when the chip or the compiler changes.
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints compiler;root;arch for CMake, or nothing.")
    parser.add_argument("identity", type=Path, help="the Python file in which to record the chip and the compiler")
    identity = parser.parse_args().identity
    try:
        toolkit = find_toolkit()
    except ToolkitError as error:
        sys.exit(f"error: {error}")
    _write_identity(identity, toolkit)
    if toolkit:
        print(toolkit.compiler, toolkit.root, toolkit.arch, sep=";", end="")


if __name__ == "__main__":
    main()
