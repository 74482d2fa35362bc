"""Generates structs, OpDefs, bindings, Primitives and routes from op_def/ and api_def/.

CMake runs it for all but the structs. Those are committed, so that the C++ library builds without Python.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import emit_cpp, emit_python
from .document import SchemaError
from .schema import Op, read_definitions


def _structs(ops: list[Op]) -> dict[str, str]:
    return {f"kernel/common/ops/{op.name}.h": emit_cpp.struct_header(op) for op in ops}


def _outdated(folder: Path, files: dict[str, str]) -> list[str]:
    paths = {name: folder / name for name in files}
    return [name for name, path in paths.items() if not path.exists() or path.read_text("utf-8") != files[name]]


def _write(folder: Path, files: dict[str, str]) -> None:
    """An untouched file is not recompiled."""
    for name in _outdated(folder, files):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(files[name], encoding="utf-8")


def write_structs(root: Path) -> None:
    _write(root, _structs(read_definitions(root)[0]))


def generate(root: Path, output: Path) -> None:
    """Writes C++ to output/generated and Python to output/_generated."""
    ops, apis = read_definitions(root)
    if outdated := _outdated(root, _structs(ops)):
        raise SchemaError(f"{outdated[0]} is not what its op_def says: run `make generate`")
    files = {
        "generated/ops.h": emit_cpp.ops_header(ops),
        "generated/op_defs.cc": emit_cpp.op_defs(ops),
        "generated/bindings.h": emit_cpp.bindings(ops),
        "_generated/__init__.py": emit_python.HEADER,
        "_generated/primitives.py": emit_python.primitives(ops),
        "_generated/bprops.py": emit_python.bprops(ops),
        "_generated/routes.py": emit_python.routes(ops),
        "_generated/vmaps.py": emit_python.vmaps(ops),
        "_generated/exports.py": emit_python.exports(apis),
        "_generated/tables.py": emit_python.tables(ops, apis),
    }
    _write(output, files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, nargs="?", help="the build folder; without it, the structs are written")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[1])
    arguments = parser.parse_args()
    try:
        if arguments.output is None:
            write_structs(arguments.root)
        else:
            generate(arguments.root, arguments.output)
    except SchemaError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
