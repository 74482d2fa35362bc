// Generated from op_def/index_size_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"

namespace gnn {

// The length that an index implies, as an int64 scalar: its largest entry for CSR, its largest entry + 1 (saturating)
// otherwise, and never below 0. The primitive that uses the index checks its entries.
struct IndexSize {
  Array index;
  Layout layout{};
  std::string caller = "index_size";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
