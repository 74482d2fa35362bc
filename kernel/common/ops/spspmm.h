// Generated from op_def/spspmm_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// The product of the sparse matrices A and B, which has num_cols columns. Their rows may be in any order and repeat a
// column; the product's are sorted, with one entry for each column that some pair of entries reaches, even if its sum
// is 0. out_indptr has indptr_a's dtype, and out_indices indices_b's. With `size`, the last two results have that
// length, and end in -1 and in 0.
struct Spspmm {
  Array indptr_a;
  Array indices_a;
  Array values_a;
  Array indptr_b;
  Array indices_b;
  Array values_b;
  int64_t num_cols{};
  std::optional<int64_t> size;
  std::string caller = "spspmm";

  Array out_indptr;
  SizedArray out_indices;
  SizedArray out_values;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
