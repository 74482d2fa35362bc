// Generated from op_def/sddmm_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"

namespace gnn {

// out[e] = op(a[row of e], b[indices[e]]) * edge_scale[e], and 0 outside indptr. a and b are floats with equal axes
// after the first; dot sums over the last. edge_scale has out's shape. The t_ arguments are kept for the gradient.
struct Sddmm {
  Array a;
  Array b;
  Array indptr;
  Array indices;
  OptionalArray edge_scale;
  OptionalArray t_indptr;
  OptionalArray t_indices;
  OptionalArray t_perm;
  EdgeOp op{};
  double negative_slope{};
  std::string caller = "sddmm";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
