// Adds to the Tensor methods, and the attributes of tuples, that MindSpore's compiler knows.
#pragma once

#include "pybind11/pybind11.h"

namespace gnn::pyboost {

// For a Tensor method that its own table lacks, the compiler will ask `lookup(name)`. That gives the name of a function
// in MindSpore's module `standard_method`, or "". False if this build of MindSpore cannot be made to ask.
// A version that has only the table itself is given the answers for `names` now.
bool ExtendMethodTable(const pybind11::iterable &names, pybind11::function lookup);

// The compiler will read a tuple's attribute `name` as a call of `functions[name]` in `standard_method`, unless it is a
// field of a named tuple. False if this build of MindSpore cannot be made to.
bool AddTupleAttributes(const pybind11::dict &functions);

}  // namespace gnn::pyboost
