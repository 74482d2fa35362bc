// Generated from op_def/gat_attention_grad_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// The gradients of GatAttention for x, score_src and score_dst, given `grad` for its result, in one pass over the rows
// and one over the columns. x has at most 1,024 features a head. The t_ arguments are as for Spmm's transpose.
// Only Ascend has a kernel: on CPU the gradient rule composes Sddmm, softmax and Spmm.
struct GatAttentionGrad {
  Array grad;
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
  std::string caller = "gat_attention_grad";

  Array x_grad;
  Array src_grad;
  Array dst_grad;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
