// Generated from op_def/coo_to_csr_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// Sorts edges by row, stably: indices = col[perm]. indptr and perm have row's dtype, indices has col's; col is not
// negative. Without col, row (which messages then call "index") must be sorted already, and indices and perm are
// empty.
struct CooToCsr {
  Array row;
  OptionalArray col;
  int64_t num_rows{};
  std::string caller = "coo_to_csr";

  Array indptr;
  Array indices;
  Array perm;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
