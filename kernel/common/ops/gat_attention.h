// Generated from op_def/gat_attention_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// Spmm sum of x [N, H, F], weighted by edge_scale [E, H] times the softmax over each row of
// leaky_relu(score_dst[row of e] + score_src[indices[e]]). Rows that are empty, or whose scores are all -inf, give 0.
// The t_ arguments are kept for the gradient.
struct GatAttention {
  Array x;
  Array score_src;
  Array score_dst;
  Array indptr;
  Array indices;
  OptionalArray edge_scale;
  OptionalArray t_indptr;
  OptionalArray t_indices;
  OptionalArray t_perm;
  double negative_slope{};
  std::string caller = "gat_attention";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
