"""Writes the C++ that follows from the op_def YAMLs."""

from __future__ import annotations

from .schema import Arg, Op

_HEADER = "// Generated from op_def/ by tools/generate.py. Do not edit.\n"
_FIELD_TYPES = {
    "tensor": "Array",
    "int": "int64_t",
    "float": "double",
    "bool": "bool",
    "str": "std::string",
    "tuple[int]": "std::vector<int64_t>",
}


def _field(arg: Arg) -> str:
    kind = arg.enum or _FIELD_TYPES[arg.dtype]
    if arg.optional:
        return f"  {'OptionalArray' if kind == 'Array' else f'std::optional<{kind}>'} {arg.name};\n"
    return f"  {kind} {arg.name}{'{}' if arg.dtype in ('int', 'float', 'bool') else ''};\n"


def struct_header(op: Op) -> str:
    """The op as shape rules, kernels and users of the C++ library see it."""
    headers = {
        "array": True,
        "enums": any(arg.enum for arg in op.args),
        "grouping": op.grouped,
        "sized_array": any(result.sized_by_kernel for result in op.returns),
    }
    includes = "".join(f'#include "kernel/common/{name}.h"\n' for name, is_used in headers.items() if is_used)
    comment = "".join(f"// {line}".rstrip() + "\n" for line in op.description.splitlines())
    results = "".join(f"  {'SizedArray' if r.sized_by_kernel else 'Array'} {r.name};\n" for r in op.returns)
    problem = "  Grouping Problem() const;\n" if op.grouped else ""
    return f"""// Generated from op_def/{op.name}_op.yaml by `make generate`. Do not edit.
#pragma once

{includes}
namespace gnn {{

{comment}struct {op.struct} {{
{"".join(map(_field, op.inputs))}  std::string caller = "{op.name}";

{results}
  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
{problem}}};

}}  // namespace gnn
"""


def _traits(op: Op) -> str:
    args = "".join(f'    visit("{arg.name}", op.{arg.name});\n' for arg in op.inputs)
    outputs = ", ".join(f"&op.{result.name}" for result in op.returns)
    sized = ", ".join(f"&op.{result.name}" if result.sized_by_kernel else "nullptr" for result in op.returns)
    differentiable = ", ".join(str(result.differentiable).lower() for result in op.returns)
    return f"""
constexpr auto kName{op.struct} = "{op.primitive}";
template <>
struct OpTraits<{op.struct}> {{
  static constexpr const char *kName = kName{op.struct};
  static constexpr size_t kCallerPosition = {len(op.inputs)};
  static constexpr bool kIsDifferentiable[] = {{{differentiable}}};
  template <class Visit>
  static void ForEachArg({op.struct} &op, Visit &&visit) {{
{args}  }}
  static std::array<Array *, {len(op.returns)}> Outputs({op.struct} &op) {{ return {{{outputs}}}; }}
  // Null for an output whose shape the shape rule always knows.
  static std::array<SizedArray *, {len(op.returns)}> SizedOutputs([[maybe_unused]] {op.struct} &op) {{
    return {{{sized}}};
  }}
}};
"""


def _list_macro(name: str, rows: list[str]) -> str:
    return f"#define {name}(X)" + "".join(f" \\\n  X({row})" for row in rows) + "\n"


def ops_header(ops: list[Op]) -> str:
    """Plain C++: each op's name and fields in YAML order, and the lists that register them."""
    includes = "".join(f'#include "kernel/common/ops/{op.name}.h"\n' for op in ops)
    return f"""{_HEADER}#pragma once

#include <array>

#include "kernel/common/sized_array.h"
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
    dtype = arg.dtype.upper().replace("[", "_").rstrip("]")
    return f'{{"{arg.name}", DT_{dtype}, false, "", {{{casts}}}, {str(arg.optional).lower()}}}'


def _op_def(op: Op) -> str:
    args = ",\n    ".join(map(_input_arg, op.args))
    returns = ", ".join(f'{{"{result.name}", DT_TENSOR, -1}}' for result in op.returns)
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


def _binding(op: Op) -> str:
    host = "nullptr" if op.differentiable and op.twin else f"HostCustomize<{op.struct}>"
    return f'  Bind(module, "{op.name}", kName{op.struct}, CpuCustomize<{op.struct}>, {host});\n'


def bindings(ops: list[Op]) -> str:
    """The pybind11 bindings: one eager operator per op, with its CPU customize kernels."""
    lines = "".join(map(_binding, ops))
    return f"""{_HEADER}#pragma once

#include "kernel/pyboost/cpu/customize.h"
#include "kernel/pyboost/cpu/host.h"
#include "kernel/pyboost/eager.h"

namespace gnn::pyboost {{

inline void BindOps(pybind11::module_ &module) {{
{lines}}}

}}  // namespace gnn::pyboost
"""
