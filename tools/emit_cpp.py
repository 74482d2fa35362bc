"""Writes the C++ that follows from the op_def YAMLs."""

from __future__ import annotations

from .schema import Arg, Op

_HEADER = "// Generated from op_def/ by tools/generate.py. Do not edit.\n"


def _traits(op: Op) -> str:
    args = "".join(f'    visit("{arg.name}", op.{arg.name});\n' for arg in op.inputs)
    outputs = ", ".join(f"&op.{name}" for name in op.returns)
    return f"""
constexpr auto kName{op.struct} = "{op.primitive}";
template <>
struct OpTraits<{op.struct}> {{
  static constexpr const char *kName = kName{op.struct};
  static constexpr size_t kCallerPosition = {len(op.inputs)};
  template <class Visit>
  static void ForEachArg({op.struct} &op, Visit &&visit) {{
{args}  }}
  static std::array<Array *, {len(op.returns)}> Outputs({op.struct} &op) {{ return {{{outputs}}}; }}
}};
"""


def _list_macro(name: str, rows: list[str]) -> str:
    return f"#define {name}(X)" + "".join(f" \\\n  X({row})" for row in rows) + "\n"


def ops_header(ops: list[Op]) -> str:
    """Plain C++: each op's name and fields in YAML order, and the lists that register them."""
    includes = "".join(f'#include "kernel/common/ops/{op.name}.h"\n' for op in ops)
    return f"""{_HEADER}#pragma once

#include <array>

{includes}
namespace gnn {{

template <class Op>
struct OpTraits;
{"".join(map(_traits, ops))}
}}  // namespace gnn

// X(struct, primitive)
{_list_macro("GNN_FOR_EACH_OP", [f"{op.struct}, {op.primitive}" for op in ops])}
// X(struct, primitive, dispatch name)
{_list_macro("GNN_FOR_EACH_ASCEND_OP", [f"{op.struct}, {op.primitive}, {op.ascend}" for op in ops if op.ascend])}"""


def _input_arg(arg: Arg) -> str:
    casts = "DT_TENSOR" if arg.from_tensor else ""
    return f'{{"{arg.name}", DT_{arg.dtype.upper()}, false, "", {{{casts}}}, {str(arg.optional).lower()}}}'


def _op_def(op: Op) -> str:
    args = ",\n    ".join(map(_input_arg, op.args))
    returns = ", ".join(f'{{"{name}", DT_TENSOR, -1}}' for name in op.returns)
    indexes = ", ".join(f'{{"{arg.name}", {i}}}' for i, arg in enumerate(op.args))
    return f"""
static gnn::{op.struct}FuncImpl g{op.primitive}FuncImpl;
static OpDef g{op.primitive}{{"{op.primitive}",
   {{{args}}},
   {{{returns}}},
   {{}},
   {{{indexes}}},
   g{op.primitive}FuncImpl, false, false, false}};
REGISTER_PRIMITIVE_OP_DEF({op.primitive}, &g{op.primitive});
"""


def op_defs(ops: list[Op]) -> str:
    """The OpDefs. They include the FuncImpls, since every file that sees MindSpore's headers is slow to compile."""
    includes = "".join(f'#include "infer/{op.name}_func_impl.cc"\n' for op in ops)
    return f"""{_HEADER}{includes}
namespace mindspore::ops {{
{"".join(map(_op_def, ops))}
}}  // namespace mindspore::ops
"""


def bindings(ops: list[Op]) -> str:
    """The pybind11 bindings: one eager operator per op, with its CPU customize kernel."""
    lines = "".join(f'  Bind(module, "{op.name}", kName{op.struct}, CpuCustomize<{op.struct}>);\n' for op in ops)
    return f"""{_HEADER}#pragma once

#include "kernel/pyboost/cpu/customize.h"
#include "kernel/pyboost/eager.h"

namespace gnn::pyboost {{

inline void BindOps(pybind11::module_ &module) {{
{lines}}}

}}  // namespace gnn::pyboost
"""
