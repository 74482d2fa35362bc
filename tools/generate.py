"""Generates OpDefs, bindings, Primitives and routes from op_def/ and api_def/. CMake runs it."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import emit_cpp, emit_python
from .schema import SchemaError, read_definitions


def generate(root: Path, output: Path) -> None:
    """Writes C++ to output/generated and Python to output/_generated."""
    ops, apis = read_definitions(root)
    files = {
        "generated/ops.h": emit_cpp.ops_header(ops),
        "generated/op_defs.cc": emit_cpp.op_defs(ops),
        "generated/bindings.h": emit_cpp.bindings(ops),
        "_generated/__init__.py": emit_python.HEADER,
        "_generated/primitives.py": emit_python.primitives(ops),
        "_generated/bprops.py": emit_python.bprops(ops),
        "_generated/routes.py": emit_python.routes(apis),
        "_generated/exports.py": emit_python.exports(apis),
        "_generated/tables.py": emit_python.tables(ops, apis),
    }
    for name, text in files.items():
        path = output / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # An untouched file is not recompiled.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[1])
    arguments = parser.parse_args()
    try:
        generate(arguments.root, arguments.output)
    except SchemaError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
