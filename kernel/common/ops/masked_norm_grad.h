// Generated from op_def/masked_norm_grad_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// The gradients of MaskedNorm, given `grad` for its `out`. `mean` and `variance` are read only outside training.
// `slope`, which second derivatives need, is 1 / (rows * sqrt(variance + eps)) in training on some rows, and else 0.
struct MaskedNormGrad {
  Array grad;
  Array x;
  OptionalArray mask;
  Array weight;
  Array mean;
  Array variance;
  double eps{};
  bool is_training{};
  std::string caller = "masked_norm_grad";

  Array x_grad;
  Array weight_grad;
  Array bias_grad;
  Array slope;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
