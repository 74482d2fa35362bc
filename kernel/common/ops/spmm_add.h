// Generated from op_def/spmm_add_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"

namespace gnn {

// For the layers on CPU: Spmm's sum or mean of x, which is [N, F], + addend + (1 + eps) * x + bias, then with `relu` 0
// for what is negative. addend has the shape of out, and bias is [F]. eps is [1], and needs as many rows in out as in
// x. Each term may be absent.
struct SpmmAdd {
  Array x;
  Array indptr;
  Array indices;
  OptionalArray weight;
  OptionalArray t_indptr;
  OptionalArray t_indices;
  OptionalArray t_perm;
  OptionalArray addend;
  OptionalArray eps;
  OptionalArray bias;
  std::optional<int64_t> transpose_to;
  Reduce reduce{};
  bool relu{};
  std::string caller = "spmm_add";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
