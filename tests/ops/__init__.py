"""A file for each op_def, which puts the op through every mode, dtype, derivative, transform and device. It holds:

- A reference for each of the op's public functions, in plain NumPy, with the same name and arguments. Floats are
  computed and returned in float64. Input is taken to be valid, so a negative index is always padding.
- Valid calls that cover every option, as {label: arguments}, in ANY_DTYPE, FLOAT_ONLY or, with no gradient, STRUCTURE.
  A label is a function's name, then what sets the call apart. `named` takes arguments from support.inputs.Inputs.
  Each transform compiles the op's first call, or the one that SAMPLE names.
- For an op that serves no function, `expected(**arguments)` instead of those: the primitive's result.
- `arguments(fuzzer)`: random valid arguments of the primitive, which the fuzzer then damages.
- `verdict(**arguments)`: the shape of the primitive's first result, after a `need` for each rule of its op_def.
"""

from importlib import import_module

from ms_ops_gnn._generated import tables

TABLES = ("ANY_DTYPE", "FLOAT_ONLY", "STRUCTURE")
OPS = {name: import_module(f"ops.{name}") for name in tables.PRIMITIVES}
# Only a gradient on Ascend runs these, and the CPU has no kernel for them.
ASCEND_ONLY = {"gat_attention_grad"}
# No function calls these, but stored MindIR holds them.
STORED_ONLY = {"fps", "neighbor_sample", "neighbor_search", "periodic_search", "triplets"}
